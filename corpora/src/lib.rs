//! Corpora and detections, in PAN's formats and in JSON Lines, and the run folder that holds our own detections.

mod annotation;
mod archive;
mod corpus;
mod decode;
pub mod detections;
mod error;
pub mod export;
mod extract;
mod feature;
mod file_type;
mod json_lines;
mod limits;
mod lines;
pub mod named;
mod names;
mod passage_json;
mod rows;
pub mod run;
pub mod spreadsheet;
mod subset;
pub mod trec;
mod tree;
mod write_file;
mod xml;

pub use annotation::{Annotation, Case, Detection, Pair, Side, Span, xml_names};
pub use corpus::{
    Checkup, Collection, CollectionOptions, Corpus, Counts, Fingerprint, Flaw, Miscount, Shift, TextPair,
};
pub use decode::{Encoding, UnknownEncoding};
pub use detections::{Detections, Repairs, Resolved};
pub use error::{Error, ErrorKind};
pub use extract::read_text_file;
pub use file_type::FileType;
pub use limits::MAX_TEXT_BYTES;
pub use subset::{Digest, DocumentEntry, Documents, Entry, PairFilter, Selection, Subset, category_label};
pub use write_file::write_file;
