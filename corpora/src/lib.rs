//! PAN's formats, and the run folder that holds our detections in them.

mod annotation;
mod archive;
mod corpus;
mod decode;
pub mod detections;
mod error;
mod limits;
pub mod named;
mod names;
pub mod run;
pub mod spreadsheet;
mod subset;
mod tree;
mod xml;

pub use annotation::{Annotation, Case, Detection, Pair, Side, Span};
pub use corpus::{Checkup, Corpus, Counts, Flaw, Miscount};
pub use decode::read_text_file;
pub use detections::{Detections, Repairs, Resolved};
pub use error::{Error, ErrorKind};
pub use limits::MAX_TEXT_BYTES;
pub use subset::{Digest, Entry, PairFilter, Selection, Subset};
