//! How frequent words and pairs of words are in the sources, estimated from a sample.

use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use crate::roles::TextRole;
use crate::tokens::{TermHash, Token, fingerprint, pairs, tokens};

const SAMPLE_DOCUMENTS: usize = 1000;
const SAMPLE_BYTES: usize = 4 << 20;
/// The sample is taken to hold this many more words, so that in a small collection a word does not seem frequent merely
/// because a few documents copied it.
const PRIOR_WORDS: u32 = 20_000;
/// A word is a stop word if it is more frequent than one in this many.
const STOP_WORD_INTERVAL: u32 = 1000;
/// Smaller counts are left out, which keeps the statistics small.
const MIN_COUNT: u32 = 3;

/// The frequencies that weigh every match. They come from the whole collection, so all its blocks are scored alike.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Statistics {
    words: u32,
    /// Sorted by key.
    counts: Vec<(TermHash, u32)>,
}

impl Statistics {
    /// The numbers, in ascending order, of the sources whose texts [`Statistics::new`] needs.
    pub fn sample(roles: &[TextRole]) -> Vec<u32> {
        let sources = Vec::from_iter((0..).zip(roles).filter(|(_, role)| role.is_source && !role.is_copy));
        let size = sources.len().min(SAMPLE_DOCUMENTS);
        (0..size).map(|place| sources[place * sources.len() / size].0).collect()
    }

    /// Counts the words of `sample`, which has the `count` texts that [`Statistics::sample`] chose.
    pub fn new(count: usize, sample: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        let (share, mut seen) = (SAMPLE_BYTES / count.max(1), FxHashSet::default());
        let excerpts = sample.into_iter().map(|text| tokens(middle(text.as_ref(), share)));
        let mut excerpts = Vec::from_iter(excerpts.filter(|words| seen.insert(fingerprint(words))));

        let words = excerpts.iter().map(Vec::len).sum::<usize>() as u32 + PRIOR_WORDS;
        let mut frequencies = Frequencies { words, counts: FxHashMap::default() };
        excerpts.iter().flatten().for_each(|word| frequencies.add(word.stem));
        for excerpt in &mut excerpts {
            excerpt.retain(|word| !frequencies.is_stop_word(word));
        }
        excerpts.iter().flat_map(|excerpt| pairs(excerpt)).for_each(|(key, _)| frequencies.add(key));

        let mut counts = Vec::from_iter(frequencies.counts.into_iter().filter(|&(_, count)| count >= MIN_COUNT));
        counts.sort_unstable();
        Self { words, counts }
    }

    pub(crate) fn frequencies(&self) -> Frequencies {
        Frequencies { words: self.words, counts: self.counts.iter().copied().collect() }
    }
}

/// At most about `bytes` from the middle of a text, since its ends are often front matter and licences.
fn middle(text: &str, bytes: usize) -> &str {
    let margin = text.len().saturating_sub(bytes) / 2;
    &text[text.floor_char_boundary(margin)..text.floor_char_boundary(text.len() - margin)]
}

/// The statistics in a form for looking up.
pub(crate) struct Frequencies {
    words: u32,
    counts: FxHashMap<TermHash, u32>,
}

impl Frequencies {
    fn add(&mut self, key: TermHash) {
        *self.counts.entry(key).or_default() += 1;
    }

    /// The number of words from one occurrence of a feature to the next, on average.
    pub fn interval(&self, key: TermHash) -> u32 {
        self.interval_of(self.counts.get(&key).copied().unwrap_or(1))
    }

    /// The interval of a feature that the sample has so many times.
    pub fn interval_of(&self, count: u32) -> u32 {
        self.words / count.max(1)
    }

    pub fn is_stop_word(&self, word: &Token) -> bool {
        self.interval(word.stem) < STOP_WORD_INTERVAL
    }
}
