//! For each suspicious unit, the source unit that it resembles most, and by how much.

use super::index::Index;
use super::pair::{Match, Pair};
use super::sums::{overlap, share, shares};
use super::terms::{Bag, LAYERS, STEM};

/// A term with more places in the source than this points nowhere. The limit keeps the time linear.
const MOST_PLACES: usize = 32;

/// All shares are of the suspicious unit's weight.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Echo {
    pub src_unit: usize,
    /// The weight of the terms that point to that unit, each divided among its places.
    pub votes: f32,
    /// The same for the best unit that is not near it.
    pub rival_votes: f32,
    pub in_unit: [f32; LAYERS],
    /// In that unit and its neighbours.
    pub in_window: [f32; LAYERS],
    pub in_source: [f32; LAYERS],
    /// The share of the source unit's stems that the suspicious unit holds.
    pub returned: f32,
    /// In words, the longest copy that reaches into the unit.
    pub longest_copy: usize,
    /// The share of the unit's words that lie in that copy.
    pub copied: f32,
}

pub(super) fn echoes(pair: &Pair, index: &Index, copies: &[Match], bag: &mut Bag) -> Vec<Echo> {
    let mut ballot = Ballot { votes: vec![0.0; pair.src.unit_count()], named: Vec::new() };
    let echo = |unit: usize| {
        let words = pair.susp.around(unit, 0);
        let (terms, weights) = (&pair.susp.terms[words.clone()], pair.susp.weights(words.clone()));
        let mut in_source = [0.0; LAYERS];
        for word in terms {
            for (layer, sum) in in_source.iter_mut().enumerate() {
                let places = index.places(word.numbers[layer]);
                if !places.is_empty() {
                    *sum += word.weights[layer];
                    ballot.cast(pair, places, word.weights[layer] * [1.0, 1.0, 0.5, 0.25][layer]);
                }
            }
        }
        let mut echo = ballot.count();
        let reaching = copies[copies.partition_point(|copy| copy.susp.end <= words.start)..].iter();
        if let Some(copy) = reaching.take_while(|copy| copy.susp.start < words.end).max_by_key(|copy| copy.susp.len()) {
            echo.longest_copy = copy.susp.len();
            echo.copied = overlap(&copy.susp, &words) as f32 / words.len() as f32;
            // Where the source repeats a sentence, only the copy knows which occurrence is meant.
            if echo.copied > 0.8 {
                echo.src_unit = pair.src.unit_of[copy.src.start + words.start.midpoint(words.end) - copy.susp.start];
            }
        }
        let best = pair.src.around(echo.src_unit, 0);
        let shared = bag.shared(terms, &pair.src.terms[best.clone()]);
        Echo {
            in_unit: shares(shared, weights),
            in_window: shares(bag.shared(terms, &pair.src.terms[pair.src.around(echo.src_unit, 1)]), weights),
            in_source: shares(in_source, weights),
            returned: share(shared[STEM], pair.src.weights(best)[STEM]),
            ..echo
        }
    };
    (0..pair.susp.unit_count()).map(echo).collect()
}

struct Ballot {
    /// By source unit.
    votes: Vec<f32>,
    named: Vec<usize>,
}

impl Ballot {
    fn cast(&mut self, pair: &Pair, places: &[u32], weight: f32) {
        if places.len() > MOST_PLACES {
            return;
        }
        let weight = weight / (places.len() as f32).sqrt();
        let mut previous = usize::MAX;
        for &place in places {
            let unit = pair.src.unit_of[place as usize];
            if std::mem::replace(&mut previous, unit) != unit {
                if self.votes[unit] == 0.0 {
                    self.named.push(unit);
                }
                self.votes[unit] += weight;
            }
        }
    }

    /// Names the winner, and clears the ballot.
    fn count(&mut self) -> Echo {
        let tally = self.named.iter().map(|&unit| (unit, self.votes[unit]));
        let (src_unit, votes) = tally.clone().max_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or_default();
        let rivals = tally.filter(|(unit, _)| unit.abs_diff(src_unit) > 2);
        let rival_votes = rivals.map(|(_, votes)| votes).fold(0.0, f32::max);
        for unit in self.named.drain(..) {
            self.votes[unit] = 0.0;
        }
        Echo { src_unit, votes, rival_votes, ..Echo::default() }
    }
}
