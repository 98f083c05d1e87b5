//! Finds the passages of a suspicious document that resemble a passage of a source.
//!
//! A window slides over the document, and each window of each source scores the weights of the features that it shares
//! with it. Neighbouring matches with one source are chained into a passage.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::features::{RankedText, TermOccurrence};
use super::postings::Postings;
use crate::spans::{CharRange, CharRanges};

/// A size of window, with the scores that suit it. Scores are in half bits.
#[derive(Debug)]
struct WindowScale {
    /// A window is two cells, and a cell is two to this power chunks.
    shift: u32,
    /// Two windows match if they score this much.
    match_score: u32,
    /// What two unrelated windows may well score. Only the excess counts towards a passage.
    chance_score: u32,
    /// A larger window is likelier to hold a feature by chance, so each weight is lowered by this much.
    discount: u8,
    /// What each content word takes from a segment's weight, in [`COST_UNITS`] to a half bit.
    word_cost: i64,
}

/// Windows of about 400 characters find short passages.
const FINE: WindowScale = WindowScale { shift: 0, match_score: 80, chance_score: 65, discount: 0, word_cost: 4 };
/// Windows of about 3,000 characters find long passages whose words were shuffled, reworded or misread.
const COARSE: WindowScale = WindowScale { shift: 3, match_score: 200, chance_score: 140, discount: 6, word_cost: 1 };
/// A match continues a passage if it is within so many cells of the last one, in the document and in the source.
const MAX_GAP: u32 = 4;
/// A fine chain with this score places its passage better than a coarse one can.
const CLEAR_SCORE: u32 = 80;
/// So many content words without a match end a segment, at the fine scale.
const SEGMENT_GAP_WORDS: u32 = 8;
const COST_UNITS: i64 = 2;
/// A lighter segment is a chance match, unless its chain has no better one.
const MIN_SEGMENT_WEIGHT: u32 = 50;

/// A source's chunks start at a multiple of this, with at least as many empty chunks before and after them. Its windows
/// are then the same in any block.
pub(crate) const SOURCE_ALIGNMENT: u32 = 1 << COARSE.shift;

/// An entry of the index. Its value is a chunk of the block, followed by a weight of 8 bits.
pub(crate) fn posting(feature: TermOccurrence, first_chunk: u32) -> u64 {
    let chunk = first_chunk + feature.chunk();
    assert!(chunk >> 24 == 0, "the block is too large for one index");
    Postings::entry(feature.key, chunk << 8 | u32::from(feature.weight))
}

pub(crate) fn chunk_of(posting: u64) -> u32 {
    posting as u32 >> 8
}

/// A feature of the suspicious document that some source has too.
#[derive(Clone, Copy)]
pub(crate) struct SharedTerm<'a> {
    pub feature: TermOccurrence,
    pub postings: &'a [u64],
}

impl WindowScale {
    fn weight(&self, term: &SharedTerm, posting: u64) -> u32 {
        term.feature.weight.min(posting as u8).saturating_sub(self.discount).into()
    }

    fn cell(&self, posting: u64) -> u32 {
        chunk_of(posting) >> self.shift
    }

    fn chunks(&self, cells: Range<u32>) -> Range<u32> {
        cells.start << self.shift..cells.end << self.shift
    }
}

/// A stretch of a passage that is dense with matching features.
struct Segment {
    span: CharRange,
    weight: u32,
}

/// A series of matching windows.
#[derive(Clone, Debug)]
pub(crate) struct WindowChain {
    /// The source's place in the block.
    pub source: u32,
    pub score: u32,
    /// The chunks of the suspicious document.
    pub chunks: Range<u32>,
    /// The chunks of the block.
    source_chunks: Range<u32>,
    last_source_cell: u32,
    scale: &'static WindowScale,
}

/// Finds chains, with working memory that lasts from one document to the next.
pub(crate) struct Matcher<'a> {
    /// The source of each chunk of the block.
    chunk_sources: &'a [u32],
    /// What each cell of the block shares with the current window. All are zero between documents.
    scores: Vec<u16>,
}

impl<'a> Matcher<'a> {
    pub fn new(chunk_sources: &'a [u32]) -> Self {
        Self { chunk_sources, scores: vec![0; chunk_sources.len()] }
    }

    /// The chains of a document with so many `chunks`, whose `terms` are sorted by position.
    pub fn chains(&mut self, terms: &[SharedTerm], chunks: u32) -> Vec<WindowChain> {
        let mut chains = self.chains_at(&FINE, terms, chunks);
        // These spans are of chunks.
        let mut clear = FxHashMap::<u32, CharRanges>::default();
        let span = |chain: &WindowChain| CharRange { start: chain.chunks.start, end: chain.chunks.end };
        for chain in chains.iter().filter(|chain| chain.score >= CLEAR_SCORE) {
            clear.entry(chain.source).or_default().push(span(chain));
        }
        let is_new = |chain: &WindowChain| {
            clear.get(&chain.source).is_none_or(|clear| clear.length_outside(span(chain)) == span(chain).len())
        };
        chains.extend(self.chains_at(&COARSE, terms, chunks).into_iter().filter(is_new));
        chains
    }

    #[inline(always)]
    fn chains_at(&mut self, scale: &'static WindowScale, terms: &[SharedTerm], chunks: u32) -> Vec<WindowChain> {
        let (mut chains, mut matches) = (Vec::<WindowChain>::new(), Vec::new());
        let mut latest_chains = FxHashMap::<u32, usize>::default();
        let terms_of = |cell: u32| {
            within(terms, scale.chunks(cell..cell + 1)).iter().filter(|term| term.feature.weight > scale.discount)
        };
        for cell in 0..chunks.div_ceil(1 << scale.shift) + 2 {
            for term in cell.checked_sub(2).into_iter().flat_map(terms_of) {
                for &posting in term.postings {
                    self.scores[scale.cell(posting) as usize] -= scale.weight(term, posting) as u16;
                }
            }
            for term in terms_of(cell) {
                for &posting in term.postings {
                    let at = scale.cell(posting);
                    self.scores[at as usize] += scale.weight(term, posting) as u16;
                    if window_score(&self.scores, at) >= scale.match_score {
                        matches.push(at);
                    }
                }
            }
            matches.sort_unstable();
            let source_of = |cell: u32| self.chunk_sources[(cell << scale.shift) as usize];
            for group in matches.chunk_by(|&a, &b| source_of(a) == source_of(b)) {
                let scored = group.iter().map(|&at| (window_score(&self.scores, at), at));
                let (score, at) = scored.max().expect("a group is not empty");
                let next = WindowChain {
                    source: source_of(at),
                    score: score - scale.chance_score,
                    chunks: scale.chunks(cell.saturating_sub(1)..cell + 1),
                    source_chunks: scale.chunks(at - 1..at + 2),
                    last_source_cell: at,
                    scale,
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
}

/// The score of the better of the two windows that hold `cell`.
fn window_score(scores: &[u16], cell: u32) -> u32 {
    let around = &scores[cell as usize - 1..cell as usize + 2];
    u32::from(around[1]) + u32::from(around[0].max(around[2]))
}

fn within<'a, 'b>(terms: &'a [SharedTerm<'b>], chunks: Range<u32>) -> &'a [SharedTerm<'b>] {
    let first_in = |chunk: u32| terms.partition_point(|term| term.feature.chunk() < chunk);
    &terms[first_in(chunks.start)..first_in(chunks.end)]
}

impl WindowChain {
    /// Appends a later match, if it is near enough.
    fn extend(&mut self, next: &Self) -> bool {
        let near = (next.chunks.end - self.chunks.end) >> self.scale.shift <= MAX_GAP
            && next.last_source_cell.abs_diff(self.last_source_cell) <= MAX_GAP;
        if near {
            self.score += next.score;
            self.chunks.end = next.chunks.end;
            self.source_chunks.start = self.source_chunks.start.min(next.source_chunks.start);
            self.source_chunks.end = self.source_chunks.end.max(next.source_chunks.end);
            self.last_source_cell = next.last_source_cell;
        }
        near
    }

    /// The stretches of the suspicious document in which the chain's matching features are dense.
    pub fn spans(&self, terms: &[SharedTerm], features: &RankedText) -> Vec<CharRange> {
        let span = |position: u32| features.content_words[position as usize].span;
        let max_fall = self.scale.word_cost * i64::from(SEGMENT_GAP_WORDS << self.scale.shift);
        let mut segments = Vec::<Segment>::new();
        let (mut reached, mut sum, mut peak) = (0, 0, 0);
        for term in within(terms, self.chunks.clone()) {
            let first = term.postings.partition_point(|&posting| chunk_of(posting) < self.source_chunks.start);
            let Some(&posting) = term.postings.get(first).filter(|&&next| chunk_of(next) < self.source_chunks.end)
            else {
                continue;
            };
            let position = term.feature.position;
            sum -= self.scale.word_cost * i64::from(position - reached);
            if sum <= (peak - max_fall).max(0) {
                segments.push(Segment { span: span(position), weight: 0 });
                (sum, peak) = (0, 0);
            }
            (reached, sum) = (position, sum + COST_UNITS * i64::from(self.scale.weight(term, posting)));
            if let Some(segment) = segments.last_mut().filter(|_| sum > peak) {
                (segment.span.end, segment.weight, peak) = (span(position).end, (sum / COST_UNITS) as u32, sum);
            }
        }
        let heaviest = segments.iter().map(|segment| segment.weight).max().unwrap_or(0);
        segments.retain(|segment| segment.weight >= heaviest.min(MIN_SEGMENT_WEIGHT));
        segments.into_iter().map(|segment| segment.span).collect()
    }
}
