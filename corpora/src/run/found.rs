//! What a detector made of one pair.

use serde::{Deserialize, Serialize};

use crate::Detection;
use crate::detections::{Repair, RepairCounts};

/// A pair's result. The JSON form is part of the run folder's format.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Found {
    pub detections: Vec<Detection>,
    /// The wall time in the detector.
    pub seconds: f64,
    /// What had to be mended in an outside detector's output, and how often.
    #[serde(default, skip_serializing_if = "RepairCounts::is_empty")]
    pub repairs: RepairCounts,
    /// The end of what a command printed, where it wrote no file for the pair. It may hold a key, and is never stored.
    #[serde(default, skip_serializing)]
    pub output: String,
}

/// Why an attempt at a pair gave no result.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Failure {
    /// Whatever is quoted from the detector comes after the first line. See [`own_words`].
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

/// The part of an error that may be stored. The rest quotes the detector, and so may hold a key.
pub fn own_words(error: &str) -> &str {
    let line = error.lines().next().unwrap_or_default();
    // Format 2 had the quotation on the first line in these three errors.
    let markers = ["; its output ends:", ". The line begins:", "reported an error:"];
    let end = markers.iter().filter_map(|marker| Some(line.find(marker)? + marker.find(['.', ';', ':'])?)).min();
    line[..end.unwrap_or(line.len())].trim_end_matches(':')
}

/// Whether a detector wrote a file to say that it found nothing. One whose detections were all unusable does not count.
pub fn is_written_clean(detections: usize, repairs: &RepairCounts) -> bool {
    detections == 0 && repairs.is_empty()
}

/// Why a result that reads as "no detections" is a failure, if it is one. Format 1 stored both kinds as results.
pub fn hidden_failure(repairs: &RepairCounts, writes_clean_pairs: bool) -> Option<&'static str> {
    // A full disk leaves empty files behind, and many scripts exit with 0 all the same.
    if repairs.contains_key(&Repair::EmptyFile) {
        Some("the detector's XML file for this pair is empty; is the disk of TMPDIR full?")
    } else if writes_clean_pairs && repairs.contains_key(&Repair::MissingFile) {
        Some("the detector wrote no XML file for this pair, though it does for pairs without detections")
    } else {
        None
    }
}
