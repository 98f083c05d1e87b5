//! Why a call of the library fails.

use std::io;
use std::path::PathBuf;

use plagbench_aligner::{Refusal, SetupError};
use plagbench_corpora::ErrorKind;
use plagbench_evaluator::{GroupingError, LoadError, NoTruth};

use crate::job;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Method(#[from] SetupError),
    #[error(transparent)]
    Refused(#[from] Refusal),
    #[error(transparent)]
    Read(#[from] plagbench_corpora::Error),
    #[error(transparent)]
    Load(#[from] LoadError),
    #[error(transparent)]
    NoTruth(#[from] NoTruth),
    #[error(transparent)]
    Grouping(#[from] GroupingError),
    #[error(transparent)]
    Job(Box<job::Error>),
    #[error("the detections for `{pair}` cannot be read: {cause}")]
    BadDetections { pair: String, cause: ErrorKind },
    #[error("the detections of `{system}` cannot be scored: {cause}")]
    UnusableDetections { system: String, cause: String },
    #[error("cannot start the coordinator: {0}")]
    Runtime(io::Error),
    #[error("the run in {} is incomplete, and can be resumed: {cause}", folder.display())]
    Incomplete { folder: PathBuf, cause: String },
}

impl From<job::Error> for Error {
    fn from(error: job::Error) -> Self {
        Self::Job(Box::new(error))
    }
}
