//! What shared words settle without the model: which segments are copies, and where a copy starts and ends.

use std::ops::Range;

use rustc_hash::FxHashSet;

use super::candidates::{best_matches, overlapping};
use super::prepared::stems;
use super::similarity::Similarity;
use super::{Candidate, PreparedText};
use crate::Alignment;

/// The words that both texts must share at a border of `learned` for it to count as exact.
const BORDER_WORDS: usize = 3;

/// The similarity in meaning that segments need to carry a chain beyond an exact border.
const LEAST_MATCH: f32 = 0.5;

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

/// Moves each end of a chain to that of a passage of `learned` which has the same words there in both texts, unless the
/// chain's segments beyond it match each other too.
pub(super) fn with_exact_borders(similarity: &Similarity, chain: Alignment, words: &[Candidate]) -> Alignment {
    let (susp, src) = (similarity.susp.text, similarity.src.text);
    let segments = |passage: Alignment| (susp.segments_in(passage.susp), src.segments_in(passage.src));
    let stems_of = |passage: Alignment| {
        [&susp.text[passage.susp.range()], &src.text[passage.src.range()]].map(|text| Vec::from_iter(stems(text)))
    };
    let is_matched = |rows: Range<usize>, columns: Range<usize>| {
        !rows.is_empty()
            && !columns.is_empty()
            && best_matches(similarity, &rows, &columns).iter().all(|side| side.meaning >= LEAST_MATCH)
    };
    let ((rows, columns), mut exact) = (segments(chain), chain);
    if let Some(first) = overlapping(words, chain).next() {
        let ((other_rows, other_columns), [this, source]) = (segments(first), stems_of(first));
        if this.first_chunk::<BORDER_WORDS>().is_some_and(|words| source.starts_with(words))
            && other_rows.start >= rows.start
            && !is_matched(rows.start..other_rows.start, columns.start..other_columns.start)
        {
            (exact.susp.start, exact.src.start) = (first.susp.start, first.src.start);
        }
    }
    if let Some(last) = overlapping(words, exact).last() {
        let ((other_rows, other_columns), [this, source]) = (segments(last), stems_of(last));
        if this.last_chunk::<BORDER_WORDS>().is_some_and(|words| source.ends_with(words))
            && other_rows.end <= rows.end
            && !is_matched(other_rows.end..rows.end, other_columns.end..columns.end)
        {
            (exact.susp.end, exact.src.end) = (last.susp.end, last.src.end);
        }
    }
    exact
}
