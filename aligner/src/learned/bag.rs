//! A multiset of terms, in which one passage is counted to compare it with another.

use std::ops::Range;

use super::pair::{KINDS, NO_TERM, Pair, PerKind, STEM, Terms};
use crate::text::words::Match;

pub(super) struct Bag {
    /// How often the bag holds each term.
    counts: Vec<u32>,
    /// The terms that were put in, so that emptying the bag takes no longer than filling it.
    held: Vec<u32>,
}

impl Bag {
    pub fn new(pair: &Pair) -> Self {
        Self { counts: vec![0; pair.term_count], held: Vec::new() }
    }

    /// Empties the bag, then puts in these words' terms of the given kinds.
    #[inline]
    pub fn fill(&mut self, words: &[Terms], kinds: Range<usize>) {
        self.held.drain(..).for_each(|number| self.counts[number as usize] = 0);
        kinds.for_each(|kind| self.held.extend(words.iter().map(|word| word.numbers[kind])));
        self.held.iter().for_each(|&number| self.counts[number as usize] += 1);
        self.counts[NO_TERM as usize] = 0;
    }

    pub fn holds(&self, number: u32) -> bool {
        self.counts[number as usize] > 0
    }

    /// Takes out one occurrence, if there is one left.
    pub fn take(&mut self, number: u32) -> bool {
        let count = &mut self.counts[number as usize];
        let held = *count > 0;
        *count -= u32::from(held);
        held
    }

    /// The weight of the terms that both passages hold, each counted as often as the one with fewer holds it.
    pub fn shared(&mut self, one: &[Terms], other: &[Terms]) -> PerKind {
        self.fill(one, 0..KINDS);
        let mut shared = [0.0; KINDS];
        for word in other {
            for (kind, sum) in shared.iter_mut().enumerate() {
                *sum += word.weights[kind] * f32::from(self.take(word.numbers[kind]));
            }
        }
        shared
    }

    /// The same as [`Self::shared`], for the two sides of a match.
    pub fn shared_in(&mut self, pair: &Pair, found: &Match) -> PerKind {
        self.shared(&pair.susp.terms[found.susp.clone()], &pair.src.terms[found.src.clone()])
    }

    /// The same as [`Self::shared`], for stems alone.
    pub fn shared_stems(&mut self, one: &[Terms], other: &[Terms]) -> f32 {
        self.fill(one, STEM..STEM + 1);
        other.iter().map(|word| word.weights[STEM] * f32::from(self.take(word.numbers[STEM]))).sum()
    }
}
