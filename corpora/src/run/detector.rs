//! A detector's identity: all that decides its detections, in a form that is safe to publish.

use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Serialize};
use serde_json::Value;
use sha2::{Digest, Sha256};

/// A built-in method or someone's program, with every setting. It never holds a command line, which may hold a secret.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(from = "StoredDetector")]
pub struct Detector {
    /// The name of a built-in method, or else `command` or `stream`.
    pub method: String,
    /// What an outside detector is called in tables. It decides nothing.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// The [`Self::digest_of`] an outside detector's command line.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub command_digest: Option<String>,
    /// The digest of each file that the command line names, by the file's name without its folder.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub files: BTreeMap<String, String>,
    /// The digest of a built-in method's model.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub model_digest: Option<String>,
    /// How often a built-in method's detections have changed since the first release.
    pub revision: u32,
    pub parameters: BTreeMap<String, Value>,
    pub seed: u64,
}

impl Detector {
    /// SHA-256 in hex.
    pub fn digest_of(text: &str) -> String {
        hex::encode(Sha256::digest(text))
    }

    /// Whether it is someone's own program and not a built-in method.
    pub fn is_outside(&self) -> bool {
        self.command_digest.is_some()
    }

    /// The parameters as a user would type them.
    pub fn settings(&self) -> impl Iterator<Item = (&str, String)> {
        self.parameters.iter().map(|(name, value)| (name.as_str(), as_typed(value)))
    }
}

/// A parameter's value as a user would type it.
pub fn as_typed(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

/// The detector's part of a signature.
impl fmt::Display for Detector {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "method:{}", self.method)?;
        if let Some(name) = &self.name {
            write!(f, "|name:{name}")?;
        }
        if let Some(command) = &self.command_digest {
            let parts = self.files.values().fold(command.clone(), |parts, file| parts + file);
            write!(f, "|digest:{:.8}", Self::digest_of(&parts))?;
        }
        if let Some(model) = &self.model_digest {
            write!(f, "|model:{model:.8}")?;
        }
        let settings: Vec<String> = self.settings().map(|(name, value)| format!("{name}={value}")).collect();
        if !settings.is_empty() || !self.is_outside() {
            write!(f, "|parameters:{}", settings.join(","))?;
        }
        write!(f, "|seed:{}", self.seed)
    }
}

/// A detector in any format of the run folder.
#[derive(Deserialize)]
struct StoredDetector {
    method: String,
    /// Format 1 stored the command line itself, and no digest.
    command: Option<String>,
    name: Option<String>,
    command_digest: Option<String>,
    #[serde(default)]
    files: BTreeMap<String, String>,
    model_digest: Option<String>,
    #[serde(default)]
    revision: u32,
    parameters: BTreeMap<String, Value>,
    seed: u64,
}

impl From<StoredDetector> for Detector {
    fn from(stored: StoredDetector) -> Self {
        let StoredDetector { method, command, name, command_digest, files, model_digest, revision, parameters, seed } =
            stored;
        // Any word after the program may be a secret.
        let program = |line: &str| Some(line.split_whitespace().next()?.rsplit('/').next()?.to_owned());
        Self {
            method,
            name: name.or_else(|| program(command.as_deref()?)),
            command_digest: command_digest.or_else(|| command.as_deref().map(Self::digest_of)),
            files,
            model_digest,
            revision,
            parameters,
            seed,
        }
    }
}
