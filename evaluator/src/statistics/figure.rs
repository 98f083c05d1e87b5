//! The figures that can be tested.

use crate::CharacterLevel;

/// One of the four figures that PAN reports.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Figure {
    Plagdet,
    Precision,
    Recall,
    Granularity,
}

impl Figure {
    pub const ALL: [Self; 4] = [Self::Plagdet, Self::Precision, Self::Recall, Self::Granularity];

    pub fn name(self) -> &'static str {
        match self {
            Self::Plagdet => "plagdet",
            Self::Precision => "precision",
            Self::Recall => "recall",
            Self::Granularity => "granularity",
        }
    }

    pub fn of(self, scores: CharacterLevel) -> f64 {
        match self {
            Self::Plagdet => scores.plagdet,
            Self::Precision => scores.precision,
            Self::Recall => scores.recall,
            Self::Granularity => scores.granularity,
        }
    }
}
