//! PAN's formats, and the run folder that holds our detections in them.

mod annotation;
pub mod run;
pub mod spreadsheet;
mod subset;

pub use annotation::{Annotation, Pair, Span};
pub use subset::{Digest, Entry, PairFilter, Selection, Subset};
