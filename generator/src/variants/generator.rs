//! The random choices that all treatments are made of.

use std::ops::Range;

use rand::RngExt;
use rand::rngs::ChaCha8Rng;
use rand::seq::IndexedRandom;

use super::example::Example;
use crate::sentences::choose_sentences;
use crate::{MarkedText, Vocabulary, wording};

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
    pub fn unrelated_example(&mut self, example: &Example) -> Option<&'a Example> {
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
        let without_cases = |document: &MarkedText| MarkedText { text: document.text.clone(), spans: Vec::new() };
        let mismatched = Example { susp: without_cases(&other.susp), src: without_cases(&example.src), ..*example };
        same_text.all(|pair| pair.family != example.family).then_some(mismatched)
    }

    /// Some whole sentences, of about one of these lengths in bytes.
    pub fn sentences(&mut self, text: &str, lengths: Range<usize>) -> Range<usize> {
        choose_sentences(text, lengths, &mut self.random)
    }

    /// Changes this share of a passage's words. New words are from the start of `other_text`.
    pub fn reword(&mut self, passage: &str, other_text: &str, share: f64) -> String {
        let vocabulary = Vocabulary::new(&other_text[..other_text.floor_char_boundary(1500)]);
        wording::reword(passage, &vocabulary, share, &mut self.random)
    }
}
