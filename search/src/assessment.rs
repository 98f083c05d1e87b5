//! Weighs the evidence on one document: what does each source score, and is it worth aligning?

use std::cmp::Reverse;
use std::collections::BTreeMap;

use crate::common::CommonText;
use crate::index::FULL_SIMILARITY;
use crate::partial::{Evidence, Segment};
use crate::spans::{Span, SpanSet};
use crate::words::Fingerprint;

/// The score that makes a passage's source a candidate in a pair of up to [`SHORT_PAIR_LETTERS`].
const CANDIDATE_SCORE: u32 = 40;
const SHORT_PAIR_LETTERS: u64 = 8000;
/// Longer texts have more chance matches and cost more to align, so each doubling of the pair asks this much more.
const SCORE_PER_DOUBLING: u32 = 24;
/// A passage that another source explains better counts for this many times less.
const RUNNER_UP_DIVISOR: u32 = 3;
/// A source that shares so many letters in a row is a candidate, however frequent the words.
const VERBATIM_LETTERS: u32 = 60;
/// So many of the next best sources are candidates too, where a pair has at most [`CHEAP_PAIR_LETTERS`]. They catch
/// paraphrase and damaged text that leave no passage clear.
const EXTRA_CANDIDATES: usize = 2;
const CHEAP_PAIR_LETTERS: u64 = 40_000;
/// What the similarity of whole documents adds to a source's score at most, on the scale of passages' scores.
const SIMILARITY_SCORE: f64 = 1000.0;
/// The score of a duplicate, which is above that of any other source.
const DUPLICATE_SCORE: f64 = 1e10;

#[derive(Default)]
pub(crate) struct Assessment {
    pub score: f64,
    pub candidate: bool,
    /// The parts of the document that resemble the source for some other reason than common text.
    pub matched: SpanSet,
}

impl Evidence {
    /// How many code points so many letters take in this document's script.
    pub fn length_of(&self, letters: u32) -> u32 {
        (u64::from(letters) * self.code_points).checked_div(self.letters).map_or(letters, |length| length as u32)
    }

    /// Every source that shares something with the document, the best first. The document's own text leads the list.
    pub fn assess(&self, common: &CommonText) -> Vec<(Fingerprint, Assessment)> {
        let mut sources = BTreeMap::<Fingerprint, Assessment>::new();
        for (&source, found) in &self.sources {
            let similarity = f64::from(found.similarity) / FULL_SIMILARITY as f64;
            sources.entry(source).or_default().score = SIMILARITY_SCORE * similarity;
        }
        for (source, score, spans) in self.passage_scores(common) {
            let doublings = (self.pair_letters(source) / SHORT_PAIR_LETTERS).checked_ilog2().unwrap_or(0);
            let is_enough = score >= CANDIDATE_SCORE + SCORE_PER_DOUBLING * doublings;
            let assessment = sources.entry(source).or_default();
            // Weak passages are mostly chance, of which a long source has many, so they count for little.
            assessment.score += f64::from(score) * if is_enough { 1.0 } else { 0.1 };
            assessment.candidate |= is_enough;
            if score >= CANDIDATE_SCORE {
                spans.into_iter().for_each(|span| assessment.matched.insert(span));
            }
        }
        let verbatim_length = self.length_of(VERBATIM_LETTERS);
        for (&source, spans) in self.verbatim.by_source.iter().chain(&self.verbatim.reprints) {
            let parts = spans.iter().flat_map(|span| common.spans.outside(span));
            let long_parts = Vec::from_iter(parts.filter(|part| part.len() >= verbatim_length));
            if !long_parts.is_empty() {
                let assessment = sources.entry(source).or_default();
                assessment.score += f64::from(VERBATIM_LETTERS);
                assessment.candidate = true;
                long_parts.into_iter().for_each(|part| assessment.matched.insert(part));
            }
        }
        // Similarity includes common text, so it must not put a source ahead of one with a passage of its own.
        sources.values_mut().filter(|source| source.candidate).for_each(|source| source.score += SIMILARITY_SCORE);
        sources
            .insert(self.fingerprint, Assessment { score: DUPLICATE_SCORE, candidate: true, ..Assessment::default() });

        let mut sources = Vec::from_iter(sources);
        sources.sort_by(|a, b| b.1.score.total_cmp(&a.1.score));
        for (source, assessment) in sources.iter_mut().filter(|(_, other)| !other.candidate).take(EXTRA_CANDIDATES) {
            assessment.candidate = self.pair_letters(*source) <= CHEAP_PAIR_LETTERS;
        }
        sources
    }

    fn pair_letters(&self, source: Fingerprint) -> u64 {
        self.letters + self.sources[&source].letters
    }

    /// The source, score and spans of each passage, less what common text and better passages explain.
    fn passage_scores(&self, common: &CommonText) -> Vec<(Fingerprint, u32, Vec<Span>)> {
        let mut passages = Vec::new();
        for (&source, found) in &self.sources {
            for passage in &found.passages {
                let own = |span: Span| if common.accounts_for(span) { 0 } else { common.spans.length_outside(span) };
                let spans = passage.segments.iter().map(|segment| segment.span).filter(|&span| own(span) > 0);
                let own_weight = |&Segment { span, weight }: &Segment| scale(weight, own(span), span.len());
                let weight = passage.segments.iter().map(|segment| segment.weight).sum();
                let score = scale(passage.score, passage.segments.iter().map(own_weight).sum(), weight);
                passages.push((Reverse(score), source, Vec::from_iter(spans)));
            }
        }
        passages.sort_unstable();
        let mut explained = SpanSet::default();
        let discount = |(Reverse(score), source, spans): (Reverse<u32>, Fingerprint, Vec<Span>)| {
            let unexplained: u32 = spans.iter().map(|&span| explained.length_outside(span)).sum();
            let leads = unexplained > spans.iter().map(|span| span.len()).sum::<u32>() / 2;
            spans.iter().for_each(|&span| explained.insert(span));
            (source, if leads { score } else { score / RUNNER_UP_DIVISOR }, spans)
        };
        passages.into_iter().map(discount).collect()
    }
}

/// `value` times `part` over `whole`.
fn scale(value: u32, part: u32, whole: u32) -> u32 {
    (u64::from(value) * u64::from(part) / u64::from(whole.max(1))) as u32
}
