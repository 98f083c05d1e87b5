//! Which detections of a pair match which cases, and how much of each other they cover.

use plagbench_corpora::{Annotation, Case, Detection, Entry, Span, Subset};

use super::span_set::{SpanSet, intersection};
use super::sweep::{Sides, Sweep, is_match, sides};
use super::{Measure, ScoreTerms};

/// Belyy's term, which keeps a side's weight above 0.
const LEAST_WEIGHT: f64 = 1e-16;

/// What the matches of a passage cover of one of the two texts, in characters.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Coverage {
    /// The size of the union of the matches.
    pub union: u64,
    /// The part of that union which lies inside the passage.
    pub overlap: u64,
}

impl Coverage {
    /// Adds a match that starts no earlier than those before it, which have `reached` so far. Gives its new characters.
    fn add(&mut self, own: Span, other: Span, reached: &mut u64) -> Option<Span> {
        let offset = other.offset.max(*reached);
        (other.end() > offset).then(|| {
            let new = Span { offset, length: other.end() - offset };
            self.union += new.length;
            self.overlap += intersection(own, new).length;
            *reached = new.end();
            new
        })
    }
}

/// A case with a summary of the detections that match it, or a detection with a summary of the cases that match it.
#[derive(Clone, Debug)]
pub(crate) struct Matched<T> {
    pub item: T,
    /// The number of its matches.
    pub matches: u64,
    passage: Annotation,
    pub(super) coverage: [Coverage; 2],
    /// For a detection, whether it alone covers at least half of some case.
    pub(super) covers_half_a_case: bool,
}

impl<T> Matched<T> {
    pub(super) fn unmatched(item: T, passage: Annotation) -> Self {
        Self { item, matches: 0, passage, coverage: Default::default(), covers_half_a_case: false }
    }

    pub fn passage(&self) -> Annotation {
        self.passage
    }

    /// The share of its characters, both sides pooled, that lie in its matches.
    pub fn cover(&self) -> f64 {
        let [susp, src] = self.coverage;
        (susp.overlap + src.overlap) as f64 / (self.passage.susp.length + self.passage.src.length) as f64
    }

    /// The cover beyond what the lengths of the documents make unavoidable (Belyy, Dubova and Nekrasov 2018).
    pub fn normalized_cover(&self, entry: &Entry) -> f64 {
        let (mut earned, mut possible, mut matches_span_all) = (0.0, 0.0, self.matches > 0);
        for (side, document) in [entry.susp_chars, entry.src_chars].into_iter().enumerate() {
            let (length, Coverage { union, overlap }) = (sides(self.passage)[side].length, self.coverage[side]);
            // Only a case that runs past the end of its text can overlap less than is unavoidable.
            let least = (union + length).saturating_sub(document).min(overlap);
            let weight = ((union.min(length) - least) as f64 + LEAST_WEIGHT) / document.max(1) as f64;
            earned += weight * (overlap - least) as f64;
            possible += weight * (length - least) as f64;
            matches_span_all &= union >= document;
        }
        if matches_span_all || possible == 0.0 { 1.0 } else { earned / possible }
    }

    /// What it adds to the terms of its pair, if it is a case.
    pub fn case_terms(&self, entry: &Entry, measure: Measure) -> ScoreTerms {
        let (detected_cases, matches) = (f64::from(self.matches > 0), self.matches as f64);
        ScoreTerms {
            cases: 1.0,
            case_cover: self.cover_by(entry, measure),
            detected_cases,
            matches,
            ..ScoreTerms::default()
        }
    }

    /// What it adds to the terms of its pair, if it is a detection.
    pub fn detection_terms(&self, entry: &Entry, measure: Measure) -> ScoreTerms {
        ScoreTerms { detections: 1.0, detection_cover: self.cover_by(entry, measure), ..ScoreTerms::default() }
    }

    fn cover_by(&self, entry: &Entry, measure: Measure) -> f64 {
        match measure {
            Measure::Macro => self.cover(),
            Measure::Normalized => self.normalized_cover(entry),
        }
    }
}

/// One pair's distinct cases and detections, each sorted by passage, matched with each other.
pub(crate) struct Matching<'a> {
    pub entry: &'a Entry,
    pub cases: Vec<Matched<&'a Case>>,
    pub detections: Vec<Matched<Detection>>,
    /// For each of the two texts, the characters that a case shares with a detection that matches it.
    pub(super) hits: [SpanSet; 2],
}

impl<'a> Matching<'a> {
    /// `detections` has one list for each entry.
    pub fn all(subset: &'a Subset, detections: &[Vec<Detection>]) -> Vec<Self> {
        assert_eq!(subset.entries.len(), detections.len(), "one list of detections for each entry");
        subset.entries.iter().zip(detections).map(|(entry, found)| Self::new(entry, found)).collect()
    }

    pub fn new(entry: &'a Entry, detections: &[Detection]) -> Self {
        let mut detections = Vec::from_iter(detections.iter().map(|&found| Matched::unmatched(found, found.passage)));
        // Of a repeated detection, the copy that passes the most thresholds is kept.
        detections.sort_by(|a, b| confidence(&b.item).total_cmp(&confidence(&a.item)));
        let cases = entry.cases.iter().map(|case| Matched::unmatched(case, case.passage)).collect();
        let mut pair =
            Self { entry, cases: distinct(cases), detections: distinct(detections), hits: Default::default() };
        if !pair.cases.is_empty() && !pair.detections.is_empty() {
            pair.sweep(0);
            pair.sweep(1);
        }
        pair
    }

    /// The places of the cases that `passage` matches.
    pub fn cases_matching(&self, passage: Annotation) -> impl Iterator<Item = usize> {
        (0..self.cases.len()).filter(move |&place| is_match(&sides(self.cases[place].passage), &sides(passage)))
    }

    /// Measures one text. Each case and each detection meets its matches in the order in which they start there.
    fn sweep(&mut self, side: usize) {
        let mut cases = Sweep::new(self.cases.iter().map(Matched::passage), side);
        let mut cases_reached = vec![0; self.cases.len()];
        let mut detections = Vec::from_iter(&mut self.detections);
        detections.sort_by_key(|detection| sides(detection.passage)[side].offset);
        for detection in detections {
            let (found, mut reached) = (sides(detection.passage), 0);
            for (place, wanted) in cases.matches(found) {
                let case = &mut self.cases[*place];
                if side == 0 {
                    case.matches += 1;
                    detection.matches += 1;
                    detection.covers_half_a_case = detection.covers_half_a_case || covers_half(&found, wanted);
                }
                let new_to_case = case.coverage[side].add(wanted[side], found[side], &mut cases_reached[*place]);
                let new_to_detection = detection.coverage[side].add(found[side], wanted[side], &mut reached);
                // A character that is not new to both of them became a hit through an earlier match.
                if let (Some(a), Some(b)) = (new_to_case, new_to_detection) {
                    self.hits[side].insert(intersection(a, b));
                }
            }
        }
    }
}

/// The highest threshold that a detection passes. One without a confidence passes all.
pub(super) fn confidence(detection: &Detection) -> f64 {
    detection.confidence.unwrap_or(f64::INFINITY)
}

fn covers_half(detection: &Sides, case: &Sides) -> bool {
    let shared = intersection(detection[0], case[0]).length + intersection(detection[1], case[1]).length;
    2 * shared >= case[0].length + case[1].length
}

/// Exact repeats count once, and a passage without any character has no cover to take the mean of.
fn distinct<T>(mut marked: Vec<Matched<T>>) -> Vec<Matched<T>> {
    marked.retain(|one| one.passage.susp.length > 0 || one.passage.src.length > 0);
    marked.sort_by_key(Matched::passage);
    marked.dedup_by_key(|one| one.passage);
    marked
}
