//! What a detector made of one pair.

use serde::{Deserialize, Serialize};

use crate::Detection;
use crate::detections::RepairCounts;

/// A pair's result. The JSON form is part of the run folder's format.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Found {
    pub detections: Vec<Detection>,
    /// The wall time in the detector.
    pub seconds: f64,
    /// What had to be mended in an outside detector's output, and how often.
    #[serde(default, skip_serializing_if = "RepairCounts::is_empty")]
    pub repairs: RepairCounts,
    /// The end of what a command printed, where it wrote no file for the pair.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub output: String,
}

/// Why an attempt at a pair gave no result.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Failure {
    pub error: String,
    /// False where the cause may lie outside the detector, as when it was killed.
    pub conclusive: bool,
}

impl Failure {
    /// A failure that another attempt would only repeat.
    pub fn conclusive(error: impl ToString) -> Self {
        Self { error: error.to_string(), conclusive: true }
    }

    /// A failure that may be the machine's and not the pair's.
    pub fn inconclusive(error: impl ToString) -> Self {
        Self { error: error.to_string(), conclusive: false }
    }
}
