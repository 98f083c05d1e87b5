//! The extension stage (section III): the most frequent itemsets become passages, which then absorb their neighbours.

use std::ops::Range;

use super::clusters::TopicClusters;
use super::itemsets::Itemset;
use crate::Refusal;

/// Bounds the time and the output where tiny gaps meet a text that repeats itself.
const MAX_PASSAGE_PAIRS: usize = 10_000;

/// The windows from `first` to `last` of one text, both included.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
pub(crate) struct WindowRange {
    pub first: usize,
    pub last: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
pub(crate) struct PassagePair {
    pub susp: WindowRange,
    pub src: WindowRange,
}

impl PassagePair {
    fn contains(self, other: Self) -> bool {
        let contains = |a: WindowRange, b: WindowRange| a.first <= b.first && b.last <= a.last;
        contains(self.susp, other.susp) && contains(self.src, other.src)
    }
}

/// A pair of passages after each of the two merging cases.
#[derive(Clone, Copy, Debug, serde::Serialize)]
pub(crate) struct Merge {
    pub same_meaning: PassagePair,
    pub differ_meaning: PassagePair,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Extension {
    /// Sentences in a window.
    pub window: usize,
    pub minsup: usize,
    pub max_gap_same_meaning: usize,
    pub max_gap_differ_meaning: usize,
}

impl Extension {
    /// Extends every pair of passages of `heaviest`, and keeps the results that lie in no other.
    pub fn extend(&self, clusters: &TopicClusters, heaviest: &[Itemset]) -> Result<Vec<Merge>, Refusal> {
        let mut merges: Vec<Merge> = Vec::new();
        for itemset in heaviest {
            let sources = self.merge_same_meaning(&itemset.src);
            for susp in self.merge_same_meaning(&itemset.susp) {
                for same_meaning in sources.iter().map(|&src| PassagePair { susp, src }) {
                    // What starts inside a finished pair also ends inside it.
                    if merges.iter().rev().any(|merge| merge.differ_meaning.contains(same_meaning)) {
                        continue;
                    }
                    let differ_meaning = self.merge_differ_meaning(clusters, same_meaning);
                    merges.retain(|merge| !differ_meaning.contains(merge.differ_meaning));
                    merges.push(Merge { same_meaning, differ_meaning });
                    if merges.len() > MAX_PASSAGE_PAIRS {
                        let advice = "raise `max_gap_same_meaning` or `max_gap_differ_meaning`";
                        return Err(Refusal(format!("more than {MAX_PASSAGE_PAIRS} passages align; {advice}")));
                    }
                }
            }
        }
        Ok(merges)
    }

    /// The first case: windows of one itemset and one text that are near each other become a passage.
    fn merge_same_meaning(&self, windows: &[usize]) -> Vec<WindowRange> {
        let near = |&a: &usize, &b: &usize| b < a + self.window - 1 + self.max_gap_same_meaning;
        windows.chunk_by(near).map(|run| WindowRange { first: run[0], last: run[run.len() - 1] }).collect()
    }

    /// The second case: absorbs the pairs of other itemsets that lie within the bounds, until none is left.
    ///
    /// Only itemsets of two windows need trying, as the corners of any larger pair of passages are such itemsets.
    fn merge_differ_meaning(&self, clusters: &TopicClusters, mut pair: PassagePair) -> PassagePair {
        loop {
            let (susp, src) = (self.bounds(pair.susp, clusters.susp()), self.bounds(pair.src, clusters.src()));
            let widen = |passage: WindowRange, bounds: &Range<usize>, other: &Range<usize>| {
                let is_frequent = |&a: &usize| other.clone().any(|b| clusters.support(a, b) >= self.minsup);
                WindowRange {
                    first: (bounds.start..passage.first).find(is_frequent).unwrap_or(passage.first),
                    last: (passage.last + 1..bounds.end).rfind(is_frequent).unwrap_or(passage.last),
                }
            };
            let wider = PassagePair { susp: widen(pair.susp, &susp, &src), src: widen(pair.src, &src, &susp) };
            if wider == pair {
                return pair;
            }
            pair = wider;
        }
    }

    /// The windows of `text` strictly between the paper's lower and upper bound.
    fn bounds(&self, passage: WindowRange, text: Range<usize>) -> Range<usize> {
        let gap = self.max_gap_differ_meaning;
        (passage.first + 1).saturating_sub(gap).max(text.start)..(passage.last + self.window - 1 + gap).min(text.end)
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::super::clusters::tests::{any_clusters, from_lists};
    use super::super::itemsets::tests::apriori;
    use super::super::itemsets::{closed_itemsets, highest_support};
    use super::*;

    fn extend(extension: &Extension, clusters: &TopicClusters) -> Result<BTreeSet<PassagePair>, Refusal> {
        let heaviest = closed_itemsets(clusters, highest_support(clusters).max(extension.minsup));
        Ok(extension.extend(clusters, &heaviest)?.iter().map(|merge| merge.differ_meaning).collect())
    }

    fn gaps(max_gap_same_meaning: usize, max_gap_differ_meaning: usize) -> Extension {
        Extension { window: 3, minsup: 2, max_gap_same_meaning, max_gap_differ_meaning }
    }

    fn pair(susp: [usize; 2], src: [usize; 2]) -> PassagePair {
        let [susp, src] = [susp, src].map(|[first, last]| WindowRange { first, last });
        PassagePair { susp, src }
    }

    #[test]
    fn windows_of_one_itemset_merge_below_the_gap_for_the_same_meaning() {
        // Window 10 ends at sentence 12, which is 4 before window 16.
        let clusters = from_lists(50, 100, &[&[10, 16, 60][..]; 2]);
        assert_eq!(extend(&gaps(5, 0), &clusters), Ok([pair([10, 16], [60, 60])].into()));
        assert_eq!(extend(&gaps(4, 0), &clusters), Ok([pair([10, 10], [60, 60]), pair([16, 16], [60, 60])].into()));
    }

    #[test]
    fn the_heaviest_pair_absorbs_frequent_pairs_that_are_near_in_both_texts_one_after_another() {
        let (heaviest, near, next, far_in_src, rare) = ([10, 60], [16, 62], [22, 56], [8, 90], [7, 60]);
        let lists = [&heaviest, &heaviest, &heaviest, &near, &near, &next, &next, &far_in_src, &far_in_src, &rare];
        let clusters = from_lists(50, 100, &lists.map(|list| &list[..]));
        assert_eq!(extend(&gaps(0, 5), &clusters), Ok([pair([10, 22], [56, 62])].into()));
        assert_eq!(extend(&gaps(0, 4), &clusters), Ok([pair([10, 10], [60, 60])].into()));
    }

    #[test]
    fn a_flood_of_passages_is_refused() {
        let scattered: Vec<usize> = (0..1010).step_by(5).collect();
        let refusal = extend(&gaps(0, 0), &from_lists(505, 1010, &[&scattered[..]; 2])).unwrap_err();
        assert!(refusal.0.contains("more than 10000 passages"));
    }

    /// The paper's steps 1 to 5 over every frequent itemset, closed or not.
    fn extend_as_printed(extension: &Extension, clusters: &TopicClusters) -> BTreeSet<PassagePair> {
        let mut weighted = Vec::new();
        for itemset in apriori(clusters, extension.minsup) {
            for susp in extension.merge_same_meaning(&itemset.susp) {
                let sources = extension.merge_same_meaning(&itemset.src);
                weighted.extend(sources.into_iter().map(|src| (itemset.support, PassagePair { susp, src })));
            }
        }
        let (gap, n) = (extension.max_gap_differ_meaning, extension.window);
        let in_bounds = |a: WindowRange, b: WindowRange| a.first < b.first + gap && b.last < a.last + n - 1 + gap;
        let hull =
            |a: WindowRange, b: WindowRange| WindowRange { first: a.first.min(b.first), last: a.last.max(b.last) };
        let grow = |mut a: PassagePair| {
            while let Some((_, b)) =
                weighted.iter().find(|(_, b)| !a.contains(*b) && in_bounds(a.susp, b.susp) && in_bounds(a.src, b.src))
            {
                a = PassagePair { susp: hull(a.susp, b.susp), src: hull(a.src, b.src) };
            }
            a
        };
        let highest = weighted.iter().map(|&(weight, _)| weight).max();
        let grown: BTreeSet<_> =
            weighted.iter().filter(|(weight, _)| Some(*weight) == highest).map(|&(_, a)| grow(a)).collect();
        grown.iter().copied().filter(|&a| !grown.iter().any(|&b| a != b && b.contains(a))).collect()
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn closed_itemsets_extend_as_all_frequent_itemsets_do(
            clusters in any_clusters(5, 12),
            (window, minsup) in (1..4_usize, 1..4_usize),
            (max_gap_same_meaning, max_gap_differ_meaning) in (0..5_usize, 0..5_usize),
        ) {
            let extension = Extension { window, minsup, max_gap_same_meaning, max_gap_differ_meaning };
            prop_assert_eq!(extend(&extension, &clusters), Ok(extend_as_printed(&extension, &clusters)));
        }
    }
}
