//! PAN's baseline: copies of 50 characters or more, punctuation and white space aside, never merged.
//!
//! It is written from a description of the organisers' program.

use std::sync::OnceLock;

use rustc_hash::FxHashMap;

use crate::memory::vec_bytes;
use crate::text::common_prefix;
use crate::{
    Alignment, ByteSpan, DetectedAlignment, ExplainedStep, Method, MethodSpec, Parameter, ParameterKind,
    PreparedDocument, Refusal, Text,
};

pub(crate) const SPEC: MethodSpec = MethodSpec {
    name: "pan-baseline",
    about: "PAN's baseline: exact copies, punctuation and white space aside",
    parameters: &[Parameter {
        name: "window",
        kind: ParameterKind::Count { min: 2, max: 10_000 },
        default: "50",
        about: "characters that must agree, in either letter case",
    }],
    presets: &[],
    max_text_mib: 32,
    revision: 0,
    check: |_| Ok(()),
    model_digest: None,
    load: |settings, _| Ok(Box::new(Baseline { window: settings.count("window") })),
};

struct Baseline {
    window: usize,
}

/// The characters of a text that are not ignored.
struct Letters {
    exact: Vec<char>,
    lower: Vec<char>,
    /// The byte at which each letter starts, and then the end of the text.
    bytes: Vec<u32>,
    /// Built when the text is first on the suspicious side, since a source never needs it.
    index: OnceLock<WindowIndex>,
}

/// The windows of a text, by their hashes. A window is known by its first letter.
struct WindowIndex {
    first_with_hash: FxHashMap<u32, u32>,
    /// For each window, the next that has the same hash, or 0 if there is none.
    next_with_hash: Vec<u32>,
}

impl WindowIndex {
    /// The most that a window takes in the two tables.
    const BYTES_PER_WINDOW: usize = 25;

    fn new(letters: &Letters, window: usize) -> Self {
        let mut next_with_hash: Vec<u32> = letters.hashes(window).collect();
        let mut first_with_hash = FxHashMap::with_capacity_and_hasher(next_with_hash.len(), Default::default());
        for (at, entry) in next_with_hash.iter_mut().enumerate().rev() {
            *entry = first_with_hash.insert(*entry, at as u32).unwrap_or(0);
        }
        Self { first_with_hash, next_with_hash }
    }

    fn windows_with(&self, hash: u32) -> impl Iterator<Item = usize> {
        let next = |&at: &u32| Some(self.next_with_hash[at as usize]).filter(|&next| next > 0);
        std::iter::successors(self.first_with_hash.get(&hash).copied(), next).map(|at| at as usize)
    }
}

impl Letters {
    fn new(text: &str) -> Self {
        let is_kept = |&(_, c): &(usize, char)| !c.is_ascii_punctuation() && !matches!(c, ' ' | '\t'..='\r');
        let (mut bytes, mut exact): (Vec<u32>, Vec<char>) =
            text.char_indices().filter(is_kept).map(|(byte, c)| (byte as u32, c)).unzip();
        bytes.push(text.len() as u32);
        bytes.shrink_to_fit();
        exact.shrink_to_fit();
        let lower = exact.iter().map(|&c| c.to_lowercase().next().unwrap_or(c)).collect();
        Self { exact, lower, bytes, index: OnceLock::new() }
    }

    /// A rolling hash of each lower-cased window.
    fn hashes(&self, window: usize) -> impl Iterator<Item = u32> {
        const BASE: u64 = 0x9E37_79B9_7F4A_7C15;
        let oldest = BASE.wrapping_pow(window as u32);
        let mut hash = 0u64;
        self.lower.iter().enumerate().filter_map(move |(at, &c)| {
            let leaving = at.checked_sub(window).map_or(0, |first| u64::from(self.lower[first]));
            hash = hash.wrapping_add(c.into()).wrapping_sub(leaving.wrapping_mul(oldest)).wrapping_mul(BASE);
            (at + 1 >= window).then_some((hash >> 32) as u32)
        })
    }

    /// The bytes of `count` letters, and of the ignored characters after them.
    fn span(&self, first: usize, count: usize) -> ByteSpan {
        ByteSpan::new(self.bytes[first] as usize, self.bytes[first + count] as usize)
    }
}

impl Method for Baseline {
    type Prepared = Letters;

    fn prepare(&self, text: &Text) -> Result<Letters, Refusal> {
        Ok(Letters::new(text))
    }

    fn size_in_bytes(Letters { exact, lower, bytes, .. }: &Letters) -> usize {
        vec_bytes(exact) + vec_bytes(lower) + vec_bytes(bytes) + exact.len() * WindowIndex::BYTES_PER_WINDOW
    }

    fn preparation_key(&self) -> String {
        self.window.to_string()
    }

    fn align(
        &self,
        PreparedDocument { prepared: susp, .. }: &PreparedDocument<Letters>,
        PreparedDocument { prepared: src, text: src_text }: &PreparedDocument<Letters>,
        _: Option<&mut Vec<ExplainedStep>>,
    ) -> Result<Vec<DetectedAlignment>, Refusal> {
        let window = self.window;
        let index = susp.index.get_or_init(|| WindowIndex::new(susp, window));
        let mut found = Vec::new();
        let mut resume = 0;
        for (at, hash) in src.hashes(window).enumerate() {
            if (src.bytes[at] as usize) < resume {
                continue;
            }
            let is_hit = |&other: &usize| susp.lower[other..][..window] == src.lower[at..][..window];
            let mut occurrences = index.windows_with(hash).skip_while(|other| !is_hit(other)).peekable();
            let Some(&first) = occurrences.peek() else { continue };
            let copy = |other, count| Alignment { susp: susp.span(other, count), src: src.span(at, count) };
            // The original leaves out the window's last letter, and takes a longer copy only if it gains two characters.
            let (mut best, mut longest) = (copy(first, window - 1), window - 1);
            for other in occurrences {
                // Most occurrences in a repetitive text fail here, where they would have to go further.
                let goes_on = src.exact.get(at + longest).is_some_and(|c| susp.exact.get(other + longest) == Some(c));
                let count = if goes_on { common_prefix(&susp.exact[other..], &src.exact[at..]) } else { 0 };
                if count > longest {
                    longest = count;
                    let longer = copy(other, count);
                    if src_text[best.src.end..longer.src.end].chars().nth(1).is_some() {
                        best = longer;
                    }
                }
            }
            resume = best.src.end;
            found.push(best.into());
        }
        Ok(found)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn found<'a>(window: usize, susp: &'a str, src: &'a str) -> Vec<[&'a str; 2]> {
        let method = Baseline { window };
        let document = |text: &str| PreparedDocument { text: Text::new(text), prepared: Letters::new(text) };
        let found = method.align(&document(susp), &document(src), None).unwrap();
        found.iter().map(|one| [&susp[one.alignment.susp.range()], &src[one.alignment.src.range()]]).collect()
    }

    #[test]
    fn a_copy_is_followed_across_punctuation() {
        assert_eq!(found(5, "1 the café, closed2", "3the\ncafé closed4"), [["the café, closed", "the\ncafé closed"]]);
    }

    #[test]
    fn a_copy_in_another_letter_case_is_found_a_window_at_a_time() {
        assert_eq!(found(5, "ABCDEFGHIJ", "abcdefghij"), [["ABCD", "abcd"], ["EFGH", "efgh"]]);
    }

    #[test]
    fn the_occurrence_that_goes_furthest_is_taken() {
        assert_eq!(found(3, "abcd1 a-bcdef2 abcde3", "abcdefg"), [["a-bcdef", "abcdef"]]);
    }

    #[test]
    fn less_than_a_window_gives_nothing() {
        for text in ["", "\0", "a, b, c, d.", "... ... ..."] {
            assert!(found(5, text, text).is_empty());
        }
    }

    #[test]
    fn a_repeated_sentence_is_one_copy() {
        let text = "The same sentence comes again and again. ".repeat(10_000);
        assert_eq!(found(50, &text, &text), [[text.as_str(); 2]]);
    }
}
