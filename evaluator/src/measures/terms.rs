//! The six sums from which plagdet follows. They are all that resampling has to add up.

use std::iter::Sum;
use std::ops::{Add, Mul, Sub};

use super::{CharacterLevel, Level};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct ScoreTerms {
    pub cases: f64,
    pub detections: f64,
    pub case_cover: f64,
    pub detection_cover: f64,
    pub detected_cases: f64,
    pub matches: f64,
}

impl ScoreTerms {
    pub fn scores(self) -> CharacterLevel {
        let granularity = if self.detected_cases == 0.0 { 1.0 } else { self.matches / self.detected_cases };
        CharacterLevel::new(Level::new(self.detection_cover, self.detections, self.case_cover, self.cases), granularity)
    }

    fn combine(self, other: Self, operation: impl Fn(f64, f64) -> f64) -> Self {
        Self {
            cases: operation(self.cases, other.cases),
            detections: operation(self.detections, other.detections),
            case_cover: operation(self.case_cover, other.case_cover),
            detection_cover: operation(self.detection_cover, other.detection_cover),
            detected_cases: operation(self.detected_cases, other.detected_cases),
            matches: operation(self.matches, other.matches),
        }
    }
}

impl Add for ScoreTerms {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        self.combine(other, |a, b| a + b)
    }
}

impl Sub for ScoreTerms {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        self.combine(other, |a, b| a - b)
    }
}

impl Mul<f64> for ScoreTerms {
    type Output = Self;

    fn mul(self, factor: f64) -> Self {
        self.combine(self, |term, _| term * factor)
    }
}

impl Sum for ScoreTerms {
    fn sum<I: Iterator<Item = Self>>(terms: I) -> Self {
        terms.fold(Self::default(), Add::add)
    }
}
