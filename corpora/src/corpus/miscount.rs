//! Explains offsets that miss their passage, by counting the text in the other ways that people do.

use std::fmt;

use crate::Span;

/// A text, and the span that a case marks in it.
type Marked<'a> = (&'a str, Span);

/// A way of counting other than by the code points of the text as it is now.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Miscount {
    ByteOrderMark,
    ConvertedToCrLf,
    ConvertedToLf,
    Utf16Units,
    Bytes,
}

impl fmt::Display for Miscount {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::ByteOrderMark => "the offsets count a byte order mark as a character",
            Self::ConvertedToCrLf => "the texts' line ends were converted from LF to CRLF",
            Self::ConvertedToLf => "the texts' line ends were converted from CRLF to LF",
            Self::Utf16Units => "the offsets count UTF-16 units, not characters",
            Self::Bytes => "the offsets are byte offsets, not character offsets",
        })
    }
}

impl Miscount {
    const ALL: [Self; 5] =
        [Self::ConvertedToCrLf, Self::ConvertedToLf, Self::Bytes, Self::Utf16Units, Self::ByteOrderMark];

    fn width(self, c: char) -> u64 {
        match (self, c) {
            (Self::ConvertedToCrLf, '\r') => 0,
            (Self::ConvertedToLf, '\n') => 2,
            (Self::Utf16Units, _) => c.len_utf16() as u64,
            (Self::Bytes, _) => c.len_utf8() as u64,
            _ => 1,
        }
    }

    /// The bytes before `offset`, if the text is that long.
    fn locate(self, text: &str, offset: u64) -> Option<usize> {
        let mut counted = u64::from(self == Self::ByteOrderMark);
        let reaches = |&(_, c): &(usize, char)| {
            let before = counted;
            counted += self.width(c);
            before >= offset
        };
        let found = text.char_indices().find(reaches);
        found.map(|(at, _)| at).or((counted == offset).then_some(text.len()))
    }

    fn passage<'a>(self, (text, span): Marked<'a>) -> Option<&'a str> {
        Some(&text[self.locate(text, span.offset)?..self.locate(text, span.end())?])
    }
}

/// Whether both sides mark the same passage. PAN's verbatim copies differ in white space.
pub(super) fn lines_up([susp, src]: [Marked<'_>; 2]) -> bool {
    are_equal(passage(susp), passage(src))
}

/// The count under which they would. Only one of the two texts may have been converted.
pub(super) fn that_lines_up([susp, src]: [Marked<'_>; 2]) -> Option<Miscount> {
    Miscount::ALL.into_iter().find(|count| {
        let (new_susp, new_src) = (count.passage(susp), count.passage(src));
        are_equal(new_susp, new_src) || are_equal(new_susp, passage(src)) || are_equal(passage(susp), new_src)
    })
}

/// The count under which a span that overshoots would end with its text. One character too many proves nothing.
pub(super) fn that_ends_the_text((text, span): Marked<'_>) -> Option<Miscount> {
    let is_telling = span.end() > text.chars().count() as u64 + 1;
    Miscount::ALL.into_iter().find(|count| is_telling && count.locate(text, span.end()) == Some(text.len()))
}

fn passage<'a>((text, span): Marked<'a>) -> Option<&'a str> {
    let after = |text: &'a str, count: u64| {
        let mut chars = text.chars();
        (count == 0 || chars.nth(count as usize - 1).is_some()).then_some(chars.as_str())
    };
    let rest = after(text, span.offset)?;
    Some(&rest[..rest.len() - after(rest, span.length)?.len()])
}

fn are_equal(a: Option<&str>, b: Option<&str>) -> bool {
    let is_visible = |c: &char| !c.is_whitespace();
    a.zip(b).is_some_and(|(a, b)| a.chars().filter(is_visible).eq(b.chars().filter(is_visible)))
}
