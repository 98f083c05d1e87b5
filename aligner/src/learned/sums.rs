//! Running totals, for the sum over any range in constant time.

use std::ops::Range;

/// Totals of `N` quantities side by side.
pub(super) struct Sums<const N: usize>(Vec<[f64; N]>);

impl<const N: usize> FromIterator<[f32; N]> for Sums<N> {
    fn from_iter<I: IntoIterator<Item = [f32; N]>>(items: I) -> Self {
        let running = items.into_iter().scan([0.0; N], |total, item| {
            *total = std::array::from_fn(|k| total[k] + f64::from(item[k]));
            Some(*total)
        });
        Self(std::iter::once([0.0; N]).chain(running).collect())
    }
}

impl<const N: usize> Sums<N> {
    /// What lies past the last item counts as nothing.
    pub fn over(&self, range: Range<usize>) -> [f32; N] {
        let [start, end] = [range.start, range.end].map(|at| &self.0[at.min(self.0.len() - 1)]);
        std::array::from_fn(|k| (end[k] - start[k]) as f32)
    }
}

/// `part / whole`, or 0 where there is no whole.
pub(super) fn share(part: f32, whole: f32) -> f32 {
    if whole > 1e-6 { part / whole } else { 0.0 }
}

pub(super) fn shares<const N: usize>(parts: [f32; N], wholes: [f32; N]) -> [f32; N] {
    std::array::from_fn(|k| share(parts[k], wholes[k]))
}

/// `range` with `by` more on either side, within `0..len`.
pub(super) fn widen(range: Range<usize>, by: usize, len: usize) -> Range<usize> {
    range.start.saturating_sub(by)..(range.end + by).min(len)
}

/// How many places two ranges have in common.
pub(super) fn overlap(one: &Range<usize>, other: &Range<usize>) -> usize {
    one.end.min(other.end).saturating_sub(one.start.max(other.start))
}

/// The least range that holds both.
pub(super) fn hull(one: &Range<usize>, other: &Range<usize>) -> Range<usize> {
    one.start.min(other.start)..one.end.max(other.end)
}
