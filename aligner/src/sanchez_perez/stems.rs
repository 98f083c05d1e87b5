//! Finds the stem of each token. Stemming is the slowest step, so each thread remembers the words that it has seen.

use std::cell::RefCell;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::ops::Range;

use rustc_hash::FxHashMap;
use snowball_stemmers_rs::{Algorithm, Stemmer};

use super::Version;

/// A thread's cache is dropped before the next text once it has grown to roughly this size.
const CACHE_BYTES: usize = 64 << 20;
const BYTES_PER_WORD: usize = 64;

/// A 64-bit hash that stands for a stem, so that texts prepared on different threads can be compared.
pub(super) type StemHash = u64;

/// A token of up to 15 bytes, held in the table itself, because following a pointer costs a cache miss.
type ShortWord = [u64; 2];

#[derive(Default)]
struct StemCache {
    short_words: FxHashMap<ShortWord, StemHash>,
    long_words: FxHashMap<Box<str>, StemHash>,
    bytes: usize,
}

thread_local! {
    /// One for each version.
    static CACHES: [RefCell<StemCache>; 2] = Default::default();
}

/// The stem of each token of `text`.
pub(super) fn stems(text: &str, tokens: &[Range<usize>], version: Version) -> Vec<StemHash> {
    let stemmer = Stemmer::create(match version {
        Version::V2014 => Algorithm::Porter,
        Version::V2015 => Algorithm::English,
    });
    CACHES.with(|caches| {
        let cache = &mut *caches[version as usize].borrow_mut();
        if cache.bytes > CACHE_BYTES {
            *cache = StemCache::default();
        }
        let stem = |token: &Range<usize>| {
            let short = short_word(text, token);
            let known = match short {
                Some(short) => cache.short_words.get(&short),
                None => cache.long_words.get(&text[token.clone()]),
            };
            known.copied().unwrap_or_else(|| cache.insert(&text[token.clone()], short, &stemmer))
        };
        tokens.iter().map(stem).collect()
    })
}

impl StemCache {
    #[cold]
    fn insert(&mut self, token: &str, short: Option<ShortWord>, stemmer: &Stemmer) -> StemHash {
        let word = token.to_lowercase();
        // NLTK's Porter stemmer, unlike Snowball's, leaves `as` and `is` alone.
        let stem = if word.len() <= 2 { word.as_str().into() } else { stemmer.stem(&word) };
        let stem = BuildHasherDefault::<DefaultHasher>::new().hash_one(stem);
        match short {
            Some(short) => self.short_words.insert(short, stem),
            None => self.long_words.insert(token.into(), stem),
        };
        self.bytes += BYTES_PER_WORD + token.len();
        stem
    }
}

/// Pads the token with 0xFF, which UTF-8 never holds. One wide load is much faster than a copy of varying length.
fn short_word(text: &str, token: &Range<usize>) -> Option<ShortWord> {
    let bytes = text.as_bytes()[token.start..].first_chunk().filter(|_| token.len() < size_of::<ShortWord>())?;
    let padded = u128::from_le_bytes(*bytes) | u128::MAX << (8 * token.len());
    Some([padded as u64, (padded >> 64) as u64])
}
