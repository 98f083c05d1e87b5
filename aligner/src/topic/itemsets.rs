//! The modified Apriori (section II.B): sets of windows, from both texts, that several runs put in one cluster.
//!
//! Level by level, Apriori would list all 2^40 subsets of a stable cluster of 40 windows. Only the closed itemsets are
//! listed here: those that cannot take another window without losing support. Every frequent itemset is a subset of a
//! closed one with the same support.

use std::collections::{BTreeSet, HashSet};

use super::clusters::{Runs, TopicClusters};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
pub(crate) struct Itemset {
    /// How many clusters hold all of these windows: the paper's weight.
    pub support: usize,
    pub susp: Vec<usize>,
    pub src: Vec<usize>,
}

/// The support of the most frequent itemsets. A subset is at least as frequent, so a pair of windows attains it.
pub(crate) fn highest_support(clusters: &TopicClusters) -> usize {
    let mut highest = 0;
    for a in clusters.susp() {
        if highest < clusters.runs() {
            highest = clusters.src().map(|b| clusters.support(a, b)).fold(highest, usize::max);
        }
    }
    highest
}

/// The closed itemsets that span both texts and have a support of `minsup` or more, the most frequent first.
pub(crate) fn closed_itemsets(clusters: &TopicClusters, minsup: usize) -> Vec<Itemset> {
    let mut itemsets = Vec::new();
    let mut seen = HashSet::new();
    for first in clusters.susp().filter(|&window| seen.insert(clusters.topics(window))) {
        let frequent_with_first = |windows: std::ops::Range<usize>| -> Vec<(usize, Runs)> {
            let frequent = windows.filter(|&window| clusters.support(first, window) >= minsup);
            frequent.map(|window| (window, clusters.together(first, window))).collect()
        };
        let src = frequent_with_first(clusters.src());
        if src.is_empty() {
            continue;
        }
        let susp = frequent_with_first(clusters.susp());
        // A closed itemset is known by the runs that support it. As in Apriori, start from the pairs that span both
        // texts, and add one window at a time while enough runs remain.
        let mut closed: BTreeSet<Runs> = src.iter().map(|&(_, runs)| runs).collect();
        let additions: BTreeSet<Runs> = susp.iter().chain(&src).map(|&(_, runs)| runs).collect();
        for added in additions {
            let remaining = closed.iter().map(|runs| runs & added).filter(|runs| runs.count_ones() as usize >= minsup);
            closed.extend(remaining.collect::<Vec<_>>());
        }
        for runs in closed {
            let is_member = |&(window, together): &(usize, Runs)| (together & runs == runs).then_some(window);
            if susp.iter().find_map(is_member) == Some(first) {
                let [susp, src] = [&susp, &src].map(|windows| windows.iter().filter_map(is_member).collect());
                itemsets.push(Itemset { support: runs.count_ones() as usize, susp, src });
            }
        }
    }
    itemsets.sort_by_key(|itemset| std::cmp::Reverse(itemset.support));
    itemsets
}

#[cfg(test)]
pub(super) mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::super::clusters::tests::{any_clusters, from_lists};
    use super::*;

    /// The paper's level-wise algorithm, which lists every frequent itemset.
    pub fn apriori(clusters: &TopicClusters, minsup: usize) -> Vec<Itemset> {
        let transactions: Vec<_> = (0..clusters.runs()).flat_map(|run| clusters.of_run(run)).collect();
        let support = |set: &BTreeSet<usize>| {
            transactions.iter().filter(|(_, cluster)| set.iter().all(|item| cluster.contains(item))).count()
        };
        let in_susp = |item: &usize| clusters.susp().contains(item);
        let spans_both = |set: &BTreeSet<usize>| set.iter().any(in_susp) && !set.iter().all(in_susp);
        let items: Vec<usize> = (0..clusters.src().end).filter(|&item| support(&[item].into()) >= minsup).collect();
        let mut level: BTreeSet<BTreeSet<usize>> = items.iter().map(|&item| [item].into()).collect();
        let mut frequent = Vec::new();
        while !level.is_empty() {
            let survives_pruning = |set: &BTreeSet<usize>| {
                set.iter().map(|&item| set - &[item].into()).filter(spans_both).all(|subset| level.contains(&subset))
            };
            let additions = level.iter().flat_map(|set| items.iter().map(move |item| (set, item)));
            let candidates =
                additions.filter(|(set, item)| !set.contains(item)).map(|(set, &item)| set | &[item].into());
            level =
                candidates.filter(|set| spans_both(set) && survives_pruning(set) && support(set) >= minsup).collect();
            frequent.extend(level.iter().map(|set| {
                let (susp, src) = set.iter().partition(|item| in_susp(item));
                Itemset { support: support(set), susp, src }
            }));
        }
        frequent
    }

    fn closed_by_apriori(clusters: &TopicClusters, minsup: usize) -> BTreeSet<Itemset> {
        let frequent = apriori(clusters, minsup);
        let within = |a: &[usize], b: &[usize]| a.iter().all(|item| b.contains(item));
        let is_closed = |a: &&Itemset| {
            !frequent
                .iter()
                .any(|b| *a != b && a.support == b.support && within(&a.susp, &b.susp) && within(&a.src, &b.src))
        };
        frequent.iter().filter(is_closed).cloned().collect()
    }

    #[test]
    fn the_papers_example_has_these_itemsets() {
        #[rustfmt::skip]
        let lists: [&[usize]; 15] = [
            &[12, 100, 108], &[13, 25, 52, 67, 94], &[1, 3, 13, 38], &[7, 11, 95, 99], &[7, 8, 86, 95, 96],
            &[13, 86, 101, 107], &[11, 99, 106], &[8, 96], &[1, 3, 5, 13, 14, 16, 38, 66, 69],
            &[13, 21, 25, 67, 94], &[1, 3, 13, 14, 16, 20, 28, 38, 69, 76, 107], &[3, 18, 39, 53, 76, 115],
            &[11, 58, 60, 106], &[7, 22, 29, 95], &[12, 78, 100],
        ];
        // The paper does not say where the source starts. Its clusters all span both texts if that is from 14 to 38.
        let clusters = from_lists(30, 116, &lists);
        let itemset = |support, susp: &[usize], src: &[usize]| Itemset { support, susp: susp.into(), src: src.into() };
        assert_eq!(closed_itemsets(&clusters, 3), [itemset(3, &[1, 3, 13], &[38]), itemset(3, &[7], &[95])]);
        assert_eq!(apriori(&clusters, 3).len(), 7 + 1);
        let closed = closed_itemsets(&clusters, 2);
        assert!(closed.contains(&itemset(2, &[1, 3, 13, 14, 16], &[38, 69])));
        assert_eq!(BTreeSet::from_iter(closed), closed_by_apriori(&clusters, 2));
    }

    #[test]
    fn a_stable_cluster_is_one_itemset() {
        let all: Vec<usize> = (0..80).collect();
        let found = closed_itemsets(&from_lists(40, 80, &[&all[..]; 10]), 2);
        assert_eq!(found, [Itemset { support: 10, susp: all[..40].into(), src: all[40..].into() }]);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn closed_itemsets_are_those_of_level_wise_apriori(clusters in any_clusters(2, 6), minsup in 1..4_usize) {
            let mut found = closed_itemsets(&clusters, minsup);
            prop_assert!(found.first().is_none_or(|first| first.support == highest_support(&clusters)));
            found.sort();
            prop_assert_eq!(found, Vec::from_iter(closed_by_apriori(&clusters, minsup)));
        }
    }
}
