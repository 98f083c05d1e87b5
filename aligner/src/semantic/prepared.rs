//! What the method computes from one text alone. Embeddings are not part of it, because which segments need one depends
//! on the other text.

use std::hash::BuildHasher;
use std::ops::Range;

use rustc_hash::FxBuildHasher;

use super::segments::{Segment, is_syllable, segments};
use crate::memory::vec_bytes;
use crate::{ByteSpan, Prepared, Text};

/// A word's stem is its first letters.
const STEM_LETTERS: usize = 5;

/// In a longer paragraph, or in a text with fewer paragraphs, the layout says nothing about where a passage starts.
const LONGEST_PARAGRAPH: usize = 3000;
const FEWEST_PARAGRAPHS: usize = 3;

/// A text that is ready for either side of a pair.
pub struct PreparedText {
    pub(super) text: Text,
    pub(super) for_words: Prepared,
    pub(super) segments: Vec<Segment>,
    /// The hashes of each segment's stems, in order.
    pub(super) stems: Vec<Vec<u64>>,
    /// The border before each segment, and the one after the last.
    pub(super) borders: Vec<Border>,
    pub(super) shares: NonProseShares,
}

/// The kind of place at which two segments meet.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Border {
    BetweenParagraphs,
    WithinParagraph,
    WithinUnbrokenText,
}

/// Two shares that are higher in formulas, tables and lists of references than in prose.
#[derive(Clone, Copy, Debug)]
pub(super) struct NonProseShares {
    /// The share of characters that are no letters.
    pub symbols: f32,
    /// The share of words that start with a capital or a digit.
    pub capitals: f32,
}

impl NonProseShares {
    pub fn of(text: &str) -> Self {
        let (mut words, mut capitals, mut characters, mut symbols) = (0, 0, 0, 0);
        for word in text.split_whitespace() {
            words += 1;
            capitals += usize::from(word.starts_with(|c: char| c.is_uppercase() || c.is_numeric()));
            characters += word.chars().count();
            symbols += word.chars().filter(|c| !c.is_alphabetic()).count();
        }
        Self { symbols: symbols as f32 / characters.max(1) as f32, capitals: capitals as f32 / words.max(1) as f32 }
    }
}

impl PreparedText {
    pub(super) fn new(text: Text, for_words: Prepared) -> Self {
        let segments = segments(&text);
        Self {
            stems: segments.iter().map(|segment| stems(&text[segment.span.range()]).collect()).collect(),
            borders: borders(&segments),
            shares: NonProseShares::of(&text),
            segments,
            text,
            for_words,
        }
    }

    pub(super) fn size_in_bytes(&self) -> usize {
        let stems = vec_bytes(&self.stems) + self.stems.iter().map(vec_bytes).sum::<usize>();
        self.for_words.size_in_bytes() + vec_bytes(&self.segments) + vec_bytes(&self.borders) + stems
    }

    /// The segments that overlap `span`.
    pub(super) fn segments_in(&self, span: ByteSpan) -> Range<usize> {
        let first = self.segments.partition_point(|segment| segment.span.end <= span.start);
        first..self.segments.partition_point(|segment| segment.span.start < span.end).max(first)
    }

    pub(super) fn span_of(&self, segments: &Range<usize>) -> ByteSpan {
        ByteSpan::new(self.segments[segments.start].span.start, self.segments[segments.end - 1].span.end)
    }

    pub(super) fn length_of(&self, segments: &Range<usize>) -> f32 {
        self.segments[segments.clone()].iter().map(|segment| segment.length).sum::<usize>() as f32
    }
}

/// The hashed stems of `text`. A word is a run of letters, a run of digits, or one ideograph.
pub(super) fn stems(text: &str) -> impl Iterator<Item = u64> {
    let mut rest = text;
    std::iter::from_fn(move || {
        rest = rest.trim_start_matches(|c: char| !c.is_alphanumeric());
        let first = rest.chars().next()?;
        let continues = |c: char| c.is_alphanumeric() && c.is_numeric() == first.is_numeric() && !is_syllable(c);
        let end =
            if is_syllable(first) { first.len_utf8() } else { rest.find(|c| !continues(c)).unwrap_or(rest.len()) };
        let mut stem = ['\0'; STEM_LETTERS];
        stem.iter_mut().zip(rest[..end].chars().flat_map(char::to_lowercase)).for_each(|(slot, c)| *slot = c);
        rest = &rest[end..];
        Some(FxBuildHasher.hash_one(stem))
    })
}

fn borders(segments: &[Segment]) -> Vec<Border> {
    let paragraphs: Vec<&[Segment]> = segments.chunk_by(|_, next| !next.starts_paragraph).collect();
    let mut borders = vec![Border::BetweenParagraphs];
    for paragraph in &paragraphs {
        let length: usize = paragraph.iter().map(|segment| segment.length).sum();
        let is_unbroken = length > LONGEST_PARAGRAPH || paragraphs.len() < FEWEST_PARAGRAPHS;
        let within = if is_unbroken { Border::WithinUnbrokenText } else { Border::WithinParagraph };
        borders.extend(std::iter::repeat_n(within, paragraph.len() - 1));
        borders.push(Border::BetweenParagraphs);
    }
    borders
}
