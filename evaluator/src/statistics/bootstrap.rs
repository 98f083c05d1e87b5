//! Percentile intervals from resampling units with replacement.

use std::fmt;

use rand::Rng;
use rayon::prelude::*;
use serde::Serialize;

use super::generator;
use crate::CharacterLevel;
use crate::measures::ScoreTerms;

/// Each batch of resamples has its own stream, so the thread count changes nothing.
const BATCH: usize = 250;

/// The central 95% of a statistic's resampled values.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub(crate) struct Interval {
    pub low: f64,
    pub high: f64,
}

impl Interval {
    pub fn of(values: impl Iterator<Item = f64>) -> Self {
        let mut values: Vec<f64> = values.collect();
        values.sort_unstable_by(f64::total_cmp);
        let tail = values.len() / 40;
        Self { low: values[tail], high: values[values.len() - 1 - tail] }
    }
}

/// The formatter's precision applies to both ends.
impl fmt::Display for Interval {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let digits = f.precision().unwrap_or(crate::DIGITS);
        write!(f, "[{:.digits$}, {:.digits$}]", self.low, self.high)
    }
}

/// For each resample, each system's scores. `systems` holds each one's terms for the same units.
///
/// Each `corpus` of an experiment gets draws of its own.
pub(super) fn resample(systems: &[Vec<ScoreTerms>], resamples: usize, corpus: usize) -> Vec<Vec<CharacterLevel>> {
    let batch = |index: usize| {
        let mut generator = generator(((corpus as u64) << 32) + index as u64);
        let mut weights = vec![0; systems[0].len()];
        (index * BATCH..resamples.min((index + 1) * BATCH)).map(move |_| {
            draw(&mut weights, &systems[0], &mut generator);
            systems.iter().map(|units| weighted_sum(units, &weights).scores()).collect()
        })
    };
    (0..resamples.div_ceil(BATCH)).into_par_iter().flat_map_iter(batch).collect()
}

/// Sets how often each unit is drawn. A draw that loses every case is repeated: finding nothing would score 1 on it.
fn draw(weights: &mut [u32], units: &[ScoreTerms], generator: &mut impl Rng) {
    loop {
        weights.fill(0);
        for _ in 0..units.len() {
            // Spelled out, so that published intervals do not move with the way a `rand` release samples a range.
            weights[((u64::from(generator.next_u32()) * units.len() as u64) >> 32) as usize] += 1;
        }
        let of_cases = || units.iter().zip(&*weights).filter(|(terms, _)| terms.cases > 0.0);
        if of_cases().next().is_none() || of_cases().any(|(_, &weight)| weight > 0) {
            return;
        }
    }
}

fn weighted_sum(units: &[ScoreTerms], weights: &[u32]) -> ScoreTerms {
    units.iter().zip(weights).map(|(&terms, &weight)| terms * f64::from(weight)).sum()
}
