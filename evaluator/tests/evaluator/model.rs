//! Holds every measure to a model that keeps sets of single characters, over the whole corpus at once.

use std::collections::BTreeSet;

use plagbench_corpora::{Annotation, Entry, Pair};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::support::{annotation, entry, evaluate, subset};

pub const CHARS: [u64; 2] = [12, 9];

/// A side, a document and an offset.
type Characters = BTreeSet<(usize, String, u64)>;

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Mark {
    pair: Pair,
    sides: [Characters; 2],
}

impl Mark {
    fn new(pair: &Pair, annotation: &Annotation) -> Self {
        let sides = [(0, &pair.susp, annotation.susp), (1, &pair.src, annotation.src)]
            .map(|(side, name, span)| (span.offset..span.end()).map(|at| (side, name.to_string(), at)).collect());
        Self { pair: pair.clone(), sides }
    }

    fn characters(&self) -> Characters {
        &self.sides[0] | &self.sides[1]
    }

    fn matches(&self, others: &[Mark]) -> Vec<Mark> {
        let meets = |other: &&Mark| (0..2).all(|side| !self.sides[side].is_disjoint(&other.sides[side]));
        others.iter().filter(meets).cloned().collect()
    }

    fn covered(&self, others: &[Mark]) -> Characters {
        &self.characters() & &union(&self.matches(others))
    }

    fn cover(&self, others: &[Mark]) -> f64 {
        self.covered(others).len() as f64 / self.characters().len() as f64
    }

    fn normalized_cover(&self, others: &[Mark]) -> f64 {
        let matched = union(&self.matches(others));
        if matched.len() as u64 == CHARS[0] + CHARS[1] {
            return 1.0;
        }
        let (mut earned, mut possible) = (0.0, 0.0);
        for (side, own) in self.sides.iter().enumerate() {
            let (d, l) = (CHARS[side] as f64, own.len() as f64);
            let u = matched.iter().filter(|character| character.0 == side).count() as f64;
            let (low, high) = ((u + l - d).max(0.0), u.min(l));
            let weight = (high - low + 1e-16) / d;
            earned += weight * (own.intersection(&matched).count() as f64 - low);
            possible += weight * (l - low);
        }
        earned / possible
    }
}

fn union(marks: &[Mark]) -> Characters {
    marks.iter().flat_map(Mark::characters).collect()
}

fn mean(marks: &[Mark], value: impl Fn(&Mark) -> f64) -> f64 {
    marks.iter().map(value).sum::<f64>() / marks.len() as f64
}

fn share_of_pairs(marks: &[Mark], good: impl Fn(&Mark) -> bool) -> f64 {
    let all: BTreeSet<_> = marks.iter().map(|mark| &mark.pair).collect();
    marks.iter().filter(|mark| good(mark)).map(|mark| &mark.pair).collect::<BTreeSet<_>>().len() as f64
        / all.len() as f64
}

/// Precision and recall: macro, micro, normalized, case level and document level.
fn model(cases: &[Mark], detections: &[Mark]) -> [(f64, f64); 5] {
    if cases.is_empty() || detections.is_empty() {
        let score = f64::from(cases.is_empty() && detections.is_empty());
        return [(score, score); 5];
    }
    let hits = cases.iter().flat_map(|case| case.covered(detections)).collect::<Characters>().len() as f64;
    let found = |case: &Mark| case.cover(detections) >= 0.5;
    let right = |r: &Mark| r.cover(cases) >= 0.5 && cases.iter().any(|case| case.cover(std::slice::from_ref(r)) >= 0.5);
    [
        (mean(detections, |r| r.cover(cases)), mean(cases, |s| s.cover(detections))),
        (hits / union(detections).len() as f64, hits / union(cases).len() as f64),
        (mean(detections, |r| r.normalized_cover(cases)), mean(cases, |s| s.normalized_cover(detections))),
        (mean(detections, |r| right(r).into()), mean(cases, |s| found(s).into())),
        (share_of_pairs(detections, right), share_of_pairs(cases, found)),
    ]
}

fn marks<'a>(pairs: impl Iterator<Item = (&'a Pair, &'a Vec<Annotation>)>) -> Vec<Mark> {
    let marks = pairs.flat_map(|(pair, annotations)| annotations.iter().map(|annotation| Mark::new(pair, annotation)));
    marks.collect::<BTreeSet<_>>().into_iter().collect()
}

pub fn annotations() -> impl Strategy<Value = Vec<Annotation>> {
    let span = |chars: u64| {
        let inside = (0..chars, 0..chars).prop_map(|(a, b)| (a.min(b), a.abs_diff(b) + 1));
        prop_oneof![3 => inside, 2 => (0..chars - 1, 1..3_u64), 1 => Just((0, chars))]
    };
    prop::collection::vec((span(CHARS[0]), span(CHARS[1])).prop_map(|((a, b), (c, d))| annotation([a, b, c, d])), 0..5)
}

pub fn seeded() -> ProptestConfig {
    ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() }
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn every_measure_agrees_with_the_model(pairs in prop::collection::vec((annotations(), annotations()), 1..5)) {
        let (truth, found): (Vec<_>, Vec<_>) = pairs.into_iter().unzip();
        // Four pairs over two suspicious documents and two sources, so that documents are shared.
        let pair = |(n, cases): (usize, &Vec<Annotation>)| Entry { cases: cases.iter().map(|&case| case.into()).collect(), susp_chars: CHARS[0], src_chars: CHARS[1], ..entry(n / 2, n % 2, "c", &[]) };
        let subset = subset(truth.iter().enumerate().map(pair).collect());
        let scores = evaluate(&subset, &Vec::from_iter(found.iter().map(|found| found.iter().map(|&passage| passage.into()).collect()))).all;

        let cases = marks(subset.entries.iter().map(|entry| &entry.pair).zip(&truth));
        let detections = marks(subset.entries.iter().map(|entry| &entry.pair).zip(&found));
        let detected: Vec<Mark> = cases.iter().filter(|case| !case.matches(&detections).is_empty()).cloned().collect();
        let granularity = if detected.is_empty() { 1.0 } else { mean(&detected, |case| case.matches(&detections).len() as f64) };

        let characters = [scores.r#macro, scores.micro, scores.normalized.unwrap()].map(|s| (s.precision, s.recall, s.plagdet, granularity));
        let wholes = [scores.case, scores.document].map(|s| (s.precision, s.recall, s.f1, 1.0));
        for ((precision, recall, combined, pieces), (p, r)) in characters.into_iter().chain(wholes).zip(model(&cases, &detections)) {
            let f1 = if p + r == 0.0 { 0.0 } else { 2.0 * p * r / (p + r) };
            for (ours, expected) in [(precision, p), (recall, r), (combined, f1 / (1.0 + pieces).log2())] {
                prop_assert!((ours - expected).abs() < 1e-12, "{ours} is not {expected} in {scores:?}");
                prop_assert!((0.0..=1.0).contains(&ours));
            }
        }
        prop_assert_eq!(scores.r#macro.granularity, granularity);
        let matching: Vec<Mark> = detections.iter().filter(|found| !found.matches(&cases).is_empty()).cloned().collect();
        let cases_per_detection = if matching.is_empty() { 1.0 } else { mean(&matching, |found| found.matches(&cases).len() as f64) };
        prop_assert_eq!(scores.cases_per_detection, cases_per_detection);
    }
}
