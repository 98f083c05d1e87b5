//! Statistics of a pair that add up over pairs. Every measure but the micro ones follows from their sum.

use std::iter::Sum;
use std::ops::Add;

use plagbench_corpora::Entry;

use super::matching::Matched;
use super::{Counts, Level, Matching, Measure, ScoreTerms};

/// The cover, inclusive, at which the case and document levels count an annotation as a whole.
const THRESHOLD: f64 = 0.5;

/// The sums over the cases, which give recall, or over the detections, which give precision.
#[derive(Clone, Copy, Debug, Default)]
struct PassageSums {
    annotations: u64,
    cover: f64,
    normalized_cover: f64,
    /// Found cases, or right detections.
    good: u64,
    pairs_with_any: u64,
    pairs_with_good: u64,
}

impl PassageSums {
    fn of<T>(annotations: &[Matched<T>], entry: &Entry, is_good: impl Fn(&Matched<T>) -> bool) -> Self {
        let good = annotations.iter().filter(|matched| is_good(matched)).count() as u64;
        Self {
            annotations: annotations.len() as u64,
            cover: annotations.iter().map(Matched::cover).sum(),
            normalized_cover: annotations.iter().map(|matched| matched.normalized_cover(entry)).sum(),
            good,
            pairs_with_any: u64::from(!annotations.is_empty()),
            pairs_with_good: u64::from(good > 0),
        }
    }
}

impl Add for PassageSums {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            annotations: self.annotations + other.annotations,
            cover: self.cover + other.cover,
            normalized_cover: self.normalized_cover + other.normalized_cover,
            good: self.good + other.good,
            pairs_with_any: self.pairs_with_any + other.pairs_with_any,
            pairs_with_good: self.pairs_with_good + other.pairs_with_good,
        }
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Tally {
    pairs: u64,
    cases: PassageSums,
    detections: PassageSums,
    detected_cases: u64,
    /// The detections that match at least one case.
    matching_detections: u64,
    matches: u64,
    false_alarms: u64,
}

impl Matching<'_> {
    pub fn terms(&self, measure: Measure) -> ScoreTerms {
        Tally::of(self).terms(measure)
    }
}

impl Tally {
    pub fn of(pair: &Matching) -> Self {
        Self {
            pairs: 1,
            cases: PassageSums::of(&pair.cases, pair.entry, |case| case.cover() >= THRESHOLD),
            detections: PassageSums::of(&pair.detections, pair.entry, |found| {
                found.cover() >= THRESHOLD && found.covers_half_a_case
            }),
            detected_cases: pair.cases.iter().filter(|case| case.matches > 0).count() as u64,
            matching_detections: pair.detections.iter().filter(|found| found.matches > 0).count() as u64,
            matches: pair.cases.iter().map(|case| case.matches).sum(),
            false_alarms: u64::from(pair.cases.is_empty() && !pair.detections.is_empty()),
        }
    }

    pub fn counts(&self) -> Counts {
        Counts {
            pairs: self.pairs,
            cases: self.cases.annotations,
            detections: self.detections.annotations,
            clean_pairs: self.pairs - self.cases.pairs_with_any,
            false_alarms: self.false_alarms,
        }
    }

    pub fn terms(&self, measure: Measure) -> ScoreTerms {
        let cover = |sums: PassageSums| match measure {
            Measure::Macro => sums.cover,
            Measure::Normalized => sums.normalized_cover,
        };
        ScoreTerms {
            cases: self.cases.annotations as f64,
            detections: self.detections.annotations as f64,
            case_cover: cover(self.cases),
            detection_cover: cover(self.detections),
            detected_cases: self.detected_cases as f64,
            matches: self.matches as f64,
        }
    }

    pub fn cases_per_detection(&self) -> f64 {
        if self.matching_detections == 0 { 1.0 } else { self.matches as f64 / self.matching_detections as f64 }
    }

    pub fn case_level(&self) -> Level {
        self.level(|sums| (sums.good, sums.annotations))
    }

    pub fn document_level(&self) -> Level {
        self.level(|sums| (sums.pairs_with_good, sums.pairs_with_any))
    }

    fn level(&self, fraction: impl Fn(&PassageSums) -> (u64, u64)) -> Level {
        let ((right, reported), (found, wanted)) = (fraction(&self.detections), fraction(&self.cases));
        Level::new(right as f64, reported as f64, found as f64, wanted as f64)
    }
}

impl Add for Tally {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            pairs: self.pairs + other.pairs,
            cases: self.cases + other.cases,
            detections: self.detections + other.detections,
            detected_cases: self.detected_cases + other.detected_cases,
            matching_detections: self.matching_detections + other.matching_detections,
            matches: self.matches + other.matches,
            false_alarms: self.false_alarms + other.false_alarms,
        }
    }
}

impl Sum for Tally {
    fn sum<I: Iterator<Item = Self>>(tallies: I) -> Self {
        tallies.fold(Self::default(), Add::add)
    }
}
