//! What is recorded for a task. The JSON form is part of the run folder's format.

use plagbench_corpora::Detection;
use plagbench_corpora::detections::RepairCounts;
use plagbench_corpora::run::Status;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Found {
    pub detections: Vec<Detection>,
    pub seconds: f64,
    /// What had to be mended in a command's output, and how often.
    #[serde(default, skip_serializing_if = "RepairCounts::is_empty")]
    pub repairs: RepairCounts,
    /// The end of what a command printed, where it wrote no file for the pair.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub output: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    /// Never computed again.
    Done(Found),
    /// Tried again when the run is resumed.
    SetAside(String),
}

impl Outcome {
    pub fn status(outcome: &Option<Self>) -> Status {
        match outcome {
            Some(Self::Done(_)) => Status::Done,
            Some(Self::SetAside(_)) => Status::Failed,
            None => Status::Pending,
        }
    }

    pub(crate) fn is_done(outcome: &Option<Self>) -> bool {
        matches!(outcome, Some(Self::Done(_)))
    }

    /// A task without a result is scored as one without detections.
    pub fn detections(outcome: &Option<Self>) -> &[Detection] {
        outcome.as_ref().and_then(Self::found).map_or(&[], |found| &found.detections)
    }

    pub fn error(&self) -> Option<&str> {
        match self {
            Self::Done(_) => None,
            Self::SetAside(error) => Some(error),
        }
    }

    pub fn found(&self) -> Option<&Found> {
        match self {
            Self::Done(found) => Some(found),
            Self::SetAside(_) => None,
        }
    }
}
