//! The random choices that all treatments are made of.

use std::ops::Range;

use plagbench_aligner::text::is_sentence_end;
use rand::RngExt;
use rand::rngs::ChaCha8Rng;
use rand::seq::IndexedRandom;

use crate::example::{Document, Example};

/// Makes the variants of one corpus. Its treatments are in the neighbouring files.
pub struct Generator<'a> {
    pub corpora: &'a [Vec<Example>],
    pub corpus: usize,
    pub random: ChaCha8Rng,
}

impl<'a> Generator<'a> {
    pub fn chance(&mut self, probability: f64) -> bool {
        self.random.random_bool(probability)
    }

    pub fn one_of<T: Copy>(&mut self, choices: &[T]) -> T {
        *choices.choose(&mut self.random).expect("there are choices")
    }

    /// What stands between two passages.
    pub fn separator(&mut self) -> &'static str {
        self.one_of(&["\n\n", "\n\n", "\n", " "])
    }

    /// An example of another family in the same fold, from the same corpus where it has one.
    fn unrelated_example(&mut self, example: &Example) -> Option<&'a Example> {
        let corpora = self.corpora;
        std::iter::once(&corpora[self.corpus]).chain(corpora).find_map(|examples| {
            let mut tries = (0..100).filter_map(|_| examples.choose(&mut self.random));
            tries.find(|other| other.fold == example.fold && other.family != example.family)
        })
    }

    /// Some pages of an unrelated source.
    pub fn unrelated(&mut self, example: &Example) -> &'a str {
        let text = self.unrelated_example(example).map_or("", |other| &other.src.text);
        if text.len() > 12_000 { &text[self.sentences(text, 6000..12_000)] } else { text }
    }

    /// The example's source with a suspicious text that owes it nothing.
    pub fn mismatch(&mut self, example: &Example) -> Option<Example> {
        let other = self.unrelated_example(example)?;
        let mut same_text = self.corpora.iter().flatten().filter(|pair| pair.susp.text == other.susp.text);
        let without_cases = |document: &Document| Document { text: document.text.clone(), spans: Vec::new() };
        let mismatched = Example { susp: without_cases(&other.susp), src: without_cases(&example.src), ..*example };
        same_text.all(|pair| pair.family != example.family).then_some(mismatched)
    }

    /// Some whole sentences, of about one of these lengths in bytes.
    pub fn sentences(&mut self, text: &str, lengths: Range<usize>) -> Range<usize> {
        let length = self.random.random_range(lengths);
        let at = self.random.random_range(0..=text.len().saturating_sub(length));
        let start = Some(sentence_start(text, at)).filter(|&start| start < text.len()).unwrap_or(0);
        start..start + text[start..sentence_start(text, start + length)].trim_end().len()
    }
}

/// The first start of a sentence from this byte on, or the text's end.
pub fn sentence_start(text: &str, at: usize) -> usize {
    let at = text.floor_char_boundary(at);
    let mut ends = text[at..].match_indices(is_sentence_end).map(|(stop, mark)| (at + stop + mark.len(), mark));
    let end = ends.find(|&(end, mark)| mark == "。" || text[end..].starts_with(char::is_whitespace));
    if at == 0 { 0 } else { end.map_or(text.len(), |(end, _)| text.len() - text[end..].trim_start().len()) }
}

/// The sentences of a text, each with the white space after it.
pub fn split_sentences(mut text: &str) -> Vec<&str> {
    let mut sentences = Vec::new();
    while !text.is_empty() {
        let sentence;
        (sentence, text) = text.split_at(sentence_start(text, 8));
        sentences.push(sentence);
    }
    sentences
}
