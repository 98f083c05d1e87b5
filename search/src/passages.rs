//! Finds the passages of a suspicious document that resemble a passage of a source.
//!
//! A window slides over the document, and each window of each source scores the weights of the features that it shares
//! with it. Neighbouring matches with one source are chained into a passage.

use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::features::{CHUNK_WORDS, Feature, Features};
use crate::postings::Postings;
use crate::spans::Span;

/// Two windows match if they score this much, in half bits.
const MATCH_SCORE: u16 = 100;
/// What two unrelated windows may well score. Only the excess counts towards a passage.
const CHANCE_SCORE: u16 = 70;
/// A match continues a passage if it is within so many chunks of the last one, in the document and in the source.
const MAX_GAP: u32 = 4;
/// When a passage's borders are sought, each content word costs this much, so chance matches near it are left out.
const WORD_COST: i64 = 2;

/// From a feature to its occurrences in the sources. A value is a chunk of the block, followed by a weight of 8 bits.
pub(crate) type FeaturePostings = Postings<32>;

pub(crate) fn posting(feature: Feature, first_chunk: u32) -> u64 {
    let chunk = first_chunk + feature.chunk();
    assert!(chunk >> 24 == 0, "the block is too large for one index");
    FeaturePostings::entry(feature.key.into(), chunk << 8 | u32::from(feature.weight))
}

pub(crate) fn chunk_of(posting: u64) -> u32 {
    FeaturePostings::value(posting) >> 8
}

/// A feature of the suspicious document that some source has too.
#[derive(Clone, Copy)]
pub(crate) struct Term<'a> {
    pub feature: Feature,
    pub postings: &'a [u64],
}

impl Term<'_> {
    fn weight(&self, posting: u64) -> u16 {
        self.feature.weight.min(posting as u8).into()
    }
}

/// A series of matching windows.
#[derive(Clone, Debug)]
pub(crate) struct Chain {
    /// The source's place in the block.
    pub source: u32,
    pub score: u32,
    /// The chunks of the suspicious document.
    pub chunks: Range<u32>,
    /// The chunks of the block.
    source_chunks: Range<u32>,
    last_source_chunk: u32,
}

/// Finds chains, with working memory that lasts from one document to the next.
pub(crate) struct Matcher<'a> {
    /// The source of each chunk of the block. An empty chunk stands before and after each source.
    chunk_sources: &'a [u32],
    /// What each chunk of the block shares with the current window. All are zero between documents.
    scores: Vec<u16>,
}

impl<'a> Matcher<'a> {
    pub fn new(chunk_sources: &'a [u32]) -> Self {
        Self { chunk_sources, scores: vec![0; chunk_sources.len()] }
    }

    /// `terms` are sorted by position.
    pub fn chains(&mut self, terms: &[Term], chunks: u32) -> Vec<Chain> {
        let (mut chains, mut matches) = (Vec::<Chain>::new(), Vec::new());
        let mut latest_chains = FxHashMap::<u32, usize>::default();
        for chunk in 0..chunks + 2 {
            if let Some(leaving) = chunk.checked_sub(2) {
                self.remove(within(terms, leaving..leaving + 1));
            }
            self.add(within(terms, chunk..chunk + 1), &mut matches);
            matches.sort_unstable();
            let source_of = |chunk: u32| self.chunk_sources[chunk as usize];
            for group in matches.chunk_by(|&a, &b| source_of(a) == source_of(b)) {
                let scored = group.iter().map(|&at| (window_score(&self.scores, at), at));
                let (score, at) = scored.max().expect("a group is not empty");
                let next = Chain {
                    source: source_of(at),
                    score: (score - CHANCE_SCORE).into(),
                    chunks: chunk.saturating_sub(1)..chunk + 1,
                    source_chunks: at - 1..at + 2,
                    last_source_chunk: at,
                };
                if !latest_chains.get(&next.source).is_some_and(|&latest| chains[latest].extend(&next)) {
                    latest_chains.insert(next.source, chains.len());
                    chains.push(next);
                }
            }
            matches.clear();
        }
        chains
    }

    fn add(&mut self, terms: &[Term], matches: &mut Vec<u32>) {
        for term in terms {
            for &posting in term.postings {
                let chunk = chunk_of(posting);
                self.scores[chunk as usize] += term.weight(posting);
                if window_score(&self.scores, chunk) >= MATCH_SCORE {
                    matches.push(chunk);
                }
            }
        }
    }

    fn remove(&mut self, terms: &[Term]) {
        for term in terms {
            for &posting in term.postings {
                self.scores[chunk_of(posting) as usize] -= term.weight(posting);
            }
        }
    }
}

/// The score of the better of the two windows that hold `chunk`.
fn window_score(scores: &[u16], chunk: u32) -> u16 {
    let around = &scores[chunk as usize - 1..chunk as usize + 2];
    around[1] + around[0].max(around[2])
}

fn within<'a, 'b>(terms: &'a [Term<'b>], chunks: Range<u32>) -> &'a [Term<'b>] {
    let first_in = |chunk: u32| terms.partition_point(|term| term.feature.chunk() < chunk);
    &terms[first_in(chunks.start)..first_in(chunks.end)]
}

impl Chain {
    /// Appends a later match, if it is near enough.
    fn extend(&mut self, next: &Self) -> bool {
        let near = next.chunks.end - self.chunks.end <= MAX_GAP
            && next.last_source_chunk.abs_diff(self.last_source_chunk) <= MAX_GAP;
        if near {
            self.score += next.score;
            self.chunks.end = next.chunks.end;
            self.source_chunks.start = self.source_chunks.start.min(next.source_chunks.start);
            self.source_chunks.end = self.source_chunks.end.max(next.source_chunks.end);
            self.last_source_chunk = next.last_source_chunk;
        }
        near
    }

    /// The stretch of the suspicious document in which the chain's matching features are densest.
    pub fn locate(&self, terms: &[Term], features: &Features) -> Span {
        let first_word = self.chunks.start * CHUNK_WORDS;
        let (mut start, mut reached, mut sum) = (first_word, first_word, 0);
        let (mut best, mut best_sum) = ((first_word, first_word), 0);
        for term in within(terms, self.chunks.clone()) {
            let first = term.postings.partition_point(|&posting| chunk_of(posting) < self.source_chunks.start);
            let Some(&posting) = term.postings.get(first).filter(|&&next| chunk_of(next) < self.source_chunks.end)
            else {
                continue;
            };
            let position = term.feature.position;
            sum -= WORD_COST * i64::from(position - reached);
            if sum <= 0 {
                (start, sum) = (position, 0);
            }
            (reached, sum) = (position, sum + i64::from(term.weight(posting)));
            if sum > best_sum {
                (best, best_sum) = ((start, position), sum);
            }
        }
        let span = |position: u32| features.content_words[position as usize].span;
        Span { start: span(best.0).start, end: span(best.1).end }
    }
}
