//! Chooses the passages to report, so that no suspicious word is in two of them.

use std::collections::BTreeMap;

use super::ranges::overlap;
use crate::text::Region;

/// A passage, and the share of it that is expected to be right.
#[derive(Clone)]
pub(super) struct Judged {
    pub region: Region,
    pub confidence: f32,
}

impl Judged {
    fn right_words(&self) -> f32 {
        self.confidence * self.region.susp.len() as f32
    }
}

/// The passages that have been chosen so far, by their first suspicious word.
#[derive(Default)]
pub(super) struct ChosenPassages(BTreeMap<usize, Judged>);

impl ChosenPassages {
    /// Adds the most confident passages first, and leaves out those that are mostly covered by then.
    pub fn extend(&mut self, mut accepted: Vec<Judged>) {
        let rank = |passage: &Judged| passage.confidence * (passage.region.susp.len() as f32).sqrt().sqrt().sqrt();
        accepted.sort_by(|a, b| rank(b).total_cmp(&rank(a)));
        for passage in accepted {
            let covered = self.covered(&passage.region);
            // If the covered words are all right, the others must still be probably right.
            if covered < 0.2 || (covered < 0.9 && passage.confidence - covered > 0.7 * (1.0 - covered)) {
                self.add(passage);
            }
        }
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// The share of a region's suspicious words that are in chosen passages.
    pub fn covered(&self, region: &Region) -> f32 {
        let words: usize = self.rivals(region).map(|rival| overlap(&rival.region.susp, &region.susp)).sum();
        words as f32 / region.susp.len() as f32
    }

    /// Merges `new` with the passages that it overlaps in both texts, and cuts it back from those that it overlaps in
    /// the suspicious text alone. It is dropped if the latter hold half of it.
    pub fn add(&mut self, mut new: Judged) {
        let own = new.region.clone();
        let (same, others): (Vec<Judged>, _) =
            self.rivals(&own).cloned().partition(|rival| overlap(&rival.region.src, &own.src) > 0);
        let taken = others.iter().map(|rival| overlap(&rival.region.susp, &own.susp));
        if 2 * taken.sum::<usize>() >= own.susp.len() {
            return;
        }
        for rival in same {
            self.0.remove(&rival.region.susp.start);
            let words = (new.region.susp.len() + rival.region.susp.len()) as f32;
            new = Judged {
                confidence: (new.right_words() + rival.right_words()) / words,
                region: new.region.hull(&rival.region),
            };
        }
        for Region { susp, .. } in others.into_iter().map(|rival| rival.region) {
            if overlap(&susp, &new.region.susp) == susp.len() {
                self.0.remove(&susp.start);
            } else if susp.start > own.susp.start {
                new.region.susp.end = susp.start;
            } else {
                new.region.susp.start = susp.end;
            }
        }
        self.0.insert(new.region.susp.start, new);
    }

    fn rivals(&self, region: &Region) -> impl Iterator<Item = &Judged> {
        let before = self.0.range(..region.susp.end).rev().map(|(_, rival)| rival);
        before.take_while(|rival| rival.region.susp.end > region.susp.start)
    }

    /// The passages in the order of the suspicious text.
    pub fn into_passages(self) -> impl Iterator<Item = Judged> {
        self.0.into_values()
    }
}
