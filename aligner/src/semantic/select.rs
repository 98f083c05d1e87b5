//! Chooses among the candidates, and joins those that continue each other.

use std::collections::BTreeMap;

use super::{Candidate, Classifier, Origin};
use crate::{Alignment, ByteSpan, Detection};

/// A candidate gives way to better ones that hold more than this share of it. Otherwise it absorbs those inside it.
const MOST_OVERLAP: f32 = 0.2;

/// Two passages are joined across a gap of this share of their total length, in both texts.
const LONGEST_GAP: f32 = 0.125;

/// The passages whose confidence reaches `threshold`. They do not overlap in the suspicious text.
pub fn select(candidates: &[Candidate], classifier: &Classifier, threshold: f32) -> Vec<Detection> {
    let judged = candidates.iter().map(|candidate| {
        let (origin, confidence) = (candidate.origin, classifier.confidence(candidate));
        // The embeddings can confirm that a passage of `learned` is reuse, but they make its borders no surer.
        let rank = if origin == Origin::Words { confidence.min(candidate.strength) } else { confidence };
        (rank, Passage { alignment: candidate.alignment, origin, confidence })
    });
    let mut ranked = Vec::from_iter(judged.filter(|(_, passage)| passage.confidence >= threshold));
    ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
    let mut chosen = BTreeMap::new();
    for (_, mut passage) in ranked {
        if let Some(span) = free_part(&chosen, passage.alignment.susp) {
            passage.alignment.susp = span;
            chosen.extract_if(span.range(), |_, _| true).for_each(drop);
            chosen.insert(span.start, passage);
        }
    }
    let mut joined: Vec<Passage> = Vec::new();
    for mut passage in chosen.into_values() {
        while let Some(previous) = joined.pop_if(|previous| previous.is_continued_by(&passage)) {
            passage = previous.join(passage);
        }
        joined.push(passage);
    }
    joined.into_iter().map(|passage| passage.into()).collect()
}

#[derive(Clone, Copy)]
struct Passage {
    alignment: Alignment,
    origin: Origin,
    confidence: f32,
}

/// `span` without the ends that `chosen` passages hold, unless they hold too much of it.
fn free_part(chosen: &BTreeMap<usize, Passage>, span: ByteSpan) -> Option<ByteSpan> {
    let (mut free, mut held) = (span, 0);
    let before_end = chosen.range(..span.end).rev().map(|(_, other)| other.alignment.susp);
    for other in before_end.take_while(|other| other.end > span.start) {
        held += span.overlap(other);
        if other.start < span.start {
            free.start = other.end;
        } else if other.end > span.end {
            free.end = other.start;
        }
    }
    (held as f32 <= MOST_OVERLAP * span.len() as f32).then_some(free)
}

impl Passage {
    fn is_continued_by(&self, next: &Self) -> bool {
        let is_near = |first: ByteSpan, second: ByteSpan| {
            let gap = second.start.abs_diff(first.end) as f32;
            gap <= LONGEST_GAP * (first.len() + second.len()) as f32
                && first.start < second.start
                && first.end < second.end
        };
        // `learned` has already joined what it takes for one passage.
        (self.origin, next.origin) != (Origin::Words, Origin::Words)
            && is_near(self.alignment.susp, next.alignment.susp)
            && is_near(self.alignment.src, next.alignment.src)
    }

    fn join(self, next: Self) -> Self {
        let (first, second) = (self.alignment, next.alignment);
        let share = first.susp.len() as f32 / (first.susp.len() + second.susp.len()) as f32;
        Self {
            alignment: Alignment {
                susp: ByteSpan::new(first.susp.start, second.susp.end),
                src: ByteSpan::new(first.src.start, second.src.end),
            },
            origin: Origin::Embeddings,
            confidence: next.confidence + share * (self.confidence - next.confidence),
        }
    }
}

impl From<Passage> for Detection {
    fn from(passage: Passage) -> Self {
        Self { alignment: passage.alignment, confidence: Some(super::rounded(passage.confidence)) }
    }
}
