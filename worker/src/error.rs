//! Why a worker ends before its run does.

use std::io;
use std::time::Duration;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    JoinFile(#[from] plagbench_proto::JoinFileError),
    #[error("the join file's {0} is damaged")]
    Credential(&'static str),
    #[error("no coordinator answered within {} s: {reason}", waited.as_secs())]
    NoCoordinator { waited: Duration, reason: String },
    #[error("the coordinator refused this worker: {0}")]
    Refused(String),
    #[error("the join file now belongs to another run")]
    OtherRun,
    #[error(transparent)]
    Method(#[from] plagbench_aligner::SetupError),
    #[error("{0}")]
    Model(String),
    #[error("the coordinator sent a message that makes no sense")]
    Protocol,
    #[error(transparent)]
    Template(#[from] crate::TemplateError),
    #[error("cannot start the worker's threads: {0}")]
    Threads(#[from] rayon::ThreadPoolBuildError),
    #[error("cannot start `{program}`: {cause}")]
    Start { program: String, cause: io::Error },
    #[error("cannot write a scratch folder (TMPDIR says where): {0}")]
    Scratch(io::Error),
    #[error("the method ran past the time limit, and only ending the worker can stop it")]
    Hung,
    #[error("stopped before the run was over")]
    Stopped,
    #[error("this worker's copy of {0} is not the coordinator's")]
    OtherFile(String),
}

impl Error {
    /// Whether the worker had no session. It tells the coordinator of every other error.
    pub fn is_about_joining(&self) -> bool {
        matches!(
            self,
            Self::JoinFile(_) | Self::Credential(_) | Self::NoCoordinator { .. } | Self::Refused(_) | Self::OtherRun
        )
    }
}
