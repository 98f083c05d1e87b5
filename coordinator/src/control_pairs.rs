//! Chooses the few pairs by which a detector is recognised.

use std::sync::Arc;

use plagbench_corpora::{Pair, Side, Subset};
use serde::{Deserialize, Serialize};

const CONTROL_PAIRS: usize = 8;

/// A pair that every shard aligns. The JSON form is part of the run folder's format.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ControlPair {
    Pair(Pair),
    /// A source against itself is sure to give detections, where no true pair is known.
    SourceTwice(Arc<str>),
}

impl ControlPair {
    pub(crate) fn documents(&self) -> [(Side, &str); 2] {
        match self {
            Self::Pair(pair) => [(Side::Susp, &pair.susp), (Side::Src, &pair.src)],
            Self::SourceTwice(name) => [(Side::Src, name); 2],
        }
    }
}

/// The pairs that every shard of `subset` aligns.
pub(crate) fn control_pairs(subset: &Subset) -> Vec<ControlPair> {
    let known = subset.listed_entries().map(|entry| (ControlPair::Pair(entry.pair.clone()), entry.cases.is_empty()));
    let mut pairs = Vec::from_iter(known);
    if let Some(documents) = subset.documents.as_ref().filter(|_| pairs.is_empty()) {
        for (susp, src) in std::iter::zip(&documents.suspicious, documents.sources.iter().rev()) {
            pairs.push((ControlPair::Pair(Pair { susp: susp.name.clone(), src: src.name.clone() }), true));
            pairs.push((ControlPair::SourceTwice(src.name.clone()), false));
        }
    }
    sample(&pairs, CONTROL_PAIRS)
}

/// Up to `count` items, evenly spread from the first to the last. Only a quarter are clean where there is a choice, since an edit shows best in hits.
pub(crate) fn sample<T: Clone>(items_and_is_clean: &[(T, bool)], count: usize) -> Vec<T> {
    let (clean, with_hits): (Vec<_>, Vec<_>) = items_and_is_clean.iter().partition(|(_, is_clean)| *is_clean);
    let hit_count = (count - clean.len().min(count / 4)).min(with_hits.len());
    let clean_count = (count - hit_count).min(clean.len());
    let spread = |items: &[&(T, bool)], count: usize| -> Vec<T> {
        (0..count).map(|step| items[step * (items.len() - 1) / (count - 1).max(1)].0.clone()).collect()
    };
    [spread(&with_hits, hit_count), spread(&clean, clean_count)].concat()
}
