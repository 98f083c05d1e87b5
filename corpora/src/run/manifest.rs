//! `run.json`: all that decides a run's detections.

use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::Shard;
use crate::{Digest, ErrorKind, Selection};

/// The version of the run folder as a whole.
pub const FORMAT_VERSION: u32 = 1;

/// A built-in method or someone's command, with every setting.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Detector {
    /// `command` for a detector given by `--command`.
    pub method: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub command: Option<String>,
    pub parameters: BTreeMap<String, Value>,
    pub seed: u64,
}

impl Detector {
    /// The parameters as `--set` takes them.
    pub fn settings(&self) -> impl Iterator<Item = (&str, String)> {
        let typed = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
        self.parameters.iter().map(move |(name, value)| (name.as_str(), typed(value)))
    }
}

/// The detector's part of a signature.
impl fmt::Display for Detector {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(command) = &self.command {
            return write!(f, "method:{}|command:{command:?}|seed:{}", self.method, self.seed);
        }
        let settings: Vec<String> = self.settings().map(|(name, value)| format!("{name}={value}")).collect();
        write!(f, "method:{}|parameters:{}|seed:{}", self.method, settings.join(","), self.seed)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Manifest {
    pub format_version: u32,
    pub program_version: String,
    /// Of the whole selection, also in a shard.
    pub corpus_digest: Digest,
    pub selection: Selection,
    pub shard: Option<Shard>,
    #[serde(flatten)]
    pub detector: Detector,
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
