use plagbench_corpora::Subset;
use plagbench_evaluator::Tuning;

use crate::support::{entry, finding, subset};

/// A pair with one case for each of `sources`.
fn corpus(sources: &[usize]) -> Subset {
    subset(sources.iter().enumerate().map(|(susp, &src)| entry(susp, src, "c", &[[0, 9, 0, 9]])).collect())
}

#[test]
fn a_setting_that_is_better_everywhere_keeps_its_score() {
    let subset = corpus(&Vec::from_iter(0..20));
    let tuning = Tuning::new(&subset, &[finding(&subset, |n| n % 4 == 0), finding(&subset, |n| n > 0)]).unwrap();
    let held_out = tuning.cross_validated.unwrap();
    assert_eq!(tuning.scores[1].recall, 0.95);
    assert_eq!(held_out.scores, tuning.scores[1]);
}

#[test]
fn a_setting_that_only_suits_one_source_text_earns_nothing_even_under_another_name() {
    let mut subset = corpus(&[0, 1, 2, 3, 4, 5]);
    subset.entries.iter_mut().enumerate().for_each(|(n, entry)| entry.src_chars = 100 + n as u64 / 2);
    let settings = [0, 1, 2].map(|text| finding(&subset, |n| n / 2 == text));
    let tuning = Tuning::new(&subset, &settings).unwrap();
    let held_out = tuning.cross_validated.unwrap();
    assert_eq!((tuning.scores[0].plagdet, held_out.scores.plagdet, held_out.shares_sources), (0.5, 0.0, false));
}

#[test]
fn one_source_is_shared_and_one_pair_cannot_be_split() {
    let held_out = |subset: Subset| Tuning::new(&subset, &[finding(&subset, |_| true)]).unwrap().cross_validated;
    assert!(held_out(corpus(&[0, 0, 0])).unwrap().shares_sources);
    assert_eq!(held_out(corpus(&[0])), None);
}
