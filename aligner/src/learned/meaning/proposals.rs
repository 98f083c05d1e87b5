//! Matches that the vectors propose where the words found little: a sentence and its likeliest source.

use super::Similarities;
use crate::learned::evidence::{Evidence, Match};
use crate::learned::ranges::overlap;
use crate::text::Region;

/// A proposal needs this margin, the neighbours' included, and so many words.
const LEAST_MARGIN: f32 = 0.1;
const FEWEST_WORDS: usize = 4;
/// A margin counts as this many nats for each unit, which puts it on the scale of the words' scores.
const NATS_PER_MARGIN: f32 = 50.0;

/// Adds the proposals to the matches of words, and keeps the order. A proposal takes in the weak matches inside its
/// sentence, and gives way to any other.
pub(in crate::learned) fn with_proposals(similarities: &Similarities, by_words: Vec<Match>) -> Vec<Match> {
    let [susp, src] = similarities.texts;
    let (mut all, mut by_words) = (Vec::<Match>::new(), by_words.into_iter().peekable());
    for sentence in 0..susp.sentences.len() {
        let (words, first) = (susp.sentences.get(sentence), all.len());
        let is_entered = all.last().is_some_and(|last| last.evidence.region.susp.end > words.start);
        all.extend(std::iter::from_fn(|| by_words.next_if(|found| found.evidence.region.susp.start < words.end)));
        let (margin, source) = similarities.likeliest_source(sentence);
        let (region, score) = (Region { susp: words, src: src.sentences.get(source) }, NATS_PER_MARGIN * margin);
        let is_weak =
            |found: &Match| found.evidence.sums.score < score && found.evidence.region.susp.end <= region.susp.end;
        if margin >= LEAST_MARGIN
            && region.susp.len() >= FEWEST_WORDS
            && !is_entered
            && all[first..].iter().all(is_weak)
        {
            let agreeing = all.drain(first..).filter(|found| overlap(&found.evidence.region.src, &region.src) > 0);
            let (links, evidence): (Vec<_>, Vec<Evidence>) =
                agreeing.map(|found| (found.links, found.evidence)).unzip();
            let by_words = evidence.into_iter().reduce(|all, next| all.joined(&next)).unwrap_or_default();
            all.push(Match { links: links.concat(), evidence: by_words.with_vectors(region, score) });
        }
    }
    all
}
