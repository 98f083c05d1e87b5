//! `run.json`: all that decides a run's detections.

use serde::{Deserialize, Serialize};

use super::{Detector, Shard};
use crate::{Digest, ErrorKind, Selection};

/// The version of the run folder as a whole. Every earlier one is read too.
pub const FORMAT_VERSION: u32 = 2;

/// How a run chose its own pairs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Search {
    /// The most sources that are ranked for one suspicious document.
    pub top: usize,
    /// False where the run stopped before it knew which pairs to align.
    pub is_ranked: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Manifest {
    pub format_version: u32,
    pub program_version: String,
    /// The digest of the whole selection, also in a shard.
    pub corpus_digest: Digest,
    pub selection: Selection,
    pub shard: Option<Shard>,
    /// Absent where the run was given its pairs.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub search: Option<Search>,
    #[serde(flatten)]
    pub detector: Detector,
    /// The digest of all that an outside detector found. It tells apart versions that differ in an imported module.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub output_digest: Option<String>,
}

impl Manifest {
    pub(crate) fn parse(bytes: &[u8]) -> Result<Self, ErrorKind> {
        #[derive(Deserialize)]
        struct Versioned {
            format_version: u32,
        }
        let Versioned { format_version } = serde_json::from_slice(bytes).map_err(ErrorKind::unreadable)?;
        if format_version > FORMAT_VERSION {
            return Err(ErrorKind::TooNew(format_version));
        }
        serde_json::from_slice(bytes).map_err(ErrorKind::unreadable)
    }

    pub fn to_json(&self) -> String {
        serde_json::to_string_pretty(self).expect("a manifest has only string keys") + "\n"
    }
}
