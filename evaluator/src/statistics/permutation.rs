//! The paired permutation test, also known as approximate randomization.
//!
//! If two systems do not differ, swapping their detections on any pairs gives an equally likely outcome. The test
//! rests on nothing else, so unlike a bootstrap test it keeps its level on small and skewed samples.

use rand::Rng;

use super::{Figure, generator};
use crate::measures::ScoreTerms;

/// Differences that are this close are equal but for rounding.
const TIE: f64 = 1e-10;

/// The two-sided p-value of the difference in `figure` between two systems, given their terms for the same units.
pub(super) fn p_value(first: &[ScoreTerms], second: &[ScoreTerms], figure: Figure, permutations: usize) -> f64 {
    p_value_of_mean(&[[first, second]], figure, permutations)
}

/// The same for the mean of `figure` over several corpora. Each permutation swaps units in all of them.
pub(super) fn p_value_of_mean(corpora: &[[&[ScoreTerms]; 2]], figure: Figure, permutations: usize) -> f64 {
    let mut generator = generator(0);
    let (mut observed, mut gaps) = (0.0, vec![0.0; permutations]);
    for [first, second] in corpora {
        let (first_sum, second_sum): (ScoreTerms, ScoreTerms) =
            (first.iter().copied().sum(), second.iter().copied().sum());
        let gap =
            |shift: ScoreTerms| figure.of((first_sum + shift).scores()) - figure.of((second_sum - shift).scores());
        observed += gap(ScoreTerms::default());
        let shifts = random_shifts(first, second, permutations, &mut generator);
        gaps.iter_mut().zip(shifts).for_each(|(sum, shift)| *sum += gap(shift));
    }
    let as_extreme = gaps.into_iter().filter(|gap| gap.abs() >= observed.abs() - TIE).count();
    // The observed outcome counts as one of the permutations, so the p-value is never 0.
    (as_extreme + 1) as f64 / (permutations + 1) as f64
}

/// For each permutation, what its swaps add to the first system's sum and take from the second's.
fn random_shifts(
    first: &[ScoreTerms],
    second: &[ScoreTerms],
    permutations: usize,
    generator: &mut impl Rng,
) -> Vec<ScoreTerms> {
    let swaps: Vec<ScoreTerms> = first.iter().zip(second).filter(|(a, b)| a != b).map(|(&a, &b)| b - a).collect();
    // One random byte decides the swaps of eight pairs, whose 256 possible sums are worked out once.
    let (mut shifts, mut bytes) = (vec![ScoreTerms::default(); permutations], vec![0; permutations]);
    for eight in swaps.chunks(8) {
        let sums = subset_sums(eight);
        generator.fill_bytes(&mut bytes);
        for (shift, &byte) in shifts.iter_mut().zip(&bytes) {
            *shift = *shift + sums[usize::from(byte) & (sums.len() - 1)];
        }
    }
    shifts
}

fn subset_sums(terms: &[ScoreTerms]) -> Vec<ScoreTerms> {
    let mut sums = vec![ScoreTerms::default()];
    for &term in terms {
        for without in 0..sums.len() {
            sums.push(sums[without] + term);
        }
    }
    sums
}

#[cfg(test)]
mod tests {
    use rand::RngExt;
    use rand::rngs::ChaCha8Rng;

    use super::*;

    const TRIALS: usize = 1000;

    /// A simulated system's terms for a pair. `skill` is the chance that it finds a case.
    fn simulate(cases: usize, difficulty: f64, skill: f64, generator: &mut ChaCha8Rng) -> ScoreTerms {
        let mut terms = ScoreTerms { cases: cases as f64, ..ScoreTerms::default() };
        for _ in 0..cases {
            if generator.random_bool(skill) {
                let pieces = if generator.random_bool(0.1) { 3.0 } else { 1.0 };
                terms.case_cover += 1.0 - difficulty * generator.random::<f64>();
                terms.detection_cover += pieces * generator.random_range(0.7..1.0);
                terms.detected_cases += 1.0;
                terms.matches += pieces;
            }
        }
        let burst = if generator.random_bool(0.05) { generator.random_range(1..30) } else { 0 };
        ScoreTerms { detections: terms.matches + f64::from(burst), ..terms }
    }

    fn rejection_rate(cases_per_pair: &[usize], skills: [f64; 2]) -> f64 {
        let mut generator = generator(7);
        let rejects = |_: &usize| {
            let pair = |&cases: &usize| {
                let difficulty = generator.random();
                skills.map(|skill| simulate(cases, difficulty, skill, &mut generator)).into()
            };
            let (first, second): (Vec<ScoreTerms>, Vec<ScoreTerms>) = cases_per_pair.iter().map(pair).unzip();
            p_value(&first, &second, Figure::Plagdet, 199) <= 0.05
        };
        (0..TRIALS).filter(rejects).count() as f64 / TRIALS as f64
    }

    #[test]
    fn systems_that_do_not_differ_are_told_apart_about_one_time_in_twenty() {
        let samples = [
            ("ordinary", [0, 1, 1, 2].repeat(25)),
            ("small", vec![1; 10]),
            ("mostly clean", [0, 0, 0, 0, 1].repeat(12)),
            ("one pair has most cases", [vec![60], vec![1; 14]].concat()),
        ];
        for (name, cases_per_pair) in samples {
            let rate = rejection_rate(&cases_per_pair, [0.8, 0.8]);
            println!("{name}: {rate}");
            // Three standard errors of a rate of 5% over the trials.
            assert!((rate - 0.05).abs() < 0.021, "{name}: {rate}");
        }
    }

    #[test]
    fn a_real_difference_is_mostly_found() {
        assert!(rejection_rate(&[2; 100], [0.9, 0.4]) > 0.9);
    }

    #[test]
    fn winning_every_pair_has_the_sign_tests_p_value() {
        let missed = ScoreTerms { cases: 1.0, ..ScoreTerms::default() };
        let found = ScoreTerms {
            detections: 1.0,
            case_cover: 1.0,
            detection_cover: 1.0,
            detected_cases: 1.0,
            matches: 1.0,
            ..missed
        };
        for pairs in [1, 3, 5, 9] {
            let (p, exact) = (
                p_value(&vec![found; pairs], &vec![missed; pairs], Figure::Plagdet, 50_000),
                2.0 / f64::from(1 << pairs),
            );
            assert!((p / exact - 1.0).abs() < 0.2, "{pairs} pairs: {p}, not {exact}");
        }
        assert_eq!(p_value(&[found, missed], &[found, missed], Figure::Plagdet, 100), 1.0);
    }
}
