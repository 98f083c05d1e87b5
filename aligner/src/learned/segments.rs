//! Groups words into sentences and paragraphs, with very short ones joined and very long ones cut.

use std::ops::Range;

use super::ranges::widen;
use crate::text::words::Word;
use plagbench_text::Stop;

const SHORTEST_SENTENCE: usize = 4;
/// This is at most 64, so that a machine word has a bit for each word of a sentence.
const LONGEST_SENTENCE: usize = 44;
/// A paragraph of more sentences than this is cut into pieces of [`PARAGRAPH_PIECE`] sentences.
const LONGEST_PARAGRAPH: usize = 20;
const PARAGRAPH_PIECE: usize = 5;
/// A text with more words than this for each blank line marks its paragraphs by line breaks, if at all.
const WORDS_PER_BLANK_LINE: usize = 500;

/// A division of items into consecutive segments: of words into sentences, or of sentences into paragraphs.
pub(super) struct Segments {
    /// The first item of each segment, and then the number of items.
    starts: Vec<u32>,
    segment_of: Vec<u32>,
}

impl Segments {
    fn new(mut starts: Vec<u32>, items: usize) -> Self {
        starts.push(items as u32);
        let mut segment_of = Vec::with_capacity(items);
        (0..).zip(&starts[1..]).for_each(|(segment, &end)| segment_of.resize(end as usize, segment));
        Self { starts, segment_of }
    }

    /// A single line break ends no sentence, so hard-wrapped and unwrapped text have nearly the same sentences.
    pub fn sentences(words: &[Word]) -> Self {
        let starts_sentence = |word: &Word| word.gap.stop == Stop::Sentence && (!word.gap.glued || word.capital);
        let (mut starts, mut start) = (Vec::new(), 0);
        for at in 1..=words.len() {
            let ends_paragraph = words.get(at).is_none_or(|word| word.gap.has_blank_line());
            if ends_paragraph || (at - start >= SHORTEST_SENTENCE && starts_sentence(&words[at])) {
                cut_long_sentence(words, start..at, &mut starts);
                start = at;
            }
        }
        Self::new(starts, words.len())
    }

    /// Also says of each paragraph whether it is whole, and not a piece of a longer one.
    pub fn paragraphs(words: &[Word], sentences: &Self, hard_wrapped: bool) -> (Self, Vec<bool>) {
        let blank_lines = words.iter().skip(1).filter(|word| word.gap.has_blank_line()).count();
        let by_lines = !hard_wrapped && blank_lines * WORDS_PER_BLANK_LINE < words.len();
        let (mut starts, mut whole, mut start) = (Vec::new(), Vec::new(), 0);
        for at in 1..=sentences.len() {
            let next = words.get(sentences.starts[at] as usize);
            if next.is_none_or(|word| word.gap.line_breaks + u8::from(by_lines) > 1) {
                let is_whole = at - start <= LONGEST_PARAGRAPH;
                starts.extend((start as u32..at as u32).step_by(if is_whole { at - start } else { PARAGRAPH_PIECE }));
                whole.resize(starts.len(), is_whole);
                start = at;
            }
        }
        (Self::new(starts, sentences.len()), whole)
    }

    pub fn len(&self) -> usize {
        self.starts.len() - 1
    }

    /// The items of one segment.
    pub fn get(&self, segment: usize) -> Range<usize> {
        self.items(segment..segment + 1)
    }

    /// The items of a range of segments.
    pub fn items(&self, segments: Range<usize>) -> Range<usize> {
        self.starts[segments.start] as usize..self.starts[segments.end] as usize
    }

    /// The items of a segment and of `radius` more on either side.
    pub fn around(&self, segment: usize, radius: usize) -> Range<usize> {
        self.items(widen(segment..segment + 1, radius, self.len()))
    }

    /// The segment that holds an item.
    pub fn of(&self, item: usize) -> usize {
        self.segment_of[item] as usize
    }

    /// The segments that hold some of these items, of which there must be at least one.
    pub fn covering(&self, items: &Range<usize>) -> Range<usize> {
        self.of(items.start)..self.of(items.end - 1) + 1
    }

    /// Whether a segment starts or ends just before this item.
    pub fn has_border(&self, cut: usize) -> bool {
        cut == 0 || cut == self.segment_of.len() || self.segment_of[cut - 1] != self.segment_of[cut]
    }

    pub fn size_in_bytes(&self) -> usize {
        size_of_val(&self.starts[..]) + size_of_val(&self.segment_of[..])
    }
}

/// Cuts at the firmest gap in each stretch that is too long.
fn cut_long_sentence(words: &[Word], mut rest: Range<usize>, starts: &mut Vec<u32>) {
    starts.push(rest.start as u32);
    while rest.len() > LONGEST_SENTENCE {
        let firmness = |&at: &usize| {
            let Word { gap, capital, .. } = words[at];
            (gap.stop >= Stop::Clause && !gap.glued, capital && gap.line_breaks > 0, gap.stop)
        };
        let places = rest.start + LONGEST_SENTENCE / 4..rest.start + LONGEST_SENTENCE * 3 / 4;
        rest.start = places.max_by_key(firmness).expect("the range is not empty");
        starts.push(rest.start as u32);
    }
}
