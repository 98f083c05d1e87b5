//! False alarms on PAN 2025's `altered` passages, which a language model reworded without any source.

use std::collections::{BTreeSet, HashMap};

use plagbench_corpora::Span;
use serde::Serialize;

use super::Matching;
use super::span_set::SpanSet;

/// How often a system takes rewording for reuse.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Altered {
    pub passages: u64,
    /// The altered passages of which at least half lies in detections.
    pub flagged: u64,
    /// The detections that match no case and overlap an altered passage.
    pub false_alarms: u64,
    /// The other detections that match no case.
    pub other_false_alarms: u64,
}

impl Altered {
    pub(crate) fn of(pairs: &[&Matching]) -> Self {
        // An altered passage belongs to its document, whichever source a detection traces it to.
        let mut documents = HashMap::<&str, Vec<&Matching>>::new();
        for pair in pairs {
            documents.entry(&pair.entry.pair.susp).or_default().push(pair);
        }
        let mut counts = Self::default();
        documents.values().for_each(|pairs| counts.add_document(pairs));
        counts
    }

    fn add_document(&mut self, pairs: &[&Matching]) {
        let passages: BTreeSet<Span> =
            pairs.iter().flat_map(|pair| &pair.entry.altered).filter(|span| span.length > 0).copied().collect();
        let detections = || pairs.iter().flat_map(|pair| &pair.detections);
        let detected: SpanSet = detections().map(|detection| detection.passage().susp).collect();
        self.passages += passages.len() as u64;
        self.flagged += passages.iter().filter(|&&span| 2 * detected.overlap(span) >= span.length).count() as u64;

        let altered = SpanSet::from_iter(passages);
        for detection in detections().filter(|detection| detection.matches == 0) {
            let is_on_altered = altered.overlap(detection.passage().susp) > 0;
            *if is_on_altered { &mut self.false_alarms } else { &mut self.other_false_alarms } += 1;
        }
    }
}
