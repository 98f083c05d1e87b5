//! The final ranking of each document's sources, and the choice of those that are worth aligning.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::common::{CommonText, VARIABLE_LETTERS};
use crate::index::FULL_SIMILARITY;
use crate::partial::{Evidence, Partial};
use crate::spans::Span;
use crate::words::Fingerprint;

/// How many sources are ranked for each document, unless the user says otherwise.
pub const DEFAULT_TOP: usize = 100;

/// A source with a passage of this score is a candidate, even if other sources explain the passage better.
const STRONG_SCORE: u32 = 300;
/// A source with a passage of this score is a candidate if no other source explains the passage better.
const LEADING_SCORE: u32 = 80;
/// A source that shares so many letters in a row is a candidate, however frequent the words.
const VERBATIM_LETTERS: u32 = 60;
/// What the similarity of whole documents adds to a source's score at most, on the scale of passages' scores.
const SIMILARITY_SCORE: f64 = 1000.0;
/// The score of a duplicate, which is above that of any other source.
const DUPLICATE_SCORE: f64 = 1e10;

/// The sources of one suspicious document.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Ranking {
    /// The best source is first. Sources that share nothing with the document are left out.
    pub sources: Vec<Ranked>,
    common: CommonText,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Ranked {
    /// The source's number in its collection.
    pub source: u32,
    pub score: f64,
    /// Whether the source is worth aligning with the document.
    pub candidate: bool,
    /// Whether the source has the same words as the document, in the same order.
    pub duplicate: bool,
}

impl Ranking {
    /// Whether a detection is no finding, because its text is in many sources. `passage` is its range of code points in
    /// the suspicious document. A duplicate of the whole document is always a finding.
    pub fn is_common(&self, source: u32, passage: Range<u64>) -> bool {
        let offset = |offset: u64| u32::try_from(offset).unwrap_or(u32::MAX);
        let span = Span { start: offset(passage.start), end: offset(passage.end.max(passage.start)) };
        self.common.accounts_for(span) && !self.sources.iter().any(|ranked| ranked.source == source && ranked.duplicate)
    }
}

impl Partial {
    /// Ranks the sources of each suspicious document, once every scan is merged. With `one_collection`, a number means
    /// the same document on both sides, and a document is not its own source.
    pub fn rank(&self, one_collection: bool) -> BTreeMap<u32, Ranking> {
        let mut numbers = BTreeMap::<Fingerprint, Vec<u32>>::new();
        for (&number, &fingerprint) in &self.sources {
            numbers.entry(fingerprint).or_default().push(number);
        }
        let rank = |(&document, evidence): (&u32, &Evidence)| {
            let others = numbers.len() - usize::from(numbers.contains_key(&evidence.fingerprint));
            let common = CommonText::new(&evidence.verbatim, others, evidence.length_of(VARIABLE_LETTERS));
            let sources =
                evidence.assess(&common).into_iter().flat_map(|(fingerprint, Assessment { score, candidate })| {
                    let duplicate = fingerprint == evidence.fingerprint;
                    let copies = numbers.get(&fingerprint).into_iter().flatten();
                    copies.map(move |&source| Ranked { source, score, candidate, duplicate })
                });
            let sources = sources.filter(|ranked| !(one_collection && ranked.source == document));
            (document, Ranking { sources: sources.take(self.top).collect(), common })
        };
        self.documents.iter().map(rank).collect()
    }
}

#[derive(Clone, Copy, Default)]
struct Assessment {
    score: f64,
    candidate: bool,
}

impl Evidence {
    /// How many code points so many letters take in this document's script.
    fn length_of(&self, letters: u32) -> u32 {
        (u64::from(letters) * self.code_points).checked_div(self.letters).map_or(letters, |length| length as u32)
    }

    /// Every source that shares something with the document, the best first.
    fn assess(&self, common: &CommonText) -> Vec<(Fingerprint, Assessment)> {
        let mut sources = BTreeMap::<Fingerprint, Assessment>::new();
        let mut passages = Vec::new();
        for (&source, found) in &self.sources {
            let similarity = f64::from(found.similarity) / FULL_SIMILARITY as f64;
            sources.insert(source, Assessment { score: SIMILARITY_SCORE * similarity, candidate: false });
            for passage in found.passages.iter().filter(|passage| !common.accounts_for(passage.span)) {
                let uncommon: u32 = common.outside(passage.span).map(Span::len).sum();
                let score = u64::from(passage.score) * u64::from(uncommon) / u64::from(passage.span.len().max(1));
                passages.push((Reverse(score as u32), source, passage.span));
            }
        }

        passages.sort_unstable();
        let mut explained = crate::spans::SpanSet::default();
        for (Reverse(score), source, span) in passages {
            let leads = 2 * explained.outside(span).map(Span::len).sum::<u32>() > span.len();
            if leads {
                let mut one = crate::spans::SpanSet::default();
                one.push(span);
                explained.add(&one);
            }
            let assessment = sources.entry(source).or_default();
            assessment.score += f64::from(score) * if leads { 1.0 } else { 0.25 };
            assessment.candidate |= score >= if leads { LEADING_SCORE } else { STRONG_SCORE };
        }

        let verbatim_length = self.length_of(VERBATIM_LETTERS);
        for (&source, spans) in &self.verbatim.by_source {
            if spans.iter().flat_map(|span| common.outside(span)).any(|part| part.len() >= verbatim_length) {
                sources.entry(source).or_default().candidate = true;
            }
        }
        for assessment in sources.values_mut().filter(|assessment| assessment.candidate) {
            assessment.score += f64::from(LEADING_SCORE);
        }
        sources.insert(self.fingerprint, Assessment { score: DUPLICATE_SCORE, candidate: true });

        let mut sources = Vec::from_iter(sources);
        sources.sort_by(|a, b| b.1.score.total_cmp(&a.1.score));
        sources
    }
}
