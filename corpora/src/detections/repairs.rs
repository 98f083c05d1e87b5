//! Counts what had to be mended in a set of detections, or was missing from it.

use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Serialize};

use crate::Pair;

/// How often each repair was needed for one pair.
pub type RepairCounts = BTreeMap<Repair, usize>;

/// Run folders store these by their snake-case names.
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
    BadConfidence,
}

impl fmt::Display for Repair {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::MissingFile => "pairs whose XML file or JSON line is missing, taken as having no detections",
            Self::EmptyFile => "empty XML files",
            Self::UnknownPair => "detections left out because their pair is unknown to the corpus",
            Self::MendedName => "detections whose document names were mended",
            Self::MendedFeatureName => "features taken for `detected-plagiarism` though named like truth",
            Self::OtherFeature => "features left out because they are not named `detected-plagiarism`",
            Self::EmptySpan => "detections left out for an empty or negative length",
            Self::OutsideText => "detections left out for lying outside the text",
            Self::ClippedSpan => "detections clipped to the text",
            Self::Duplicate => "repeated detections counted once",
            Self::BadConfidence => "confidences left out because they are not finite numbers",
        })
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
struct RepairCount {
    count: usize,
    /// The first file that it applies to.
    example: String,
}

/// Only the repairs that were needed.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Repairs(BTreeMap<Repair, RepairCount>);

impl Repairs {
    pub fn count(&self, repair: Repair) -> usize {
        self.0.get(&repair).map_or(0, |tally| tally.count)
    }

    pub fn counts(&self) -> RepairCounts {
        self.0.iter().map(|(&repair, tally)| (repair, tally.count)).collect()
    }

    /// Adds what a run recorded for `pair`.
    pub fn add_counts(&mut self, counts: &RepairCounts, pair: &Pair) {
        counts.iter().for_each(|(&repair, &count)| self.add(repair, count, &pair.xml_name()));
    }

    /// Why a score would say more about a slip than about the system, given that `kept` detections on `pairs` pairs
    /// were usable.
    pub fn misfit(&self, kept: usize, pairs: usize) -> Option<String> {
        let (missing, outside) = (self.count(Repair::MissingFile), self.count(Repair::OutsideText));
        let unusable = outside + self.count(Repair::OtherFeature) + self.count(Repair::EmptySpan);
        let cause = if missing == pairs {
            "no selected pair has an XML file or a JSON line; write one for each pair, also where nothing is found"
        } else if 4 * missing > pairs && self.count(Repair::UnknownPair) > kept {
            // PAN's corpora reuse file names, so a few pairs of another corpus match by chance.
            "most are about other pairs, and many selected pairs have no file"
        } else if kept == 0 && (unusable > 0 || missing + self.count(Repair::EmptyFile) >= pairs) {
            "none of them can be used"
        } else if outside > 2 && 4 * outside > kept {
            "many lie outside their texts, so they are for other texts, or count bytes and not characters"
        } else {
            return None;
        };
        Some(self.notes().iter().fold(cause.to_owned(), |text, note| format!("{text}\n  {note}")))
    }

    /// One line for each kind, to show to the user.
    pub fn notes(&self) -> Vec<String> {
        self.0
            .iter()
            .map(|(repair, RepairCount { count, example })| format!("{repair}: {count} (first: {example})"))
            .collect()
    }

    pub(super) fn add(&mut self, repair: Repair, count: usize, file: &str) {
        if count > 0 {
            self.0.entry(repair).or_insert_with(|| RepairCount { count: 0, example: file.to_owned() }).count += count;
        }
    }
}
