//! `run.json`: all that decides a run's detections.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::{Detector, Shard};
use crate::{Digest, ErrorKind, Selection};

/// The version of the run folder as a whole. Every earlier one is read too.
pub const FORMAT_VERSION: u32 = 3;

/// How a run chose its own pairs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Search {
    /// The most sources that were taken for one suspicious document, if there was a limit. Format 2 always had one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub top: Option<usize>,
    /// False where the run stopped before it knew which pairs to align.
    pub is_ranked: bool,
    /// How often the search has changed its choice of pairs since format 2.
    pub revision: u32,
    /// Whether sources were also looked for by meaning.
    pub by_meaning: bool,
    /// Whether text that many sources hold is among the detections.
    pub shows_boilerplate: bool,
    /// A digest of the candidates, if someone else's retriever found them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub candidates: Option<u32>,
    /// A digest of the groups, dates and excluded text, if the search was given any.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rules: Option<u32>,
}

/// The search's part of a signature.
impl fmt::Display for Search {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let parts = [
            self.candidates.map(|digest| format!("given={digest:08x}")),
            (self.candidates.is_none() && self.revision > 0).then(|| format!("revision={}", self.revision)),
            self.by_meaning.then(|| "meaning".to_owned()),
            self.top.map(|top| format!("top={top}")),
            self.rules.map(|digest| format!("rules={digest:08x}")),
        ];
        f.write_str(&Vec::from_iter(parts.into_iter().flatten()).join(","))
    }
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
