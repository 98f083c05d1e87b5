//! The terms by which two texts are compared, and a bag to count them in.

use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::text::is_stop_word;
use crate::text::words::stem;

/// A word's first letters, without an ending.
pub(super) const STEM: usize = 0;
/// A stem and the next.
pub(super) const BIGRAM: usize = 1;
/// A content word and the next content word, in either order.
pub(super) const COUPLE: usize = 2;
/// Four words exactly.
pub(super) const QUAD: usize = 3;
pub(super) const LAYERS: usize = 4;

/// The number of every phrase that only the suspicious text holds, and of a phrase cut short by a text's end.
pub(super) const NO_TERM: u32 = 0;

/// The term of each layer that starts at one word.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Terms {
    pub numbers: [u32; LAYERS],
    /// From 0 to 1: how much it means that two passages share the term.
    pub weights: [f32; LAYERS],
}

/// What follows from a word's spelling alone.
#[derive(Clone, Copy, Debug)]
pub(super) struct Form {
    pub stem: u32,
    pub letters: u32,
    /// Low for short words and English stop words, which a short pair of texts cannot show to be common.
    pub prior: f32,
}

/// Describes each spelling, and counts the stem numbers in use.
pub(super) fn describe(spellings: &[&str]) -> (Vec<Form>, usize) {
    let mut stems = FxHashMap::with_capacity_and_hasher(spellings.len(), Default::default());
    let describe = |spelling: &&'_ str| {
        // A Chinese character, a kana or a Hangul syllable says as much as several letters.
        let letters = spelling.chars().map(|c| if c >= '\u{3040}' { 3 } else { 1 }).sum();
        let prior = match letters {
            _ if is_stop_word(spelling) => 0.25,
            _ if spelling.starts_with(|c: char| c.is_ascii_digit()) => 0.8,
            0..=2 => 0.4,
            3 => 0.75,
            _ => 1.0,
        };
        (letters, prior)
    };
    let mut forms = Vec::with_capacity(spellings.len());
    for spelling in spellings {
        let (letters, prior) = describe(spelling);
        let next = stems.len() as u32 + 1;
        forms.push(Form { stem: *stems.entry(stem(spelling)).or_insert(next), letters, prior });
    }
    (forms, stems.len() + 1)
}

/// A multiset of terms.
pub(super) struct Bag {
    counts: Vec<u32>,
    held: Vec<u32>,
}

impl Bag {
    pub fn new(term_count: usize) -> Self {
        Self { counts: vec![0; term_count], held: Vec::new() }
    }

    /// Empties the bag, then puts in the given layers' terms of these words.
    pub fn fill(&mut self, words: &[Terms], layers: Range<usize>) {
        for number in self.held.drain(..) {
            self.counts[number as usize] = 0;
        }
        for word in words {
            for &number in &word.numbers[layers.clone()] {
                self.counts[number as usize] += 1;
                self.held.push(number);
            }
        }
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

    /// Per layer, the weight of the terms that both passages hold, each as often as the poorer one does.
    pub fn shared(&mut self, one: &[Terms], other: &[Terms]) -> [f32; LAYERS] {
        self.fill(one, 0..LAYERS);
        let mut shared = [0.0; LAYERS];
        for word in other {
            for (layer, sum) in shared.iter_mut().enumerate() {
                *sum += word.weights[layer] * f32::from(self.take(word.numbers[layer]));
            }
        }
        shared
    }
}
