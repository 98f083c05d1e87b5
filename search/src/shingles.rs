//! Finds the text that a document shares word for word with each source, by short overlapping runs of words.
//!
//! Shingles have no weights and keep their stop words, so text is found even if it is so widespread that all its words
//! are stop words.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::common::MANY_SOURCES;
use crate::postings::Postings;
use crate::spans::{Span, SpanSet};
use crate::words::{Fingerprint, Word, combine};

/// A shingle is the shortest run of words, from a given one, that has this many letters.
const SHINGLE_LETTERS: u32 = 30;
const KEY_BITS: u32 = 40;

/// From a shingle to the places in the block of the sources that hold it.
pub(crate) type ShinglePostings = Postings<KEY_BITS>;

/// The key and span of half of the shingles. Their hashes choose them, so every text keeps the same ones.
pub(crate) fn shingles(words: &[Word]) -> impl Iterator<Item = (u64, Span)> {
    (0..words.len()).filter_map(|first| {
        let (mut hash, mut letters) = (0, 0);
        let last = words[first..].iter().find(|word| {
            (hash, letters) = (combine(hash, word.form), letters + word.letters);
            letters >= SHINGLE_LETTERS
        })?;
        let span = Span { start: words[first].span.start, end: last.span.end };
        (hash >> 63 == 0).then_some((hash << 1 >> (64 - KEY_BITS), span))
    })
}

/// The parts of a suspicious document that stand word for word in sources.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Verbatim {
    /// The text that is known to be in [`MANY_SOURCES`]. Which ones they are is forgotten, which bounds the size.
    pub widespread: SpanSet,
    pub by_source: BTreeMap<Fingerprint, SpanSet>,
}

impl Verbatim {
    /// `fingerprints` are those of the block's sources, and `own` is that of `words`.
    pub fn find(words: &[Word], own: Fingerprint, postings: &ShinglePostings, fingerprints: &[Fingerprint]) -> Self {
        let mut found = Self::default();
        let (keys, spans): (Vec<u64>, Vec<Span>) = shingles(words).unzip();
        for (entries, span) in postings.look_up(keys.into_iter()).into_iter().zip(spans) {
            let sources = entries.iter().map(|&entry| fingerprints[ShinglePostings::value(entry) as usize]);
            let others = sources.filter(|&source| source != own);
            if others.clone().nth(MANY_SOURCES - 1).is_some() {
                found.widespread.push(span);
            } else {
                others.for_each(|source| found.by_source.entry(source).or_default().push(span));
            }
        }
        found.forget_holders_of_widespread_text();
        found
    }

    pub fn merge(&mut self, other: Self) {
        self.widespread.add(&other.widespread);
        self.by_source.extend(other.by_source);
        self.forget_holders_of_widespread_text();
    }

    /// The text that at least `count` sources hold, where `count` is at most [`MANY_SOURCES`].
    pub fn held_by(&self, count: usize) -> SpanSet {
        let mut held = SpanSet::held_by(count, self.by_source.values());
        held.add(&self.widespread);
        held
    }

    fn forget_holders_of_widespread_text(&mut self) {
        self.widespread = self.held_by(MANY_SOURCES);
        self.by_source.retain(|_, spans| {
            spans.retain(|&span| self.widespread.outside(span).next().is_some());
            !spans.is_empty()
        });
    }
}
