//! Tells whether an outside detector is still the same, by what it finds in a few pairs.
//!
//! Digests cover only the files that a command names, and not the modules that those import.

use std::collections::HashSet;
use std::sync::Arc;

use plagbench_corpora::run::Found;
use plagbench_corpora::{Detection, Pair, Side, Subset};
use serde::{Deserialize, Serialize};

use crate::{Outcome, Results};

/// One finished task in so many is done again, within the bounds below.
const TASKS_PER_RECHECK: usize = 8;
const FEWEST_RECHECKS: usize = 4;
const MOST_RECHECKS: usize = 24;
const CONTROL_PAIRS: usize = 8;
/// Sums on a graphics card may differ in their last digits from one run to the next.
const CONFIDENCE_TOLERANCE: f64 = 1e-4;

/// What came of doing some finished tasks again. Each text describes the first such pair.
#[derive(Default)]
pub(crate) struct Recheck {
    pub difference: Option<String>,
    pub failure: Option<String>,
}

impl Recheck {
    pub fn compare(&mut self, results: &Results, task: usize, outcome: &Outcome) {
        let pair = results.pair(task);
        if let Some(error) = outcome.error() {
            self.failure.get_or_insert_with(|| format!("it now fails on `{pair}`: {error}"));
        } else if results.found(task).zip(outcome.found()).is_some_and(|(stored, found)| !agree(stored, found)) {
            self.difference.get_or_insert_with(|| format!("it now finds something else in `{pair}`"));
        }
    }
}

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

/// The finished tasks to do again before the others are reused.
pub(crate) fn tasks_to_redo(results: &Results) -> Vec<usize> {
    let failed: HashSet<usize> = results.hidden_failures().into_iter().map(|(task, _)| task).collect();
    let tasks = (0..results.outcomes.len()).filter(|task| !failed.contains(task));
    let done = Vec::from_iter(tasks.filter_map(|task| Some((task, results.aligned(task)?.detections.is_empty()))));
    sample(&done, (done.len() / TASKS_PER_RECHECK).clamp(FEWEST_RECHECKS, MOST_RECHECKS))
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

pub(crate) fn agree(a: &Found, b: &Found) -> bool {
    let is_same = |(a, b): (&Detection, &Detection)| {
        let is_close = match (a.confidence, b.confidence) {
            (Some(a), Some(b)) => (a - b).abs() <= CONFIDENCE_TOLERANCE * a.abs().max(b.abs()),
            (a, b) => a == b,
        };
        a.passage == b.passage && is_close
    };
    a.detections.len() == b.detections.len() && std::iter::zip(&a.detections, &b.detections).all(is_same)
}

/// Up to `count` items, evenly spread from the first to the last. Only a quarter are clean where there is a choice, since an edit shows best in hits.
fn sample<T: Clone>(items_and_is_clean: &[(T, bool)], count: usize) -> Vec<T> {
    let (clean, with_hits): (Vec<_>, Vec<_>) = items_and_is_clean.iter().partition(|(_, is_clean)| *is_clean);
    let hit_count = (count - clean.len().min(count / 4)).min(with_hits.len());
    let clean_count = (count - hit_count).min(clean.len());
    let spread = |items: &[&(T, bool)], count: usize| -> Vec<T> {
        (0..count).map(|step| items[step * (items.len() - 1) / (count - 1).max(1)].0.clone()).collect()
    };
    [spread(&with_hits, hit_count), spread(&clean, clean_count)].concat()
}
