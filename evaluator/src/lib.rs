//! PAN's measures, and the statistics, tables and reports that are built on them.
//!
//! [`score`] takes plain passages. For a corpus, make a [`System`] from detections in memory or read some with
//! [`Systems::load`], and then call [`System::evaluate`] or [`Comparison::new`].

mod breakdown;
mod comparison;
mod evaluation;
mod findings;
mod load;
mod measures;
mod ranking;
mod relevance;
mod report;
mod rows;
mod signature;
mod statistics;
mod system;
mod table;

pub use breakdown::{By, GroupingError};
pub use comparison::{CellOutcome, Comparison, CorpusOutcomes, Layout, Overview, Part};
pub use evaluation::Evaluation;
pub use findings::{
    ClusterFinding, DocumentFinding, FindingRows, Findings, Occurrence, PassageFinding, SourceFinding, mirror,
};
pub use load::{LoadError, Narrowing, ScopeError, SystemPath, Systems, short_name};
pub use measures::{
    Altered, CharacterLevel, Counts, Curve, Level, Measure, PlainPair, Point, Retrieval, Scores, score,
};
pub use ranking::{Ranking, SettingLabel};
pub use relevance::{NamesDiffer, RelevanceScores};
pub use report::{PLOT_START, Plot, REPORT_START, Report, ReportError, pair_report, reused_shares};
pub use rows::{Rows, RowsError};
pub use signature::{Signature, Unfinished};
pub use statistics::{CrossValidated, Tuning};
pub use system::System;
pub use table::{Cell, DIGITS, Format, Table, printable};

/// There is nothing to score against.
#[derive(Debug, thiserror::Error)]
#[error("the corpus has no truth, so detections cannot be scored")]
pub struct NoTruth;

impl NoTruth {
    fn check(subset: &plagbench_corpora::Subset) -> Result<(), Self> {
        subset.has_truth().then_some(()).ok_or(Self)
    }
}
