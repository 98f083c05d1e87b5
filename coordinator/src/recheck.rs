//! Tells whether an outside detector is still the same, by what it finds in a few pairs.
//!
//! Digests cover only the files that a command names, and not the modules that those import.

use plagbench_corpora::run::Found;
use plagbench_corpora::{Detection, Pair, Subset};

use crate::Results;

/// One finished task in so many is done again, within the bounds below.
const TASKS_PER_RECHECK: usize = 8;
const FEWEST_RECHECKS: usize = 4;
const MOST_RECHECKS: usize = 24;
const CONTROL_PAIRS: usize = 8;
/// Sums on a graphics card may differ in their last digits from one run to the next.
const CONFIDENCE_TOLERANCE: f64 = 1e-4;

/// The finished tasks to do again before the others are reused.
pub(crate) fn tasks_to_redo(results: &Results) -> Vec<usize> {
    let done = (0..results.outcomes.len()).filter_map(|task| Some((task, results.found(task)?.detections.is_empty())));
    let done: Vec<(usize, bool)> = done.collect();
    sample(&done, (done.len() / TASKS_PER_RECHECK).clamp(FEWEST_RECHECKS, MOST_RECHECKS))
}

/// The pairs that every shard of `subset` aligns.
pub(crate) fn control_pairs(subset: &Subset) -> Vec<Pair> {
    let mut pairs = Vec::from_iter(subset.entries.iter().map(|entry| (entry.pair.clone(), entry.cases.is_empty())));
    if let Some(documents) = subset.documents.as_ref().filter(|_| pairs.is_empty()) {
        // A search without truth knows of no pair yet. In one collection, these are documents against themselves.
        let any_pairs = std::iter::zip(&documents.suspicious, &documents.sources);
        pairs.extend(any_pairs.map(|(susp, src)| (Pair { susp: susp.name.clone(), src: src.name.clone() }, true)));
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

/// Up to `count` items, evenly spread. Only a quarter are clean where there is a choice, since an edit shows best in hits.
fn sample<T: Clone>(items_and_is_clean: &[(T, bool)], count: usize) -> Vec<T> {
    let (clean, with_hits): (Vec<_>, Vec<_>) = items_and_is_clean.iter().partition(|(_, is_clean)| *is_clean);
    let hit_count = (count - clean.len().min(count / 4)).min(with_hits.len());
    let clean_count = (count - hit_count).min(clean.len());
    let spread = |items: &[&(T, bool)], count: usize| -> Vec<T> {
        (0..count).map(|step| items[(2 * step + 1) * items.len() / (2 * count)].0.clone()).collect()
    };
    [spread(&with_hits, hit_count), spread(&clean, clean_count)].concat()
}
