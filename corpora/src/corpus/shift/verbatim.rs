//! Holds the cases that are said to be word-for-word copies against their texts.

use std::ops::Range;

use crate::miscount::position;
use crate::{Miscount, Span};

/// A text, and the span that a case marks in it.
pub(in crate::corpus) type Marked<'a> = (&'a str, Span);

/// A copy is looked for by this many characters from the middle of the suspicious passage.
const ANCHOR_CHARS: usize = 24;
/// Borders that are no further than this from those of the copy are merely drawn loosely.
const SLACK_BYTES: i64 = 2;

/// Whether both sides mark the same passage. PAN's verbatim copies differ in white space.
pub(in crate::corpus) fn lines_up([susp, src]: [Marked<'_>; 2]) -> bool {
    are_equal(passage(susp), passage(src))
}

/// The count under which they would. Only one of the two texts may have been converted.
pub(in crate::corpus) fn count_that_lines_up([susp, src]: [Marked<'_>; 2]) -> Option<Miscount> {
    Miscount::ALL.into_iter().find(|&count| {
        let (new_susp, new_src) = (recounted(count, susp), recounted(count, src));
        are_equal(new_susp, new_src) || are_equal(new_susp, passage(src)) || are_equal(passage(susp), new_src)
    })
}

/// The count under which a span that overshoots would end with its text. One character too many proves nothing.
pub(in crate::corpus) fn count_that_ends_the_text((text, span): Marked<'_>) -> Option<Miscount> {
    let is_telling = span.end() > text.chars().count() as u64 + 1;
    Miscount::ALL.into_iter().find(|count| is_telling && count.locate(text, &[span.end()])[0] == Some(text.len()))
}

/// Whether the texts do share a copy of the case's length, but beside where the case marks it.
///
/// A case that is only edited a little, or drawn too wide or too narrow, has no such copy.
pub(super) fn copy_lies_elsewhere(sides: [Marked<'_>; 2]) -> bool {
    let [(susp, marked_susp), (src, marked_src)] = sides.map(without_white_space);
    let middle = susp.floor_char_boundary(marked_susp.start.midpoint(marked_susp.end));
    let Some((length, _)) = susp[middle..].char_indices().nth(ANCHOR_CHARS) else { return false };
    let found = src.match_indices(&susp[middle..middle + length]).map(|(at, _)| at);
    let Some(at) = found.min_by_key(|at| at.abs_diff(marked_src.start.midpoint(marked_src.end))) else { return false };

    let (susp_bytes, src_bytes) = (susp.as_bytes(), src.as_bytes());
    let is_same = |(a, b): &(&u8, &u8)| a == b;
    let before = susp_bytes[..middle].iter().rev().zip(src_bytes[..at].iter().rev()).take_while(is_same).count();
    let after = susp_bytes[middle..].iter().zip(&src_bytes[at..]).take_while(is_same).count();
    let is_beside = |anchor: usize, marked: &Range<usize>| {
        let gaps = [(anchor - before) as i64 - marked.start as i64, (anchor + after) as i64 - marked.end as i64];
        gaps.iter().all(|&gap| gap > SLACK_BYTES) || gaps.iter().all(|&gap| gap < -SLACK_BYTES)
    };
    10 * (before + after) >= 9 * marked_susp.len() && (is_beside(middle, &marked_susp) || is_beside(at, &marked_src))
}

/// The text without its white space, and the bytes of it that the span covers.
fn without_white_space((text, span): Marked<'_>) -> (String, Range<usize>) {
    let [start, end] = [span.offset, span.end()].map(|offset| position(text, offset).unwrap_or(text.len()));
    let parts = [&text[..start], &text[start..end], &text[end..]].map(|part| part.replace(char::is_whitespace, ""));
    (parts.concat(), parts[0].len()..parts[0].len() + parts[1].len())
}

fn passage<'a>((text, span): Marked<'a>) -> Option<&'a str> {
    let rest = &text[position(text, span.offset)?..];
    Some(&rest[..position(rest, span.length)?])
}

fn recounted<'a>(count: Miscount, (text, span): Marked<'a>) -> Option<&'a str> {
    let positions = count.locate(text, &[span.offset, span.end()]);
    Some(&text[positions[0]?..positions[1]?])
}

fn are_equal(a: Option<&str>, b: Option<&str>) -> bool {
    let is_visible = |c: &char| !c.is_whitespace();
    a.zip(b).is_some_and(|(a, b)| a.chars().filter(is_visible).eq(b.chars().filter(is_visible)))
}
