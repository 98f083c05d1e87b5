//! Tells whether an outside detector is still the same, by what it finds in a few pairs.
//!
//! Digests cover only the files that a command names, and not the modules that those import.

use std::collections::HashSet;

use plagbench_corpora::Detection;
use plagbench_corpora::run::Found;

use crate::control_pairs::sample;
use crate::{Outcome, Results};

/// One finished task in so many is done again, within the bounds below.
const TASKS_PER_RECHECK: usize = 8;
const FEWEST_RECHECKS: usize = 4;
const MOST_RECHECKS: usize = 24;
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

/// The finished tasks to do again before the others are reused.
pub(crate) fn tasks_to_redo(results: &Results) -> Vec<usize> {
    let failed: HashSet<usize> = results.hidden_failures().into_iter().map(|(task, _)| task).collect();
    let tasks = (0..results.outcomes.len()).filter(|task| !failed.contains(task));
    let done = Vec::from_iter(tasks.filter_map(|task| Some((task, results.aligned(task)?.detections.is_empty()))));
    sample(&done, (done.len() / TASKS_PER_RECHECK).clamp(FEWEST_RECHECKS, MOST_RECHECKS))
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
