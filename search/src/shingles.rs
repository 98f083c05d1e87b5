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
/// A source is a reprint of the document's text if the document holds this many tenths of its shingles.
const REPRINT_TENTHS: u32 = 8;

/// From a shingle to the places in the block of the sources that hold it.
pub(crate) type ShinglePostings = Postings<KEY_BITS>;

/// The shingles of one block of sources.
pub(crate) struct ShingleIndex {
    postings: ShinglePostings,
    /// How many different shingles the source at each place has.
    counts: Vec<u32>,
}

impl ShingleIndex {
    pub fn new(entries: Vec<u64>, sources: usize) -> Self {
        let (postings, mut counts) = (ShinglePostings::new(entries), vec![0; sources]);
        postings.values().for_each(|place| counts[place as usize] += 1);
        Self { postings, counts }
    }

    /// Whether the source at each place is a reprint, given the entries that a document's shingles have.
    fn reprints(&self, found: &[&[u64]]) -> Vec<bool> {
        let mut distinct = Vec::from_iter(found.iter().filter(|entries| !entries.is_empty()));
        distinct.sort_unstable_by_key(|entries| entries[0]);
        distinct.dedup_by_key(|entries| entries[0]);
        let mut shared = vec![0; self.counts.len()];
        for &entry in distinct.into_iter().copied().flatten() {
            shared[ShinglePostings::value(entry) as usize] += 1;
        }
        shared
            .into_iter()
            .zip(&self.counts)
            .map(|(shared, count)| shared > 0 && 10 * shared >= REPRINT_TENTHS * count)
            .collect()
    }
}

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
    /// The sources that have little else than the document's text. They do not make it common, as boilerplate stands
    /// in texts that differ otherwise.
    pub reprints: BTreeMap<Fingerprint, SpanSet>,
}

impl Verbatim {
    /// `fingerprints` are those of the block's sources, and `own` is that of `words`. Up to `top` reprints are kept.
    pub fn find(
        words: &[Word],
        own: Fingerprint,
        index: &ShingleIndex,
        fingerprints: &[Fingerprint],
        top: usize,
    ) -> Self {
        let mut found = Self::default();
        let (keys, spans): (Vec<u64>, Vec<Span>) = shingles(words).unzip();
        let holders = index.postings.look_up(keys.into_iter());
        let is_reprint = index.reprints(&holders);
        let reprints =
            fingerprints.iter().zip(&is_reprint).filter(|&(&source, &is_reprint)| is_reprint && source != own);
        found.reprints.extend(reprints.map(|(&source, _)| (source, SpanSet::default())));
        found.keep_reprints(top);
        for (entries, span) in holders.into_iter().zip(spans) {
            let places = entries.iter().map(|&entry| ShinglePostings::value(entry) as usize);
            if !found.reprints.is_empty() {
                for place in places.clone().filter(|&place| is_reprint[place]) {
                    found.reprints.entry(fingerprints[place]).and_modify(|spans| spans.push(span));
                }
            }
            let others = places.filter(|&place| !is_reprint[place]).map(|place| fingerprints[place]);
            if others.clone().nth(MANY_SOURCES - 1).is_some() {
                found.widespread.push(span);
            } else {
                others.for_each(|source| found.by_source.entry(source).or_default().push(span));
            }
        }
        found.forget_holders_of_widespread_text();
        found
    }

    pub fn merge(&mut self, other: Self, top: usize) {
        self.widespread.add(&other.widespread);
        self.by_source.extend(other.by_source);
        self.reprints.extend(other.reprints);
        self.forget_holders_of_widespread_text();
        self.keep_reprints(top);
    }

    /// The fingerprints choose among them, so the choice does not depend on the blocks.
    fn keep_reprints(&mut self, top: usize) {
        while self.reprints.len() > top {
            self.reprints.pop_last();
        }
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
