//! Tells when sources are in another language than the documents, so that a search by words cannot find them.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use crate::tokens::tokens;

/// So many of the documents' most frequent words stand for their language.
const FREQUENT_WORDS: usize = 30;
/// A text with fewer words says too little.
const FEWEST_WORDS: usize = 50;
const MOST_BYTES: usize = 10_000;

/// How many of `sources` use the most frequent words of `documents` less than a fifth as often as these do.
pub fn count_in_other_languages(documents: &[impl AsRef<str>], sources: &[impl AsRef<str>]) -> usize {
    // Single letters are words of many languages, and numbers of all.
    let words = |text: &str| {
        let start = tokens(&text[..text.floor_char_boundary(MOST_BYTES)]).into_iter();
        Vec::from_iter(start.filter(|token| token.letters > 1).map(|token| token.form))
    };
    let (own, mut counts) = (Vec::from_iter(documents.iter().flat_map(|text| words(text.as_ref()))), BTreeMap::new());
    own.iter().for_each(|&word| *counts.entry(word).or_insert(0) += 1);
    let mut counts = Vec::from_iter(counts.into_iter().filter(|&(_, count)| count > 1));
    counts.sort_by_key(|&(_, count)| Reverse(count));
    let frequent = BTreeSet::from_iter(counts.into_iter().take(FREQUENT_WORDS).map(|(word, _)| word));
    let share = |words: &[u32]| words.iter().filter(|word| frequent.contains(word)).count() as f64 / words.len() as f64;
    // In running text, the frequent words are a good part of all.
    if own.len() < FEWEST_WORDS || share(&own) < 0.15 {
        return 0;
    }
    let (usual, sources) = (share(&own), sources.iter().map(|text| words(text.as_ref())));
    // The documents may be in several languages, of which the frequent words show only the commonest.
    let vocabularies = Vec::from_iter(documents.iter().map(|text| BTreeSet::from_iter(words(text.as_ref()))));
    let has_peer = |words: &[u32]| {
        vocabularies.iter().any(|known| 4 * words.iter().filter(|word| known.contains(word)).count() >= words.len())
    };
    sources.filter(|words| words.len() >= FEWEST_WORDS && 5.0 * share(words) < usual && !has_peer(words)).count()
}
