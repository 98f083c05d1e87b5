//! Which detections of a pair match which cases, and how much of each other they cover.

use plagbench_corpora::{Annotation, Detection, Entry, Span, Subset};

use super::span_set::{intersection, union_size};
use super::{Measure, Tally, Terms};
use crate::NoTruth;

/// Picks the suspicious side or the source side of an annotation.
pub(super) type Side = fn(&Annotation) -> Span;

pub(super) const SIDES: [Side; 2] = [|annotation| annotation.susp, |annotation| annotation.src];

/// Belyy's term, which keeps a side's weight above 0.
const LEAST_WEIGHT: f64 = 1e-16;

/// A case with the detections that match it, or a detection with the cases that match it.
pub(crate) struct Matched {
    pub annotation: Annotation,
    pub matches: Vec<Annotation>,
}

impl Matched {
    /// The share of its characters, both sides pooled, that lie in its matches.
    pub fn cover(&self) -> f64 {
        cover(&self.annotation, &self.matches)
    }

    /// The cover beyond what the lengths of the documents make unavoidable (Belyy, Dubova and Nekrasov 2018).
    pub fn normalized_cover(&self, document_chars: [u64; 2]) -> f64 {
        let (mut earned, mut possible, mut matches_span_all) = (0.0, 0.0, !self.matches.is_empty());
        for (side, document) in SIDES.into_iter().zip(document_chars) {
            let length = side(&self.annotation).length;
            let union = union_size(self.matches.iter().map(side));
            let overlap = overlap(&self.annotation, &self.matches, side);
            // Only a case that runs past the end of its text can overlap less than is unavoidable.
            let least = (union + length).saturating_sub(document).min(overlap);
            let weight = ((union.min(length) - least) as f64 + LEAST_WEIGHT) / document.max(1) as f64;
            earned += weight * (overlap - least) as f64;
            possible += weight * (length - least) as f64;
            matches_span_all &= union >= document;
        }
        if matches_span_all || possible == 0.0 { 1.0 } else { earned / possible }
    }
}

/// One pair's distinct cases and detections, matched with each other.
pub(crate) struct Matching<'a> {
    pub entry: &'a Entry,
    pub cases: Vec<Matched>,
    pub detections: Vec<Matched>,
}

impl<'a> Matching<'a> {
    /// `detections` has one list for each entry.
    pub fn all(subset: &'a Subset, detections: &[Vec<Detection>]) -> Result<Vec<Self>, NoTruth> {
        assert_eq!(subset.entries.len(), detections.len(), "one list of detections for each entry");
        if !subset.has_truth() {
            return Err(NoTruth);
        }
        Ok(subset.entries.iter().zip(detections).map(|(entry, found)| Self::new(entry, found)).collect())
    }

    pub fn new(entry: &'a Entry, detections: &[Detection]) -> Self {
        let cases = distinct(entry.cases.iter().map(|case| case.passage));
        let detections = distinct(detections.iter().map(|detection| detection.passage));
        Self { entry, cases: match_up(&cases, &detections), detections: match_up(&detections, &cases) }
    }

    pub fn terms(&self, measure: Measure) -> Terms {
        Tally::of(self).terms(measure)
    }
}

pub(super) fn cover(annotation: &Annotation, matches: &[Annotation]) -> f64 {
    let covered: u64 = SIDES.into_iter().map(|side| overlap(annotation, matches, side)).sum();
    covered as f64 / (annotation.susp.length + annotation.src.length) as f64
}

fn overlap(annotation: &Annotation, matches: &[Annotation], side: Side) -> u64 {
    union_size(matches.iter().map(|other| intersection(side(annotation), side(other))))
}

/// Exact repeats count once, and an annotation without any character has no cover to take the mean of.
fn distinct(annotations: impl Iterator<Item = Annotation>) -> Vec<Annotation> {
    let mut distinct = Vec::from_iter(annotations);
    distinct.retain(|annotation| annotation.susp.length > 0 || annotation.src.length > 0);
    distinct.sort_unstable();
    distinct.dedup();
    distinct
}

fn match_up(annotations: &[Annotation], others: &[Annotation]) -> Vec<Matched> {
    let meet = |a: Span, b: Span| a.end() > b.offset && b.end() > a.offset;
    let with_matches = |&annotation: &Annotation| {
        let matches =
            others.iter().filter(|other| meet(annotation.susp, other.susp) && meet(annotation.src, other.src));
        Matched { annotation, matches: matches.copied().collect() }
    };
    annotations.iter().map(with_matches).collect()
}
