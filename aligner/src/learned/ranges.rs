//! Arithmetic on ranges, and sums and shares over them.

use std::ops::Range;

/// Running totals of `N` quantities side by side, which give the sum over any range in constant time.
pub(super) struct PrefixSums<const N: usize>(Vec<[f64; N]>);

impl<const N: usize> FromIterator<[f32; N]> for PrefixSums<N> {
    fn from_iter<I: IntoIterator<Item = [f32; N]>>(items: I) -> Self {
        let mut total = [0.0; N];
        let running = items.into_iter().map(|item| {
            total = std::array::from_fn(|k| total[k] + f64::from(item[k]));
            total
        });
        Self(std::iter::once([0.0; N]).chain(running).collect())
    }
}

impl<const N: usize> PrefixSums<N> {
    /// What lies past the last item counts as nothing.
    #[inline]
    pub fn over(&self, range: Range<usize>) -> [f32; N] {
        let last = self.0.len() - 1;
        let (start, end) = (&self.0[range.start.min(last)], &self.0[range.end.min(last)]);
        std::array::from_fn(|k| (end[k] - start[k]) as f32)
    }
}

/// `part / whole`, or 0 where there is no whole.
pub(super) fn share(part: f32, whole: f32) -> f32 {
    if whole > 1e-6 { part / whole } else { 0.0 }
}

/// The [`share`] of two counts.
pub(super) fn ratio(part: usize, whole: usize) -> f32 {
    share(part as f32, whole as f32)
}

/// `to - from`, which may be negative.
pub(super) fn step(from: usize, to: usize) -> f32 {
    to as f32 - from as f32
}

/// `range` with `by` more on either side, within `0..len`.
pub(super) fn widen(range: &Range<usize>, by: usize, len: usize) -> Range<usize> {
    range.start.saturating_sub(by)..(range.end + by).min(len)
}

/// How many places two ranges have in common.
pub(super) fn overlap(one: &Range<usize>, other: &Range<usize>) -> usize {
    one.end.min(other.end).saturating_sub(one.start.max(other.start))
}

/// The places between two ranges, whichever comes first. It is empty where they touch or overlap.
pub(super) fn between(one: &Range<usize>, other: &Range<usize>) -> Range<usize> {
    let start = one.end.min(other.end);
    start..one.start.max(other.start).max(start)
}
