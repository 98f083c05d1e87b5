//! The other ways in which people count offsets, each of which explains why a truth misses its passages.

use std::fmt;

use unicode_normalization::char::{decompose_canonical, is_combining_mark};

use crate::Pair;

/// The evidence that a corpus's truth does not fit its texts.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Shift {
    pub cause: Option<Miscount>,
    /// How many pairs are out of line, and how many were tried.
    pub pairs: (usize, usize),
    pub example: Pair,
}

impl fmt::Display for Shift {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { cause, pairs: (shifted, tried), example } = self;
        write!(f, "the cases of {shifted} of the {tried} pairs tried lie beside their passages, as in `{example}`, ")?;
        match cause {
            Some(cause) => write!(f, "probably because {cause}"),
            None => f.write_str("so the texts were probably edited after they were annotated"),
        }
    }
}

/// A way of counting other than by the code points of the text as it is now.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Miscount {
    ConvertedToCrLf,
    ConvertedToLf,
    Bytes,
    Utf16Units,
    Decomposed,
    Composed,
    ByteOrderMark,
}

impl fmt::Display for Miscount {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match *self {
            Self::ConvertedToCrLf => "the texts' line ends were converted from LF to CRLF",
            Self::ConvertedToLf => "the texts' line ends were converted from CRLF to LF",
            Self::Bytes => "the offsets are byte offsets, not character offsets",
            Self::Utf16Units => "the offsets count UTF-16 units, not characters",
            Self::Decomposed => "the texts' accents were split from their letters (Unicode NFD)",
            Self::Composed => "the texts' accents were joined to their letters (Unicode NFC)",
            Self::ByteOrderMark => "the offsets count a byte order mark as a character, or start from 1",
        })
    }
}

impl Miscount {
    pub(crate) const ALL: [Self; 7] = [
        Self::ConvertedToCrLf,
        Self::ConvertedToLf,
        Self::Bytes,
        Self::Utf16Units,
        Self::Decomposed,
        Self::Composed,
        Self::ByteOrderMark,
    ];

    /// The byte position that each of `offsets` has under this count, if the text is long enough.
    pub(crate) fn locate(self, text: &str, offsets: &[u64]) -> Vec<Option<usize>> {
        let mut order = Vec::from_iter(0..offsets.len());
        order.sort_by_key(|&index| offsets[index]);
        let mut positions = vec![None; offsets.len()];
        let (mut chars, mut counted) = (text.chars(), i64::from(self == Self::ByteOrderMark));
        for index in order {
            while counted < offsets[index] as i64 {
                let Some(c) = chars.next() else { return positions };
                counted += self.width(c);
            }
            // A combining mark that is not counted stays with its letter.
            let rest = chars.as_str().trim_start_matches(|c| c != '\r' && self.width(c) == 0);
            positions[index] = Some(text.len() - rest.len());
        }
        positions
    }

    fn width(self, c: char) -> i64 {
        match (self, c) {
            (Self::ConvertedToCrLf, '\r') => 0,
            (Self::ConvertedToLf, '\n') => 2,
            _ if c.is_ascii() => 1,
            (Self::Utf16Units, _) => c.len_utf16() as i64,
            (Self::Bytes, _) => c.len_utf8() as i64,
            (Self::Decomposed, _) if is_combining_mark(c) => 0,
            (Self::Composed, _) => {
                let mut parts = 0;
                decompose_canonical(c, |_| parts += 1);
                parts
            }
            _ => 1,
        }
    }
}

/// The byte position of the character at `offset`, or of the end of the text.
pub(crate) fn position(text: &str, offset: u64) -> Option<usize> {
    let mut chars = text.chars();
    (offset == 0 || chars.nth(offset as usize - 1).is_some()).then(|| text.len() - chars.as_str().len())
}
