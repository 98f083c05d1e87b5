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
    Read(Box<plagbench_corpora::Error>),
    #[error(transparent)]
    Load(Box<LoadError>),
    #[error(transparent)]
    NoTruth(#[from] NoTruth),
    #[error(transparent)]
    Grouping(#[from] GroupingError),
    #[error(transparent)]
    Job(Box<job::Error>),
    #[error("the detections for `{pair}` cannot be read: {cause}")]
    BadDetections { pair: String, cause: Box<ErrorKind> },
    #[error("the detections of `{system}` cannot be scored: {cause}")]
    UnusableDetections { system: String, cause: String },
    #[error("cannot start the coordinator: {0}")]
    Runtime(io::Error),
    #[error("the run in {} is incomplete, and can be resumed: {cause}", folder.display())]
    Incomplete { folder: PathBuf, cause: String },
}

/// The large causes are boxed, so that every `Result` of the library stays small.
macro_rules! from_boxed {
    ($($variant:ident($cause:ty)),*) => {$(
        impl From<$cause> for Error {
            fn from(cause: $cause) -> Self {
                Self::$variant(Box::new(cause))
            }
        }
    )*};
}

from_boxed!(Read(plagbench_corpora::Error), Load(LoadError), Job(job::Error));
