//! Micro precision and recall. They cannot be summed over pairs: a character that two pairs use counts once.

use std::collections::HashMap;

use plagbench_corpora::Span;

use super::matching::SIDES;
use super::span_set::{intersection, union_size};
use super::{Level, Matching};

/// The marked spans of one document.
#[derive(Default)]
struct Marks {
    cases: Vec<Span>,
    detections: Vec<Span>,
    hits: Vec<Span>,
}

pub(super) fn level(pairs: &[&Matching]) -> Level {
    let (mut cases, mut detections, mut hits) = (0, 0, 0);
    for (index, side) in SIDES.into_iter().enumerate() {
        let mut documents = HashMap::<&str, Marks>::new();
        for pair in pairs {
            let name = [&pair.entry.pair.susp, &pair.entry.pair.src][index];
            let marks = documents.entry(name).or_default();
            marks.detections.extend(pair.detections.iter().map(|detection| side(&detection.annotation)));
            for case in &pair.cases {
                let span = side(&case.annotation);
                marks.cases.push(span);
                marks.hits.extend(case.matches.iter().map(|detection| intersection(span, side(detection))));
            }
        }
        for marks in documents.into_values() {
            cases += union_size(marks.cases);
            detections += union_size(marks.detections);
            hits += union_size(marks.hits);
        }
    }
    Level::new(hits as f64, detections as f64, hits as f64, cases as f64)
}
