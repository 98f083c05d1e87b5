//! PAN's baseline: copies of 50 characters or more, punctuation and white space aside, never merged.
//!
//! It is written from a description of the organisers' program.

use rustc_hash::FxHashMap;

use crate::text::common_prefix;
use crate::{Alignment, ByteSpan, Detection, Document, Kind, Method, MethodSpec, Parameter, Refusal, Stage, Text};

pub(crate) const SPEC: MethodSpec = MethodSpec {
    name: "pan-baseline",
    about: "PAN's baseline: exact copies, punctuation and white space aside",
    parameters: &[Parameter {
        name: "window",
        kind: Kind::Count { min: 2, max: 10_000 },
        default: "50",
        about: "characters that must agree, in either letter case",
    }],
    presets: &[],
    max_text_mib: 32,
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
    /// Where each starts, and then the end of the text.
    bytes: Vec<usize>,
}

impl Letters {
    fn new(text: &str) -> Self {
        let is_kept = |&(_, c): &(usize, char)| !c.is_ascii_punctuation() && !matches!(c, ' ' | '\t'..='\r');
        let (mut bytes, exact): (Vec<usize>, Vec<char>) = text.char_indices().filter(is_kept).unzip();
        bytes.push(text.len());
        let lower = exact.iter().map(|&c| c.to_lowercase().next().unwrap_or(c)).collect();
        Self { exact, lower, bytes }
    }

    /// A rolling hash of each lower-cased window.
    fn hashes(&self, window: usize) -> Vec<u64> {
        const BASE: u64 = 0x9E37_79B9_7F4A_7C15;
        let oldest = BASE.wrapping_pow(window as u32);
        let mut hash = 0u64;
        let roll = |(at, &c): (usize, &char)| {
            let leaving = at.checked_sub(window).map_or(0, |first| u64::from(self.lower[first]));
            hash = hash.wrapping_mul(BASE).wrapping_add(c.into()).wrapping_sub(leaving.wrapping_mul(oldest));
            (at + 1 >= window).then_some(hash)
        };
        self.lower.iter().enumerate().filter_map(roll).collect()
    }

    /// `count` letters, and the ignored characters after them.
    fn span(&self, first: usize, count: usize) -> ByteSpan {
        ByteSpan::new(self.bytes[first], self.bytes[first + count])
    }
}

impl Method for Baseline {
    type Prepared = ();

    fn prepare(&self, _: &Text) -> Result<(), Refusal> {
        Ok(())
    }

    fn size_in_bytes(_: &()) -> usize {
        0
    }

    fn preparation_key(&self) -> String {
        String::new()
    }

    fn align(
        &self,
        susp: &Document<()>,
        src: &Document<()>,
        stages: Option<&mut Vec<Stage>>,
    ) -> Result<Vec<Detection>, Refusal> {
        Ok(self.find(&susp.text, &src.text, stages)?.into_iter().map(Detection::from).collect())
    }
}

impl Baseline {
    fn find(&self, susp_text: &Text, src_text: &Text, _: Option<&mut Vec<Stage>>) -> Result<Vec<Alignment>, Refusal> {
        let (susp, src, window) = (Letters::new(susp_text), Letters::new(src_text), self.window);
        let susp_hashes = susp.hashes(window);
        let mut first_with = FxHashMap::with_capacity_and_hasher(susp_hashes.len(), Default::default());
        let mut next_alike = vec![None; susp_hashes.len()];
        for (at, hash) in susp_hashes.into_iter().enumerate().rev() {
            next_alike[at] = first_with.insert(hash, at as u32);
        }

        let mut found = Vec::new();
        let mut resume = 0;
        for (at, hash) in src.hashes(window).into_iter().enumerate() {
            if src.bytes[at] < resume {
                continue;
            }
            let alike = std::iter::successors(first_with.get(&hash).copied(), |&other| next_alike[other as usize]);
            let is_hit = |&other: &usize| susp.lower[other..][..window] == src.lower[at..][..window];
            let mut occurrences = alike.map(|other| other as usize).skip_while(|other| !is_hit(other)).peekable();
            let Some(&first) = occurrences.peek() else { continue };
            let copy = |other, count| Alignment { susp: susp.span(other, count), src: src.span(at, count) };
            // The original leaves out the window's last letter, and wants a walk to gain two characters.
            let (mut best, mut longest) = (copy(first, window - 1), window - 1);
            for other in occurrences {
                // Most occurrences in a repetitive text fail here, where they would have to go further.
                let goes_on = src.exact.get(at + longest).is_some_and(|c| susp.exact.get(other + longest) == Some(c));
                let count = if goes_on { common_prefix(&susp.exact[other..], &src.exact[at..]) } else { 0 };
                if count > longest {
                    longest = count;
                    let walk = copy(other, count);
                    if src_text[best.src.end..walk.src.end].chars().nth(1).is_some() {
                        best = walk;
                    }
                }
            }
            resume = best.src.end;
            found.push(best);
        }
        Ok(found)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn found<'a>(window: usize, susp: &'a str, src: &'a str) -> Vec<[&'a str; 2]> {
        let found = Baseline { window }.find(&Text::new(susp), &Text::new(src), None).unwrap();
        found.iter().map(|one| [&susp[one.susp.range()], &src[one.src.range()]]).collect()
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
