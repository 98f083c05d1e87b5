//! Candidates where the chains of words found nothing: sentences whose vectors stand out as each other's nearest.
//!
//! A thorough rewrite keeps too few words in order to make a chain, but it mostly keeps the order of its sentences.

use std::ops::Range;

use crate::learned::nearest::NearestLists;
use crate::learned::select::{ChosenPassages, Judged};
use crate::text::Region;

/// Each pair of sentences in a run pays this much of its margin, and each skipped sentence too.
const STEP_COST: f32 = 0.05;
/// A run needs this margin in all, and steps at most this many sentences ahead in each text.
const LEAST_MARGIN: f32 = 0.2;
const LONGEST_STEP: usize = 3;

/// A run of suspicious sentences whose nearest ones follow each other in the source.
pub(in crate::learned) struct Parallel {
    pub region: Region,
    /// The sum of its margins, less the costs.
    pub margin: f32,
}

/// The parallels that lie outside each other, and hold no suspicious sentence that `is_explained` otherwise.
pub(in crate::learned) fn parallels(lists: &NearestLists, is_explained: impl Fn(usize) -> bool) -> Vec<Parallel> {
    let ([rows, columns], mut runs) = (lists.segments, Vec::<([Range<usize>; 2], f32)>::new());
    let mut reachable = 0;
    for row in 0..rows.len() {
        if is_explained(row) {
            reachable = runs.len();
            continue;
        }
        reachable += runs[reachable..].partition_point(|([susp, _], _)| susp.end + LONGEST_STEP <= row);
        let earlier = reachable..runs.len();
        for (column, margin) in lists.margins(row).filter(|&(_, margin)| margin > STEP_COST) {
            let mut best = ([row..row + 1, column..column + 1], margin - STEP_COST);
            for ([susp, src], so_far) in &runs[earlier.clone()] {
                // A step of 0 in the source is a sentence that was split.
                let Some(src_step) = (column + 1).checked_sub(src.end).filter(|&step| step <= LONGEST_STEP) else {
                    continue;
                };
                let total = so_far + margin - STEP_COST * (row - susp.end + src_step.max(1)) as f32;
                if total >= best.1 {
                    best = ([susp.start..row + 1, src.start..column + 1], total);
                }
            }
            runs.push(best);
        }
    }
    runs.retain(|&(_, margin)| margin >= LEAST_MARGIN);
    // Of two equal ones the later comes first, as it does among chains.
    runs.sort_by(|(a, first), (b, second)| second.total_cmp(first).then(b[1].start.cmp(&a[1].start)));
    let mut apart = ChosenPassages::default();
    for ([susp, src], confidence) in runs {
        let region = Region { susp: rows.items(susp), src: columns.items(src) };
        if apart.covered(&region) == 0.0 {
            apart.add(Judged { region, confidence });
        }
    }
    apart.into_passages().map(|Judged { region, confidence }| Parallel { region, margin: confidence }).collect()
}
