//! The features by which passages are matched: rare words, and unordered pairs of nearby content words.

use crate::statistics::Frequencies;
use crate::tokens::{TermHash, Token, high_half, pairs};

/// A text is cut into chunks of this many content words. Two adjacent chunks make a window.
pub(crate) const CHUNK_WORDS: u32 = 16;
/// A word or a pair is a feature if it is rarer than one in this many. More frequent ones would take quadratic time.
const RARE_INTERVAL: u32 = 10_000;
/// Only so many of a feature's occurrences in one text are kept, so that repetitive texts do not take quadratic time.
const MAX_OCCURRENCES: usize = 8;
/// A feature that occurs once in this many words, about two windows, is no evidence.
const CHANCE_INTERVAL: u32 = 128;
const MAX_PAIR_WEIGHT: u8 = 16;
/// In a small collection, a pair is frequent only from so many occurrences, since a few copies are what is looked for.
const FEWEST_FREQUENT: u32 = 32;

/// One occurrence of a feature.
#[derive(Clone, Copy, Debug)]
pub(crate) struct TermOccurrence {
    pub key: TermHash,
    /// The place of its last word among the text's content words.
    pub position: u32,
    /// How surprising it is to find the feature in a given window of this text, in half bits.
    pub weight: u8,
    /// The same for a window of any source.
    pub rarity: u8,
}

impl TermOccurrence {
    pub fn chunk(self) -> u32 {
        self.position / CHUNK_WORDS
    }
}

/// A text as the passage search sees it.
pub(crate) struct RankedText {
    pub content_words: Vec<Token>,
    /// Sorted by key and position. No key occurs twice in a window.
    pub occurrences: Vec<TermOccurrence>,
}

impl RankedText {
    pub fn new(mut words: Vec<Token>, frequencies: &Frequencies) -> Self {
        let length = words.len() as u32;
        words.retain(|word| !frequencies.is_stop_word(word));
        let stems = words.iter().map(|word| word.stem).zip(0..);
        let rare_words = stems.filter(|&(stem, _)| frequencies.interval(stem) >= RARE_INTERVAL);

        let mut occurrences = Vec::new();
        weigh(rare_words, u8::MAX, length, frequencies, &mut occurrences);
        weigh(pairs(&words), MAX_PAIR_WEIGHT, length, frequencies, &mut occurrences);
        Self { content_words: words, occurrences }
    }

    pub fn chunks(&self) -> u32 {
        (self.content_words.len() as u32).div_ceil(CHUNK_WORDS)
    }

    /// The occurrences of each feature.
    pub fn distinct(&self) -> impl Iterator<Item = &[TermOccurrence]> {
        self.occurrences.chunk_by(|a, b| a.key == b.key)
    }

    /// The sum of the distinct features' rarities.
    pub fn mass(&self) -> u64 {
        self.distinct().map(|occurrences| u64::from(occurrences[0].rarity)).sum()
    }
}

fn weigh(
    found: impl Iterator<Item = (TermHash, u32)>,
    max_weight: u8,
    text_words: u32,
    frequencies: &Frequencies,
    occurrences: &mut Vec<TermOccurrence>,
) {
    let mut found = Vec::from_iter(found.map(|(key, position)| u64::from(key) << 32 | u64::from(position)));
    found.sort_unstable();
    // A repetition within a window is no further evidence.
    found.dedup_by(|later, kept| {
        high_half(*later) == high_half(*kept) && *later as u32 / CHUNK_WORDS <= *kept as u32 / CHUNK_WORDS + 1
    });
    for group in found.chunk_by(|&a, &b| high_half(a) == high_half(b)) {
        let key = high_half(group[0]);
        let interval = frequencies.interval(key);
        if interval < RARE_INTERVAL.min(frequencies.interval_of(FEWEST_FREQUENT)) {
            continue;
        }
        let rarity = surprise(interval).min(max_weight);
        // A text's own subject recurs throughout it, and says little about any one of its passages.
        let weight = text_words.checked_div(group.len() as u32 - 1).map_or(rarity, |own| surprise(own).min(rarity));
        let kept = group.iter().take(MAX_OCCURRENCES);
        occurrences.extend(kept.map(|&found| TermOccurrence { key, position: found as u32, weight, rarity }));
    }
}

/// The evidence, in half bits, of a match on a feature that occurs once in `interval` words. Integer arithmetic gives
/// the same on every platform.
fn surprise(interval: u32) -> u8 {
    u64::from(interval / CHANCE_INTERVAL).pow(2).checked_ilog2().unwrap_or(0) as u8
}
