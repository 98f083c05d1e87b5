//! The terms of one text: its stems, and its runs of two and three stems, with the places where each occurs.

use plagbench_text::{Document, is_stop_word, stem};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::memory::{map_bytes, vec_bytes};

/// The number of a term that the text lacks.
pub(super) const NO_TERM: u32 = 0;

/// There are about 400 syllables in Chinese, and most words have two.
const IDEOGRAPH_FREQUENCY: f32 = 0.006;

pub(super) struct Stem {
    /// The letters, by which another text finds the stem.
    pub key: u64,
    /// How often it occurs, where a repeated sentence counts once.
    pub count: u32,
    /// The frequency that its spelling suggests. Two short texts cannot show by themselves that a word is common.
    pub prior: f32,
}

pub(super) struct TermIndex {
    /// The numbers of the stem, the bigram and the trigram that start at each word. A trigram has none if its bigram
    /// occurs only once.
    pub starting_at: Vec<[u32; 3]>,
    /// For each word, a bit for each of its letter trigrams, by which misread and inflected forms are recognised.
    pub letter_bits: Vec<u64>,
    /// The stems by their numbers, which are the lowest ones.
    pub stems: Vec<Stem>,
    /// The sum of the stems' counts.
    pub counted_words: usize,
    stem_numbers: FxHashMap<u64, u32>,
    /// The number of each longer term, by the number of its beginning and that of its last stem.
    longer_numbers: FxHashMap<u64, u32>,
    /// Where the places of each term start in `places`.
    starts: Vec<u32>,
    places: Vec<u32>,
}

impl TermIndex {
    pub fn new(document: &Document) -> Self {
        let words = document.words.len();
        let mut index = Self {
            starting_at: Vec::with_capacity(words),
            letter_bits: Vec::with_capacity(words),
            stems: vec![Stem { key: 0, count: 0, prior: 1.0 }],
            counted_words: 0,
            stem_numbers: FxHashMap::with_capacity_and_hasher((words / 3).min(10_000), Default::default()),
            longer_numbers: FxHashMap::with_capacity_and_hasher(words + words / 8, Default::default()),
            starts: Vec::new(),
            places: Vec::new(),
        };
        index.number_stems(document);
        index.count_stems(document);
        let counts = index.number_longer_terms();
        index.list_places(counts);
        index
    }

    fn number_stems(&mut self, document: &Document) {
        let mut known = FxHashMap::with_capacity_and_hasher((document.words.len() / 2).min(20_000), Default::default());
        for (spelling, word) in document.words.spellings().zip(&*document.words) {
            let (number, letter_bits) = *known.entry(spelling).or_insert_with(|| {
                let key = stem(spelling).bytes().fold(0, |key, letter| key << 8 | u64::from(letter));
                let number = *self.stem_numbers.entry(key).or_insert_with(|| {
                    self.stems.push(Stem { key, count: 0, prior: 0.0 });
                    self.stems.len() as u32 - 1
                });
                let stem = &mut self.stems[number as usize];
                stem.prior =
                    stem.prior.max(if word.is_ideograph { IDEOGRAPH_FREQUENCY } else { prior_frequency(spelling) });
                (number, letter_bits(spelling))
            });
            self.starting_at.push([number, NO_TERM, NO_TERM]);
            self.letter_bits.push(letter_bits);
        }
    }

    fn count_stems(&mut self, document: &Document) {
        let mut seen = FxHashSet::default();
        for sentence in 0..document.sentences.len() {
            let words = &self.starting_at[document.sentences.get(sentence)];
            let mix = |hash: u64, terms: &[u32; 3]| (hash ^ u64::from(terms[0])).wrapping_mul(0x9e37_79b9_7f4a_7c15);
            if seen.insert(words.iter().fold(1, mix)) {
                words.iter().for_each(|terms| self.stems[terms[0] as usize].count += 1);
                self.counted_words += words.len();
            }
        }
    }

    /// Gives how often each term occurs.
    fn number_longer_terms(&mut self) -> Vec<u32> {
        let mut counts = vec![0; self.stems.len()];
        self.starting_at.iter().for_each(|terms| counts[terms[0] as usize] += 1);
        for longer in 1..3 {
            for at in 0..self.starting_at.len().saturating_sub(longer) {
                let beginning = self.starting_at[at][longer - 1];
                if longer == 1 || counts[beginning as usize] > 1 {
                    let key = longer_key(beginning, self.starting_at[at + longer][0]);
                    let number = *self.longer_numbers.entry(key).or_insert(counts.len() as u32);
                    counts.resize(counts.len().max(number as usize + 1), 0);
                    counts[number as usize] += 1;
                    self.starting_at[at][longer] = number;
                }
            }
        }
        counts
    }

    fn list_places(&mut self, counts: Vec<u32>) {
        self.starts = counts;
        self.starts.push(0);
        (1..self.starts.len()).for_each(|term| self.starts[term] += self.starts[term - 1]);
        self.places = vec![0; self.starts[self.len()] as usize];
        for (at, terms) in self.starting_at.iter().enumerate().rev() {
            for &term in terms.iter().filter(|&&term| term != NO_TERM) {
                self.starts[term as usize] -= 1;
                self.places[self.starts[term as usize] as usize] = at as u32;
            }
        }
    }

    /// Every term's number is below this.
    pub fn len(&self) -> usize {
        self.starts.len() - 1
    }

    /// The number of the stem with this [`Stem::key`].
    pub fn stem_number(&self, key: u64) -> u32 {
        self.stem_numbers.get(&key).copied().unwrap_or(NO_TERM)
    }

    /// The number of the term that `beginning` and one more stem make.
    #[inline]
    pub fn longer_number(&self, beginning: u32, stem: u32) -> u32 {
        self.longer_numbers.get(&longer_key(beginning, stem)).copied().unwrap_or(NO_TERM)
    }

    /// The words at which a term starts, in order.
    #[inline]
    pub fn places(&self, term: u32) -> &[u32] {
        &self.places[self.starts[term as usize] as usize..self.starts[term as usize + 1] as usize]
    }

    /// How often the `length` stems from `word` on occur at other places.
    #[inline]
    pub fn repetitions(&self, word: usize, length: usize) -> usize {
        self.places(self.starting_at[word][length - 1]).len().saturating_sub(1)
    }

    pub fn size_in_bytes(&self) -> usize {
        let by_word = vec_bytes(&self.starting_at) + vec_bytes(&self.letter_bits) + vec_bytes(&self.places);
        let by_term = vec_bytes(&self.stems) + vec_bytes(&self.starts);
        by_word + by_term + map_bytes(&self.stem_numbers) + map_bytes(&self.longer_numbers)
    }
}

fn longer_key(beginning: u32, stem: u32) -> u64 {
    u64::from(beginning) << 32 | u64::from(stem)
}

/// Short words are common in every language.
fn prior_frequency(spelling: &str) -> f32 {
    match spelling.len() {
        1 => 0.004,
        _ if spelling.as_bytes()[0].is_ascii_digit() => 0.0005,
        2 => 0.004,
        _ if is_stop_word(spelling) => 0.003,
        3 => 0.0012,
        4 => 0.0003,
        _ => 0.0,
    }
}

fn letter_bits(spelling: &str) -> u64 {
    let bit = |&[a, b, c]: &[u8; 3]| 1 << (u32::from_le_bytes([a, b, c, 0]).wrapping_mul(0x9e37_79b1) >> 26);
    let is_number = spelling.as_bytes()[0].is_ascii_digit();
    if is_number { 0 } else { spelling.as_bytes().array_windows().map(bit).fold(0, |bits, bit| bits | bit) }
}
