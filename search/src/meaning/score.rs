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
/// In the document's own language it needs this score, since two books on one subject reach the other by chance.
const STRONG_IN_OWN_LANGUAGE: f32 = 0.6;
/// Of so many of the best sources, those in another language are aligned if the search can afford it.
const MOST_WEAK_SOURCES: usize = 10;

/// A source with the score of its best passage.
pub(crate) struct NearSource {
    pub source: u32,
    pub score: f32,
    is_in_other_language: bool,
}

/// Each source that is near some of a document's `windows`, the best first.
pub(crate) fn score(windows: BTreeMap<u32, Vec<Neighbour>>) -> Vec<NearSource> {
    /// The last window of a passage in the document and in the source, and the passage's score.
    type PassageEnd = (u32, u32, f32);
    let (mut best, mut latest) = (BTreeMap::<u32, NearSource>::new(), BTreeMap::<u32, PassageEnd>::new());
    for (position, mut neighbours) in windows {
        keep_nearest(&mut neighbours);
        let usual = neighbours.iter().skip(1).map(|other| other.cosine).sum::<f32>() / (NEIGHBOURS - 1) as f32;
        for Neighbour { source, position: there, cosine, is_in_other_language } in neighbours {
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
            let best = best.entry(source).or_insert(NearSource { source, score, is_in_other_language });
            best.score = best.score.max(score);
        }
    }
    let mut best = Vec::from_iter(best.into_values().filter(|near| near.score > 0.0));
    best.sort_by(|a, b| b.score.total_cmp(&a.score));
    best
}

/// The scored `sources` that are aligned, where the search by words could afford so many weak ones.
pub(crate) fn candidates(sources: Vec<NearSource>, affordable: usize) -> impl Iterator<Item = u32> {
    // A short passage stands out less by its meaning than by its words, so more weak sources are tried. In the document's
    // own language, the words have already chosen better ones.
    let weak = (2 * affordable).min(MOST_WEAK_SOURCES);
    let is_aligned = move |(rank, near): &(usize, NearSource)| match near.is_in_other_language {
        true => near.score >= STRONG_SCORE || *rank < weak,
        false => near.score >= STRONG_IN_OWN_LANGUAGE,
    };
    sources.into_iter().enumerate().filter(is_aligned).map(|(_, near)| near.source)
}
