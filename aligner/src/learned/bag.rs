//! A multiset of terms, in which one passage is counted to compare it with another in any order.

use super::pair::{Overlap, Terms, WeightedPair};
use super::terms::NO_TERM;
use crate::text::Region;

pub(super) struct Bag {
    /// How often the bag holds each term.
    counts: Vec<u32>,
    /// The terms that were put in, so that emptying the bag takes no longer than filling it.
    held: Vec<[u32; 2]>,
}

impl Bag {
    pub fn new(pair: &WeightedPair) -> Self {
        Self { counts: vec![0; pair.term_count], held: Vec::new() }
    }

    /// Empties the bag, then puts in these words' stems and bigrams.
    #[inline]
    pub fn fill(&mut self, words: &[Terms]) {
        self.held.drain(..).flatten().for_each(|term| self.counts[term as usize] = 0);
        self.held.extend(words.iter().map(|word| [word.stem, word.bigram]));
        self.held.as_flattened().iter().for_each(|&term| self.counts[term as usize] += 1);
        self.counts[NO_TERM as usize] = 0;
    }

    #[inline]
    pub fn count(&self, term: u32) -> u32 {
        self.counts[term as usize]
    }

    /// Takes out one occurrence, if there is one left.
    #[inline]
    pub fn take(&mut self, term: u32) -> bool {
        let count = &mut self.counts[term as usize];
        let is_held = *count > 0;
        *count -= u32::from(is_held);
        is_held
    }

    /// The weight of the terms that both passages hold, each counted as often as the one with fewer holds it.
    pub fn shared(&mut self, one: &[Terms], other: &[Terms]) -> Overlap {
        self.fill(one);
        let mut shared = Overlap::default();
        for word in other {
            shared.stems += word.weight * f32::from(self.take(word.stem));
            shared.bigrams += word.weight * f32::from(self.take(word.bigram));
        }
        shared
    }

    pub fn shared_in(&mut self, pair: &WeightedPair, region: &Region) -> Overlap {
        self.shared(&pair.susp.terms[region.susp.clone()], &pair.src.terms[region.src.clone()])
    }

    /// The Dice coefficients of a region's two sides.
    pub fn dice(&mut self, pair: &WeightedPair, region: &Region) -> Overlap {
        self.shared_in(pair, region).share_of((pair.susp.weight(&region.susp) + pair.src.weight(&region.src)) / 2.0)
    }
}
