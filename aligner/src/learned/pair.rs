//! Two texts as words, units and weighted terms: all that the later steps see of them.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::sums::{Sums, share, widen};
use super::terms::{BIGRAM, COUPLE, Form, LAYERS, NO_TERM, QUAD, STEM, Terms, describe};
use super::units::unit_starts;
use crate::text::letters::Stop;
use crate::text::words::{Gap, Vocabulary, Word};
use crate::{Alignment, ByteSpan};

/// A word of at least this weight is a content word.
pub(super) const CONTENT: f32 = 0.4;

/// A passage of each text, in words. Neither is empty.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Match {
    pub susp: Range<usize>,
    pub src: Range<usize>,
}

pub(super) struct Pair {
    pub susp: Text,
    pub src: Text,
    /// Every term's number is below this.
    pub term_count: usize,
}

pub(super) struct Text {
    pub words: Vec<Word>,
    pub terms: Vec<Terms>,
    /// The first word of each unit, and then the number of words.
    unit_starts: Vec<usize>,
    /// By word.
    pub unit_of: Vec<usize>,
    /// The words that start a line.
    line_starts: Vec<usize>,
    /// The share of line breaks that follow a sentence's end. It is low in hard-wrapped text.
    pub line_trust: f32,
    weights: Sums<LAYERS>,
    letters: Sums<1>,
}

impl Pair {
    pub fn new(susp: &str, src: &str) -> Self {
        let mut vocabulary = Vocabulary::default();
        let words = [vocabulary.words(src), vocabulary.words(susp)];
        let (forms, stem_count) = describe(&vocabulary.forms());
        let starts = words.each_ref().map(|words| unit_starts(words));
        let rarity = rarity(&words, &starts, &forms, stem_count);
        let mut phrases = Phrases::new(stem_count, words[0].len());
        let ([src_words, susp_words], [src_starts, susp_starts]) = (words, starts);
        let src_terms = terms(&src_words, &forms, &rarity, |layer, key| phrases.add(layer, key));
        let susp_terms = terms(&susp_words, &forms, &rarity, |layer, key| phrases.find(layer, key));
        Self {
            susp: Text::new(susp_words, susp_terms, susp_starts, &forms),
            src: Text::new(src_words, src_terms, src_starts, &forms),
            term_count: phrases.next as usize,
        }
    }

    pub fn bytes(&self, found: &Match) -> Alignment {
        Alignment { susp: self.susp.bytes(&found.susp), src: self.src.bytes(&found.src) }
    }
}

impl Text {
    fn new(words: Vec<Word>, terms: Vec<Terms>, unit_starts: Vec<usize>, forms: &[Form]) -> Self {
        let lengths = unit_starts.windows(2).map(|unit| unit[1] - unit[0]);
        let unit_of = lengths.enumerate().flat_map(|(unit, len)| std::iter::repeat_n(unit, len)).collect();
        let line_starts: Vec<usize> = (0..words.len()).filter(|&at| words[at].gap.line_breaks > 0).collect();
        let after_sentence = line_starts.iter().filter(|&&at| words[at].gap.stop == Stop::Sentence).count();
        Self {
            line_trust: share(after_sentence as f32, line_starts.len() as f32),
            weights: terms.iter().map(|terms| terms.weights).collect(),
            letters: words.iter().map(|word| [forms[word.form as usize].letters as f32 + 1.0]).collect(),
            words,
            terms,
            unit_starts,
            unit_of,
            line_starts,
        }
    }

    pub fn len(&self) -> usize {
        self.words.len()
    }

    pub fn unit_count(&self) -> usize {
        self.unit_starts.len() - 1
    }

    /// The words of a range of units.
    pub fn words_of(&self, units: Range<usize>) -> Range<usize> {
        self.unit_starts[units.start]..self.unit_starts[units.end]
    }

    /// The words of a unit and of `radius` more on either side.
    pub fn around(&self, unit: usize, radius: usize) -> Range<usize> {
        self.words_of(widen(unit..unit + 1, radius, self.unit_count()))
    }

    /// The units that hold some of these words.
    pub fn units_of(&self, words: &Range<usize>) -> Range<usize> {
        self.unit_of[words.start]..self.unit_of[words.end - 1] + 1
    }

    /// A cut is the place before a word, or after the last.
    pub fn starts_unit(&self, cut: usize) -> bool {
        cut == 0 || cut == self.len() || self.unit_of[cut - 1] != self.unit_of[cut]
    }

    pub fn gap(&self, cut: usize) -> Gap {
        self.words.get(cut).map_or(Gap::EDGE, |word| word.gap)
    }

    /// How many words lie between a cut and the line break before it, and the one after it.
    pub fn line_reach(&self, cut: usize) -> [usize; 2] {
        let before = self.line_starts.partition_point(|&start| start < cut);
        let after = self.line_starts[before..].iter().find(|&&start| start > cut);
        [cut - self.line_starts[..before].last().unwrap_or(&0), after.unwrap_or(&self.len()) - cut]
    }

    pub fn weights(&self, words: Range<usize>) -> [f32; LAYERS] {
        self.weights.over(words)
    }

    /// A passage's length, whatever its encoding, spacing and invisible characters.
    pub fn letters(&self, words: Range<usize>) -> f32 {
        self.letters.over(words)[0]
    }

    pub fn bytes(&self, words: &Range<usize>) -> ByteSpan {
        ByteSpan::new(self.words[words.start].start, self.words[words.end - 1].end)
    }
}

/// Each stem's inverse frequency over the distinct units of both texts, scaled to be 1 for a stem in two units.
fn rarity(words: &[Vec<Word>; 2], starts: &[Vec<usize>; 2], forms: &[Form], stem_count: usize) -> Vec<f32> {
    let units = words.iter().zip(starts).flat_map(|(words, starts)| starts.windows(2).map(|at| &words[at[0]..at[1]]));
    let (mut frequency, mut last_unit) = (vec![0u32; stem_count], vec![usize::MAX; stem_count]);
    // A passage that is repeated does not make its words common.
    let mut seen = FxHashSet::default();
    let digest = |words: &[Word]| {
        words
            .iter()
            .fold(0u64, |sum, word| (sum ^ u64::from(word.form)).wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15))
    };
    for (unit, words) in units.filter(|words| seen.insert(digest(words))).enumerate() {
        for word in words {
            let stem = forms[word.form as usize].stem as usize;
            frequency[stem] += u32::from(std::mem::replace(&mut last_unit[stem], unit) != unit);
        }
    }
    // The added units keep a few occurrences in a short pair from looking common.
    let total = (seen.len() + 20) as f32;
    let scale = libm::logf(total / 2.0);
    let rarity = |units: u32| if units <= 2 { 1.0 } else { (libm::logf(total / units as f32) / scale).max(0.05) };
    frequency.into_iter().map(rarity).collect()
}

fn terms(words: &[Word], forms: &[Form], rarity: &[f32], mut number: impl FnMut(usize, u128) -> u32) -> Vec<Terms> {
    let key = |parts: &[u32]| parts.iter().fold(0, |key, &part| key << 32 | u128::from(part));
    let mut terms = vec![Terms::default(); words.len()];
    let mut next_content = None;
    for at in (0..words.len()).rev() {
        let Form { stem, prior, .. } = forms[words[at].form as usize];
        let weight = prior * rarity[stem as usize];
        let next = terms.get(at + 1).copied();
        let mut set =
            |layer: usize, number, weight| (terms[at].numbers[layer], terms[at].weights[layer]) = (number, weight);
        set(STEM, stem, weight);
        if let Some(next) = next {
            set(BIGRAM, number(BIGRAM, key(&[stem, next.numbers[STEM]])), (weight + next.weights[STEM]) / 2.0);
        }
        if let Some(next) = (weight >= CONTENT).then(|| next_content.replace(stem)).flatten() {
            set(COUPLE, number(COUPLE, key(&[stem.min(next), stem.max(next)])), 1.0);
        }
        if let Some(quad) = words[at..].first_chunk::<4>() {
            set(QUAD, number(QUAD, key(&quad.map(|word| word.form))), 1.0);
        }
    }
    terms
}

/// Numbers the source's phrases, after the stems.
struct Phrases {
    numbers: [FxHashMap<u128, u32>; LAYERS],
    next: u32,
}

impl Phrases {
    fn new(stem_count: usize, words: usize) -> Self {
        let room = |layer| if layer == STEM { 0 } else { words };
        let numbers = std::array::from_fn(|layer| FxHashMap::with_capacity_and_hasher(room(layer), Default::default()));
        Self { numbers, next: stem_count as u32 }
    }

    fn add(&mut self, layer: usize, key: u128) -> u32 {
        let number = *self.numbers[layer].entry(key).or_insert(self.next);
        self.next += u32::from(number == self.next);
        number
    }

    fn find(&self, layer: usize, key: u128) -> u32 {
        self.numbers[layer].get(&key).copied().unwrap_or(NO_TERM)
    }
}
