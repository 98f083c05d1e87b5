//! Weighs the neighbours of one document's windows.

use std::collections::BTreeMap;

use super::{NEIGHBOURS, Neighbour, keep_nearest};

/// A neighbour counts by how much nearer it is than the others. Their cosine is taken to be at most this, so that a
/// passage is found however many sources hold it.
const HIGHEST_USUAL_COSINE: f32 = 0.5;
/// A neighbour continues a passage if it comes within so many windows of the last one.
const LONGEST_STEP: u32 = 3;
/// Windows overlap, so a further one adds only this share of its margin.
const NEW_SHARE: f32 = 0.5;
/// A source with this score is aligned in a search of any size.
const STRONG_SCORE: f32 = 0.2;
/// So many of the best sources are aligned if the search can afford it.
const MOST_WEAK_SOURCES: usize = 10;

/// Each source that is near some of a document's `windows`, with the score of its best passage, the best first.
pub(crate) fn score(windows: BTreeMap<u32, Vec<Neighbour>>) -> Vec<(u32, f32)> {
    /// The last window of a passage in the document and in the source, and the passage's score.
    type PassageEnd = (u32, u32, f32);
    let (mut best, mut latest) = (BTreeMap::<u32, f32>::new(), BTreeMap::<u32, PassageEnd>::new());
    for (position, mut neighbours) in windows {
        keep_nearest(&mut neighbours);
        let usual = neighbours.iter().skip(1).map(|other| other.cosine).sum::<f32>() / (NEIGHBOURS - 1) as f32;
        for Neighbour { source, position: there, cosine } in neighbours {
            let margin = cosine - usual.min(HIGHEST_USUAL_COSINE);
            let score = match latest.get(&source).filter(|&&(last, ..)| position - last <= LONGEST_STEP) {
                Some(&(_, last_there, so_far))
                    if (last_there..=last_there + 2 * LONGEST_STEP).contains(&(there + 1)) =>
                {
                    margin.max(so_far + NEW_SHARE * margin)
                }
                Some(&(.., so_far)) if so_far > margin => continue,
                _ => margin,
            };
            latest.insert(source, (position, there, score));
            best.entry(source).and_modify(|best| *best = best.max(score)).or_insert(score);
        }
    }
    let mut best = Vec::from_iter(best.into_iter().filter(|&(_, score)| score > 0.0));
    best.sort_by(|a, b| b.1.total_cmp(&a.1));
    best
}

/// How many of the scored `sources` are aligned, where the search by words could afford so many weak ones.
pub(crate) fn candidate_count(sources: &[(u32, f32)], affordable: usize) -> usize {
    // A short passage stands out less by its meaning than by its words, so more weak sources are tried.
    let weak = (2 * affordable).min(MOST_WEAK_SOURCES).min(sources.len());
    sources.partition_point(|&(_, score)| score >= STRONG_SCORE).max(weak)
}
