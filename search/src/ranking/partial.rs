//! What a scan found, in a form that merges exactly.

use std::cmp::Reverse;
use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use crate::spans::CharRange;
use crate::tokens::WordsDigest;

/// So many of the best passages are kept for each chunk of a document.
pub(super) const PASSAGES_PER_CHUNK: usize = 12;
/// The similarity of two documents with the same features.
pub(super) const FULL_SIMILARITY: u64 = 1 << 24;

/// The result of one or more scans. Its size grows with the number of documents, not with the number of their pairs.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Partial {
    pub top: usize,
    /// The text and the number of every source that has a word.
    pub sources: BTreeSet<(WordsDigest, u32)>,
    pub documents: BTreeMap<u32, SourceScores>,
}

/// What is known about one document. Sources go by their fingerprints, so duplicates count once.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct SourceScores {
    pub fingerprint: WordsDigest,
    pub letters: u64,
    pub sources: BTreeMap<WordsDigest, SourceMatch>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct SourceMatch {
    /// How alike the two documents are as wholes.
    pub similarity: u32,
    /// The source's length.
    pub letters: u64,
    pub passages: Vec<RankedPassage>,
}

/// A part of the suspicious document that resembles a part of a source.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct RankedPassage {
    pub score: u32,
    pub chunks: Range<u32>,
    /// The stretches that are dense with matching features. What lies between them may be the author's own.
    pub spans: Vec<CharRange>,
}

impl Partial {
    /// Adds the result of another scan of the same search. The order of merging does not matter, nor does repetition.
    pub fn merge(&mut self, other: Self) {
        self.top = self.top.max(other.top);
        self.sources.extend(other.sources);
        for (number, evidence) in other.documents {
            match self.documents.entry(number) {
                Entry::Vacant(entry) => _ = entry.insert(evidence),
                Entry::Occupied(entry) => entry.into_mut().merge(evidence, self.top),
            }
        }
    }
}

impl SourceScores {
    fn merge(&mut self, other: Self, top: usize) {
        self.sources.extend(other.sources);
        let passages = self.sources.iter().flat_map(|(&source, found)| {
            found.passages.iter().map(move |passage| (source, passage.score, passage.chunks.clone()))
        });
        let kept = worth_keeping(passages, self.sources.iter().map(|(&source, found)| (source, found.similarity)), top);
        self.sources.retain(|source, _| kept.contains(source));
    }
}

/// The sources that have one of the best passages for some chunk, or are among the `top` most similar.
///
/// A source that is kept among all sources is also kept among any part of them, which is what makes merging exact.
pub(crate) fn worth_keeping(
    passages: impl Iterator<Item = (WordsDigest, u32, Range<u32>)>,
    similarities: impl Iterator<Item = (WordsDigest, u32)>,
    top: usize,
) -> FxHashSet<WordsDigest> {
    let mut similar = Vec::from_iter(similarities.filter(|&(_, similarity)| similarity > 0));
    if similar.len() > top {
        similar.select_nth_unstable_by_key(top, |&(source, similarity)| (Reverse(similarity), source));
    }
    let mut kept = FxHashSet::from_iter(similar.into_iter().take(top).map(|(source, _)| source));

    let mut passages = Vec::from_iter(passages);
    passages.sort_unstable_by_key(|&(source, score, _)| (Reverse(score), source));
    // A passage competes only with those of about its length. Otherwise a form whose questions many sources share would
    // crowd out the source of one answer.
    let length_class = |chunks: &Range<u32>| chunks.len().ilog2();
    let mut better = FxHashMap::<(u32, u32), usize>::default();
    for (source, _, chunks) in passages {
        let places = chunks.clone().map(|chunk| (length_class(&chunks), chunk));
        if places.clone().any(|place| better.get(&place).is_none_or(|&count| count < PASSAGES_PER_CHUNK)) {
            kept.insert(source);
            places.for_each(|place| *better.entry(place).or_default() += 1);
        }
    }
    kept
}
