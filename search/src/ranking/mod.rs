//! Compares every document with every source, by rare words and by pairs of nearby words in any order.
//!
//! That finds reworded and shuffled passages and ranks the sources, but its time grows with the documents times the
//! sources. A task scans a block of documents against an [`SourceIndex`] of a block of sources. Every score depends only on
//! two texts and the collection's statistics, so the tasks' [`Partial`] results merge exactly.

mod assessment;
mod features;
mod index;
mod partial;
mod postings;
mod windows;

pub(crate) use assessment::{Assessment, Verdict};
pub(crate) use index::{MEMORY_PER_BYTE, SourceIndex};
pub(crate) use partial::Partial;
use serde::{Deserialize, Serialize};

/// How many sources are ranked for each document, unless the user says otherwise.
pub const DEFAULT_TOP: usize = 100;

/// A source in a document's ranking. Run folders store it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Ranked {
    /// The source's number.
    pub source: u32,
    pub score: f64,
}
