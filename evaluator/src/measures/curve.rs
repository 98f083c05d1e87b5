//! The precision-recall curve: the scores at every threshold on the detections' confidence.
//!
//! Each detection is added once, from the surest down, and what it changes is booked to its threshold. A running sum
//! over the thresholds then gives every point, so the time follows the matches and not the number of thresholds.

use plagbench_corpora::{Detection, Subset};
use serde::Serialize;

use super::matching::{Coverage, Matched, confidence};
use super::span_set::{SpanSet, intersection};
use super::sweep::{Sweep, sides};
use super::{CharacterLevel, Matching, Measure, ScoreTerms};
use crate::System;

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Curve {
    /// One for each distinct confidence, the highest first.
    pub points: Vec<Point>,
    /// The place of the point with the highest plagdet. Its score is flattered by being chosen on the scored pairs.
    pub best: usize,
}

/// The scores of the detections whose confidence is `threshold` or more, or that have none.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Point {
    pub threshold: f64,
    pub detections: u64,
    /// Clean pairs with at least one detection.
    pub false_alarms: u64,
    #[serde(flatten)]
    pub scores: CharacterLevel,
}

/// What changes when the threshold is lowered to one confidence.
#[derive(Clone, Copy, Default)]
struct CurveStep {
    terms: ScoreTerms,
    false_alarms: u64,
}

impl Curve {
    /// `None` if no detection has a confidence, or the corpus has no truth.
    pub fn new(subset: &Subset, system: &System, measure: Measure) -> Option<Self> {
        let mut thresholds = Vec::from_iter(system.detections.iter().flatten().filter_map(|found| found.confidence));
        thresholds.sort_unstable_by(|a, b| b.total_cmp(a));
        thresholds.dedup();
        if thresholds.is_empty() || !subset.has_truth() {
            return None;
        }
        let step_of = |found: &Detection| thresholds.partition_point(|&threshold| threshold > confidence(found));
        let mut steps = vec![CurveStep::default(); thresholds.len()];
        for (entry, found) in subset.entries.iter().zip(&system.detections) {
            add_pair(&Matching::new(entry, found), measure, step_of, &mut steps);
        }

        let (mut terms, mut false_alarms) = (ScoreTerms::default(), 0);
        let point = |(&threshold, step): (&f64, CurveStep)| {
            terms = terms + step.terms;
            false_alarms += step.false_alarms;
            // Rounding in a sum of differences could otherwise lead just outside the range of a recall.
            let scores = ScoreTerms { case_cover: terms.case_cover.clamp(0.0, terms.cases), ..terms }.scores();
            Point { threshold, detections: terms.detections as u64, false_alarms, scores }
        };
        let points: Vec<Point> = thresholds.iter().zip(steps).map(point).collect();
        let best = (0..points.len()).min_by(|&a, &b| points[b].scores.plagdet.total_cmp(&points[a].scores.plagdet))?;
        Some(Self { points, best })
    }
}

fn add_pair(pair: &Matching, measure: Measure, step_of: impl Fn(&Detection) -> usize, steps: &mut [CurveStep]) {
    let detection_steps = Vec::from_iter(pair.detections.iter().map(|detection| step_of(&detection.item)));
    if let Some(&first) = detection_steps.iter().min().filter(|_| pair.cases.is_empty()) {
        steps[first].false_alarms += 1;
    }
    let mut book = |step: usize, change: ScoreTerms| steps[step].terms = steps[step].terms + change;
    // The cover of a detection does not depend on the other detections.
    for (detection, &step) in pair.detections.iter().zip(&detection_steps) {
        book(step, detection.detection_terms(pair.entry, measure));
    }

    let mut detections = Sweep::new(pair.detections.iter().map(Matched::passage), 0);
    for passage in pair.cases.iter().map(Matched::passage) {
        let own = sides(passage);
        let mut matches =
            Vec::from_iter(detections.matches(own).map(|&(place, found)| (detection_steps[place], found)));
        matches.sort_unstable_by_key(|&(step, _)| step);

        let mut case = Matched::unmatched((), passage);
        let mut so_far = case.case_terms(pair.entry, measure);
        book(0, so_far);
        let mut covered: [(SpanSet, SpanSet); 2] = Default::default();
        for (step, found) in matches {
            case.matches += 1;
            for (side, (union, overlap)) in covered.iter_mut().enumerate() {
                union.insert(found[side]);
                overlap.insert(intersection(own[side], found[side]));
                case.coverage[side] = Coverage { union: union.size(), overlap: overlap.size() };
            }
            let now = case.case_terms(pair.entry, measure);
            book(step, now - so_far);
            so_far = now;
        }
    }
}
