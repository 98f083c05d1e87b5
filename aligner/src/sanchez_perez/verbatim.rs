//! The verbatim step of 2015: long runs of equal words inside a passage.

use std::borrow::Cow;
use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::punkt::sentences;
use super::treebank;
use crate::{Alignment, ByteSpan};

/// The most words by which possible starts of a run are looked up.
const LONGEST_KEY: usize = 8;

/// One side of a passage, as words.
#[derive(Default)]
struct PassageWords {
    numbers: Vec<u32>,
    /// In the whole text. The first and last word of a sentence reach to its ends.
    spans: Vec<ByteSpan>,
}

impl PassageWords {
    fn new<'a>(text: &'a str, passage: ByteSpan, numbers: &mut FxHashMap<Cow<'a, str>, u32>) -> Self {
        let mut words = Self::default();
        for ByteSpan { start, end } in sentences(&text[passage.range()]) {
            let (start, end) = (passage.start + start, passage.start + end);
            let (sentence, first) = (&text[start..end], words.spans.len());
            treebank::tokens(sentence, true, |token| {
                let word = &sentence[token.clone()];
                if !word.bytes().all(|byte| byte.is_ascii_punctuation()) {
                    let next = numbers.len() as u32;
                    words.numbers.push(*numbers.entry(lower_case(word)).or_insert(next));
                    words.spans.push(ByteSpan::new(start + token.start, start + token.end));
                }
            });
            if let Some(first) = words.spans.get_mut(first) {
                first.start = start;
            }
            if let Some(latest) = words.spans.last_mut() {
                latest.end = end;
            }
        }
        words
    }

    fn span(&self, first: usize, count: usize) -> ByteSpan {
        ByteSpan::new(self.spans[first].start, self.spans[first + count - 1].end)
    }

    fn before(&self, word: usize) -> Option<u32> {
        word.checked_sub(1).map(|before| self.numbers[before])
    }

    /// For each word, the fewest words from there on that span more than `length` characters, as far as there are any.
    fn fewest_to_exceed(&self, text: &str, length: usize) -> Vec<usize> {
        let (mut byte, mut chars) = (self.spans.first().map_or(0, |first| first.start), 0);
        let mut to_chars = |next: usize| {
            chars += text[std::mem::replace(&mut byte, next)..next].chars().count();
            chars
        };
        let spans: Vec<[usize; 2]> = self.spans.iter().map(|span| [span.start, span.end].map(&mut to_chars)).collect();
        let mut last = 0;
        let fewest = |first: usize| {
            last = (last.max(first)..spans.len()).find(|&last| spans[last][1] - spans[first][0] > length)?;
            Some(last + 1 - first)
        };
        (0..spans.len()).map_while(fewest).collect()
    }
}

/// Most words are in lower case already, and are not copied.
fn lower_case(word: &str) -> Cow<'_, str> {
    if word.bytes().all(|byte| byte.is_ascii_lowercase()) { word.into() } else { word.to_lowercase().into() }
}

/// The longest run from one source word.
#[derive(Clone, Copy, Default)]
struct WordRun {
    words: usize,
    susp_first: usize,
    is_tied: bool,
}

/// The maximal runs of over `length` suspicious characters, less those whose source span lies within another's.
pub(super) fn runs(susp_text: &str, src_text: &str, passage: Alignment, length: usize) -> Vec<Alignment> {
    // Prose has a new word about every 16 bytes.
    let mut numbers = FxHashMap::with_capacity_and_hasher(passage.susp.len() / 16, FxBuildHasher);
    let susp = PassageWords::new(susp_text, passage.susp, &mut numbers);
    let src = PassageWords::new(src_text, passage.src, &mut numbers);
    let mut found = Vec::new();
    let mut covered = 0;
    for (src_first, run) in longest_runs(&susp, &src, &susp.fewest_to_exceed(susp_text, length)).iter().enumerate() {
        if run.words > 0 && src_first + run.words > covered {
            covered = src_first + run.words;
            // Two runs with the same source span remove each other.
            if !run.is_tied {
                found.push(Alignment {
                    susp: susp.span(run.susp_first, run.words),
                    src: src.span(src_first, run.words),
                });
            }
        }
    }
    found
}

fn longest_runs(susp: &PassageWords, src: &PassageWords, fewest: &[usize]) -> Vec<WordRun> {
    let key_length = fewest.iter().copied().fold(LONGEST_KEY, usize::min);
    let hash =
        |words: &PassageWords, first: usize| FxBuildHasher.hash_one(&words.numbers[first..first + key_length]) as u32;
    // Each source word that may start a run, sorted by the hash of the words from there on and by the word before.
    let firsts = 0..(src.numbers.len() + 1).saturating_sub(key_length);
    let mut starts: Vec<(u32, u32, u32)> =
        firsts.map(|first| (hash(src, first), src.before(first).unwrap_or(u32::MAX), first as u32)).collect();
    starts.sort_unstable_by_key(|&(hash, before, _)| u64::from(hash) << 32 | u64::from(before));
    let by_hash: FxHashMap<u32, _> = starts.chunk_by(|a, b| a.0 == b.0).map(|equal| (equal[0].0, equal)).collect();

    let mut longest = vec![WordRun::default(); src.numbers.len()];
    for (susp_first, &fewest) in fewest.iter().enumerate() {
        let Some(starts) = by_hash.get(&hash(susp, susp_first)) else { continue };
        // A match after equal words is the tail of a longer one. In a repetitive text, nearly all are.
        let tails = susp.before(susp_first).map_or(0..0, |word| {
            starts.partition_point(|start| start.1 < word)..starts.partition_point(|start| start.1 <= word)
        });
        for src_first in starts[..tails.start].iter().chain(&starts[tails.end..]).map(|start| start.2 as usize) {
            let words = crate::text::common_prefix(&susp.numbers[susp_first..], &src.numbers[src_first..]);
            let best = &mut longest[src_first];
            if words >= fewest && words >= best.words {
                *best = WordRun { words, susp_first, is_tied: words == best.words };
            }
        }
    }
    longest
}
