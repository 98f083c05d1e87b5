//! A place in each of two texts, counted in words.

use std::ops::Range;

/// Some words of the suspicious text and some of the source.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Region {
    pub susp: Range<usize>,
    pub src: Range<usize>,
}

impl Region {
    /// The least region that holds both.
    pub fn hull(&self, other: &Self) -> Self {
        let hull = |a: &Range<usize>, b: &Range<usize>| a.start.min(b.start)..a.end.max(b.end);
        Self { susp: hull(&self.susp, &other.susp), src: hull(&self.src, &other.src) }
    }
}
