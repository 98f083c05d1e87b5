//! Several systems on the same pairs: scores with intervals, and a test for every two of them.

mod render;

use plagbench_corpora::{Detection, Subset};
use rayon::prelude::*;

use crate::measures::{Matching, Tally, Terms, categories};
use crate::statistics::{Interval, holm, p_value, resample};
use crate::{CharacterLevel, Counts, Evaluation, Measure, NoTruth, Signature};

const RESAMPLES: usize = 10_000;
const ALPHA: f64 = 0.05;

/// With so many permutations for each test of the family, the smallest corrected p-value stays well below [`ALPHA`].
const PERMUTATIONS_PER_TEST: usize = 100;

/// One detector's output.
#[derive(Clone, Debug)]
pub struct System {
    pub name: String,
    /// One list for each entry of the subset.
    pub detections: Vec<Vec<Detection>>,
    pub signature: Signature,
    /// What a reader of its scores should know.
    pub notes: Vec<String>,
}

impl System {
    /// The notes, after a warning if the run is incomplete.
    pub fn all_notes(&self) -> impl Iterator<Item = String> {
        self.signature.warning().into_iter().chain(self.notes.iter().cloned())
    }

    pub fn evaluate(&self, subset: &Subset) -> Result<Evaluation, NoTruth> {
        let evaluation = Evaluation::new(subset, &self.detections, self.signature.clone())?;
        Ok(Evaluation { notes: self.notes.clone(), ..evaluation })
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Comparison {
    measure: Measure,
    permutations: usize,
    systems: Vec<(String, Evaluation)>,
    /// The categories by name, then all pairs.
    groups: Vec<Group>,
}

/// The comparison on one category, or on all pairs.
#[derive(Clone, Debug, PartialEq)]
struct Group {
    category: Option<String>,
    /// One for each system.
    estimates: Vec<Estimate>,
    tests: Vec<Test>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct Estimate {
    counts: Counts,
    scores: CharacterLevel,
    plagdet: Interval,
    precision: Interval,
    recall: Interval,
}

/// The difference in plagdet between two systems, which are given by their places.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Test {
    ahead: usize,
    behind: usize,
    difference: f64,
    interval: Interval,
    p: f64,
    p_holm: f64,
}

impl Test {
    fn is_significant(&self) -> bool {
        self.p_holm <= ALPHA
    }
}

impl Comparison {
    /// `systems` is not empty. With one system there are intervals and no tests.
    pub fn new(subset: &Subset, systems: &[System], measure: Measure) -> Result<Self, NoTruth> {
        let (mut evaluations, mut tallies) = (Vec::new(), Vec::<Vec<Tally>>::new());
        for system in systems {
            evaluations.push((system.name.clone(), system.evaluate(subset)?));
            tallies.push(Matching::all(subset, &system.detections)?.iter().map(Tally::of).collect());
        }

        let mut members: Vec<_> = categories(subset).into_iter().map(|(name, places)| (Some(name), places)).collect();
        // A category that holds every pair would be tested twice, and make the correction stricter for nothing.
        let twin = members.iter().position(|(_, places)| places.len() == subset.entries.len());
        if twin.is_none() {
            members.push((None, (0..subset.entries.len()).collect()));
        }

        let family = members.len() * systems.len() * (systems.len() - 1) / 2;
        let permutations = RESAMPLES.max(family * PERMUTATIONS_PER_TEST);
        let compare = |(category, places): (Option<&str>, Vec<usize>)| {
            let own = |pairs: &Vec<Tally>| places.iter().map(|&place| pairs[place]).collect();
            Group::new(category, &tallies.iter().map(own).collect::<Vec<_>>(), measure, permutations)
        };
        let mut groups: Vec<Group> = members.into_iter().map(compare).collect();

        let p_values: Vec<f64> = groups.iter().flat_map(|group| &group.tests).map(|test| test.p).collect();
        for (test, p_holm) in groups.iter_mut().flat_map(|group| &mut group.tests).zip(holm(&p_values)) {
            test.p_holm = p_holm;
        }
        if let Some(twin) = twin {
            groups.push(Group { category: None, ..groups[twin].clone() });
        }
        Ok(Self { measure, permutations, systems: evaluations, groups })
    }
}

impl Group {
    /// Its tests are not yet corrected.
    fn new(category: Option<&str>, systems: &[Vec<Tally>], measure: Measure, permutations: usize) -> Self {
        let terms: Vec<Vec<Terms>> =
            systems.iter().map(|pairs| pairs.iter().map(|tally| tally.terms(measure)).collect()).collect();
        let resamples = resample(&terms, RESAMPLES);
        let estimate = |(system, pairs): (usize, &Vec<Tally>)| {
            let total: Tally = pairs.iter().copied().sum();
            let resampled = || resamples.iter().map(|scores| scores[system]);
            Estimate {
                counts: total.counts(),
                scores: total.terms(measure).scores(),
                plagdet: Interval::of(resampled().map(|scores| scores.plagdet)),
                precision: Interval::of(resampled().map(|scores| scores.precision)),
                recall: Interval::of(resampled().map(|scores| scores.recall)),
            }
        };
        let estimates: Vec<Estimate> = systems.iter().enumerate().map(estimate).collect();

        let plagdet = |system: usize| estimates[system].scores.plagdet;
        let mut ranking: Vec<usize> = (0..systems.len()).collect();
        ranking.sort_by(|&a, &b| plagdet(b).total_cmp(&plagdet(a)));
        let duels: Vec<(usize, usize)> = (ranking.iter().enumerate())
            .flat_map(|(rank, &ahead)| ranking[rank + 1..].iter().map(move |&behind| (ahead, behind)))
            .collect();
        let test = |(ahead, behind): (usize, usize)| {
            let p = p_value(&terms[ahead], &terms[behind], permutations);
            let interval = Interval::of(resamples.iter().map(|scores| scores[ahead].plagdet - scores[behind].plagdet));
            Test { ahead, behind, difference: plagdet(ahead) - plagdet(behind), interval, p, p_holm: p }
        };
        let tests = duels.into_par_iter().map(test).collect();
        Self { category: category.map(str::to_owned), estimates, tests }
    }

    /// The systems over which `system` has a significant win, in their order.
    fn beaten_by(&self, system: usize) -> Vec<usize> {
        let wins = self.tests.iter().filter(|test| test.ahead == system && test.is_significant());
        let mut beaten: Vec<usize> = wins.map(|test| test.behind).collect();
        beaten.sort_unstable();
        beaten
    }
}
