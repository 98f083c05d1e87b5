//! Why a model cannot be trained.

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Corpus(#[from] plagbench_corpora::Error),
    #[error("{folds} folds need as many unrelated sources with cases, and the corpora have {groups}")]
    TooFewSources { folds: u8, groups: usize },
    #[error("no feature's name starts with `{0}`")]
    UnknownFeature(String),
    #[error("the sentence model cannot be used: {0}")]
    SentenceModel(plagbench_aligner::ModelError),
    #[error("a pair cannot be trained on: {0}")]
    Refused(#[from] plagbench_aligner::Refusal),
}
