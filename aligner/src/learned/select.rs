//! Chooses the candidates to report, so that no suspicious word is in two of them.

use std::collections::BTreeMap;

use super::evidence::Evidence;
use super::near_copies::NearCopy;
use super::pair::STEM;
use super::prepared::WordShapes;
use super::ranges::{hull, overlap};
use super::verdict::Origin;
use crate::text::words::Match;

/// A near-copy with this much evidence, about 50 words, is reported whatever its verdict.
const SURE_EVIDENCE: usize = 220;
/// A passage of fewer letters than this, about 12 words, may be a heading or a stock phrase. It is reported only if it
/// holds a near-copy with [`SHORT_EVIDENCE`].
const SHORT: usize = 50;
pub(super) const SHORT_EVIDENCE: usize = 36;
/// This many of a near-copy's outermost words may agree by chance, and are no reason to move a border.
const CHANCE_WORDS: usize = 8;
/// A parallel passage has rougher borders than the other candidates, so it must be clearly better to replace one.
const PARALLEL_WORTH: f32 = 0.7;

/// A table of numbers or a reference list is reported only if near-copies pair this share of its words.
const COPIED_LIST: f32 = 0.8;
/// A reference list is also reported if the source holds this share of its stems.
const REWORDED_LIST: f32 = 0.7;

/// A match, and the share of it that is expected to be right.
#[derive(Clone)]
pub(super) struct Judged {
    pub found: Match,
    pub confidence: f32,
}

impl Judged {
    /// The least match that holds both. Its confidence is the mean over their words.
    pub fn merged(&self, other: &Self) -> Self {
        let found =
            Match { susp: hull(&self.found.susp, &other.found.susp), src: hull(&self.found.src, &other.found.src) };
        let words = self.found.susp.len() + other.found.susp.len();
        Self { found, confidence: (self.right_words() + other.right_words()) / words as f32 }
    }

    fn right_words(&self) -> f32 {
        self.confidence * self.found.susp.len() as f32
    }
}

/// The accepted candidates and the sure near-copies, in the order of the suspicious text.
pub(super) fn select(evidence: &Evidence, mut candidates: Vec<(Judged, Origin)>, threshold: f32) -> Vec<Judged> {
    candidates.retain(|(candidate, _)| {
        candidate.confidence >= threshold
            && !is_too_short(evidence, &candidate.found)
            && !is_lookalike_list(evidence, &candidate.found)
    });
    let worth = |(candidate, origin): &(Judged, Origin)| {
        let is_only_parallel = !(origin.run || origin.near_copy || origin.paragraph);
        let size = candidate.found.susp.len() as f32 + 0.1 * candidate.found.src.len() as f32;
        candidate.confidence * candidate.confidence * size.sqrt() * if is_only_parallel { PARALLEL_WORTH } else { 1.0 }
    };
    candidates.sort_by(|a, b| worth(b).total_cmp(&worth(a)));
    let mut chosen = Chosen::default();
    for (candidate, _) in candidates {
        let len = candidate.found.susp.len();
        let taken: usize =
            chosen.rivals(&candidate.found).map(|rival| overlap(&rival.found.susp, &candidate.found.susp)).sum();
        // If the words that are taken already are all right, the verdict on the others must still reach the threshold.
        if 2 * taken < len && candidate.right_words() - taken as f32 >= threshold * (len - taken) as f32 {
            chosen.add(candidate, 0);
        }
    }
    let pair = evidence.pair;
    for NearCopy { found, evidence: letters, identity } in &evidence.copies.all {
        let is_whole_text =
            *identity == 1.0 && (found.susp.len() == pair.susp.len() || found.src.len() == pair.src.len());
        if is_whole_text || (*letters >= SURE_EVIDENCE && !is_lookalike_list(evidence, found)) {
            chosen.add(Judged { found: found.clone(), confidence: 1.0 }, if is_whole_text { 0 } else { CHANCE_WORDS });
        }
    }
    chosen.0.into_values().collect()
}

fn is_too_short(evidence: &Evidence, found: &Match) -> bool {
    let holds = |copy: &NearCopy| {
        copy.evidence >= SHORT_EVIDENCE && 2 * overlap(&copy.found.susp, &found.susp) > copy.found.susp.len()
    };
    evidence.pair.susp.letters_of(&found.susp).len() < SHORT && !evidence.copies.touching(&found.susp).iter().any(holds)
}

/// Lists of one kind share most of their words without sharing an entry, so shared words say nothing about them.
fn is_lookalike_list(evidence: &Evidence, found: &Match) -> bool {
    let susp = &evidence.pair.susp;
    let WordShapes { numbers, initials, capitals, .. } = susp.word_shapes(found.susp.clone());
    // A reference list that was reworded still has few words that the source lacks.
    let has_own_words = || evidence.in_source(susp.sentences.covering(&found.susp))[STEM] < REWORDED_LIST;
    let is_list = numbers > 0.7 || (initials > 0.05 && numbers > 0.03 && capitals > 0.25 && has_own_words());
    is_list && evidence.copies.share_of(found) < COPIED_LIST
}

/// The matches chosen so far, by their first suspicious word.
#[derive(Default)]
struct Chosen(BTreeMap<usize, Judged>);

impl Chosen {
    /// The matches that overlap `found` in the suspicious text.
    fn rivals(&self, found: &Match) -> impl Iterator<Item = &Judged> {
        let before = self.0.range(..found.susp.end).rev().map(|(_, rival)| rival);
        before.take_while(|rival| rival.found.susp.end > found.susp.start)
    }

    /// Merges `new` with the matches that it overlaps in both texts, and cuts it back from those that it overlaps in
    /// the suspicious text alone. It is dropped if it adds no more than `slack` words to any one of them.
    fn add(&mut self, mut new: Judged, slack: usize) {
        let own = new.found.clone();
        let rivals: Vec<Judged> = self.rivals(&own).cloned().collect();
        if rivals.iter().any(|rival| overlap(&rival.found.susp, &own.susp) + slack >= own.susp.len()) {
            return;
        }
        for rival in rivals {
            let Match { susp, src } = &rival.found;
            if overlap(src, &own.src) > 0 {
                self.0.remove(&susp.start);
                new = new.merged(&rival);
            } else if overlap(susp, &own.susp) == susp.len() {
                self.0.remove(&susp.start);
            } else if susp.start > own.susp.start {
                new.found.susp.end = susp.start;
            } else {
                new.found.susp.start = susp.end;
            }
        }
        if !new.found.susp.is_empty() {
            self.0.insert(new.found.susp.start, new);
        }
    }
}
