//! The part of a corpus that a command works on: all that scoring needs, without the texts.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::{Case, Pair, Side, Span};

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
    /// Whether to take a truth that has shifted against its texts. A subset keeps this only if its truth has.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub as_published: bool,
}

impl Selection {
    /// Whether a pair or a document of these categories takes part.
    pub(crate) fn takes(&self, categories: &BTreeSet<String>) -> bool {
        self.categories.is_empty() || self.categories.iter().any(|name| categories.contains(name))
    }

    /// Those of `categories` that are selected.
    pub(crate) fn among(&self, categories: &BTreeSet<String>) -> Vec<String> {
        categories.iter().filter(|name| self.categories.is_empty() || self.categories.contains(name)).cloned().collect()
    }
}

/// What to call a category where `all` stands for the whole: one that is itself named `all` is written `all/`.
pub fn category_label(name: &str) -> String {
    if name.trim_end_matches('/') == "all" { format!("{name}/") } else { name.to_owned() }
}

impl fmt::Display for Selection {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let labels = Vec::from_iter(self.categories.iter().map(|name| category_label(name)));
        let categories = if self.categories.is_empty() { "all".to_owned() } else { labels.join("+") };
        write!(f, "categories={categories},pairs={}", self.pairs)?;
        self.limit.map_or(Ok(()), |limit| write!(f, ",limit={limit}"))?;
        if self.as_published { f.write_str(",truth=as-published") } else { Ok(()) }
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

/// One document of a search.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct DocumentEntry {
    /// The file's name in a PAN corpus, its path in a plain folder, or its id in JSON Lines.
    pub name: Arc<str>,
    pub chars: u64,
    /// The length of the text as UTF-8.
    pub bytes: u64,
    /// The selected categories that a suspicious document belongs to, sorted.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub categories: Vec<String>,
}

/// The documents of a search, in which any source is a candidate for any suspicious document.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Documents {
    /// Sorted by name.
    pub suspicious: Vec<DocumentEntry>,
    /// Sorted by name.
    pub sources: Vec<DocumentEntry>,
    /// Whether the documents are compared with each other, so that both lists are the same.
    pub is_one_collection: bool,
    /// Where two collections overlap: each suspicious document whose file is a source too, with its name as a source.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub also_sources: BTreeMap<String, String>,
}

impl Documents {
    pub fn get(&self, side: Side, name: &str) -> Option<&DocumentEntry> {
        let list = match side {
            Side::Susp => &self.suspicious,
            Side::Src => &self.sources,
        };
        list.binary_search_by(|document| (*document.name).cmp(name)).ok().map(|at| &list[at])
    }

    /// Whether these two names mean one document, which is never its own source.
    pub fn is_one_document(&self, susp: &str, src: &str) -> bool {
        (self.is_one_collection && susp == src) || self.also_sources.get(susp).is_some_and(|name| name == src)
    }
}

/// The outcome of a [`Selection`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Subset {
    /// With the categories spelled as the corpus spells them, sorted and distinct.
    pub selection: Selection,
    pub digest: Digest,
    /// Sorted by pair. In a search they are the true pairs, and the candidates once those are added.
    pub entries: Vec<Entry>,
    /// The true pairs that the corpus's `pairs` file leaves out. They are entries too, and no detector is given them.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub unlisted: BTreeSet<Pair>,
    /// Present for a search.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub documents: Option<Documents>,
    /// What a reader of scores should know about the corpus and its truth.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<String>,
}

impl Subset {
    pub fn has_truth(&self) -> bool {
        self.digest.truth.is_some()
    }

    /// The entries that a detector is given.
    pub fn listed_entries(&self) -> impl Iterator<Item = &Entry> {
        self.entries.iter().filter(|entry| !self.unlisted.contains(&entry.pair))
    }

    /// Adds candidate pairs as entries without cases. The digest stays that of the selection.
    ///
    /// A pair that is an entry already is passed over, and so is one whose documents are not in [`Self::documents`].
    pub fn add_clean_pairs(&mut self, pairs: impl IntoIterator<Item = Pair>) {
        let Some(documents) = &self.documents else { return };
        let is_new = |pair: &Pair| self.entries.binary_search_by(|entry| entry.pair.cmp(pair)).is_err();
        let entry = |pair: Pair| {
            let (susp, src) = (documents.get(Side::Susp, &pair.susp)?, documents.get(Side::Src, &pair.src)?);
            let (categories, susp_chars, src_chars) = (susp.categories.clone(), susp.chars, src.chars);
            Some(Entry { pair, categories, cases: Vec::new(), altered: Vec::new(), susp_chars, src_chars })
        };
        let added: Vec<Entry> = BTreeSet::from_iter(pairs).into_iter().filter(is_new).filter_map(entry).collect();
        self.entries.extend(added);
        self.entries.sort_by(|a, b| a.pair.cmp(&b.pair));
    }
}
