//! Micro precision and recall. They cannot be summed over pairs: a character that two pairs use counts once.

use std::collections::HashMap;

use super::span_set::SpanSet;
use super::sweep::sides;
use super::{Level, Matching};

/// The marked characters of one document.
#[derive(Default)]
struct MarkedCharacters {
    cases: SpanSet,
    detections: SpanSet,
    hits: SpanSet,
}

pub(super) fn level(pairs: &[&Matching]) -> Level {
    let (mut cases, mut detections, mut hits) = (0, 0, 0);
    for side in 0..2 {
        let mut documents = HashMap::<&str, MarkedCharacters>::new();
        for pair in pairs {
            let marks = documents.entry([&pair.entry.pair.susp, &pair.entry.pair.src][side]).or_default();
            marks.cases.extend(pair.cases.iter().map(|case| sides(case.passage())[side]));
            marks.detections.extend(pair.detections.iter().map(|detection| sides(detection.passage())[side]));
            marks.hits.extend(pair.hits[side].spans());
        }
        for marks in documents.into_values() {
            cases += marks.cases.size();
            detections += marks.detections.size();
            hits += marks.hits.size();
        }
    }
    Level::new(hits as f64, detections as f64, hits as f64, cases as f64)
}
