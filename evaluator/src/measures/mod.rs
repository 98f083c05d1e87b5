//! PAN's measures. `docs/measures.md` defines them.

mod altered;
mod curve;
mod matching;
mod micro;
mod plain;
mod retrieval;
mod span_set;
mod sweep;
mod tally;
mod terms;

use std::collections::BTreeMap;

use plagbench_corpora::Subset;
use serde::Serialize;

pub use altered::Altered;
pub use curve::{Curve, Point};
pub(crate) use matching::{Matched, Matching};
pub use plain::{PlainPair, score};
pub use retrieval::Retrieval;
pub(crate) use span_set::union_size;
use tally::Tally;
pub(crate) use terms::ScoreTerms;

/// The variants of plagdet that are sums over pairs, and so can be resampled.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Measure {
    Macro,
    Normalized,
}

impl Measure {
    pub const ALL: [Self; 2] = [Self::Macro, Self::Normalized];

    pub fn name(self) -> &'static str {
        match self {
            Self::Macro => "macro",
            Self::Normalized => "normalized",
        }
    }
}

/// The four figures that PAN reports.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct CharacterLevel {
    pub plagdet: f64,
    pub precision: f64,
    pub recall: f64,
    pub granularity: f64,
}

impl CharacterLevel {
    fn new(level: Level, granularity: f64) -> Self {
        let Level { f1, precision, recall } = level;
        Self { plagdet: f1 / (1.0 + granularity).log2(), precision, recall, granularity }
    }
}

/// Precision and recall without granularity: of whole cases, or of whole pairs.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Level {
    pub f1: f64,
    pub precision: f64,
    pub recall: f64,
}

impl Level {
    /// As in PAN's scorer, reporting nothing is perfect where there is nothing to find, and one empty side scores 0.
    fn new(right: f64, reported: f64, found: f64, wanted: f64) -> Self {
        let (precision, recall) = match (reported, wanted) {
            (0.0, 0.0) => (1.0, 1.0),
            (0.0, _) | (_, 0.0) => (0.0, 0.0),
            _ => (right / reported, found / wanted),
        };
        let f1 = if precision + recall > 0.0 { 2.0 * precision * recall / (precision + recall) } else { 0.0 };
        Self { f1, precision, recall }
    }
}

/// How much was scored.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Counts {
    pub pairs: u64,
    pub cases: u64,
    pub detections: u64,
    pub clean_pairs: u64,
    /// Clean pairs with at least one detection.
    pub false_alarms: u64,
}

/// Every measure, for one set of pairs.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Scores {
    #[serde(flatten)]
    pub counts: Counts,
    pub r#macro: CharacterLevel,
    pub micro: CharacterLevel,
    /// Absent where the lengths of the texts are not known.
    pub normalized: Option<CharacterLevel>,
    pub case: Level,
    pub document: Level,
    /// The mirror of granularity: the mean number of cases that a detection matches, over those that match any.
    pub cases_per_detection: f64,
    /// Present for a run that searched.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub retrieval: Option<Retrieval>,
    /// Present where the truth marks altered passages.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub altered: Option<Altered>,
}

impl Scores {
    pub(crate) fn of(pairs: &[&Matching]) -> Self {
        let tally: Tally = pairs.iter().map(|pair| Tally::of(pair)).sum();
        let r#macro = tally.terms(Measure::Macro).scores();
        Self {
            counts: tally.counts(),
            r#macro,
            micro: CharacterLevel::new(micro::level(pairs), r#macro.granularity),
            normalized: Some(tally.terms(Measure::Normalized).scores()),
            case: tally.case_level(),
            document: tally.document_level(),
            cases_per_detection: tally.cases_per_detection(),
            retrieval: None,
            altered: None,
        }
    }

    /// The score of PAN 2025's leaderboard: the mean of plagdet, precision and recall, each micro and macro.
    pub fn pan25_score(&self) -> f64 {
        [self.micro, self.r#macro].iter().map(|level| level.plagdet + level.precision + level.recall).sum::<f64>() / 6.0
    }
}

/// Each category's name and the places of its entries, sorted by name.
pub(crate) fn categories(subset: &Subset) -> Vec<(&str, Vec<usize>)> {
    let mut members = BTreeMap::<&str, Vec<usize>>::new();
    for (place, entry) in subset.entries.iter().enumerate() {
        for category in &entry.categories {
            members.entry(category).or_default().push(place);
        }
    }
    members.into_iter().collect()
}
