//! Trains the model of the `learned` method. `docs/methods.md` says how to use it.
//!
//! The corpora's pairs are dealt into folds, and joined by seeded variants. Then the forests are fitted one stage after
//! another, each on the rows that the method's own code computes with the forests before it.

mod boosting;
mod dataset;
mod example;
mod folds;
mod labels;
mod rows;
mod training;
mod variants;

pub use dataset::{Dataset, Sample, byte_span, truth_fits};
pub use training::Training;

/// Why a model cannot be trained.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Corpus(#[from] plagbench_corpora::Error),
    #[error("{} has no case of reuse to learn from", .0.display())]
    NoCases(std::path::PathBuf),
    #[error("{folds} folds need as many unrelated sources with cases, and the corpora have {groups}")]
    TooFewSources { folds: u8, groups: usize },
    #[error("no feature's name starts with `{0}`")]
    UnknownFeature(String),
    #[error("a pair cannot be trained on: {0}")]
    Refused(#[from] plagbench_aligner::Refusal),
}
