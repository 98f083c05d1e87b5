//! A text together with its words, sentences and paragraphs.

use std::ops::Range;
use std::sync::Arc;

use crate::{ByteSpan, Segments, Text, Words};

pub struct Document {
    pub text: Text,
    pub words: Words,
    /// The words of each sentence.
    pub sentences: Segments,
    /// The sentences of each paragraph.
    pub paragraphs: Segments,
}

impl Document {
    pub fn new(text: impl Into<Arc<str>>) -> Self {
        let text = Text::new(text);
        Self::with_words(Words::new(&text), text)
    }

    /// For a text whose words have been cut already.
    pub fn with_words(words: Words, text: Text) -> Self {
        let sentences = Segments::sentences(&words);
        let paragraphs = Segments::paragraphs(&words, &sentences);
        Self { text, words, sentences, paragraphs }
    }

    /// The bytes of each sentence, without the white space around it.
    pub fn sentence_spans(&self) -> impl ExactSizeIterator<Item = ByteSpan> {
        (0..self.sentences.len()).map(|sentence| self.words.bytes(&self.sentences.get(sentence)))
    }

    pub fn paragraph_words(&self, paragraph: usize) -> Range<usize> {
        self.sentences.items(self.paragraphs.get(paragraph))
    }

    pub fn size_in_bytes(&self) -> usize {
        let segments = self.sentences.size_in_bytes() + self.paragraphs.size_in_bytes();
        self.text.size_in_bytes() + self.words.size_in_bytes() + segments
    }
}
