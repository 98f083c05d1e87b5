//! Cuts a text into units: sentences as bags of stems, with the short ones joined to the next.
//!
//! This is all that can be computed from one text alone, because a stem's weight depends on both texts of a pair.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::punkt::sentences;
use super::stems::{StemHash, stems};
use super::{Version, treebank};
use crate::ByteSpan;
use crate::memory::{map_bytes, vec_bytes};

/// A stem, by its number in the text, and how often it occurs in a unit.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct CountedStem {
    pub stem: u32,
    pub count: u32,
}

/// A unit that holds some stem, and how often it does.
#[derive(Clone, Copy, Default)]
pub(super) struct UnitPosting {
    pub unit: u32,
    pub count: u32,
}

/// The units of one text. Its stems are numbered from 0, in order of first use.
pub(super) struct Units {
    pub spans: Vec<ByteSpan>,
    pub numbers: FxHashMap<StemHash, u32>,
    /// For each stem, how many units hold it. The 2014 version counts sentences before they are joined.
    pub frequencies: Vec<u32>,
    /// For each unit, the first unit that has the same terms.
    pub first_equal: Vec<u32>,
    /// The terms of all units, end to end, and where each unit's start.
    terms: Vec<CountedStem>,
    term_starts: Vec<u32>,
    /// The postings of all stems, end to end, and where each stem's start.
    postings: Vec<UnitPosting>,
    posting_starts: Vec<u32>,
}

/// One sentence, or several that were joined.
struct Sentence {
    span: ByteSpan,
    tokens: Range<usize>,
}

impl Units {
    pub fn new(text: &str, version: Version, min_tokens: usize) -> Self {
        let (sentences, tokens) = tokenise(text, version);
        // Prose has about one new stem in three tokens, and fewer in a long text.
        let mut numbers = FxHashMap::with_capacity_and_hasher((tokens.len() / 3).min(3000), Default::default());
        let number = |stem| {
            let next = numbers.len() as u32;
            *numbers.entry(stem).or_insert(next)
        };
        let tokens: Vec<u32> = stems(text, &tokens, version).into_iter().map(number).collect();
        let units = join_short(text, &sentences, min_tokens);
        let (terms, term_starts) = count_terms(&units, &tokens, numbers.len());
        let frequencies = match version {
            Version::V2014 => frequencies(&count_terms(&sentences, &tokens, numbers.len()).0, numbers.len()),
            Version::V2015 => frequencies(&terms, numbers.len()),
        };
        let by_unit = || term_starts.windows(2).map(|ends| &terms[ends[0] as usize..ends[1] as usize]);
        let mut first_with = FxHashMap::with_capacity_and_hasher(units.len(), Default::default());
        let first_equal = by_unit().zip(0..).map(|(terms, unit)| *first_with.entry(terms).or_insert(unit)).collect();
        let (postings, posting_starts) = invert(by_unit(), &terms, numbers.len());
        let spans = units.iter().map(|unit| unit.span).collect();
        Self { spans, numbers, frequencies, first_equal, terms, term_starts, postings, posting_starts }
    }

    pub fn len(&self) -> usize {
        self.spans.len()
    }

    /// The terms of these units. A unit has each of its stems once.
    pub fn terms(&self, units: Range<usize>) -> &[CountedStem] {
        &self.terms[self.term_starts[units.start] as usize..self.term_starts[units.end] as usize]
    }

    pub fn distinct_stems(&self, unit: usize) -> u32 {
        self.term_starts[unit + 1] - self.term_starts[unit]
    }

    /// The units that hold the stem, in order. A number past the text's own stems has none.
    pub fn postings(&self, stem: usize) -> &[UnitPosting] {
        self.posting_starts.get(stem..stem + 2).map_or(&[], |ends| &self.postings[ends[0] as usize..ends[1] as usize])
    }

    pub fn size_in_bytes(&self) -> usize {
        let tables = [&self.frequencies, &self.first_equal, &self.term_starts, &self.posting_starts];
        let lists = vec_bytes(&self.spans) + vec_bytes(&self.terms) + vec_bytes(&self.postings);
        map_bytes(&self.numbers) + tables.into_iter().map(vec_bytes).sum::<usize>() + lists
    }
}

/// The sentences that have tokens, and the bytes of all tokens.
fn tokenise(text: &str, version: Version) -> (Vec<Sentence>, Vec<Range<usize>>) {
    let is_kept = |token: &str| match version {
        Version::V2014 => token.as_bytes()[0].is_ascii_alphanumeric(),
        Version::V2015 => token.starts_with(char::is_alphanumeric) && has_three_chars(token),
    };
    let mut tokens = Vec::with_capacity(text.len() / 5);
    let with_tokens = |span: ByteSpan| {
        let (sentence, first) = (&text[span.range()], tokens.len());
        treebank::tokens(sentence, version == Version::V2015, |token| {
            if is_kept(&sentence[token.clone()]) {
                tokens.push(span.start + token.start..span.start + token.end);
            }
        });
        (tokens.len() > first).then_some(Sentence { span, tokens: first..tokens.len() })
    };
    (sentences(text).into_iter().filter_map(with_tokens).collect(), tokens)
}

fn has_three_chars(token: &str) -> bool {
    token.as_bytes().first_chunk::<3>().is_some_and(|start| start.is_ascii() || token.chars().nth(2).is_some())
}

/// The originals add up the lengths of what they join, so a unit ends early by the characters between its sentences.
fn join_short(text: &str, mut sentences: &[Sentence], min_tokens: usize) -> Vec<Sentence> {
    let mut units = Vec::with_capacity(sentences.len());
    while let Some(first) = sentences.first() {
        let enough = sentences.iter().position(|last| last.tokens.end - first.tokens.start >= min_tokens);
        let joined = sentences.split_off(..enough.map_or(sentences.len(), |last| last + 1)).expect("it is in range");
        let last = &joined[joined.len() - 1];
        let between = joined.windows(2).map(|two| text[two[0].span.end..two[1].span.start].chars().count()).sum();
        let lost: usize = text[..last.span.end].chars().rev().take(between).map(char::len_utf8).sum();
        let span = ByteSpan::new(first.span.start, last.span.end - lost);
        units.push(Sentence { span, tokens: first.tokens.start..last.tokens.end });
    }
    units
}

/// The terms of each sentence in order of first use, end to end, and where each sentence's start.
fn count_terms(sentences: &[Sentence], tokens: &[u32], stems: usize) -> (Vec<CountedStem>, Vec<u32>) {
    let (mut terms, mut starts) = (vec![CountedStem { stem: 0, count: 0 }; tokens.len()], vec![0]);
    let (mut counts, mut end) = (vec![0; stems], 0);
    for sentence in sentences {
        let tokens = &tokens[sentence.tokens.clone()];
        tokens.iter().for_each(|&stem| counts[stem as usize] += 1);
        for &stem in tokens {
            // A repeated stem is overwritten, not skipped, because a branch on it would often be mispredicted.
            terms[end] = CountedStem { stem, count: std::mem::take(&mut counts[stem as usize]) };
            end += usize::from(terms[end].count > 0);
        }
        starts.push(end as u32);
    }
    terms.truncate(end);
    (terms, starts)
}

/// How many of the terms have each stem.
fn frequencies(terms: &[CountedStem], stems: usize) -> Vec<u32> {
    let mut frequencies = vec![0; stems];
    terms.iter().for_each(|term| frequencies[term.stem as usize] += 1);
    frequencies
}

/// Sorts the terms by stem, which gives the postings and where each stem's start.
fn invert<'a>(
    by_unit: impl Iterator<Item = &'a [CountedStem]>,
    all: &[CountedStem],
    stems: usize,
) -> (Vec<UnitPosting>, Vec<u32>) {
    let mut starts = vec![0];
    starts.extend(frequencies(all, stems).iter().scan(0, |total, count| {
        *total += count;
        Some(*total)
    }));
    let (mut postings, mut next) = (vec![UnitPosting::default(); all.len()], starts.clone());
    for (terms, unit) in by_unit.zip(0..) {
        for &CountedStem { stem, count } in terms {
            postings[next[stem as usize] as usize] = UnitPosting { unit, count };
            next[stem as usize] += 1;
        }
    }
    (postings, starts)
}
