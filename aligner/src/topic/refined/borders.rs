//! Where a passage starts and ends: between words, and then inside them.

use std::ops::Range;

use super::manners::Manner;
use super::texts::{Text, Texts};
use super::trails::{Link, Trail};
use crate::text::letters::Stop;
use crate::{Alignment, ByteSpan};

/// In nats, the cost of each word between a border in the source and where the trail points, for a copy and otherwise.
const COPY_SLIP: f32 = 2.0;
const SLIP: f32 = 0.4;
/// In words. No cut is good enough to pay for a longer slip.
const LONGEST_SLIP: usize = 15;
/// The equal letters that show a copy to start or end inside a word.
const FEWEST_LETTERS: usize = 4;

/// In nats, how unlikely a passage is to start or end just before word `cut`.
pub(super) fn cut_cost(text: &Text, cut: usize) -> f32 {
    let Some(word) = text.words.get(cut) else { return 0.0 };
    match (word.gap.stop, word.gap.line_breaks) {
        (_, 2..) => 0.0,
        // Text that was pasted into the middle of a word.
        (Stop::Sentence, _) if word.gap.glued => 0.5,
        (Stop::None, _) if word.gap.glued && word.capital => 0.5,
        (Stop::Sentence, 1) => 0.7,
        (Stop::Sentence, _) => 1.5,
        (stop, _) if stop == Stop::Clause || word.capital => 4.0,
        _ => 6.0,
    }
}

/// The source words of a trail that keeps to one place: `links`, and as many more as it left unlinked at each end.
pub(super) fn counterpart(src: &Text, trail: &Trail, links: &[Link]) -> Range<usize> {
    let [first, middle, last] = [0, links.len() / 2, links.len() - 1].map(|link| links[link]);
    let places = links.iter().map(|link| link.src);
    let start = places.clone().fold(first.src.saturating_sub(first.susp - trail.susp.start), usize::min);
    let end = places.map(|place| place + 1).fold(last.src + (trail.susp.end - last.susp), usize::max).min(src.len());
    let slip = if trail.manner == Manner::Copy { COPY_SLIP } else { SLIP };
    let snap = |aim: usize, lowest: usize, highest: usize| {
        let cost = |cut: usize| cut_cost(src, cut) + slip * cut.abs_diff(aim) as f32;
        let cuts = aim.saturating_sub(LONGEST_SLIP).max(lowest)..=highest.min(aim + LONGEST_SLIP);
        cuts.min_by(|&a, &b| cost(a).total_cmp(&cost(b))).expect("the aim itself is allowed")
    };
    snap(start, 0, middle.src)..snap(end, middle.src + 1, src.len())
}

/// The passage in bytes. A copy's borders move into the next word as far as the letters agree, which finds the seam
/// in "they needvampires are".
pub(super) fn to_letters([susp, src]: [&str; 2], texts: &Texts, trail: &Trail, source: &Range<usize>) -> Alignment {
    let mut found = Alignment { susp: texts.susp.bytes(&trail.susp), src: texts.src.bytes(source) };
    let is_verbatim = |link: &&Link| {
        trail.manner == Manner::Copy && texts.susp.words[link.susp].form == texts.src.words[link.src].form
    };
    let (Some(&first), Some(&last)) = (trail.links.iter().find(is_verbatim), trail.links.iter().rfind(is_verbatim))
    else {
        return found;
    };
    let bytes = |link: Link| -> [ByteSpan; 2] {
        [texts.susp.bytes(&(link.susp..link.susp + 1)), texts.src.bytes(&(link.src..link.src + 1))]
    };
    let is_close = |border: usize, inner: usize, outer: usize| border == inner || border == outer;
    let [a, b] = bytes(first);
    if is_close(first.susp, trail.susp.start, trail.susp.start + 1)
        && is_close(first.src, source.start, source.start + 1)
        && let Some(length) = equal_letters(susp[..a.start].chars().rev(), src[..b.start].chars().rev())
    {
        (found.susp.start, found.src.start) = (a.start - length, b.start - length);
    }
    let [a, b] = bytes(last);
    if is_close(trail.susp.end, last.susp + 1, last.susp + 2)
        && is_close(source.end, last.src + 1, last.src + 2)
        && let Some(length) = equal_letters(susp[a.end..].chars(), src[b.end..].chars())
    {
        (found.susp.end, found.src.end) = (a.end + length, b.end + length);
    }
    found
}

/// The bytes up to where two texts part in the next word, if enough of its letters agree.
fn equal_letters(a: impl Iterator<Item = char>, b: impl Iterator<Item = char>) -> Option<usize> {
    let (mut bytes, mut letters) = (0, 0);
    for (a, b) in a.zip(b) {
        if a != b {
            break;
        }
        if letters > 0 && !a.is_alphanumeric() {
            return None;
        }
        bytes += a.len_utf8();
        letters += usize::from(a.is_alphanumeric());
    }
    (letters >= FEWEST_LETTERS).then_some(bytes)
}
