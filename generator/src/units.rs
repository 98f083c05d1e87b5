//! A passage as a list of words or sentences that can be changed, with what stands between them kept.

use std::borrow::Cow;

use plagbench_text::{ByteSpan, Document, Words};
use rand::{Rng, RngExt};
use unicode_normalization::char::is_combining_mark;

pub(crate) struct PassageUnit<'a> {
    /// The white space before a sentence, or the white space and the punctuation before a word.
    pub gap: &'a str,
    pub text: Cow<'a, str>,
}

pub(crate) struct PassageUnits<'a> {
    pub list: Vec<PassageUnit<'a>>,
    /// What follows the last unit.
    end: &'a str,
}

impl<'a> PassageUnits<'a> {
    pub fn sentences(passage: &'a str) -> Self {
        Self::new(passage, Document::new(passage).sentence_spans())
    }

    pub fn words(passage: &'a str) -> Self {
        let without_punctuation = |span: ByteSpan| {
            let from_letter = passage[span.range()].trim_start_matches(|c| !is_letter(c));
            let start = span.end - from_letter.len();
            ByteSpan::new(start, start + from_letter.trim_end_matches(|c| !is_letter(c)).len())
        };
        let words = Words::new(passage);
        Self::new(passage, (0..words.len()).map(|word| without_punctuation(words.bytes(&(word..word + 1)))))
    }

    fn new(passage: &'a str, spans: impl Iterator<Item = ByteSpan>) -> Self {
        let (mut list, mut done) = (Vec::new(), 0);
        // One character, such as ½, can stand for several words. It goes to the first of them.
        for ByteSpan { start, end } in spans {
            let start = start.max(done);
            if start < end {
                list.push(PassageUnit { gap: &passage[done..start], text: passage[start..end].into() });
                done = end;
            }
        }
        Self { list, end: &passage[done..] }
    }

    /// Exchanges the texts of two units. Their gaps stay.
    pub fn swap(&mut self, first: usize, second: usize) {
        if let Ok([first, second]) = self.list.get_disjoint_mut([first, second]) {
            std::mem::swap(&mut first.text, &mut second.text);
        }
    }

    pub fn into_text(self) -> String {
        self.list.iter().flat_map(|unit| [unit.gap, &unit.text]).chain([self.end]).collect()
    }
}

/// A letter, a digit, or a mark that belongs to one.
pub(crate) fn is_letter(c: char) -> bool {
    c.is_alphanumeric() || is_combining_mark(c)
}

/// `share` of `count`, rounded at random so that it is right on average. Above a share of 0 it is at least `least`.
pub(crate) fn portion(share: f64, count: usize, least: usize, random: &mut impl Rng) -> usize {
    if share > 0.0 { ((share * count as f64 + random.random::<f64>()) as usize).max(least) } else { 0 }
}

/// So many of the places below `count`, or all of them, in their order.
pub(crate) fn choose_places(count: usize, wanted: usize, random: &mut impl Rng) -> Vec<usize> {
    let mut places = rand::seq::index::sample(random, count, wanted.min(count)).into_vec();
    places.sort_unstable();
    places
}
