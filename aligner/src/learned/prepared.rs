//! What is computed from one text alone, once for all the pairs that it is part of.

use std::ops::Range;

use rustc_hash::FxHashMap;
use sha2::{Digest, Sha256};

use super::features::features;
use super::ranges::ratio;
use super::segments::Segments;
use crate::memory::{map_bytes, vec_bytes};
use crate::text::is_stop_word;
use crate::text::words::{Words, stem};
use crate::{Refusal, Text};
use plagbench_text::Stop;

/// Two texts within these limits are aligned in less than 4 GB of memory.
const MAX_WORDS: usize = 6_000_000;
const MAX_SENTENCES: usize = 1_000_000;
/// A text is hard-wrapped if a smaller share of its lines than this end a sentence.
const HARD_WRAPPED: f32 = 0.5;
/// From this character on come kana, Chinese characters and Hangul, each of which says as much as three letters.
const FIRST_SYLLABLE: char = '\u{3040}';

/// A text as words, stems, letters, sentences and paragraphs.
pub struct PreparedText {
    text: Text,
    pub(super) words: Words,
    /// The stem of each word.
    pub(super) stems: Vec<WordStem>,
    /// The distinct stems, in order of appearance.
    pub(super) vocabulary: Vec<Stem>,
    /// The place of each [`Stem::key`] in the vocabulary.
    pub(super) stem_numbers: FxHashMap<u64, u32>,
    /// The folded letters without spaces or punctuation, at one byte a letter and three a syllable.
    pub(super) letters: Vec<u8>,
    /// The first letter of each word, and then the number of letters.
    pub(super) first_letters: Vec<u32>,
    pub(super) sentences: Segments,
    /// The number of sentences, with repeated ones counted once.
    pub(super) distinct_sentences: usize,
    pub(super) paragraphs: Segments,
    /// Whether each paragraph is a whole one, and not a piece of a longer one.
    pub(super) whole_paragraphs: Vec<bool>,
    /// The words that start a line.
    line_starts: Vec<u32>,
    /// The share of line breaks that follow the end of a sentence. It is low in hard-wrapped text.
    pub(super) lines_ending_sentences: f32,
    digest: u64,
}

#[derive(Clone, Copy)]
pub(super) struct WordStem {
    /// The stem's place in the vocabulary.
    pub number: u32,
    /// The weight that the word has by its spelling. It is low for short words and English stop words, which a short
    /// pair of texts cannot show to be common.
    pub prior: f32,
}

pub(super) struct Stem {
    /// A hash of the spelling, by which another text finds the stem.
    pub key: u64,
    /// The number of distinct sentences that hold the stem.
    pub sentences: u32,
}

features! {
    /// What the writing shows of the place between two words.
    struct CutCues {
        /// How firm the punctuation is, from 0 for none to 3 for the end of a sentence.
        stop: usize,
        /// The line breaks, where 2 is a blank line and 3 the edge of the text.
        line_breaks: usize,
        glued: bool,
        splice: bool,
        capital: bool,
        sentence_border: bool,
    }
}

features! {
    /// The shares of a passage's words that set tables and reference lists apart from prose.
    struct WordShapes {
        numbers: f32,
        capitals: f32,
        punctuated: f32,
        /// The share that are single capitals with a full stop.
        initials: f32,
    }
}

impl PreparedText {
    pub fn new(text: Text) -> Result<Self, Refusal> {
        let words = crate::text::words::words_within(&text, MAX_WORDS)?;
        let sentences = Segments::sentences(&words);
        if sentences.len() > MAX_SENTENCES {
            return Err(Refusal(format!("a text has {} sentences, and the limit is {MAX_SENTENCES}", sentences.len())));
        }
        let line_starts: Vec<u32> =
            (0..).zip(&*words).filter(|(_, word)| word.gap.line_breaks > 0).map(|(at, _)| at).collect();
        let ending_sentences = line_starts.iter().filter(|&&at| words[at as usize].gap.stop == Stop::Sentence).count();
        let lines_ending_sentences = ratio(ending_sentences, line_starts.len());
        let (paragraphs, whole_paragraphs) =
            Segments::paragraphs(&words, &sentences, lines_ending_sentences < HARD_WRAPPED);
        let (letters, first_letters) = letters(&words);
        let (stems, mut vocabulary, stem_numbers) = stems(&words, &first_letters);
        let distinct_sentences = count_sentences(&sentences, &stems, &mut vocabulary);
        let digest = u64::from_le_bytes(*Sha256::digest(&letters).first_chunk().expect("a hash has 32 bytes"));
        Ok(Self {
            text,
            words,
            stems,
            vocabulary,
            stem_numbers,
            letters,
            first_letters,
            sentences,
            distinct_sentences,
            paragraphs,
            whole_paragraphs,
            line_starts,
            lines_ending_sentences,
            digest,
        })
    }

    pub fn text(&self) -> &Text {
        &self.text
    }

    /// Identifies the text by its letters and digits, whatever its line ends, punctuation, case and normalisation.
    pub fn digest(&self) -> u64 {
        self.digest
    }

    /// The letters and digits, folded, without anything between them.
    pub fn folded_letters(&self) -> &[u8] {
        &self.letters
    }

    pub(super) fn size_in_bytes(&self) -> usize {
        self.words.size_in_bytes()
            + vec_bytes(&self.stems)
            + vec_bytes(&self.vocabulary)
            + map_bytes(&self.stem_numbers)
            + vec_bytes(&self.letters)
            + vec_bytes(&self.first_letters)
            + vec_bytes(&self.line_starts)
            + self.sentences.size_in_bytes()
            + self.paragraphs.size_in_bytes()
    }

    /// Where these words lie in [`Self::letters`].
    pub(super) fn letters_of(&self, words: &Range<usize>) -> Range<usize> {
        self.first_letters[words.start] as usize..self.first_letters[words.end] as usize
    }

    pub(super) fn is_hard_wrapped(&self) -> bool {
        self.lines_ending_sentences < HARD_WRAPPED
    }

    pub(super) fn paragraph_words(&self, paragraph: usize) -> Range<usize> {
        self.sentences.items(self.paragraphs.get(paragraph))
    }

    /// How many words lie between a cut and the line break before it, and the one after it.
    pub(super) fn line_reach(&self, cut: usize) -> [usize; 2] {
        let (before, after) = self.line_starts.split_at(self.line_starts.partition_point(|&at| (at as usize) < cut));
        let next = after.iter().map(|&at| at as usize).find(|&at| at > cut);
        [cut - before.last().map_or(0, |&at| at as usize), next.unwrap_or(self.words.len()) - cut]
    }

    pub(super) fn cues(&self, cut: usize) -> CutCues {
        let gap = self.words.gap(cut);
        CutCues {
            stop: gap.stop as usize,
            line_breaks: usize::from(gap.line_breaks) + usize::from(cut == 0 || cut == self.words.len()),
            glued: gap.glued,
            splice: self.is_splice(cut),
            capital: self.words.get(cut).is_none_or(|word| word.capital),
            sentence_border: self.sentences.has_border(cut),
        }
    }

    /// Whether a cut looks like the place where one text was pasted into another, as in "they needVampires are".
    pub(super) fn is_splice(&self, cut: usize) -> bool {
        self.words.get(cut).is_some_and(|word| word.gap.glued && (word.capital || word.gap.stop == Stop::Sentence))
    }

    pub(super) fn word_shapes(&self, words: Range<usize>) -> WordShapes {
        let share = |test: &dyn Fn(usize) -> bool| ratio(words.clone().filter(|&at| test(at)).count(), words.len());
        WordShapes {
            numbers: share(&|at| self.letters[self.first_letters[at] as usize].is_ascii_digit()),
            capitals: share(&|at| self.words[at].capital),
            initials: share(&|at| {
                self.words[at].capital
                    && self.letters_of(&(at..at + 1)).len() == 1
                    && self.words.gap(at + 1).stop == Stop::Sentence
            }),
            punctuated: share(&|at| self.words[at].gap.stop > Stop::None),
        }
    }
}

fn letters(words: &Words) -> (Vec<u8>, Vec<u32>) {
    let (mut letters, mut first_letters) = (Vec::with_capacity(5 * words.len()), Vec::with_capacity(words.len() + 1));
    for word in 0..words.len() {
        first_letters.push(letters.len() as u32);
        for c in words.spelling(word).chars() {
            match c {
                '\0'..='\x7f' => letters.push(c as u8),
                FIRST_SYLLABLE.. => letters.extend(c.encode_utf8(&mut [0; 4]).bytes()),
                // An alphabet lies within 128 code points, so its letters stay distinct.
                _ => letters.push(c as u8 | 0x80),
            }
        }
    }
    first_letters.push(letters.len() as u32);
    (letters, first_letters)
}

fn stems(words: &Words, first_letters: &[u32]) -> (Vec<WordStem>, Vec<Stem>, FxHashMap<u64, u32>) {
    let expected = (words.len() / 2).min(10_000);
    let mut known = FxHashMap::with_capacity_and_hasher(expected, Default::default());
    let mut numbers = FxHashMap::with_capacity_and_hasher(expected / 2, Default::default());
    let mut vocabulary = Vec::new();
    let stem_of = |word: usize| {
        let spelling = words.spelling(word);
        *known.entry(spelling).or_insert_with(|| {
            let key = hash(stem(spelling).chars().map(u32::from));
            let number = *numbers.entry(key).or_insert_with(|| {
                vocabulary.push(Stem { key, sentences: 0 });
                vocabulary.len() as u32 - 1
            });
            let prior = match first_letters[word + 1] - first_letters[word] {
                _ if is_stop_word(spelling) => 0.25,
                0..=2 => 0.4,
                _ if spelling.starts_with(|c: char| c.is_ascii_digit()) => 0.8,
                3 => 0.75,
                _ => 1.0,
            };
            WordStem { number, prior }
        })
    };
    let stems = (0..words.len()).map(stem_of).collect();
    (stems, vocabulary, numbers)
}

/// Counts the sentences of each stem, and gives the number of all. A repeated passage does not make its words common.
fn count_sentences(sentences: &Segments, stems: &[WordStem], vocabulary: &mut [Stem]) -> usize {
    let mut seen = rustc_hash::FxHashSet::default();
    let mut last_sentence = vec![usize::MAX; vocabulary.len()];
    for sentence in 0..sentences.len() {
        let numbers = stems[sentences.get(sentence)].iter().map(|stem| stem.number);
        if seen.insert(hash(numbers.clone())) {
            for number in numbers.map(|number| number as usize) {
                let is_first = std::mem::replace(&mut last_sentence[number], sentence) != sentence;
                vocabulary[number].sentences += u32::from(is_first);
            }
        }
    }
    seen.len()
}

/// A hash that is the same on every platform.
fn hash(items: impl Iterator<Item = u32>) -> u64 {
    items.fold(1, |sum: u64, item| (sum ^ u64::from(item)).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(26))
}
