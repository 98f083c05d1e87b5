//! PAN's measures, and the statistics, tables and reports that are built on them.

mod cross_validation;
mod evaluation;
mod measures;
mod signature;
mod table;

pub use cross_validation::{CrossValidated, Tuning};
pub use evaluation::Evaluation;
pub use measures::{CharacterLevel, Counts, Level, Scores};
pub use signature::{Signature, Unfinished};
pub use table::{Cell, Format, Table, printable};

/// There is nothing to score against.
#[derive(Debug, thiserror::Error)]
#[error("the corpus has no truth XML, so detections cannot be scored")]
pub struct NoTruth;
