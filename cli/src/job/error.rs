//! Why a job cannot start, go on, or be scored.

use std::io;
use std::path::PathBuf;

use plagbench_aligner::SetupError;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Method(#[from] SetupError),
    #[error(transparent)]
    Template(#[from] plagbench_worker::TemplateError),
    #[error("the grid lists the same value twice")]
    RepeatedSetting,
    #[error(transparent)]
    Run(#[from] plagbench_coordinator::Error),
    #[error("the run in {} stopped, and can be resumed: {cause}", folder.display())]
    Interrupted { folder: PathBuf, cause: Box<plagbench_coordinator::Error> },
    #[error("cannot start a worker: {0}")]
    StartWorker(io::Error),
    #[error("the workers keep dying; the last one ended with {0}")]
    WorkersKeepDying(std::process::ExitStatus),
    #[error("the detector's output cannot be scored: {0}")]
    UnusableOutput(String),
    #[error(transparent)]
    NoTruth(#[from] plagbench_evaluator::NoTruth),
}

impl Error {
    /// Whether the job was wrongly described, so that trying again cannot help.
    pub fn is_wrong_usage(&self) -> bool {
        match self {
            Self::Method(error) => !matches!(error, SetupError::Model { .. }),
            Self::Template(_) | Self::RepeatedSetting | Self::Run(plagbench_coordinator::Error::UnknownKey { .. }) => {
                true
            }
            _ => false,
        }
    }
}
