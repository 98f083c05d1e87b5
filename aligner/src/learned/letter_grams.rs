//! Letter n-grams, which see through misread letters, lost spaces, prefixes and compounds.

use std::ops::Range;

use plagbench_text::Words;

use super::ranges::ratio;

/// The length of the n-grams in a [`GramSet`].
const GRAM: usize = 5;

/// The first eight letters from `at` on, as a number whose lowest byte is the first. It is padded with zeros.
#[inline]
pub(super) fn eight_letters(letters: &[u8], at: usize) -> u64 {
    match letters[at..].first_chunk() {
        Some(&chunk) => u64::from_le_bytes(chunk),
        None => letters[at..].iter().rev().fold(0, |sum, &letter| sum << 8 | u64::from(letter)),
    }
}

/// A hash of so many bits.
#[inline]
pub(super) fn slot(key: u64, bits: u32) -> usize {
    (key.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - bits)) as usize
}

/// A set of letter 5-grams. They are told apart by a hash alone, so a few are held by chance.
#[derive(Default)]
pub(super) struct GramSet {
    /// A slot is in the set if it holds the present stamp, so emptying the set touches no slot.
    stamps: Vec<u8>,
    stamp: u8,
    bits: u32,
}

impl GramSet {
    /// Empties the set, and makes room for about this many n-grams.
    fn clear(&mut self, room: usize) {
        self.bits = ((room + 1).ilog2() + 6).min(20);
        if self.stamp == u8::MAX {
            self.stamps.clear();
            self.stamp = 0;
        }
        self.stamps.resize(self.stamps.len().max(1 << self.bits), 0);
        self.stamp += 1;
    }

    /// Empties the set, then puts in every n-gram that starts in these words.
    pub fn fill(&mut self, text: &Words, words: &Range<usize>) {
        let letters = text.letters_of(words);
        self.clear(letters.len());
        for at in letters {
            let slot = self.slot(text.letters(), at);
            self.stamps[slot] = self.stamp;
        }
    }

    /// The share of a word's n-grams that the set holds. A short word has one, which reaches into the next word.
    #[inline]
    pub fn share_of(&self, text: &Words, word: usize) -> f32 {
        let letters = text.letters_of(&(word..word + 1));
        let starts = letters.start..letters.end.saturating_sub(GRAM - 1).max(letters.start + 1);
        ratio(
            starts.clone().filter(|&at| self.stamps[self.slot(text.letters(), at)] == self.stamp).count(),
            starts.len(),
        )
    }

    #[inline]
    fn slot(&self, letters: &[u8], at: usize) -> usize {
        slot(eight_letters(letters, at) & ((1 << (8 * GRAM)) - 1), self.bits)
    }
}
