//! Extends a seed letter by letter, over misread letters and small edits, for as long as the texts agree.

use std::ops::Range;

/// An extension ends where its score has fallen this far below its best.
const X_DROP: f32 = 40.0;
/// A gap between two runs costs this much, and as much again for every four letters of its longer side.
const GAP_COST: f32 = 2.0;
/// The widest gap that an extension looks across at its start, and once it is long.
const GAP_WIDTHS: Range<usize> = 10..24;

/// Letters that are equal in both texts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct LetterRun {
    pub susp: usize,
    pub src: usize,
    pub len: usize,
}

/// A local alignment of letters.
#[derive(Clone, Debug)]
pub(super) struct LetterAlignment {
    /// The runs are in the order of both texts, and there is at least one.
    pub runs: Vec<LetterRun>,
    /// The number of equal letters, less the cost of the gaps.
    pub score: f32,
}

impl LetterAlignment {
    /// Extends in both directions from a place in each text. It goes back no further than `earliest` in the suspicious
    /// text, or else than it went forward, which keeps the time linear.
    pub fn new([susp, src]: [&[u8]; 2], [susp_at, src_at]: [usize; 2], earliest: usize) -> Self {
        let (susp_after, src_after) = (&susp[susp_at..], &src[src_at..]);
        let (after, after_score) = extend([susp_after.len(), src_after.len()], |a, b| susp_after[a] == src_after[b]);
        let reached = after.last().map_or(0, |run| run.susp + run.len);
        let room = reached.max(susp_at.saturating_sub(earliest)).min(susp_at);
        let (before, before_score) = extend([room, src_at], |a, b| susp[susp_at - 1 - a] == src[src_at - 1 - b]);
        let before = before.iter().rev().filter(|run| run.len > 0);
        let before =
            before.map(|run| LetterRun { susp: susp_at - run.susp - run.len, src: src_at - run.src - run.len, ..*run });
        let after = after.iter().map(|run| LetterRun { susp: susp_at + run.susp, src: src_at + run.src, ..*run });
        Self { runs: before.chain(after).collect(), score: before_score + after_score }
    }

    pub fn susp(&self) -> Range<usize> {
        let last = self.runs[self.runs.len() - 1];
        self.runs[0].susp..last.susp + last.len
    }
}

/// Aligns two sequences from their starts, greedily. It gives the runs up to the best score, and that score.
fn extend(lengths: [usize; 2], equal: impl Fn(usize, usize) -> bool) -> (Vec<LetterRun>, f32) {
    let run_length = |a: usize, b: usize| {
        let room = lengths[0].saturating_sub(a).min(lengths[1].saturating_sub(b));
        (0..room).take_while(|k| equal(a + k, b + k)).count()
    };
    let (mut runs, mut kept, mut best) = (Vec::new(), 0, 0.0);
    let (mut a, mut b, mut score) = (0, 0, 0.0);
    while score > best - X_DROP {
        let len = run_length(a, b);
        runs.push(LetterRun { susp: a, src: b, len });
        (a, b, score) = (a + len, b + len, score + len as f32);
        if score > best {
            (kept, best) = (runs.len(), score);
        }
        let across = |width: usize| {
            // The wider the gap, the more places it has, and the more letters must agree to rule out chance.
            let needed = match width {
                ..=3 => 3,
                4..=8 => 4,
                _ => 7,
            };
            let resumes = |x: usize, y: usize| {
                a + x + needed <= lengths[0]
                    && b + y + needed <= lengths[1]
                    && (0..needed).all(|k| equal(a + x + k, b + y + k))
            };
            (0..=width)
                .rev()
                .find_map(|other| [(width, other), (other, width)].into_iter().find(|&(x, y)| resumes(x, y)))
        };
        let widest = (GAP_WIDTHS.start + score as usize / 4).min(GAP_WIDTHS.end);
        let Some((x, y)) = (1..=widest).find_map(across) else { break };
        (a, b, score) = (a + x, b + y, score - GAP_COST * (1.0 + x.max(y) as f32 / 4.0));
    }
    runs.truncate(kept);
    (runs, best)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_extension_crosses_misread_and_missing_letters_and_stops_where_the_texts_part() {
        let susp = b"qqqqqqqqqqthekeepertrirnmedthewickseveryfourhoursqqqqqqqqqq";
        let src = b"zzzthekeepertrimmedthewicksfourhourszzzzzz";
        let found = LetterAlignment::new([susp, src], [24, 16], 0);
        assert_eq!((found.susp(), found.runs[0].src), (10..49, 3));
    }
}
