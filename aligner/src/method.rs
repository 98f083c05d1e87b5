//! What a method is: the calls that it answers, and their results.

use crate::{ByteSpan, Text};

/// A span of the suspicious text and a span of the source, in bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize)]
pub struct Alignment {
    pub susp: ByteSpan,
    pub src: ByteSpan,
}

/// An alignment that a method reports as reuse.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct DetectedAlignment {
    pub alignment: Alignment,
    /// How sure the method is, from 0 to 1, if it can tell.
    pub confidence: Option<f64>,
}

impl From<Alignment> for DetectedAlignment {
    fn from(alignment: Alignment) -> Self {
        Self { alignment, confidence: None }
    }
}

/// One step of a method's work, which explains its result.
#[derive(Clone, Debug)]
pub struct ExplainedStep {
    /// The key in JSON output, and the heading in a terminal.
    pub name: &'static str,
    pub data: serde_json::Value,
    /// The same for a person to read.
    pub lines: Vec<String>,
}

/// A text or a pair that is past one of a method's stated limits.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Refusal(pub String);

/// Why a model cannot be read. Each method has its own error type for this.
pub type ModelError = Box<dyn std::error::Error + Send + Sync>;

/// A text together with what a method prepared from it.
pub(crate) struct PreparedDocument<P> {
    pub text: Text,
    pub prepared: P,
}

/// A method with its parameters fixed. Its output depends on the two texts and nothing else.
pub(crate) trait Method: Send + Sync + 'static {
    /// What the method computes from one text alone. It serves on either side of any number of pairs.
    type Prepared: Send + Sync + 'static;

    fn prepare(&self, text: &Text) -> Result<Self::Prepared, Refusal>;

    /// Roughly the most memory that `prepared` will take, by which caches are bounded.
    fn size_in_bytes(prepared: &Self::Prepared) -> usize;

    /// Spells out the settings on which [`Self::prepare`] depends. Setups with equal keys share prepared texts.
    fn preparation_key(&self) -> String;

    /// Finds the reused passages, in any order. Where `stages` is given, the steps go there.
    fn align(
        &self,
        susp: &PreparedDocument<Self::Prepared>,
        src: &PreparedDocument<Self::Prepared>,
        stages: Option<&mut Vec<ExplainedStep>>,
    ) -> Result<Vec<DetectedAlignment>, Refusal>;
}
