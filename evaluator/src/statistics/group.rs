//! Several systems on one group of units: each one's scores with intervals, and a test for every two of them.

use rayon::prelude::*;
use serde_json::{Value, json};

use super::bootstrap::{Interval, resample};
use super::figure::Figure;
use super::holm::holm;
use super::permutation::p_value;
use crate::CharacterLevel;
use crate::measures::ScoreTerms;

pub(crate) const RESAMPLES: usize = 10_000;
pub(crate) const ALPHA: f64 = 0.05;

/// With so many permutations for each test of the family, the smallest corrected p-value stays well below [`ALPHA`].
pub(super) const PERMUTATIONS_PER_TEST: usize = 100;

/// What the systems found in one group.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct GroupResults {
    /// Each system's scores on the whole group.
    pub scores: Vec<CharacterLevel>,
    /// Each system's terms for each unit.
    pub terms: Vec<Vec<ScoreTerms>>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct ResampledGroup {
    /// One for each system.
    pub estimates: Vec<Estimate>,
    /// In the order of the ranking, so the best system's tests come first.
    pub tests: Vec<Test>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Estimate {
    pub scores: CharacterLevel,
    /// In the order of [`Figure::ALL`].
    intervals: [Interval; 4],
    /// How many units were resampled.
    pub units: usize,
}

/// The difference between two systems, which are given by their places.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Test {
    pub ahead: usize,
    pub behind: usize,
    pub difference: f64,
    pub interval: Interval,
    pub p: f64,
    pub p_holm: f64,
}

/// Tests `figure` in every sample, with one correction over all those tests. Also gives the number of permutations.
pub(crate) fn test_family(samples: &[GroupResults], figure: Figure) -> (Vec<ResampledGroup>, usize) {
    let family: usize = samples.iter().map(|sample| sample.scores.len() * (sample.scores.len() - 1) / 2).sum();
    let permutations = RESAMPLES.max(family * PERMUTATIONS_PER_TEST);
    let mut groups = Vec::from_iter(samples.iter().map(|sample| ResampledGroup::new(sample, figure, permutations)));
    let p_values: Vec<f64> = groups.iter().flat_map(|group| &group.tests).map(|test| test.p).collect();
    for (test, p_holm) in groups.iter_mut().flat_map(|group| &mut group.tests).zip(holm(&p_values)) {
        test.p_holm = p_holm;
    }
    (groups, permutations)
}

impl ResampledGroup {
    /// Its tests are not yet corrected.
    fn new(GroupResults { scores, terms }: &GroupResults, figure: Figure, permutations: usize) -> Self {
        let resamples = resample(terms, RESAMPLES, 0);
        let estimate = |(system, &scores): (usize, &CharacterLevel)| {
            let interval = |figure: Figure| Interval::of(resamples.iter().map(|all| figure.of(all[system])));
            Estimate { scores, intervals: Figure::ALL.map(interval), units: terms[system].len() }
        };

        let mut ranking: Vec<usize> = (0..scores.len()).collect();
        ranking.sort_by(|&a, &b| figure.of(scores[b]).total_cmp(&figure.of(scores[a])));
        let every_two: Vec<(usize, usize)> = (ranking.iter().enumerate())
            .flat_map(|(rank, &ahead)| ranking[rank + 1..].iter().map(move |&behind| (ahead, behind)))
            .collect();
        let test = |(ahead, behind): (usize, usize)| {
            let difference = |all: &Vec<CharacterLevel>| figure.of(all[ahead]) - figure.of(all[behind]);
            let p = p_value(&terms[ahead], &terms[behind], figure, permutations);
            let interval = Interval::of(resamples.iter().map(difference));
            Test { ahead, behind, difference: difference(scores), interval, p, p_holm: p }
        };
        let tests = every_two.into_par_iter().map(test).collect();
        Self { estimates: scores.iter().enumerate().map(estimate).collect(), tests }
    }

    /// The systems over which `system` has a significant win, in their order.
    pub fn beaten_by(&self, system: usize) -> Vec<usize> {
        let wins = self.tests.iter().filter(|test| test.ahead == system && test.is_significant());
        let mut beaten: Vec<usize> = wins.map(|test| test.behind).collect();
        beaten.sort_unstable();
        beaten
    }

    pub fn test_between(&self, a: usize, b: usize) -> Option<&Test> {
        self.tests.iter().find(|test| [(a, b), (b, a)].contains(&(test.ahead, test.behind)))
    }
}

impl Estimate {
    pub fn interval(&self, figure: Figure) -> Interval {
        self.intervals[figure as usize]
    }

    /// An object with a key for each of `figures`, and with their `intervals`.
    pub fn to_json(self, figures: &[Figure]) -> Value {
        let mut object: Value = figures.iter().map(|figure| (figure.name(), figure.of(self.scores))).collect();
        object["intervals"] = figures.iter().map(|&figure| (figure.name(), json!(self.interval(figure)))).collect();
        object
    }

    /// A figure with its interval, for a person. A single unit has none, as its resamples all agree and prove nothing.
    pub fn to_text(self, figure: Figure, digits: usize) -> String {
        let interval = (self.units > 1).then(|| format!(" {:.digits$}", self.interval(figure)));
        format!("{:.digits$}{}", figure.of(self.scores), interval.unwrap_or_default())
    }
}

impl Test {
    /// `name` gives the name of the system at a place.
    pub fn to_json<'a>(self, name: impl Fn(usize) -> &'a str) -> Value {
        json!({
            "ahead": name(self.ahead),
            "behind": name(self.behind),
            "difference": self.difference,
            "interval": self.interval,
            "p": self.p,
            "p_holm": self.p_holm,
            "significant": self.is_significant(),
        })
    }

    pub fn is_significant(&self) -> bool {
        self.p_holm <= ALPHA
    }
}
