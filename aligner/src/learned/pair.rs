//! Two texts as weighted terms, numbered so that equal terms of both have one number.

use std::ops::{Deref, Range};

use rustc_hash::FxHashMap;

use super::prepared::PreparedText;
use super::ranges::Sums;
use crate::Alignment;
use crate::text::words::Match;

/// The kind of term that is a word's stem.
pub(super) const STEM: usize = 0;
/// The kind of term that is a stem and the next stem.
pub(super) const BIGRAM: usize = 1;
/// The kind of term that is a content word and the next content word, in either order.
pub(super) const CONTENT_BIGRAM: usize = 2;
pub(super) const KINDS: usize = 3;

/// A value for each kind of term.
pub(super) type PerKind = [f32; KINDS];

/// The number of every bigram that only the suspicious text holds, and of one that is cut short by a text's end.
pub(super) const NO_TERM: u32 = 0;
/// A word of at least this weight is a content word.
pub(super) const CONTENT: f32 = 0.4;

/// The term of each kind that starts at one word.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Terms {
    pub numbers: [u32; KINDS],
    /// How much it means, from 0 to 1, that two passages share the term.
    pub weights: PerKind,
}

pub(super) struct Pair<'a> {
    pub susp: WeightedText<'a>,
    pub src: WeightedText<'a>,
    /// Every term's number is below this.
    pub term_count: usize,
    /// Every stem's number is below this.
    pub stem_count: usize,
}

/// A text with the terms of each word.
pub(super) struct WeightedText<'a> {
    prepared: &'a PreparedText,
    pub terms: Vec<Terms>,
    weights: Sums<KINDS>,
}

impl<'a> Pair<'a> {
    pub fn new(susp: &'a PreparedText, src: &'a PreparedText) -> Self {
        // The source's stems are numbered first, from 1.
        let src_numbers: Vec<u32> = (1..=src.vocabulary.len() as u32).collect();
        let mut sentence_counts: Vec<u32> =
            [0].into_iter().chain(src.vocabulary.iter().map(|stem| stem.sentences)).collect();
        let mut susp_numbers = Vec::with_capacity(susp.vocabulary.len());
        for stem in &susp.vocabulary {
            let number = src.stem_numbers.get(&stem.key).map_or(sentence_counts.len() as u32, |number| number + 1);
            sentence_counts.resize(sentence_counts.len().max(number as usize + 1), 0);
            sentence_counts[number as usize] += stem.sentences;
            susp_numbers.push(number);
        }
        let rarity = rarity(&sentence_counts, susp.distinct_sentences + src.distinct_sentences);
        let mut next = rarity.len() as u32;
        let mut bigrams = FxHashMap::with_capacity_and_hasher(src.words.len() * 3 / 2, Default::default());
        let key =
            |kind: usize, [first, second]: [u32; 2]| (kind as u64) << 60 | u64::from(first) << 30 | u64::from(second);
        let weighted_src = WeightedText::new(src, &src_numbers, &rarity, |kind, stems| {
            let number = *bigrams.entry(key(kind, stems)).or_insert(next);
            next += u32::from(number == next);
            number
        });
        let weighted_susp = WeightedText::new(susp, &susp_numbers, &rarity, |kind, stems| {
            let in_src = stems[0].max(stems[1]) as usize <= src_numbers.len();
            if in_src { bigrams.get(&key(kind, stems)).copied().unwrap_or(NO_TERM) } else { NO_TERM }
        });
        Self { susp: weighted_susp, src: weighted_src, term_count: next as usize, stem_count: rarity.len() }
    }

    pub fn bytes(&self, found: &Match) -> Alignment {
        Alignment { susp: self.susp.words.bytes(&found.susp), src: self.src.words.bytes(&found.src) }
    }
}

impl<'a> WeightedText<'a> {
    fn new(
        prepared: &'a PreparedText,
        stem_numbers: &[u32],
        rarity: &[f32],
        mut bigram_number: impl FnMut(usize, [u32; 2]) -> u32,
    ) -> Self {
        let mut terms = vec![Terms::default(); prepared.stems.len()];
        let (mut next, mut next_content) = (None, None);
        for (word, terms) in prepared.stems.iter().zip(&mut terms).rev() {
            let stem = stem_numbers[word.number as usize];
            let weight = word.prior * rarity[stem as usize];
            let mut set = |kind: usize, number, weight| (terms.numbers[kind], terms.weights[kind]) = (number, weight);
            set(STEM, stem, weight);
            if let Some((next, next_weight)) = next.replace((stem, weight)) {
                set(BIGRAM, bigram_number(BIGRAM, [stem, next]), (weight + next_weight) / 2.0);
            }
            if let Some(next) = (weight >= CONTENT).then(|| next_content.replace(stem)).flatten() {
                set(CONTENT_BIGRAM, bigram_number(CONTENT_BIGRAM, [stem.min(next), stem.max(next)]), 1.0);
            }
        }
        Self { prepared, weights: terms.iter().map(|terms| terms.weights).collect(), terms }
    }

    pub fn len(&self) -> usize {
        self.terms.len()
    }

    /// The total weight of each kind of term in these words.
    pub fn weights(&self, words: Range<usize>) -> PerKind {
        self.weights.over(words)
    }

    /// The total weight of the stems of these words.
    pub fn weight(&self, words: Range<usize>) -> f32 {
        self.weights(words)[STEM]
    }
}

impl Deref for WeightedText<'_> {
    type Target = PreparedText;

    fn deref(&self) -> &PreparedText {
        self.prepared
    }
}

/// Each stem's inverse frequency over the sentences of both texts, scaled to be 1 for a stem in two sentences.
fn rarity(sentence_counts: &[u32], sentences: usize) -> Vec<f32> {
    // The added sentences keep a few occurrences in a short pair from looking common.
    let total = (sentences + 20) as f32;
    let scale = libm::logf(total / 2.0);
    let rarity = |&count: &u32| if count <= 2 { 1.0 } else { (libm::logf(total / count as f32) / scale).max(0.05) };
    sentence_counts.iter().map(rarity).collect()
}
