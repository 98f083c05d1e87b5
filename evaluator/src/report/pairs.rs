//! What a report says of one pair. The matching is the scorer's, so the page marks exactly what was scored.

use std::collections::HashMap;

use plagbench_corpora::run::Status;
use plagbench_corpora::{Annotation, Case, Detection};
use serde::Serialize;

use super::wording::percent;
use crate::breakdown::Grouping;
use crate::measures::{Matched, Matching, union_size};
use crate::{CharacterLevel, Measure, PassageFinding, System};

/// Start and end in the suspicious text, and in the source, in code points.
type Ranges = [[u64; 2]; 2];

/// How pairs are scored, where there is a truth.
#[derive(Clone, Copy)]
pub(super) struct PairScoring<'a> {
    pub measure: Measure,
    pub groupings: &'a [Grouping],
}

/// Why a system has no result for a pair.
#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum NoResult {
    Failed,
    Pending,
    #[serde(rename = "not retrieved")]
    NotRetrieved,
}

impl NoResult {
    pub fn of(system: &System, place: usize) -> Option<Self> {
        match system.statuses[place] {
            Status::NotRetrieved => Some(Self::NotRetrieved),
            Status::Failed => Some(Self::Failed),
            Status::Pending => Some(Self::Pending),
            Status::Done => None,
        }
    }
}

#[derive(Serialize)]
pub(super) struct PairView<'a> {
    /// The name of the pair's XML file, by which people know it.
    file: &'a str,
    documents: [usize; 2],
    chars: [u64; 2],
    categories: &'a [String],
    /// What all systems missed or wrongly marked. Of pairs that score alike, the one with more is listed first.
    wrong_chars: u64,
    cases: Vec<CaseView<'a>>,
    /// One for each system.
    results: Vec<PairResult>,
}

#[derive(Serialize)]
struct CaseView<'a> {
    ranges: Ranges,
    /// Its value of each attribute by which recall is broken down.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    values: Vec<&'a str>,
}

/// Figures are `f32` because it is written with fewer digits.
#[derive(Serialize)]
struct PairResult {
    #[serde(skip_serializing_if = "Option::is_none")]
    status: Option<NoResult>,
    #[serde(flatten)]
    figures: Figures,
    case_covers: Vec<f32>,
    detections: Vec<DetectionView>,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Figures {
    Scores { plagdet: f32, precision: f32, recall: f32, granularity: f32 },
    WithoutTruth { shares: [String; 2] },
}

#[derive(Serialize)]
struct DetectionView {
    ranges: Ranges,
    cover: f32,
    /// The places of the cases that it matches.
    cases: Vec<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    confidence: Option<f64>,
    /// The number of its cluster, in a search.
    #[serde(skip_serializing_if = "Option::is_none")]
    cluster: Option<usize>,
}

impl<'a> PairView<'a> {
    /// `results` has each system's matching of the pair, and is not empty.
    pub fn new(
        file: &'a str,
        documents: [usize; 2],
        results: &[(Matching<'a>, Option<NoResult>)],
        scoring: Option<PairScoring<'a>>,
    ) -> Self {
        let Matching { entry, cases, .. } = &results[0].0;
        let groupings = scoring.map_or(&[][..], |scoring| scoring.groupings);
        let case_view = |case: &Case| CaseView {
            ranges: ranges(case.passage),
            values: groupings.iter().map(|grouping| grouping.labels[grouping.group_of(case)].as_str()).collect(),
        };
        let wrong_chars = results.iter().flat_map(|(pair, _)| {
            pair.cases.iter().map(unmatched_chars).chain(pair.detections.iter().map(unmatched_chars))
        });
        Self {
            file,
            documents,
            chars: [entry.susp_chars, entry.src_chars],
            categories: &entry.categories,
            wrong_chars: wrong_chars.sum(),
            cases: cases.iter().map(|case| case_view(case.item)).collect(),
            results: results.iter().map(|(pair, status)| PairResult::new(pair, *status, scoring)).collect(),
        }
    }

    /// Notes the clusters of the `passages` that `system` found in this pair.
    pub fn add_clusters(&mut self, system: usize, passages: &[&PassageFinding]) {
        let clusters = HashMap::<_, _>::from_iter(passages.iter().map(|it| (ranges(it.detection.passage), it.cluster)));
        for detection in &mut self.results[system].detections {
            detection.cluster = clusters.get(&detection.ranges).copied();
        }
    }
}

impl PairResult {
    fn new(pair: &Matching, status: Option<NoResult>, scoring: Option<PairScoring>) -> Self {
        let figures = if let Some(PairScoring { measure, .. }) = scoring {
            let CharacterLevel { plagdet, precision, recall, granularity } = pair.terms(measure).scores();
            let [plagdet, precision, recall, granularity] =
                [plagdet, precision, recall, granularity].map(|figure| figure as f32);
            Figures::Scores { plagdet, precision, recall, granularity }
        } else {
            let found = Vec::from_iter(pair.detections.iter().map(|detection| detection.item));
            let shares = reused_shares(&found, [pair.entry.susp_chars, pair.entry.src_chars]);
            Figures::WithoutTruth { shares: shares.map(percent) }
        };
        let detections = pair.detections.iter().map(|detection| DetectionView {
            ranges: ranges(detection.passage()),
            cover: detection.cover() as f32,
            cases: pair.cases_matching(detection.passage()).collect(),
            confidence: detection.item.confidence,
            cluster: None,
        });
        Self {
            status,
            figures,
            case_covers: pair.cases.iter().map(|case| case.cover() as f32).collect(),
            detections: detections.collect(),
        }
    }
}

/// The shares of a suspicious text and of its source that are in at least one detection, given their lengths.
pub fn reused_shares(found: &[Detection], [susp_chars, src_chars]: [u64; 2]) -> [f64; 2] {
    let susp = union_size(found.iter().map(|detection| detection.passage.susp));
    let src = union_size(found.iter().map(|detection| detection.passage.src));
    [(susp, susp_chars), (src, src_chars)].map(|(reused, chars)| reused as f64 / chars.max(1) as f64)
}

fn unmatched_chars<T>(marked: &Matched<T>) -> u64 {
    let Annotation { susp, src } = marked.passage();
    ((susp.length + src.length) as f64 * (1.0 - marked.cover())).round() as u64
}

fn ranges(annotation: Annotation) -> Ranges {
    [annotation.susp, annotation.src].map(|span| [span.offset, span.end()])
}
