//! The best of several settings, and a score for that choice which the choosing does not flatter.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use plagbench_corpora::{Detection, Entry, Subset};
use rand::seq::SliceRandom;

use super::generator;
use crate::measures::{Matching, ScoreTerms};
use crate::{CharacterLevel, Measure, NoTruth};

const FOLDS: usize = 5;

/// The macro scores of several settings on one subset.
#[derive(Clone, Debug, PartialEq)]
pub struct Tuning {
    /// In the order of the settings.
    pub scores: Vec<CharacterLevel>,
    /// Absent where fewer than two pairs have a case.
    pub cross_validated: Option<CrossValidated>,
}

/// Each fold, run with the setting that is best on the other folds, and all folds scored together.
#[derive(Clone, Debug, PartialEq)]
pub struct CrossValidated {
    pub scores: CharacterLevel,
    /// Whether folds had to share a source text, because all cases have the same one.
    pub shares_sources: bool,
}

impl Tuning {
    /// Each of `settings`, of which there is at least one, has a list of detections for each entry of `subset`.
    pub fn new(subset: &Subset, settings: &[impl AsRef<[Vec<Detection>]>]) -> Result<Self, NoTruth> {
        NoTruth::check(subset)?;
        let terms_of = |found| Matching::all(subset, found).iter().map(|pair| pair.terms(Measure::Macro)).collect();
        let terms: Vec<Vec<ScoreTerms>> = settings.iter().map(|setting| terms_of(setting.as_ref())).collect();
        let scores: Vec<CharacterLevel> = terms.iter().map(|pairs| sum(pairs, |_| true).scores()).collect();
        Ok(Self { scores, cross_validated: cross_validate(&subset.entries, &terms) })
    }
}

fn cross_validate(entries: &[Entry], terms: &[Vec<ScoreTerms>]) -> Option<CrossValidated> {
    // One text can go by several names, but it has one length.
    let by_source =
        assign_folds(entries, |entry| entry.src_chars).or_else(|| assign_folds(entries, |entry| &entry.pair.src));
    let shares_sources = by_source.is_none();
    let fold_of = by_source.or_else(|| assign_folds(entries, |entry| &entry.pair))?;
    let pick = |fold| best(terms.iter().map(|pairs| sum(pairs, |place| fold_of[place] != fold).scores()));
    let picks: Vec<usize> = (0..=*fold_of.iter().max()?).map(pick).collect();
    let held_out: ScoreTerms = fold_of.iter().enumerate().map(|(place, &fold)| terms[picks[fold]][place]).sum();
    Some(CrossValidated { scores: held_out.scores(), shares_sources })
}

/// Each entry's fold. Entries with one key stay together, and every fold has a case. `None` if that leaves one fold.
fn assign_folds<'a, K: Ord>(entries: &'a [Entry], key: impl Fn(&'a Entry) -> K) -> Option<Vec<usize>> {
    let mut groups = BTreeMap::<K, Vec<usize>>::new();
    for (place, entry) in entries.iter().enumerate() {
        groups.entry(key(entry)).or_default().push(place);
    }
    let with_cases = |group: Vec<usize>| (group.iter().map(|&place| entries[place].cases.len()).sum(), group);
    let mut groups: Vec<(usize, Vec<usize>)> = groups.into_values().map(with_cases).collect();
    groups.shuffle(&mut generator(0));
    groups.sort_by_key(|&(cases, _)| Reverse(cases));

    let folds = FOLDS.min(groups.iter().filter(|&&(cases, _)| cases > 0).count());
    if folds < 2 {
        return None;
    }
    let mut fold_of = vec![0; entries.len()];
    let (mut fold_cases, mut fold_pairs) = (vec![0; folds], vec![0; folds]);
    for (cases, group) in groups {
        let load = if cases > 0 { &fold_cases } else { &fold_pairs };
        let lightest = (0..folds).min_by_key(|&fold| load[fold])?;
        fold_cases[lightest] += cases;
        fold_pairs[lightest] += group.len();
        group.into_iter().for_each(|place| fold_of[place] = lightest);
    }
    Some(fold_of)
}

fn sum(pairs: &[ScoreTerms], keep: impl Fn(usize) -> bool) -> ScoreTerms {
    pairs.iter().enumerate().filter(|&(place, _)| keep(place)).map(|(_, &terms)| terms).sum()
}

fn best(scores: impl Iterator<Item = CharacterLevel>) -> usize {
    let highest_first = scores.enumerate().min_by(|(_, a), (_, b)| b.plagdet.total_cmp(&a.plagdet));
    highest_first.expect("at least one setting").0
}
