//! The part of a corpus that a command works on: all that scoring needs, without the texts.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::{Case, Pair, Span};

/// Whether clean pairs take part.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum PairFilter {
    #[default]
    All,
    WithCases,
}

impl fmt::Display for PairFilter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::All => "all",
            Self::WithCases => "with-cases",
        })
    }
}

/// Which pairs of a corpus to take.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Selection {
    /// Empty for every category.
    pub categories: Vec<String>,
    pub pairs: PairFilter,
    /// The size of a sample across the categories. It is the same sample whatever the method's seed.
    pub limit: Option<usize>,
}

impl fmt::Display for Selection {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let categories = if self.categories.is_empty() { "all".to_owned() } else { self.categories.join("+") };
        write!(f, "categories={categories},pairs={}", self.pairs)?;
        self.limit.map_or(Ok(()), |limit| write!(f, ",limit={limit}"))
    }
}

/// Identifies the selected data, whatever its packing, location or encoding.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Digest {
    /// SHA-256, in hex, of the pairs' names and decoded texts.
    pub texts: String,
    /// SHA-256, in hex, of the pairs' categories and cases. Absent where the corpus has no truth.
    pub truth: Option<String>,
}

impl fmt::Display for Digest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:.8}", self.texts)?;
        self.truth.as_ref().map_or(Ok(()), |truth| write!(f, "-{truth:.8}"))
    }
}

/// One selected pair.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Entry {
    pub pair: Pair,
    /// The selected categories that list the pair, sorted. Empty where the corpus has none.
    pub categories: Vec<String>,
    /// Sorted and distinct, and otherwise as published: a case may be empty on one side, or end past its text.
    pub cases: Vec<Case>,
    /// Passages of the suspicious document that the truth marks as reworded, but not as reused.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub altered: Vec<Span>,
    pub susp_chars: u64,
    pub src_chars: u64,
}

/// The outcome of a [`Selection`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Subset {
    /// With the categories spelled as the corpus spells them, sorted and distinct.
    pub selection: Selection,
    pub digest: Digest,
    /// Sorted by pair. No two share a [`Pair::xml_name`].
    pub entries: Vec<Entry>,
    /// What a reader of scores should know about the corpus and its truth.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<String>,
}

impl Subset {
    pub fn has_truth(&self) -> bool {
        self.digest.truth.is_some()
    }
}
