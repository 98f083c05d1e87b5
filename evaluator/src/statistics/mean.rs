//! Each system's mean plagdet over several corpora, with its interval and a test for every two systems.
//!
//! The corpora are fixed, and each counts the same. Their units are resampled and swapped within each of them.

use std::ops::Range;

use rayon::prelude::*;

use super::bootstrap::{Interval, resample};
use super::group::PERMUTATIONS_PER_TEST;
use super::holm::holm;
use super::permutation::p_value_of_mean;
use super::{Figure, GroupResults, RESAMPLES, Test};

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Means {
    /// One for each system.
    pub estimates: Vec<(f64, Interval)>,
    /// In the order of the ranking.
    pub tests: Vec<Test>,
}

impl Means {
    /// Every sample has the same runs. `systems` gives the places of each system's runs, which differ in their seeds.
    pub fn new(corpora: &[GroupResults], systems: &[Range<usize>]) -> Self {
        if corpora.is_empty() || systems.is_empty() {
            return Self::default();
        }
        let of_run = |run: usize| mean(corpora.iter().map(|sample| sample.scores[run].plagdet));
        let scores = Vec::from_iter(systems.iter().map(|runs| mean(runs.clone().map(of_run))));
        let draws = Vec::from_iter(corpora.iter().enumerate().map(|(at, one)| resample(&one.terms, RESAMPLES, at)));
        let resampled = |system: usize, draw: usize| {
            mean(systems[system].clone().map(|run| mean(draws.iter().map(|corpus| corpus[draw][run].plagdet))))
        };

        let mut ranking = Vec::from_iter(0..systems.len());
        ranking.sort_by(|&a, &b| scores[b].total_cmp(&scores[a]));
        let behind = |(rank, &ahead): (usize, &usize)| ranking[rank + 1..].iter().map(move |&behind| (ahead, behind));
        let every_two = Vec::from_iter(ranking.iter().enumerate().flat_map(behind));
        let permutations = RESAMPLES.max(every_two.len() * PERMUTATIONS_PER_TEST);
        let p_of_runs = |ahead: usize, behind: usize| {
            let terms = Vec::from_iter(corpora.iter().map(|one| [&one.terms[ahead][..], &one.terms[behind]]));
            if of_run(ahead) < of_run(behind) { 1.0 } else { p_value_of_mean(&terms, Figure::Plagdet, permutations) }
        };
        let test = |(ahead, behind): (usize, usize)| {
            // A win must hold whichever seeds are taken, so the least favourable two decide.
            let each = systems[ahead].clone().flat_map(|a| systems[behind].clone().map(move |b| p_of_runs(a, b)));
            let p = each.fold(0.0, f64::max);
            let interval = Interval::of((0..RESAMPLES).map(|draw| resampled(ahead, draw) - resampled(behind, draw)));
            Test { ahead, behind, difference: scores[ahead] - scores[behind], interval, p, p_holm: p }
        };
        let mut tests: Vec<Test> = every_two.into_par_iter().map(test).collect();
        let corrected = holm(&Vec::from_iter(tests.iter().map(|test| test.p)));
        tests.iter_mut().zip(corrected).for_each(|(test, p_holm)| test.p_holm = p_holm);

        let interval = |system| Interval::of((0..RESAMPLES).map(|draw| resampled(system, draw)));
        Self { estimates: scores.iter().enumerate().map(|(system, &score)| (score, interval(system))).collect(), tests }
    }
}

pub(crate) fn mean(values: impl ExactSizeIterator<Item = f64>) -> f64 {
    let count = values.len() as f64;
    values.sum::<f64>() / count
}
