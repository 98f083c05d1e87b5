//! The verbatim step of 2015: long runs of equal words inside a passage.

use rustc_hash::FxHashMap;

use super::punkt::sentences;
use super::treebank;
use crate::{Alignment, ByteSpan};

/// The most words by which possible starts of a run are looked up.
const LONGEST_KEY: usize = 8;

/// One side of a passage, as words.
#[derive(Default)]
struct Words {
    numbers: Vec<u32>,
    /// In the whole text. The first and last word of a sentence reach to its ends.
    spans: Vec<ByteSpan>,
}

impl Words {
    fn new(text: &str, passage: ByteSpan, numbers: &mut FxHashMap<String, u32>) -> Self {
        let mut words = Self::default();
        for ByteSpan { start, end } in sentences(&text[passage.range()]) {
            let (start, end) = (passage.start + start, passage.start + end);
            let (sentence, first) = (&text[start..end], words.spans.len());
            treebank::tokens(sentence, true, |token| {
                let word = &sentence[token.clone()];
                if !word.bytes().all(|byte| byte.is_ascii_punctuation()) {
                    let next = numbers.len() as u32;
                    words.numbers.push(*numbers.entry(word.to_lowercase()).or_insert(next));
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
        let fewest = |first: usize| {
            let too_few = spans[first..].partition_point(|[_, end]| end - spans[first][0] <= length);
            (first + too_few < spans.len()).then_some(too_few + 1)
        };
        (0..spans.len()).map_while(fewest).collect()
    }
}

/// The longest run from one source word.
#[derive(Clone, Copy, Default)]
struct Run {
    words: usize,
    susp_first: usize,
    is_tied: bool,
}

/// The maximal runs of over `length` suspicious characters, less those whose source span lies within another's.
pub(super) fn runs(susp_text: &str, src_text: &str, passage: Alignment, length: usize) -> Vec<Alignment> {
    let mut numbers = FxHashMap::default();
    let susp = Words::new(susp_text, passage.susp, &mut numbers);
    let src = Words::new(src_text, passage.src, &mut numbers);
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

fn longest_runs(susp: &Words, src: &Words, fewest: &[usize]) -> Vec<Run> {
    let key_length = fewest.iter().copied().fold(LONGEST_KEY, usize::min);
    let mut starts: FxHashMap<&[u32], Vec<usize>> = FxHashMap::default();
    src.numbers.windows(key_length).enumerate().for_each(|(first, key)| starts.entry(key).or_default().push(first));
    starts.values_mut().for_each(|firsts| firsts.sort_by_key(|&first| src.before(first)));

    let mut longest = vec![Run::default(); src.numbers.len()];
    for (susp_first, &fewest) in fewest.iter().enumerate() {
        let Some(firsts) = starts.get(&susp.numbers[susp_first..][..key_length]) else { continue };
        // A match after equal words is the tail of a longer one. In a repetitive text, nearly all are.
        let tails = susp.before(susp_first).map_or(0..0, |word| {
            firsts.partition_point(|&first| src.before(first) < Some(word))
                ..firsts.partition_point(|&first| src.before(first) <= Some(word))
        });
        for &src_first in firsts[..tails.start].iter().chain(&firsts[tails.end..]) {
            let words = crate::text::common_prefix(&susp.numbers[susp_first..], &src.numbers[src_first..]);
            let best = &mut longest[src_first];
            if words >= fewest && words >= best.words {
                *best = Run { words, susp_first, is_tied: words == best.words };
            }
        }
    }
    longest
}
