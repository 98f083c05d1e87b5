//! Numbers the stems of one pair of texts. Stemming is the slowest step, so each thread remembers its words.

use std::cell::RefCell;
use std::num::NonZeroU32;
use std::ops::Range;

use rustc_hash::FxHashMap;
use snowball_stemmers_rs::{Algorithm, Stemmer};

use super::Version;

/// Past this many bytes, roughly, the memory is dropped before the next pair.
const MEMORY_BYTES: usize = 64 << 20;
const BYTES_PER_WORD: usize = 96;

/// A token of up to 12 bytes, held in the table itself, because following a pointer costs a cache miss.
type ShortWord = [u32; 3];

/// Both tables of words give the place of the stem in `numbers`.
#[derive(Default)]
struct Memory {
    short_words: FxHashMap<ShortWord, u32>,
    long_words: FxHashMap<Box<str>, u32>,
    stems: FxHashMap<Box<str>, u32>,
    /// Each stem's number in the current pair.
    numbers: Vec<Option<NonZeroU32>>,
    /// The places in `numbers` that are set.
    in_use: Vec<u32>,
    bytes: usize,
}

thread_local! {
    static MEMORIES: [RefCell<Memory>; 2] = Default::default();
}

/// Numbers run from 0 in order of first use, so they do not depend on what the thread has seen before.
pub(super) struct Stems<'a> {
    memory: &'a mut Memory,
    stemmer: Stemmer,
}

impl Stems<'_> {
    pub fn for_pair<T>(version: Version, work: impl FnOnce(&mut Stems<'_>) -> T) -> T {
        let algorithm = match version {
            Version::V2014 => Algorithm::Porter,
            Version::V2015 => Algorithm::English,
        };
        MEMORIES.with(|memories| {
            let memory = &mut *memories[version as usize].borrow_mut();
            if memory.bytes > MEMORY_BYTES {
                *memory = Memory::default();
            }
            memory.in_use.drain(..).for_each(|place| memory.numbers[place as usize] = None);
            work(&mut Stems { memory, stemmer: Stemmer::create(algorithm) })
        })
    }

    pub fn count(&self) -> usize {
        self.memory.in_use.len()
    }

    /// The number of each token's stem. The loops are kept apart so that their cache misses overlap.
    pub fn number(&mut self, text: &str, tokens: &[Range<usize>], stems: &mut Vec<u32>) {
        let first = stems.len();
        stems.extend(tokens.iter().map(|token| {
            let short = short_word(text, token);
            let known = match short {
                Some(short) => self.memory.short_words.get(&short),
                None => self.memory.long_words.get(&text[token.clone()]),
            };
            known.copied().unwrap_or_else(|| self.learn(&text[token.clone()], short))
        }));
        let Memory { numbers, in_use, .. } = self.memory;
        for stem in &mut stems[first..] {
            let number = numbers[*stem as usize].get_or_insert_with(|| {
                in_use.push(*stem);
                NonZeroU32::new(in_use.len() as u32).expect("one was just added")
            });
            *stem = number.get() - 1;
        }
    }

    #[cold]
    fn learn(&mut self, token: &str, short: Option<ShortWord>) -> u32 {
        let word = token.to_lowercase();
        // NLTK's Porter stemmer, unlike Snowball's, leaves `as` and `is` alone.
        let stem = if word.len() <= 2 { word.as_str().into() } else { self.stemmer.stem(&word) };
        let Memory { short_words, long_words, stems, numbers, bytes, .. } = self.memory;
        let place = *stems.entry(stem.into()).or_insert(numbers.len() as u32);
        numbers.resize(stems.len(), None);
        match short {
            Some(short) => short_words.insert(short, place),
            None => long_words.insert(token.into(), place),
        };
        *bytes += BYTES_PER_WORD + 2 * token.len();
        place
    }
}

/// Padded with 0xFF, which UTF-8 never holds. One wide load is much faster than a copy of varying length.
fn short_word(text: &str, token: &Range<usize>) -> Option<ShortWord> {
    let bytes = text.as_bytes()[token.start..].first_chunk().filter(|_| token.len() <= size_of::<ShortWord>())?;
    let padded = u128::from_le_bytes(*bytes) | u128::MAX << (8 * token.len());
    Some([padded as u32, (padded >> 32) as u32, (padded >> 64) as u32])
}
