//! Places a border to the letter where a copy was pasted into the middle of a word.

use super::pair::{Match, Pair};
use crate::{Alignment, ByteSpan};

/// In words, how far the borders may be from a copy's for the alignment to be that copy.
const SLACK: usize = 2;
/// Fewer letters of two different words may agree by chance.
const FEWEST_LETTERS: usize = 3;

/// The alignment in bytes. `texts` are the suspicious text and the source.
pub(super) fn unpick(pair: &Pair, copies: &[Match], found: &Match, texts: [&str; 2]) -> Alignment {
    let mut bytes = pair.bytes(found);
    let borders = |found: &Match| [found.susp.start, found.susp.end, found.src.start, found.src.end];
    let is_found = |copy: &&Match| borders(copy).into_iter().zip(borders(found)).all(|(a, b)| a.abs_diff(b) <= SLACK);
    let middle = found.susp.start.midpoint(found.susp.end);
    let Some(copy) = copies.get(copies.partition_point(|copy| copy.susp.end <= middle)).filter(is_found) else {
        return bytes;
    };
    let Alignment { susp, src } = pair.bytes(copy);
    let before = [&texts[0][..susp.start], &texts[1][..src.start]].map(|text| text.chars().rev());
    let glued = pair.susp.gap(copy.susp.start).glued || pair.src.gap(copy.src.start).glued;
    if let Some(more) = fragment(before).or(glued.then_some(0)) {
        (bytes.susp.start, bytes.src.start) = (susp.start - more, src.start - more);
    }
    let after = [&texts[0][susp.end..], &texts[1][src.end..]].map(str::chars);
    let glued = pair.susp.gap(copy.susp.end).glued || pair.src.gap(copy.src.end).glued;
    if let Some(more) = fragment(after).or(glued.then_some(0)) {
        (bytes.susp.end, bytes.src.end) = (susp.end + more, src.end + more);
    }
    let ordered = |span: ByteSpan| span.start < span.end;
    if ordered(bytes.susp) && ordered(bytes.src) { bytes } else { pair.bytes(found) }
}

/// In bytes, how far the two texts go on alike, if that takes in a good part of a word.
fn fragment([one, other]: [impl Iterator<Item = char>; 2]) -> Option<usize> {
    let alike = one.zip(other).take_while(|(a, b)| a == b).map(|(c, _)| c);
    let (bytes, letters) = alike
        .fold((0, 0), |(bytes, letters), c| (bytes + c.len_utf8(), if c.is_alphabetic() { letters + 1 } else { 0 }));
    (letters >= FEWEST_LETTERS).then_some(bytes)
}
