//! What shared words settle without the model: which segments are copies, and where a copy starts and ends.

use rustc_hash::FxHashSet;

use super::candidates::overlapping;
use super::prepared::stems;
use super::{Candidate, PreparedText};
use crate::{Alignment, ByteSpan};

/// The words that both texts must share at a border of `learned` for it to count as exact.
const BORDER_WORDS: usize = 3;

/// For each text, which segments lie in a passage of `learned` and have the same stems as one on its other side.
pub(super) fn settled_segments(susp: &PreparedText, src: &PreparedText, words: &[Candidate]) -> [Vec<bool>; 2] {
    let texts = [susp, src];
    let mut settled = texts.map(|text| vec![false; text.segments.len()]);
    for Candidate { alignment, .. } in words {
        let segments = [susp.segments_in(alignment.susp), src.segments_in(alignment.src)];
        for (side, other) in [(0, 1), (1, 0)] {
            let copies: FxHashSet<&Vec<u64>> = texts[other].stems[segments[other].clone()].iter().collect();
            for segment in segments[side].clone() {
                settled[side][segment] |= copies.contains(&texts[side].stems[segment]);
            }
        }
    }
    settled
}

/// Moves each end of a chain to that of a passage of `learned` which ends in the same segments with the same words.
pub(super) fn with_exact_borders(
    susp: &PreparedText,
    src: &PreparedText,
    chain: Alignment,
    words: &[Candidate],
) -> Alignment {
    let describe = |text: &PreparedText, span: ByteSpan| {
        let (segments, stems) = (text.segments_in(span), Vec::from_iter(stems(&text.text[span.range()])));
        (segments, stems.first_chunk::<BORDER_WORDS>().copied(), stems.last_chunk::<BORDER_WORDS>().copied())
    };
    let (rows, columns) = (susp.segments_in(chain.susp), src.segments_in(chain.src));
    let mut exact = chain;
    for other in overlapping(words, chain) {
        let (other_rows, susp_first, susp_last) = describe(susp, other.susp);
        let (other_columns, src_first, src_last) = describe(src, other.src);
        let starts_alike = susp_first.is_some() && susp_first == src_first;
        if starts_alike && (other_rows.start, other_columns.start) == (rows.start, columns.start) && exact == chain {
            (exact.susp.start, exact.src.start) = (other.susp.start, other.src.start);
        }
        let ends_alike = susp_last.is_some() && susp_last == src_last;
        let is_ordered = other.susp.end > exact.susp.start && other.src.end > exact.src.start;
        if ends_alike && (other_rows.end, other_columns.end) == (rows.end, columns.end) && is_ordered {
            (exact.susp.end, exact.src.end) = (other.susp.end, other.src.end);
        }
    }
    exact
}
