//! Positions in a text. Methods count bytes; PAN counts characters.

use std::ops::{Deref, Range};
use std::sync::Arc;

use serde::ser::SerializeMap;

use crate::Detection;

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

/// A passage of the suspicious text and the passage of the source that it reuses.
///
/// It is serialised under the names of PAN's XML, such as `this_offset`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Passage {
    pub susp: CharSpan,
    pub src: CharSpan,
    /// How sure the method is, from 0 to 1, if it can tell.
    pub confidence: Option<f64>,
}

impl Passage {
    /// Converts a detection, or a bare alignment, from bytes to code points.
    pub(crate) fn new(susp: &Text, src: &Text, detection: impl Into<Detection>) -> Self {
        let Detection { alignment, confidence } = detection.into();
        Self { susp: susp.char_span(alignment.susp), src: src.char_span(alignment.src), confidence }
    }
}

impl serde::Serialize for Passage {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("this_offset", &self.susp.offset)?;
        map.serialize_entry("this_length", &self.susp.length)?;
        map.serialize_entry("source_offset", &self.src.offset)?;
        map.serialize_entry("source_length", &self.src.length)?;
        if let Some(confidence) = &self.confidence {
            map.serialize_entry("confidence", confidence)?;
        }
        map.end()
    }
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
    pub(crate) fn size_in_bytes(&self) -> usize {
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

/// Turns a method's output into sorted, distinct, non-empty passages. Of equal ones, the most confident is kept.
pub(crate) fn to_passages(
    susp: &Text,
    src: &Text,
    found: impl IntoIterator<Item = impl Into<Detection>>,
) -> Vec<Passage> {
    let mut found: Vec<Detection> = found.into_iter().map(Into::into).collect();
    found.retain(|Detection { alignment, .. }| !alignment.susp.is_empty() && !alignment.src.is_empty());
    let confidence = |detection: &Detection| detection.confidence.unwrap_or(0.0);
    found.sort_by(|a, b| a.alignment.cmp(&b.alignment).then(confidence(b).total_cmp(&confidence(a))));
    found.dedup_by_key(|detection| detection.alignment);
    found.into_iter().map(|detection| Passage::new(susp, src, detection)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Alignment;

    #[test]
    fn passages_count_code_points_and_come_sorted_without_repeats_or_empty_sides() {
        let detection = |[a, b, c, d]: [usize; 4], confidence| Detection {
            alignment: Alignment { susp: ByteSpan::new(a, b), src: ByteSpan::new(c, d) },
            confidence,
        };
        let found = [
            detection([6, 8, 0, 2], Some(0.5)),
            detection([2, 6, 2, 3], None),
            detection([6, 8, 0, 2], Some(0.75)),
            detection([0, 2, 3, 3], None),
        ];
        assert_eq!(
            serde_json::json!(to_passages(&Text::new("é𝒜ab"), &Text::new("жz"), found)),
            serde_json::json!([
                {"this_offset": 1, "this_length": 1, "source_offset": 1, "source_length": 1},
                {"this_offset": 2, "this_length": 2, "source_offset": 0, "source_length": 1, "confidence": 0.75},
            ])
        );
    }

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
