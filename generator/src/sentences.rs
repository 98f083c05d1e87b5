//! Cuts a text between whole sentences.

use std::ops::Range;

use plagbench_text::Document;
use rand::{Rng, RngExt};

/// Nearly every sentence has fewer bytes than this.
const WINDOW: usize = 1200;

/// The first start of a sentence from byte `at` on, or the text's end.
pub fn sentence_start(text: &str, at: usize) -> usize {
    // Only a window is cut into sentences, so that the time does not grow with the text.
    let [start, end] = [at.saturating_sub(WINDOW / 8), at + WINDOW].map(|byte| text.floor_char_boundary(byte));
    let borders = borders(&Document::new(&text[start..end]));
    start + borders[borders.partition_point(|&border| start + border < at).min(borders.len() - 1)]
}

/// The sentences of a text, each with the white space after it. Together they are the whole text.
pub fn split_sentences(text: &str) -> Vec<&str> {
    let borders = borders(&Document::new(text));
    borders.array_windows().map(|&[start, end]| &text[start..end]).filter(|sentence| !sentence.is_empty()).collect()
}

/// Some whole sentences from a random place, of about one of these `lengths` in bytes.
pub fn choose_sentences(text: &str, lengths: Range<usize>, random: &mut impl Rng) -> Range<usize> {
    let length = random.random_range(lengths);
    let at = random.random_range(0..=text.len().saturating_sub(length));
    let start = Some(sentence_start(text, at)).filter(|&start| start < text.len()).unwrap_or(0);
    start..start + text[start..sentence_start(text, start + length)].trim_end().len()
}

/// The text's start, the start of each later sentence, and the text's end.
pub(crate) fn borders(document: &Document) -> Vec<usize> {
    let later = document.sentence_spans().skip(1).map(|sentence| sentence.start);
    [0].into_iter().chain(later).chain([document.text.len()]).collect()
}
