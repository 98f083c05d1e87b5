//! Extension: groups nearby seeds into candidate passages, and splits again those whose sides are not alike.
//!
//! Groups are only ever cut between two indices, so a group is all the seeds within a block and need not be listed.

use std::ops::Range;

use super::seeds::Seeds;
use super::vectors::UnitVectors;
use super::{SanchezPerez, Version};
use crate::Refusal;

/// Keeps the blocks under 1 GB.
const MAX_BLOCKS: usize = 5_000_000;

/// A range of units on each side.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct UnitRanges {
    pub susp: Range<usize>,
    pub src: Range<usize>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum ExtensionStep {
    /// The split on the suspicious side with which every gap starts.
    First,
    Source,
    Suspicious,
    /// The test of whether the two sides are alike.
    Test,
}

/// The accepted candidates, in depth-first order.
pub(super) fn extend(
    method: &SanchezPerez,
    vectors: &UnitVectors,
    seeds: &Seeds,
    gap: usize,
) -> Result<Vec<UnitRanges>, Refusal> {
    let mut accepted = Vec::new();
    let mut sums = vec![[0.0; 2]; vectors.stem_count()];
    let mut pending =
        vec![(UnitRanges { susp: 0..vectors.susp.len(), src: 0..vectors.src.len() }, gap, ExtensionStep::First)];
    while let Some((mut block, gap, step)) = pending.pop() {
        if step != ExtensionStep::Test {
            let pieces = if step == ExtensionStep::Source {
                split_src(&block, seeds, gap)
            } else {
                split_susp(&block, seeds, gap)
            };
            let next = match (step, method.version, pieces.len()) {
                (ExtensionStep::First, ..) => ExtensionStep::Source,
                (_, Version::V2014, _) | (.., 1) => ExtensionStep::Test,
                (ExtensionStep::Source, ..) => ExtensionStep::Suspicious,
                _ => ExtensionStep::Source,
            };
            pending.extend(pieces.into_iter().rev().map(|piece| (piece, gap, next)));
        } else if tighten(&mut block, seeds) >= method.min_seeds {
            if vectors.passage_cosine(block.susp.clone(), block.src.clone(), &mut sums) > method.passage_cosine {
                accepted.push(block);
            } else if gap > method.lowest_gap {
                pending.push((block, gap - 1, ExtensionStep::First));
            }
        }
        if accepted.len() + pending.len() > MAX_BLOCKS {
            return Err(Refusal(format!("the texts have more than {MAX_BLOCKS} candidate passages")));
        }
    }
    Ok(accepted)
}

fn split_susp(block: &UnitRanges, seeds: &Seeds, gap: usize) -> Vec<UnitRanges> {
    let seeded = block.susp.clone().filter(|&susp| !seeds.within(susp, &block.src).is_empty());
    runs(seeded, gap).into_iter().map(|susp| UnitRanges { susp, src: block.src.clone() }).collect()
}

fn split_src(block: &UnitRanges, seeds: &Seeds, gap: usize) -> Vec<UnitRanges> {
    let mut lists: Vec<&[u32]> = block.susp.clone().map(|susp| seeds.within(susp, &block.src)).collect();
    // Repeats of a unit share their list.
    lists.sort_unstable_by_key(|list| (list.as_ptr(), list.len()));
    lists.dedup_by(|a, b| std::ptr::eq(*a, *b));
    let mut is_seeded = vec![false; block.src.len()];
    lists.into_iter().flatten().for_each(|&src| is_seeded[src as usize - block.src.start] = true);
    let seeded = block.src.clone().filter(|src| is_seeded[src - block.src.start]);
    runs(seeded, gap).into_iter().map(|src| UnitRanges { susp: block.susp.clone(), src }).collect()
}

/// Cuts rising indices wherever more than `gap` lie between two neighbours.
fn runs(indices: impl Iterator<Item = usize>, gap: usize) -> Vec<Range<usize>> {
    let mut runs: Vec<Range<usize>> = Vec::new();
    for index in indices {
        match runs.last_mut() {
            Some(run) if index - run.end <= gap => run.end = index + 1,
            _ => runs.push(index..index + 1),
        }
    }
    runs
}

/// Shrinks the block to its seeds, and counts them.
fn tighten(block: &mut UnitRanges, seeds: &Seeds) -> usize {
    let UnitRanges { susp, src } = block.clone();
    *block = UnitRanges { susp: susp.end..susp.start, src: src.end..src.start };
    let mut count = 0;
    for unit in susp {
        let list = seeds.within(unit, &src);
        if let (Some(&first), Some(&last)) = (list.first(), list.last()) {
            block.susp = block.susp.start.min(unit)..unit + 1;
            block.src = block.src.start.min(first as usize)..block.src.end.max(last as usize + 1);
            count += list.len();
        }
    }
    count
}
