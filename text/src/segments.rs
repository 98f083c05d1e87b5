//! Groups words into sentences and paragraphs, with very short ones joined and very long ones cut.

use std::ops::Range;

use crate::{Stop, Word, Words};

const SHORTEST_SENTENCE: usize = 4;
const LONGEST_SENTENCE: usize = 60;
/// A capitalised word of at most this many letters before a full stop is an initial or a title, such as `Dr`.
const LONGEST_ABBREVIATION: usize = 2;
/// A text with more words than this for each blank line marks its paragraphs by line breaks, if at all.
const WORDS_PER_BLANK_LINE: usize = 500;

/// A division of items into consecutive segments: of words into sentences, or of sentences into paragraphs.
pub struct Segments {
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
    pub fn sentences(words: &Words) -> Self {
        let starts_sentence = |at: usize| {
            let Word { gap, capital, .. } = words[at];
            let follows_abbreviation = || words[at - 1].capital && words.spelling(at - 1).len() <= LONGEST_ABBREVIATION;
            gap.stop == Stop::Sentence && (!gap.glued || capital) && !follows_abbreviation()
        };
        let (mut starts, mut start) = (Vec::new(), 0);
        for at in 1..=words.len() {
            let ends_paragraph = words.get(at).is_none_or(|word| word.gap.has_blank_line());
            if ends_paragraph || (at - start >= SHORTEST_SENTENCE && starts_sentence(at)) {
                cut_long_sentence(words, start..at, &mut starts);
                start = at;
            }
        }
        Self::new(starts, words.len())
    }

    /// Blank lines divide paragraphs. So do line breaks, in a text that has few blank lines and is not hard-wrapped.
    pub fn paragraphs(words: &[Word], sentences: &Self) -> Self {
        let gaps = || words.iter().skip(1).map(|word| word.gap).filter(|gap| gap.line_breaks > 0);
        let is_hard_wrapped = 2 * gaps().filter(|gap| gap.stop == Stop::Sentence).count() < gaps().count();
        let has_blank_lines = gaps().filter(|gap| gap.has_blank_line()).count() * WORDS_PER_BLANK_LINE >= words.len();
        let line_breaks = if is_hard_wrapped || has_blank_lines { 2 } else { 1 };
        let starts_paragraph = |&at: &u32| words[sentences.starts[at as usize] as usize].gap.line_breaks >= line_breaks;
        Self::new((0..sentences.len() as u32).filter(starts_paragraph).collect(), sentences.len())
    }

    /// The words of each of these paragraphs, where one of more than `longest` sentences is cut into shorter pieces.
    pub fn in_words(&self, sentences: &Self, longest: usize) -> Self {
        let pieces = |paragraph: Range<usize>| {
            paragraph.clone().step_by(if paragraph.len() > longest { longest / 4 } else { longest })
        };
        let starts = (0..self.len()).flat_map(|paragraph| pieces(self.get(paragraph))).map(|at| sentences.starts[at]);
        Self::new(starts.collect(), sentences.segment_of.len())
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    pub fn len(&self) -> usize {
        self.starts.len() - 1
    }

    /// The items of one segment.
    #[inline]
    pub fn get(&self, segment: usize) -> Range<usize> {
        self.items(segment..segment + 1)
    }

    /// The items of a range of segments.
    #[inline]
    pub fn items(&self, segments: Range<usize>) -> Range<usize> {
        self.starts[segments.start] as usize..self.starts[segments.end] as usize
    }

    /// The segment that holds an item.
    #[inline]
    pub fn of(&self, item: usize) -> usize {
        self.segment_of[item] as usize
    }

    /// The segments that hold some of these items, of which there must be at least one.
    pub fn covering(&self, items: &Range<usize>) -> Range<usize> {
        self.of(items.start)..self.of(items.end - 1) + 1
    }

    /// Whether a segment starts or ends just before this item.
    #[inline]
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
