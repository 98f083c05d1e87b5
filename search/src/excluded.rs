//! Text that is known to be given, such as an assignment's question, and where a document holds it.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use crate::spans::{CharRange, CharRanges};
use crate::tokens::{Token, fingerprint, tokens};

/// A document is matched with the given texts by runs of this many words.
const RUN_WORDS: usize = 4;
/// Fewer words in a row may be the author's own, unless they are a whole line of a given text.
const FEWEST_WORDS: usize = 8;
/// So many words between two matches are taken for a slip in copying.
const MOST_SLIPPED_WORDS: usize = 2;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct ExcludedText {
    runs: BTreeSet<u64>,
    /// The number of words and the hash of each line that has fewer than [`FEWEST_WORDS`].
    short_lines: BTreeSet<(usize, u64)>,
}

impl ExcludedText {
    pub fn add(&mut self, text: &str) {
        let whole = tokens(text);
        self.runs.extend(whole.windows(RUN_WORDS).map(fingerprint));
        let lines = text.lines().map(tokens).filter(|line| line.len() >= RUN_WORDS).chain([whole]);
        let short_lines = lines.filter(|line| (1..FEWEST_WORDS).contains(&line.len()));
        self.short_lines.extend(short_lines.map(|line| (line.len(), fingerprint(&line))));
    }

    pub fn is_empty(&self) -> bool {
        self.runs.is_empty() && self.short_lines.is_empty()
    }

    /// Takes the given text out of `tokens`, and gives the places where it stood.
    pub(crate) fn remove_from(&self, tokens: &mut Vec<Token>) -> CharRanges {
        let mut spans = CharRanges::default();
        if self.is_empty() {
            return spans;
        }
        // These spans count words.
        let words = |first: usize, count: usize| CharRange { start: first as u32, end: (first + count) as u32 };
        let mut matched = CharRanges::default();
        for (first, _) in tokens.windows(RUN_WORDS).enumerate().filter(|(_, run)| self.runs.contains(&fingerprint(run)))
        {
            matched.push(words(first, RUN_WORDS + MOST_SLIPPED_WORDS));
        }
        let mut given = CharRanges::default();
        let matched = matched.iter().map(|span| CharRange { end: span.end - MOST_SLIPPED_WORDS as u32, ..span });
        matched.filter(|span| span.len() as usize >= FEWEST_WORDS).for_each(|span| given.push(span));
        for count in BTreeSet::from_iter(self.short_lines.iter().map(|&(count, _)| count)) {
            let is_line = |(_, run): &(usize, &[Token])| self.short_lines.contains(&(count, fingerprint(run)));
            tokens.windows(count).enumerate().filter(is_line).for_each(|(first, _)| given.insert(words(first, count)));
        }
        for CharRange { start, end } in given.iter() {
            spans.push(CharRange { start: tokens[start as usize].span.start, end: tokens[end as usize - 1].span.end });
        }
        let mut places = 0..;
        tokens.retain(|_| places.next().is_some_and(|place| given.length_outside(words(place, 1)) > 0));
        spans
    }
}
