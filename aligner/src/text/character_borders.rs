//! Places a border inside a word, where a copy was pasted into the middle of one, as in "they needvampires are".

use super::Region;
use crate::Alignment;
use plagbench_text::{Stop, Words};

/// A passage starts or ends as a copy if this many of its outermost words are the same in both texts.
const COPIED_WORDS: usize = 3;
/// Fewer letters of two different words may agree by chance.
const FEWEST_LETTERS: usize = 4;

/// Converts a match to bytes. Where it starts or ends as a copy, that border moves into the next word as far as the
/// letters agree. Both arrays hold the suspicious text first.
pub(crate) fn refine_to_characters(texts: [&str; 2], words: [&Words; 2], found: &Region) -> Alignment {
    let ([susp, src], [susp_words, src_words]) = (texts, words);
    let mut bytes = Alignment { susp: susp_words.bytes(&found.susp), src: src_words.bytes(&found.src) };
    if found.susp.len().min(found.src.len()) <= COPIED_WORDS {
        return bytes;
    }
    let is_copy =
        |a: usize, b: usize| (0..COPIED_WORDS).all(|k| susp_words.spelling(a + k) == src_words.spelling(b + k));
    // The broken word may or may not be part of the match, on either side.
    let insets = [(0, 0), (0, 1), (1, 0), (1, 1)].into_iter();
    let mut starts = insets.clone().map(|(a, b)| (found.susp.start + a, found.src.start + b));
    if let Some((a, b)) = starts.find(|&(a, b)| is_copy(a, b))
        && susp_words.gap(a).stop != Stop::Sentence
        && let (a, b) = (susp_words.bytes(&(a..a + 1)).start, src_words.bytes(&(b..b + 1)).start)
        && let Some(length) = equal_letters(susp[..a].chars().rev(), src[..b].chars().rev())
    {
        (bytes.susp.start, bytes.src.start) = (a - length, b - length);
    }
    let mut ends = insets.map(|(a, b)| (found.susp.end - a, found.src.end - b));
    if let Some((a, b)) = ends.find(|&(a, b)| is_copy(a - COPIED_WORDS, b - COPIED_WORDS))
        && susp_words.gap(a).stop != Stop::Sentence
        && let (a, b) = (susp_words.bytes(&(a - 1..a)).end, src_words.bytes(&(b - 1..b)).end)
        && let Some(length) = equal_letters(susp[a..].chars(), src[b..].chars())
    {
        (bytes.susp.end, bytes.src.end) = (a + length, b + length);
    }
    bytes
}

/// The bytes up to where two texts part in the next word, if enough of its letters agree.
fn equal_letters(a: impl Iterator<Item = char>, b: impl Iterator<Item = char>) -> Option<usize> {
    let (mut bytes, mut letters) = (0, 0);
    for (c, _) in a.zip(b).take_while(|(a, b)| a == b) {
        if letters > 0 && !c.is_alphanumeric() {
            return None;
        }
        bytes += c.len_utf8();
        letters += usize::from(c.is_alphanumeric());
    }
    (letters >= FEWEST_LETTERS).then_some(bytes)
}
