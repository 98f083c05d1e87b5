//! Positions in a text. Methods count bytes; PAN counts characters.

use std::ops::Range;

use crate::Alignment;

/// A half-open range of UTF-8 bytes whose ends lie on character boundaries.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize)]
pub struct ByteSpan {
    pub start: usize,
    pub end: usize,
}

impl ByteSpan {
    pub fn new(start: usize, end: usize) -> Self {
        debug_assert!(start <= end);
        Self { start, end }
    }

    pub fn len(self) -> usize {
        self.end - self.start
    }

    pub fn is_empty(self) -> bool {
        self.start == self.end
    }

    pub fn range(self) -> Range<usize> {
        self.start..self.end
    }
}

/// A range of Unicode code points, as in PAN's XML.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct CharSpan {
    pub offset: usize,
    pub length: usize,
}

/// A passage of the suspicious text and the passage of the source that it reuses.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Passage {
    pub susp: CharSpan,
    pub src: CharSpan,
}

/// Turns a method's output into sorted, distinct, non-empty passages.
pub(crate) fn to_passages(susp: &str, src: &str, mut found: Vec<Alignment>) -> Vec<Passage> {
    found.retain(|alignment| !alignment.susp.is_empty() && !alignment.src.is_empty());
    found.sort_unstable();
    found.dedup();
    let susp = to_char_spans(susp, found.iter().map(|alignment| alignment.susp).collect());
    let src = to_char_spans(src, found.iter().map(|alignment| alignment.src).collect());
    std::iter::zip(susp, src).map(|(susp, src)| Passage { susp, src }).collect()
}

/// Converts all spans in one pass over the text.
pub(crate) fn to_char_spans(text: &str, spans: Vec<ByteSpan>) -> Vec<CharSpan> {
    let mut bytes: Vec<usize> = spans.iter().flat_map(|span| [span.start, span.end]).collect();
    bytes.sort_unstable();
    bytes.dedup();
    let mut chars = Vec::with_capacity(bytes.len());
    let (mut previous, mut count) = (0, 0);
    for &byte in &bytes {
        count += text[previous..byte].chars().count();
        chars.push(count);
        previous = byte;
    }
    let char_at = |byte: usize| chars[bytes.partition_point(|&other| other < byte)];
    let convert = |span: &ByteSpan| {
        let offset = char_at(span.start);
        CharSpan { offset, length: char_at(span.end) - offset }
    };
    spans.iter().map(convert).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn passages_count_code_points_and_come_sorted_without_repeats_or_empty_sides() {
        let alignment = |a, b, c, d| Alignment { susp: ByteSpan::new(a, b), src: ByteSpan::new(c, d) };
        let found = vec![alignment(6, 8, 0, 2), alignment(2, 6, 2, 3), alignment(6, 8, 0, 2), alignment(0, 2, 3, 3)];
        let span = |offset, length| CharSpan { offset, length };
        assert_eq!(
            to_passages("é𝒜ab", "жz", found),
            [Passage { susp: span(1, 1), src: span(1, 1) }, Passage { susp: span(2, 2), src: span(0, 1) }]
        );
    }
}
