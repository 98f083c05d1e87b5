//! What is computed from one text alone, once for all the pairs that it is part of.

use std::ops::{Deref, Range};
use std::sync::Arc;

use plagbench_text::{Document, Segments, Stop, Word};
use sha2::{Digest, Sha256};

use super::features::features;
use super::ranges::ratio;
use super::sentence_model::{SentenceModel, SentenceVectors};
use super::terms::TermIndex;
use crate::text::words_within;
use crate::{Refusal, Text};

/// Two texts within this limit are aligned in less than 4 GB of memory.
const MAX_WORDS: usize = 6_000_000;
/// A paragraph of more sentences than this is compared in pieces.
const LONGEST_BLOCK: usize = 20;
/// A splice that is more words away than this has nothing to do with a passage.
pub(super) const SPLICE_REACH: usize = 300;

pub struct PreparedText {
    document: Document,
    pub(super) index: TermIndex,
    /// The words of each paragraph, or of each piece of a long one.
    pub(super) blocks: Segments,
    pub(super) style: Style,
    /// The share of the words whose trigram recurs.
    pub(super) repetition: f32,
    pub(super) vectors: Option<SentenceVectors>,
    /// The cuts that look like splices.
    splices: Vec<usize>,
    digest: u64,
}

features! {
    /// How a text is laid out, which tells how much a cue at one cut means.
    struct Style {
        /// It is low in hard-wrapped text.
        lines_ending_sentences: f32,
        /// It is low in text without punctuation.
        full_stops_per_word: f32,
        paragraphs_per_word: f32,
        splices_per_word: f32,
    }
}

features! {
    /// What the writing shows of the place between two words.
    struct CutCues {
        /// How firm the punctuation is, from 0 for none to 3 for the end of a sentence.
        stop: usize,
        /// The line breaks, where 2 is a blank line and 3 the edge of the text.
        line_breaks: usize,
        splice: bool,
        capital: bool,
        quotation_mark: bool,
    }
}

features! {
    /// The shares of some words that set names, tables, formulas and reference lists apart from prose.
    struct WordShapes {
        numbers: f32,
        capitals: f32,
        punctuated: f32,
        single_letters: f32,
    }
}

impl WordShapes {
    /// Whether the words are mostly names and numbers between punctuation marks, as in a list of references.
    pub fn is_list(&self) -> bool {
        self.capitals + self.numbers >= 0.45 && self.punctuated >= 0.3
    }
}

impl PreparedText {
    pub fn new(text: Text, model: Option<&Arc<SentenceModel>>) -> Result<Self, Refusal> {
        let document = Document::with_words(words_within(&text, MAX_WORDS)?, text);
        let words = &document.words;
        let count = |test: fn(bool, bool) -> bool| {
            words.iter().filter(|word| test(word.gap.line_breaks > 0, word.gap.stop == Stop::Sentence)).count()
        };
        let style = Style {
            lines_ending_sentences: ratio(count(|line, sentence| line && sentence), count(|line, _| line)),
            full_stops_per_word: ratio(count(|_, sentence| sentence).saturating_sub(1), words.len()),
            paragraphs_per_word: ratio(document.paragraphs.len().saturating_sub(1), words.len()),
            splices_per_word: ratio(words.iter().filter(|word| is_splice(word)).count(), words.len()),
        };
        let digest = u64::from_le_bytes(*Sha256::digest(words.letters()).first_chunk().expect("a hash has 32 bytes"));
        let index = TermIndex::new(&document);
        let repetition = ratio((0..words.len()).filter(|&word| index.repetitions(word, 3) > 0).count(), words.len());
        let splices = (0..words.len()).filter(|&cut| is_splice(&words[cut])).collect();
        let vectors = model.map(|model| SentenceVectors::new(model, &document)).transpose()?;
        let blocks = document.paragraphs.in_words(&document.sentences, LONGEST_BLOCK);
        Ok(Self { index, document, blocks, style, repetition, vectors, splices, digest })
    }

    /// Identifies the text by its letters and digits, whatever its line ends, punctuation, case and normalisation.
    pub fn digest(&self) -> u64 {
        self.digest
    }

    /// Whether both texts have vectors, and are clearly in different languages.
    pub fn is_across_languages(&self, other: &Self) -> bool {
        let both = self.vectors.as_ref().zip(other.vectors.as_ref());
        both.is_some_and(|(own, other)| own.language.differs_from(&other.language))
    }

    pub(super) fn size_in_bytes(&self) -> usize {
        let vectors = self.vectors.as_ref().map_or(0, |vectors| vectors.by_token_vectors.size_in_bytes());
        self.document.size_in_bytes()
            + self.index.size_in_bytes()
            + self.blocks.size_in_bytes()
            + size_of_val(&self.splices[..])
            + vectors
    }

    pub(super) fn letter_count(&self, words: &Range<usize>) -> usize {
        self.words.letters_of(words).len()
    }

    /// The whole sentences that hold some of these words.
    pub(super) fn whole_sentences(&self, words: &Range<usize>) -> Range<usize> {
        self.sentences.items(self.sentences.covering(words))
    }

    /// The words from a cut back to the last sentence border before it, and on to the first one after it.
    pub(super) fn sentence_reach(&self, cut: usize) -> [usize; 2] {
        let sentence = |word: usize| self.sentences.get(self.sentences.of(word));
        let after = if cut < self.words.len() { sentence(cut).end - cut } else { 0 };
        [cut.checked_sub(1).map_or(0, |word| cut - sentence(word).start), after]
    }

    #[inline]
    pub(super) fn paragraph_of(&self, word: usize) -> usize {
        self.paragraphs.of(self.sentences.of(word))
    }

    pub(super) fn cues(&self, cut: usize) -> CutCues {
        let gap = self.words.gap(cut);
        CutCues {
            stop: gap.stop as usize,
            line_breaks: usize::from(gap.line_breaks) + usize::from(cut == 0 || cut == self.words.len()),
            splice: self.is_splice(cut),
            capital: self.words.get(cut).is_none_or(|word| word.capital),
            quotation_mark: gap.quotation_mark,
        }
    }

    #[inline]
    pub(super) fn is_splice(&self, cut: usize) -> bool {
        self.words.get(cut).is_some_and(is_splice)
    }

    /// The words from some words' start back to a splice, and from their end on to one, if these are near enough.
    pub(super) fn splice_reach(&self, words: &Range<usize>) -> [Option<usize>; 2] {
        let before = self.splices[..self.splices.partition_point(|&cut| cut <= words.start)].last();
        let after = self.splices.get(self.splices.partition_point(|&cut| cut < words.end));
        let distances = [before.map(|cut| words.start - cut), after.map(|cut| cut - words.end)];
        distances.map(|distance| distance.filter(|&words| words <= SPLICE_REACH))
    }

    pub(super) fn word_shapes(&self, words: &Range<usize>) -> WordShapes {
        let mut counts = [0; 4];
        for at in words.clone() {
            let (word, spelling) = (self.words[at], self.words.spelling(at).as_bytes());
            let tests = [spelling[0].is_ascii_digit(), word.capital, word.gap.stop > Stop::None, spelling.len() == 1];
            counts = std::array::from_fn(|k| counts[k] + usize::from(tests[k]));
        }
        let [numbers, capitals, punctuated, single_letters] = counts.map(|count| ratio(count, words.len()));
        WordShapes { numbers, capitals, punctuated, single_letters }
    }
}

/// Whether a word looks like the place where one text was pasted into another, as in "they needVampires are".
fn is_splice(word: &Word) -> bool {
    word.gap.glued && (word.capital || word.gap.stop == Stop::Sentence)
}

impl Deref for PreparedText {
    type Target = Document;

    fn deref(&self) -> &Document {
        &self.document
    }
}
