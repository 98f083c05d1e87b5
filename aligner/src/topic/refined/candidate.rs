//! A chain with its borders and its verdict.

use super::kinds::ReuseKind;
use crate::Alignment;

/// A passage that shared words point to.
#[derive(serde::Serialize)]
pub(super) struct RefinedCandidate {
    #[serde(skip)]
    pub alignment: Alignment,
    pub kind: ReuseKind,
    pub words: usize,
    pub evidence: f32,
    /// Whether it overlaps one of the pipeline's alignments, in both texts.
    pub aligned_by_topics: bool,
    pub kept: bool,
}
