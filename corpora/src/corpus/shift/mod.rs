//! Finds out whether a corpus's truth has shifted against its texts, as it does when Git converts their line ends.
//!
//! The verdict is about the corpus, whatever is selected from it. A few pairs that are out of line do not make it,
//! because published corpora have such pairs.

pub(super) mod borders;
pub(super) mod verbatim;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use borders::{Borders, borders_inside_words};

use super::Corpus;
use super::catalog::PairRecord;
use crate::{Annotation, Miscount, Pair, Shift, Side};

/// About this many pairs are tried, from all categories alike, and at most this many cases of each.
const SAMPLE_PAIRS: usize = 160;
const SAMPLE_CASES: usize = 8;
/// The share of the pairs that must be out of line, where another way of counting explains them and where none does.
const SHARE_IF_EXPLAINED: f64 = 0.05;
const SHARE_IF_UNEXPLAINED: f64 = 0.25;

type SampledPairs<'a> = [(&'a Pair, &'a PairRecord)];

impl Corpus {
    /// `None` where the truth fits, as far as a sample of its pairs shows.
    pub(super) fn shift(&self) -> Option<&Shift> {
        let find = || {
            let sample = self.sample_with_cases();
            self.shift_of_copies(&sample).or_else(|| self.shift_of_borders(&sample))
        };
        self.shift.get_or_init(find).as_ref()
    }

    fn sample_with_cases(&self) -> Vec<(&Pair, &PairRecord)> {
        let mut by_category: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for (pair, record) in self.true_pairs() {
            by_category.entry(record.categories.first()).or_default().push((pair, record));
        }
        let each = SAMPLE_PAIRS.div_ceil(by_category.len().max(1));
        let sample = by_category.into_values().flat_map(|pairs| spread(pairs.into_iter(), each));
        spread(Vec::from_iter(sample).into_iter(), 2 * SAMPLE_PAIRS).collect()
    }

    /// The pairs of `sample` with their numbers and texts. An unreadable text is reported where it is selected.
    fn with_texts<'a>(
        &self,
        sample: &SampledPairs<'a>,
    ) -> impl Iterator<Item = (usize, &'a PairRecord, [Arc<str>; 2])> {
        sample.iter().enumerate().filter_map(|(number, &(pair, record))| {
            Some((number, record, [self.text(Side::Susp, &pair.susp).ok()?, self.text(Side::Src, &pair.src).ok()?]))
        })
    }

    fn shift_of_copies(&self, sample: &SampledPairs) -> Option<Shift> {
        let sample = Vec::from_iter(sample.iter().copied().filter(|(_, record)| !record.verbatim.is_empty()));
        let mut by_cause: BTreeMap<Option<Miscount>, BTreeSet<usize>> = BTreeMap::new();
        for (number, record, [susp, src]) in self.with_texts(&sample) {
            let marked =
                spread(record.verbatim.iter(), SAMPLE_CASES).map(|case| [(&*susp, case.susp), (&*src, case.src)]);
            let cause = marked.filter(|&sides| !verbatim::lines_up(sides)).find_map(|sides| {
                let count = verbatim::count_that_lines_up(sides);
                (count.is_some() || verbatim::copy_lies_elsewhere(sides)).then_some(count)
            });
            if let Some(cause) = cause {
                by_cause.entry(cause).or_default().insert(number);
            }
        }
        let (&cause, _) = by_cause.iter().max_by_key(|(_, pairs)| pairs.len())?;
        verdict(cause, &by_cause.into_values().flatten().collect(), &sample)
    }

    fn shift_of_borders(&self, sample: &SampledPairs) -> Option<Shift> {
        let cases = |record| spread(PairRecord::passages(record), SAMPLE_CASES);
        let cuts_a_word = |(_, record, [susp, src]): &(usize, _, [Arc<str>; 2])| {
            cases(*record)
                .any(|case: Annotation| borders_inside_words(susp, case.susp) + borders_inside_words(src, case.src) > 0)
        };
        // Most corpora end here, before any text is counted in another way.
        if !are_enough(self.with_texts(sample).filter(cuts_a_word).count(), sample.len(), true) {
            return None;
        }

        let (mut in_susp, mut in_src) = (Borders::default(), Borders::default());
        for (number, record, [susp, src]) in self.with_texts(sample) {
            in_susp.add(number, &susp, cases(record).map(|case| case.susp));
            in_src.add(number, &src, cases(record).map(|case| case.src));
        }
        let mut explanations = [&in_susp, &in_src].into_iter().filter_map(Borders::explanation);
        explanations.find_map(|(cause, pairs)| verdict(Some(cause), pairs, sample))
    }
}

/// The shift of the corpus, if enough pairs of `sample`, or many of one category, are `out_of_line`.
fn verdict(cause: Option<Miscount>, out_of_line: &BTreeSet<usize>, sample: &SampledPairs) -> Option<Shift> {
    let example = sample[*out_of_line.first()?].0.clone();
    let mut by_category: BTreeMap<_, (usize, usize)> = BTreeMap::new();
    for (number, (_, record)) in sample.iter().enumerate() {
        let (shifted, tried) = by_category.entry(record.categories.first()).or_default();
        (*shifted, *tried) = (*shifted + usize::from(out_of_line.contains(&number)), *tried + 1);
    }
    let has_shifted = are_enough(out_of_line.len(), sample.len(), cause.is_some())
        || by_category.into_values().any(|(shifted, tried)| are_enough(shifted, tried, false));
    has_shifted.then_some(Shift { cause, pairs: (out_of_line.len(), sample.len()), example })
}

/// One pair is never enough, unless it is the only one and the cause is known.
fn are_enough(out_of_line: usize, tried: usize, is_explained: bool) -> bool {
    let share = if is_explained { SHARE_IF_EXPLAINED } else { SHARE_IF_UNEXPLAINED };
    (out_of_line >= 2 && out_of_line as f64 >= share * tried as f64) || (is_explained && out_of_line == 1 && tried == 1)
}

/// At most `count` of `items`, evenly spaced.
fn spread<T>(items: impl ExactSizeIterator<Item = T>, count: usize) -> impl Iterator<Item = T> {
    let step = items.len().div_ceil(count).max(1);
    items.step_by(step)
}
