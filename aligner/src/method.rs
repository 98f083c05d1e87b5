//! What a method is: its description, and the two calls that it answers.

use crate::{ByteSpan, Parameter, Settings};

/// A method's finding, in bytes of the texts that it was given.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize)]
pub struct Alignment {
    pub susp: ByteSpan,
    pub src: ByteSpan,
}

/// One step of a method's work, for `align --explain`.
#[derive(Clone, Debug)]
pub struct Stage {
    /// The key in JSON output, and the heading in a terminal.
    pub name: &'static str,
    pub data: serde_json::Value,
    /// The same for a person to read.
    pub lines: Vec<String>,
}

/// A pair that is past one of a method's stated limits.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Refusal(pub String);

/// A method with its parameters fixed. Its output depends on the two texts and nothing else.
pub trait Method: Send + Sync {
    /// Finds the reused passages, in any order. Where `stages` is given, the steps go there.
    fn align(&self, susp: &str, src: &str, stages: Option<&mut Vec<Stage>>) -> Result<Vec<Alignment>, Refusal>;
}

/// Named values for some of a method's parameters.
#[derive(Clone, Copy, Debug)]
pub struct Preset {
    pub name: &'static str,
    pub values: &'static [(&'static str, &'static str)],
}

/// A method's entry in the registry.
#[derive(Clone, Copy, Debug)]
pub struct MethodSpec {
    pub name: &'static str,
    pub about: &'static str,
    pub parameters: &'static [Parameter],
    pub presets: &'static [Preset],
    pub build: Build,
}

/// Builds a method from checked settings and a seed, or says which settings contradict each other.
type Build = fn(&Settings, u64) -> Result<Box<dyn Method>, String>;
