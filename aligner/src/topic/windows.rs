//! Preprocessing (section II.A): sentences, content words, and the window that slides over them.

use std::collections::HashMap;
use std::ops::Range;

use super::sampler::BagsOfWords;
use crate::ByteSpan;
use crate::memory::{map_bytes, vec_bytes};
use crate::text::sentences;
use plagbench_text::is_stop_word;

/// The sentences of one text, as lists of words. Words are numbered from 0, in order of first use.
pub(crate) struct Sentences {
    /// Where each sentence lies in the text and in `words`.
    sentences: Vec<(ByteSpan, Range<usize>)>,
    words: Vec<u32>,
    numbers: HashMap<String, u32>,
}

impl Sentences {
    /// The sentences with the paper's content words.
    pub fn new(text: &str) -> Self {
        Self::of_words(text, |sentence| content_words(&text[sentence.range()]))
    }

    /// The sentences with the words that `words_in` gives for each.
    pub fn of_words<W: Iterator<Item = String>>(text: &str, words_in: impl Fn(ByteSpan) -> W) -> Self {
        let (mut words, mut numbers) = (Vec::new(), HashMap::new());
        let with_words = |sentence| {
            let start = words.len();
            words.extend(words_in(sentence).map(|word| {
                let next = numbers.len() as u32;
                *numbers.entry(word).or_insert(next)
            }));
            (sentence, start..words.len())
        };
        Self { sentences: sentences(text).into_iter().map(with_words).collect(), words, numbers }
    }

    pub fn size_in_bytes(&self) -> usize {
        // The allocator adds to each short string.
        let strings: usize = self.numbers.keys().map(|word| word.len() + 24).sum();
        vec_bytes(&self.sentences) + vec_bytes(&self.words) + map_bytes(&self.numbers) + strings
    }

    /// Each word, by its number.
    fn vocabulary(&self) -> Vec<&str> {
        let mut vocabulary = vec![""; self.numbers.len()];
        self.numbers.iter().for_each(|(word, &number)| vocabulary[number as usize] = word);
        vocabulary
    }
}

/// The windows of both texts, numbered as in the paper: the suspicious text's first, then the source's.
pub(crate) struct Windows<'a> {
    /// The number of the source's first window.
    pub first_src: usize,
    /// Where each window lies in its own text.
    pub spans: Vec<ByteSpan>,
    /// Each word of either text, by its number in the pair.
    pub vocabulary: Vec<&'a str>,
    /// The words of both texts, in order.
    words: Vec<u32>,
    /// Where each window lies in `words`.
    ranges: Vec<Range<usize>>,
}

impl<'a> Windows<'a> {
    /// Windows of `size` sentences. None crosses into the other text, and a text shorter than a window is one window.
    pub fn new(susp: &'a Sentences, src: &'a Sentences, size: usize) -> Self {
        let mut vocabulary = susp.vocabulary();
        let number_in_pair = |word: &'a str| {
            susp.numbers.get(word).copied().unwrap_or_else(|| {
                vocabulary.push(word);
                vocabulary.len() as u32 - 1
            })
        };
        let renumbered: Vec<u32> = src.vocabulary().into_iter().map(number_in_pair).collect();
        let words = susp.words.iter().copied().chain(src.words.iter().map(|&word| renumbered[word as usize])).collect();
        let mut windows = Self { first_src: 0, spans: Vec::new(), vocabulary, words, ranges: Vec::new() };
        for (text, first_word) in [(susp, 0), (src, susp.words.len())] {
            windows.first_src = windows.spans.len();
            for window in text.sentences.windows(size.min(text.sentences.len()).max(1)) {
                let (first, last) = (&window[0], &window[window.len() - 1]);
                windows.spans.push(ByteSpan::new(first.0.start, last.0.end));
                windows.ranges.push(first_word + first.1.start..first_word + last.1.end);
            }
        }
        windows
    }

    /// The words of each window.
    pub fn bags(&self) -> impl Iterator<Item = &[u32]> {
        self.ranges.iter().map(|range| &self.words[range.clone()])
    }

    /// The windows as LDA's documents.
    pub fn documents(&self) -> BagsOfWords {
        let mut documents = BagsOfWords::default();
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
        let sentences = [susp, src].map(Sentences::new);
        let windows = Windows::new(&sentences[0], &sentences[1], 3);
        let spell =
            |bag: &[u32]| bag.iter().map(|&word| windows.vocabulary[word as usize]).collect::<Vec<_>>().join(" ");
        let bags: Vec<String> = windows.bags().map(spell).collect();
        assert_eq!(bags, ["owl nest owl eggs hatch", "owl eggs hatch rain fell", "nest élan"]);
        assert_eq!(windows.first_src, 2);
        assert_eq!(&susp[windows.spans[1].range()], "It is so. Owl\0eggs hatch. Rain fell.");
        assert_eq!(&src[windows.spans[2].range()], "Nest of ÉLAN.");
    }
}
