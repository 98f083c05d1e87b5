//! Finds the matches of passages in one pass along a text, without storing them.
//!
//! A pair can have as many matches as cases times detections, so a list of them may not fit into memory.

use std::cmp::Reverse;

use plagbench_corpora::{Annotation, Span};

/// A passage's span in the suspicious text, and its span in the source.
pub(super) type Sides = [Span; 2];

pub(super) fn sides(passage: Annotation) -> Sides {
    [passage.susp, passage.src]
}

/// Whether two passages overlap in both texts.
pub(super) fn is_match(a: &Sides, b: &Sides) -> bool {
    let meet = |a: Span, b: Span| a.end() > b.offset && b.end() > a.offset;
    meet(a[0], b[0]) && meet(a[1], b[1])
}

pub(super) struct Sweep {
    side: usize,
    /// The passages that the sweep has not yet passed, with their places. The one that starts first is last.
    ahead: Vec<(usize, Sides)>,
}

impl Sweep {
    /// A sweep over `passages` along the suspicious text, if `side` is 0, or along the source.
    pub fn new(passages: impl Iterator<Item = Annotation>, side: usize) -> Self {
        let mut ahead: Vec<(usize, Sides)> = passages.map(sides).enumerate().collect();
        ahead.sort_unstable_by_key(|(_, passage)| Reverse(passage[side].offset));
        Self { side, ahead }
    }

    /// The matches of `passage`, in the order in which they start. It must not start before that of an earlier call.
    pub fn matches(&mut self, passage: Sides) -> impl Iterator<Item = &(usize, Sides)> {
        let (side, span) = (self.side, passage[self.side]);
        let in_reach = self.ahead.partition_point(|(_, other)| other[side].offset >= span.end());
        self.ahead.extract_if(in_reach.., |(_, other)| other[side].end() <= span.offset).for_each(drop);
        self.ahead[in_reach..].iter().rev().filter(move |(_, other)| is_match(&passage, other))
    }
}
