use std::collections::BTreeMap;

use plagbench_search::{DEFAULT_TOP, Index, Ranking, Statistics};
use rand::rngs::ChaCha8Rng;
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};

/// Writes texts in a made-up language whose words follow Zipf's law.
pub struct Writer {
    rng: ChaCha8Rng,
    vocabulary: Vec<String>,
    space: &'static str,
}

impl Writer {
    pub fn latin() -> Self {
        Self::new('a'..='z', 3..10, " ")
    }

    pub fn new(alphabet: impl Iterator<Item = char>, lengths: std::ops::Range<usize>, space: &'static str) -> Self {
        let (mut rng, alphabet) = (ChaCha8Rng::seed_from_u64(1), Vec::from_iter(alphabet));
        let mut word = || {
            let length = rng.random_range(lengths.clone());
            (0..length).map(|_| alphabet[rng.random_range(0..alphabet.len())]).collect()
        };
        let vocabulary = (0..30_000).map(|_| word()).collect();
        Self { rng, vocabulary, space }
    }

    /// So many words, each followed by a space if the script has them.
    pub fn text(&mut self, words: usize) -> String {
        let mut word = || (self.vocabulary.len() as f64).powf(self.rng.random()) as usize - 1;
        let ranks = Vec::from_iter((0..words).map(|_| word()));
        ranks.into_iter().flat_map(|rank| [self.vocabulary[rank].as_str(), self.space]).collect()
    }

    pub fn texts(&mut self, count: usize, words: usize) -> Vec<String> {
        (0..count).map(|_| self.text(words)).collect()
    }

    /// `passage` between two new texts of so many words.
    pub fn around(&mut self, passage: &str, words: usize) -> String {
        self.text(words) + passage + &self.text(words)
    }

    pub fn shuffled(&mut self, text: &str) -> String {
        let mut words = Vec::from_iter(text.split_inclusive(' '));
        words.shuffle(&mut self.rng);
        words.concat()
    }

    /// `text` with this share of its characters replaced.
    pub fn misread(&mut self, text: &str, share: f64) -> String {
        text.chars().map(|c| if self.rng.random_bool(share) { self.rng.random_range('a'..='z') } else { c }).collect()
    }
}

pub fn statistics(sources: &[String]) -> Statistics {
    let count = sources.len() as u32;
    Statistics::new(count, Statistics::sample(count).map(|number| &sources[number as usize]))
}

/// Searches in one block. Without `sources`, the documents are compared with each other.
pub fn search(documents: &[String], sources: Option<&[String]>) -> BTreeMap<u32, Ranking> {
    let indexed = sources.unwrap_or(documents);
    Index::new(&statistics(indexed), (0..).zip(indexed)).scan((0..).zip(documents), DEFAULT_TOP).rank(sources.is_none())
}

/// The candidates, sorted by number.
pub fn candidates(ranking: &Ranking) -> Vec<u32> {
    let candidates = ranking.sources.iter().filter(|ranked| ranked.candidate);
    let mut numbers = Vec::from_iter(candidates.map(|ranked| ranked.source));
    numbers.sort_unstable();
    numbers
}
