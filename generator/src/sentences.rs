//! Cuts a text between whole sentences.

use std::ops::Range;

use plagbench_text::Document;
use rand::{Rng, RngExt};

/// The first start of a sentence from byte `at` on, or the text's end.
pub fn sentence_start(text: &str, at: usize) -> usize {
    first_from(&borders(&Document::new(text)), at)
}

/// The sentences of a text, each with the white space after it. Together they are the whole text.
pub fn split_sentences(text: &str) -> Vec<&str> {
    let borders = borders(&Document::new(text));
    borders.array_windows().map(|&[start, end]| &text[start..end]).filter(|sentence| !sentence.is_empty()).collect()
}

/// Some whole sentences from a random place, of about one of these `lengths` in bytes.
pub fn choose_sentences(text: &str, lengths: Range<usize>, random: &mut impl Rng) -> Range<usize> {
    let (borders, length) = (borders(&Document::new(text)), random.random_range(lengths));
    let at = random.random_range(0..=text.len().saturating_sub(length));
    let start = Some(first_from(&borders, at)).filter(|&start| start < text.len()).unwrap_or(0);
    start..start + text[start..first_from(&borders, start + length)].trim_end().len()
}

/// The text's start, the start of each later sentence, and the text's end.
pub(crate) fn borders(document: &Document) -> Vec<usize> {
    let later = document.sentence_spans().skip(1).map(|sentence| sentence.start);
    [0].into_iter().chain(later).chain([document.text.len()]).collect()
}

fn first_from(borders: &[usize], at: usize) -> usize {
    borders[borders.partition_point(|&border| border < at).min(borders.len() - 1)]
}
