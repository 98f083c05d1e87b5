//! Counts what had to be mended in a set of detections, or was missing from it.

use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Repair {
    MissingFile,
    EmptyFile,
    UnknownPair,
    MendedName,
    MendedFeatureName,
    OtherFeature,
    EmptySpan,
    OutsideText,
    ClippedSpan,
    Duplicate,
}

impl fmt::Display for Repair {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::MissingFile => "pairs whose XML file is missing, taken as having no detections",
            Self::EmptyFile => "empty XML files, taken as having no detections",
            Self::UnknownPair => "detections left out because their pair is unknown to the corpus",
            Self::MendedName => "detections whose document names were mended",
            Self::MendedFeatureName => "features taken for `detected-plagiarism` though named like truth",
            Self::OtherFeature => "features left out because they are not named `detected-plagiarism`",
            Self::EmptySpan => "detections left out for an empty or negative length",
            Self::OutsideText => "detections left out for lying outside the text",
            Self::ClippedSpan => "detections clipped to the text",
            Self::Duplicate => "repeated detections counted once",
        })
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tally {
    pub count: usize,
    /// The first file that it applies to.
    pub example: String,
}

/// Only the repairs that were needed.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Repairs(BTreeMap<Repair, Tally>);

impl Repairs {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn count(&self, repair: Repair) -> usize {
        self.0.get(&repair).map_or(0, |tally| tally.count)
    }

    pub fn counts(&self) -> impl Iterator<Item = (Repair, usize)> {
        self.0.iter().map(|(&repair, tally)| (repair, tally.count))
    }

    /// One line for each kind, to show to the user.
    pub fn notes(&self) -> Vec<String> {
        self.0
            .iter()
            .map(|(repair, Tally { count, example })| format!("{repair}: {count} (first: {example})"))
            .collect()
    }

    pub(super) fn add(&mut self, repair: Repair, count: usize, file: &str) {
        if count > 0 {
            self.0.entry(repair).or_insert_with(|| Tally { count: 0, example: file.to_owned() }).count += count;
        }
    }
}
