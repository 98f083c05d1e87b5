//! PAN's measures, and the statistics, tables and reports that are built on them.

mod comparison;
mod evaluation;
mod findings;
mod measures;
mod report;
mod signature;
mod statistics;
mod table;

pub use comparison::{Comparison, System};
pub use evaluation::Evaluation;
pub use findings::{DocumentFinding, Findings, SourceFinding};
pub use measures::{CharacterLevel, Counts, Level, Measure, Scores};
pub use report::{REPORT_START, ReportError, corpus_report, pair_report};
pub use signature::{Signature, Unfinished};
pub use statistics::{CrossValidated, Tuning};
pub use table::{Cell, Format, Table, printable};

/// There is nothing to score against.
#[derive(Debug, thiserror::Error)]
#[error("the corpus has no truth XML, so detections cannot be scored")]
pub struct NoTruth;
