//! Positions in a text. Methods count bytes; PAN counts characters.

use std::ops::{Deref, Range};
use std::sync::Arc;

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

    /// The number of bytes that the two spans have in common.
    pub fn overlap(self, other: Self) -> usize {
        self.end.min(other.end).saturating_sub(self.start.max(other.start))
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

/// A text that converts byte offsets to code points in constant time.
#[derive(Clone, Debug)]
pub struct Text {
    text: Arc<str>,
    /// The number of code points that start before each multiple of [`Self::BLOCK`] bytes.
    chars_before: Vec<usize>,
}

impl Text {
    const BLOCK: usize = 128;

    pub fn new(text: impl Into<Arc<str>>) -> Self {
        let text = text.into();
        let totals = text.as_bytes().chunks_exact(Self::BLOCK).scan(0, |total, block| {
            *total += char_starts(block);
            Some(*total)
        });
        Self { chars_before: std::iter::once(0).chain(totals).collect(), text }
    }

    pub fn char_span(&self, span: ByteSpan) -> CharSpan {
        let offset = self.char_offset(span.start);
        CharSpan { offset, length: self.char_offset(span.end) - offset }
    }

    /// The inverse of [`Self::char_span`]. An offset past the text's end is taken for its end.
    pub fn byte_span(&self, span: CharSpan) -> ByteSpan {
        ByteSpan::new(self.byte_offset(span.offset), self.byte_offset(span.offset + span.length))
    }

    fn byte_offset(&self, chars: usize) -> usize {
        let block = self.chars_before.partition_point(|&before| before <= chars) - 1;
        let mut starts = (block * Self::BLOCK..self.text.len()).filter(|&byte| self.text.is_char_boundary(byte));
        starts.nth(chars - self.chars_before[block]).unwrap_or(self.text.len())
    }

    fn char_offset(&self, byte: usize) -> usize {
        assert!(self.text.is_char_boundary(byte), "byte {byte} is not the start or end of a character");
        let block = byte / Self::BLOCK;
        self.chars_before[block] + char_starts(&self.text.as_bytes()[block * Self::BLOCK..byte])
    }

    /// The memory that the text and its table take.
    pub fn size_in_bytes(&self) -> usize {
        self.text.len() + size_of_val(&self.chars_before[..])
    }
}

impl Deref for Text {
    type Target = str;

    fn deref(&self) -> &str {
        &self.text
    }
}

/// Counts the bytes that do not continue a character. A block's count fits in a byte, and bytes are summed fastest.
fn char_starts(block: &[u8]) -> usize {
    block.iter().map(|byte| u8::from(byte & 0xC0 != 0x80)).sum::<u8>().into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_boundary_of_a_text_of_several_blocks_has_its_code_point() {
        for text in ["aé語𝒜".repeat(64), "a".repeat(256), String::new()].map(Text::new) {
            let boundaries = text.char_indices().map(|(byte, _)| byte).chain([text.len()]);
            for (chars, byte) in boundaries.enumerate() {
                assert_eq!((text.char_offset(byte), text.byte_offset(chars)), (chars, byte));
            }
        }
    }
}
