//! Finds the text that a collection has twice, which would make a clean pair or an honest passage wrong.

use std::hash::BuildHasher;

use plagbench_text::{Document, Words};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

/// A run of this many folded letters, about eight words, is not repeated by chance.
const LONG_RUN: usize = 40;
/// Texts on one subject share many runs of this length. A misread or reworded copy shares them in the same order.
const SHORT_RUN: usize = 10;
/// Runs are in the same order if their places in the two sections differ by the same, to within this many letters.
const BAND: usize = 40;
/// A copy has this many runs in one band,
const FEWEST_IN_BAND: usize = 6;
/// on top of so many times the number that chance would put there.
const TIMES_CHANCE: usize = 3;

/// The runs of letters in the sections so far.
#[derive(Default)]
pub(super) struct Repeats {
    long: FxHashSet<u64>,
    /// Each with the first section that has it, and its first letter there.
    short: FxHashMap<u64, (usize, usize)>,
    sections: usize,
}

impl Repeats {
    /// For each sentence, whether it has no part in a long run that has come before.
    pub fn new_sentences(&mut self, Document { words, sentences, .. }: &Document) -> Vec<bool> {
        let mut is_new = vec![true; sentences.len()];
        for (word, hash) in runs(words, LONG_RUN) {
            if !self.long.insert(hash) {
                let last = words.word_of(words.letters_of(&(word..word + 1)).start + LONG_RUN - 1);
                is_new[sentences.covering(&(word..last + 1))].fill(false);
            }
        }
        is_new
    }

    /// Whether `words` are no damaged or reworded copy of an earlier section. If so, they count as a section from now on.
    pub fn admit(&mut self, words: &Words) -> bool {
        let start = |word: usize| words.letters_of(&(word..word + 1)).start;
        let (mut shifts, mut end_of_last) = (FxHashMap::<usize, Vec<isize>>::default(), 0);
        for (word, hash) in runs(words, SHORT_RUN) {
            // One shared phrase counts once or twice, and not for each of its words.
            if let Some(&(section, there)) = self.short.get(&hash).filter(|_| start(word) >= end_of_last) {
                shifts.entry(section).or_default().push(start(word) as isize - there as isize);
                end_of_last = start(word) + SHORT_RUN;
            }
        }
        if shifts.into_values().any(|shifts| is_copy(shifts, words.letters().len())) {
            return false;
        }
        for (word, hash) in runs(words, SHORT_RUN) {
            self.short.entry(hash).or_insert((self.sections, start(word)));
        }
        self.sections += 1;
        true
    }
}

/// `shifts` has, for each short run that a section of so many `letters` shares with another, how far apart its places are.
fn is_copy(mut shifts: Vec<isize>, letters: usize) -> bool {
    shifts.sort_unstable();
    let in_band = |first: usize| shifts[first..].partition_point(|&shift| shift <= shifts[first] + BAND as isize);
    let most = (0..shifts.len()).map(in_band).max().unwrap_or(0);
    most >= FEWEST_IN_BAND + TIMES_CHANCE * (shifts.len() - most) * BAND / letters
}

/// Each word, with the hash of so many letters from its start on.
fn runs(words: &Words, length: usize) -> impl Iterator<Item = (usize, u64)> {
    (0..words.len()).map_while(move |word| {
        let start = words.letters_of(&(word..word + 1)).start;
        Some((word, FxBuildHasher.hash_one(words.letters().get(start..start + length)?)))
    })
}
