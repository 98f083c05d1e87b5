//! Preprocessing (section II.A): sentences, content words, and the window that slides over them.

use std::collections::HashMap;
use std::ops::Range;

use super::sampler::Documents;
use crate::ByteSpan;
use crate::text::{is_stop_word, sentences};

/// The windows of both texts, numbered as in the paper: the suspicious text's first, then the source's.
pub(crate) struct Windows {
    /// The number of the source's first window.
    pub first_src: usize,
    /// Where each window lies in its own text.
    pub spans: Vec<ByteSpan>,
    /// Each content word, by its number.
    pub vocabulary: Vec<String>,
    /// The content words of both texts, in order.
    words: Vec<u32>,
    /// Where each window lies in `words`.
    ranges: Vec<Range<usize>>,
}

impl Windows {
    /// Windows of `size` sentences, with the paper's content words.
    pub fn new(susp: &str, src: &str, size: usize) -> Self {
        Self::of_words([susp, src], size, |text, sentence| content_words(&[susp, src][text][sentence.range()]))
    }

    /// `words` is given a text's index and a sentence. No window crosses into the other text, and a text that is
    /// shorter than a window is one window.
    pub fn of_words<W>(texts: [&str; 2], size: usize, words: impl Fn(usize, ByteSpan) -> W) -> Self
    where
        W: Iterator<Item = String>,
    {
        let mut windows = Self { first_src: 0, spans: vec![], vocabulary: vec![], words: vec![], ranges: vec![] };
        let mut numbers = HashMap::new();
        for (index, text) in texts.into_iter().enumerate() {
            windows.first_src = windows.spans.len();
            let sentences = sentences(text).into_iter().map(|sentence| (sentence, words(index, sentence)));
            windows.slide(sentences, size, &mut numbers);
        }
        windows
    }

    fn slide(
        &mut self,
        sentences: impl Iterator<Item = (ByteSpan, impl Iterator<Item = String>)>,
        size: usize,
        numbers: &mut HashMap<String, u32>,
    ) {
        let mut parts: Vec<(ByteSpan, Range<usize>)> = Vec::new();
        for (sentence, words) in sentences {
            let start = self.words.len();
            for word in words {
                self.words.push(*numbers.entry(word).or_insert_with_key(|word| {
                    self.vocabulary.push(word.clone());
                    self.vocabulary.len() as u32 - 1
                }));
            }
            parts.push((sentence, start..self.words.len()));
        }
        for window in parts.windows(size.min(parts.len()).max(1)) {
            let (first, last) = (&window[0], &window[window.len() - 1]);
            self.spans.push(ByteSpan::new(first.0.start, last.0.end));
            self.ranges.push(first.1.start..last.1.end);
        }
    }

    /// The words of each window.
    pub fn bags(&self) -> impl Iterator<Item = &[u32]> {
        self.ranges.iter().map(|range| &self.words[range.clone()])
    }

    /// The windows as LDA's documents.
    pub fn documents(&self) -> Documents {
        let mut documents = Documents::default();
        self.bags().for_each(|bag| documents.push(bag));
        documents
    }
}

/// Lower-cased runs of two or more letters and digits, without the stop words.
fn content_words(sentence: &str) -> impl Iterator<Item = String> {
    let words = sentence.split(|c: char| !c.is_alphanumeric()).filter(|word| word.chars().nth(1).is_some());
    words.map(str::to_lowercase).filter(|word| !is_stop_word(word))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn windows_slide_by_one_sentence_within_each_text_and_keep_content_words() {
        let (susp, src) = ("The Owl's nest. It is so. Owl\0eggs hatch. Rain fell.", " Nest of ÉLAN. ");
        let windows = Windows::new(susp, src, 3);
        let spell =
            |bag: &[u32]| bag.iter().map(|&word| &*windows.vocabulary[word as usize]).collect::<Vec<_>>().join(" ");
        let bags: Vec<String> = windows.bags().map(spell).collect();
        assert_eq!(bags, ["owl nest owl eggs hatch", "owl eggs hatch rain fell", "nest élan"]);
        assert_eq!(windows.first_src, 2);
        assert_eq!(&susp[windows.spans[1].range()], "It is so. Owl\0eggs hatch. Rain fell.");
        assert_eq!(&src[windows.spans[2].range()], "Nest of ÉLAN.");
    }
}
