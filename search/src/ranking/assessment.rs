//! Weighs the evidence on one document: what does each source score, and is it worth aligning?

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::partial::{FULL_SIMILARITY, PASSAGES_PER_CHUNK, SourceScores};
use crate::spans::{CharRange, CharRanges};
use crate::tokens::WordsDigest;

/// The score that makes a passage strong in a pair of up to [`SHORT_PAIR_LETTERS`].
const STRONG_SCORE: u32 = 40;
const SHORT_PAIR_LETTERS: u64 = 8000;
/// Longer texts have more chance matches and cost more to align, so each doubling of the pair asks this much more.
const SCORE_PER_DOUBLING: u32 = 24;
/// A passage that another source explains better counts for this many times less.
const RUNNER_UP_DIVISOR: u32 = 3;
/// Only so many sources of one passage are strong. Where more hold it word for word, the seeds find them.
const MOST_SOURCES: usize = 3;
/// A passage that so many sources hold says little about which one was used.
const WIDELY_HELD: usize = PASSAGES_PER_CHUNK - 2;
/// What a weak or widely held passage counts for in the ranking. A long source has many weak ones by chance.
const WEAK_SHARE: f64 = 0.1;
/// What the similarity of whole documents adds to a source's score at most, on the scale of passages' scores.
const SIMILARITY_SCORE: f64 = 1000.0;
/// The score of a duplicate, which is above that of any other source.
const DUPLICATE_SCORE: f64 = 1e10;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Verdict {
    #[default]
    Weak,
    /// The source has a passage that is worth aligning.
    Strong,
    Duplicate,
}

#[derive(Default)]
pub(crate) struct Assessment {
    pub score: f64,
    pub verdict: Verdict,
    /// The parts of the document that resemble the source.
    pub matched: CharRanges,
}

impl SourceScores {
    /// Every source that shares something with the document, the best first. The document's own text leads the list.
    pub fn assess(&self) -> Vec<(WordsDigest, Assessment)> {
        let mut passages = Vec::new();
        let mut sources = BTreeMap::<WordsDigest, Assessment>::new();
        for (&source, found) in &self.sources {
            let similarity = f64::from(found.similarity) / FULL_SIMILARITY as f64;
            sources.entry(source).or_default().score = SIMILARITY_SCORE * similarity;
            passages.extend(found.passages.iter().map(|passage| (Reverse(passage.score), source, &passage.spans[..])));
        }
        passages.sort_unstable();

        // The layer with the number n has the text that more than n passages cover.
        let mut layers: [CharRanges; WIDELY_HELD] = Default::default();
        let mut depth_of = |&(Reverse(score), _, spans): &(Reverse<u32>, WordsDigest, &[CharRange])| {
            let depth = layers.iter().take_while(|layer| share_outside(layer, spans) <= 0.5).count();
            let reached = if score >= STRONG_SCORE { depth + 1 } else { 1 };
            for layer in layers.iter_mut().take(reached) {
                spans.iter().for_each(|&span| layer.insert(span));
            }
            depth
        };
        let depths = Vec::from_iter(passages.iter().map(&mut depth_of));

        let mut with_own_passage = Vec::new();
        for ((Reverse(score), source, spans), depth) in passages.into_iter().zip(depths) {
            let score = if depth == 0 { score } else { score / RUNNER_UP_DIVISOR };
            let doublings = ((self.letters + self.sources[&source].letters) / SHORT_PAIR_LETTERS).checked_ilog2();
            let is_strong = |score: f64| score >= f64::from(STRONG_SCORE + SCORE_PER_DOUBLING * doublings.unwrap_or(0));
            let own_score = f64::from(score) * share_outside(&layers[WIDELY_HELD - 1], spans);
            let assessment = sources.entry(source).or_default();
            assessment.score += if is_strong(own_score) { own_score } else { WEAK_SHARE * own_score };
            with_own_passage.extend(is_strong(own_score).then_some(source));
            if is_strong(score.into()) && depth < MOST_SOURCES {
                assessment.verdict = Verdict::Strong;
            }
            if score >= STRONG_SCORE {
                spans.iter().for_each(|&span| assessment.matched.insert(span));
            }
        }
        // Similarity includes widely held text, so it must not put a source ahead of one with a passage of its own.
        with_own_passage.sort_unstable();
        with_own_passage.dedup();
        with_own_passage.iter().for_each(|source| sources.entry(*source).or_default().score += SIMILARITY_SCORE);
        let duplicate = Assessment { score: DUPLICATE_SCORE, verdict: Verdict::Duplicate, ..Assessment::default() };
        sources.insert(self.fingerprint, duplicate);

        let mut sources = Vec::from_iter(sources);
        sources.sort_by(|a, b| b.1.score.total_cmp(&a.1.score));
        sources
    }
}

/// The share of `spans` that is not in `set`.
fn share_outside(set: &CharRanges, spans: &[CharRange]) -> f64 {
    let outside: u32 = spans.iter().map(|&span| set.length_outside(span)).sum();
    f64::from(outside) / f64::from(spans.iter().map(|span| span.len()).sum::<u32>().max(1))
}
