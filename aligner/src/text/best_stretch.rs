//! The search for the best contiguous part of a sequence of scores.

use std::ops::Range;

/// The stretch with the highest sum of scores, less the costs of its ends. It is empty only if `scores` is.
pub(crate) fn best_stretch(
    scores: &[f32],
    start_cost: impl Fn(usize) -> f32,
    end_cost: impl Fn(usize) -> f32,
) -> Range<usize> {
    let (mut start, mut sum) = (0, f32::NEG_INFINITY);
    let (mut best, mut best_sum) = (0..0, f32::NEG_INFINITY);
    for (at, score) in scores.iter().enumerate() {
        if -start_cost(at) > sum {
            (start, sum) = (at, -start_cost(at));
        }
        sum += score;
        if sum - end_cost(at + 1) > best_sum {
            (best, best_sum) = (start..at + 1, sum - end_cost(at + 1));
        }
    }
    best
}

/// The best stretch of scored places, where reaching each place from the one before it costs `step_cost`.
pub(crate) fn densest_stretch(scores: &[f32], step_cost: impl Fn(usize) -> f32) -> Range<usize> {
    let net: Vec<f32> = scores.iter().enumerate().map(|(at, score)| score - step_cost(at)).collect();
    best_stretch(&net, |first| -step_cost(first), |_| 0.0)
}
