//! What a report says of one pair. The matching is done here, so the page marks exactly what was scored.

use plagbench_corpora::{Annotation, Entry};
use serde::Serialize;

use crate::measures::Matching;
use crate::{CharacterLevel, Measure};

/// Start and end in the suspicious text, and in the source, in code points.
type Ranges = [[u64; 2]; 2];

#[derive(Serialize)]
pub(super) struct PairView<'a> {
    documents: [usize; 2],
    chars: [u64; 2],
    categories: &'a [String],
    cases: Vec<Ranges>,
    /// One for each system.
    results: Vec<PairResult>,
}

/// Figures are `f32` because it is written with fewer digits.
#[derive(Serialize)]
struct PairResult {
    plagdet: f32,
    precision: f32,
    recall: f32,
    case_covers: Vec<f32>,
    detections: Vec<Detection>,
}

#[derive(Serialize)]
struct Detection {
    ranges: Ranges,
    cover: f32,
    /// The places of the cases that it matches.
    cases: Vec<usize>,
}

impl<'a> PairView<'a> {
    pub fn new<'d>(
        entry: &'a Entry,
        documents: [usize; 2],
        systems: impl Iterator<Item = &'d [plagbench_corpora::Detection]>,
        measure: Measure,
    ) -> Self {
        Self {
            documents,
            chars: [entry.susp_chars, entry.src_chars],
            categories: &entry.categories,
            cases: Matching::new(entry, &[]).cases.iter().map(|case| ranges(case.passage())).collect(),
            results: systems.map(|found| PairResult::new(&Matching::new(entry, found), measure)).collect(),
        }
    }
}

impl PairResult {
    fn new(pair: &Matching, measure: Measure) -> Self {
        let CharacterLevel { plagdet, precision, recall, .. } = pair.terms(measure).scores();
        let detections = pair.detections.iter().map(|detection| Detection {
            ranges: ranges(detection.passage()),
            cover: detection.cover() as f32,
            cases: pair.cases_matching(detection.passage()).collect(),
        });
        Self {
            plagdet: plagdet as f32,
            precision: precision as f32,
            recall: recall as f32,
            case_covers: pair.cases.iter().map(|case| case.cover() as f32).collect(),
            detections: detections.collect(),
        }
    }
}

fn ranges(annotation: Annotation) -> Ranges {
    [annotation.susp, annotation.src].map(|span| [span.offset, span.end()])
}
