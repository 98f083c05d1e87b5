//! Chooses the alignments to report, so that no suspicious word is in two.

use std::collections::BTreeMap;

use super::evidence::Evidence;
use super::pair::Match;
use super::sums::{hull, overlap};

/// A copy of so many words is reported whatever the model says.
const SURE_COPY: usize = 60;
/// The model has seen few passages shorter than this, and takes headings and stock phrases for reuse. So they must
/// hold a copy of [`SHORT_COPY`] words.
const SHORT: usize = 12;
const SHORT_COPY: usize = 7;

pub(super) struct Candidate {
    pub found: Match,
    /// The share of the alignment that is expected to be right.
    pub verdict: f32,
}

pub(super) fn select(evidence: &Evidence, candidates: &[Candidate], threshold: f32) -> Vec<Match> {
    let is_accepted = |candidate: &&Candidate| candidate.verdict >= threshold && !is_scrap(evidence, &candidate.found);
    let mut accepted: Vec<&Candidate> = candidates.iter().filter(is_accepted).collect();
    let worth =
        |candidate: &Candidate| candidate.verdict * candidate.verdict * (candidate.found.susp.len() as f32).sqrt();
    accepted.sort_by(|a, b| worth(b).total_cmp(&worth(a)));
    let mut chosen = Chosen::default();
    for Candidate { found, .. } in accepted {
        let taken: usize = chosen.rivals(found).iter().map(|rival| overlap(&rival.susp, &found.susp)).sum();
        if 2 * taken < found.susp.len() {
            chosen.add(found.clone(), 0);
        }
    }
    let pair = evidence.pair;
    for copy in &evidence.copies {
        let whole = copy.susp.len() == pair.susp.len() || copy.src.len() == pair.src.len();
        if whole || copy.susp.len() >= SURE_COPY {
            // Elsewhere, a copy's outermost words may agree by chance.
            chosen.add(copy.clone(), if whole { 0 } else { 8 });
        }
    }
    chosen.0.into_values().collect()
}

fn is_scrap(evidence: &Evidence, found: &Match) -> bool {
    let first = evidence.copies.partition_point(|copy| copy.susp.end <= found.susp.start);
    let mut copies = evidence.copies[first..].iter().take_while(|copy| copy.susp.start < found.susp.end);
    found.susp.len() < SHORT && !copies.any(|copy| overlap(&copy.susp, &found.susp) >= SHORT_COPY)
}

/// By first suspicious word.
#[derive(Default)]
struct Chosen(BTreeMap<usize, Match>);

impl Chosen {
    /// The alignments that overlap `found` in the suspicious text.
    fn rivals(&self, found: &Match) -> Vec<Match> {
        let before = self.0.range(..found.susp.end).rev().map(|(_, rival)| rival);
        before.take_while(|rival| rival.susp.end > found.susp.start).cloned().collect()
    }

    /// Joins `found` to the alignments that it overlaps in both texts, and cuts it back from those that it overlaps
    /// in the suspicious text alone. It is dropped if it adds no more than `slack` words to any one of them.
    fn add(&mut self, mut found: Match, slack: usize) {
        let rivals = self.rivals(&found);
        if rivals.iter().any(|rival| overlap(&rival.susp, &found.susp) + slack >= found.susp.len()) {
            return;
        }
        let own = found.clone();
        for rival in rivals {
            let inside = own.susp.start <= rival.susp.start && rival.susp.end <= own.susp.end;
            if overlap(&rival.src, &own.src) > 0 {
                self.0.remove(&rival.susp.start);
                found = Match { susp: hull(&found.susp, &rival.susp), src: hull(&found.src, &rival.src) };
            } else if inside {
                self.0.remove(&rival.susp.start);
            } else if rival.susp.start > own.susp.start {
                found.susp.end = rival.susp.start;
            } else {
                found.susp.start = rival.susp.end;
            }
        }
        if !found.susp.is_empty() {
            self.0.insert(found.susp.start, found);
        }
    }
}
