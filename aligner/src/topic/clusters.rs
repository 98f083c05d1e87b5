//! Clusters (section II.B): in each run of LDA, the windows that share their most frequent topic.

use std::ops::Range;

use super::sampler::{BagsOfWords, MAX_TOPICS};

/// A set of runs, one bit each.
pub(crate) type Runs = u128;

/// The topic of a window without words, which is in no cluster.
const NO_TOPIC: u8 = MAX_TOPICS as u8;

/// The clusters of all runs, stored as each window's topic in each run.
#[derive(Debug)]
pub(crate) struct TopicClusters {
    runs: usize,
    first_src: usize,
    /// By window, then run.
    topics: Vec<u8>,
}

impl TopicClusters {
    /// Takes the sampler's output. A tie between topics goes to the lowest.
    pub fn new(documents: &BagsOfWords, first_src: usize, assignments: &[Vec<u8>]) -> Self {
        let most_frequent = |topics: &[u8]| {
            let mut counts = [0_usize; MAX_TOPICS];
            topics.iter().for_each(|&topic| counts[usize::from(topic)] += 1);
            let best = topics.iter().copied().max_by_key(|&topic| (counts[usize::from(topic)], NO_TOPIC - topic));
            best.unwrap_or(NO_TOPIC)
        };
        let ranges = documents.ranges().iter();
        let topics = ranges.flat_map(|range| assignments.iter().map(|run| most_frequent(&run[range.clone()])));
        Self { runs: assignments.len(), first_src, topics: topics.collect() }
    }

    pub fn runs(&self) -> usize {
        self.runs
    }

    pub fn susp(&self) -> Range<usize> {
        0..self.first_src
    }

    pub fn src(&self) -> Range<usize> {
        self.first_src..self.topics.len() / self.runs
    }

    /// The window's topic in each run.
    pub fn topics(&self, window: usize) -> &[u8] {
        &self.topics[window * self.runs..][..self.runs]
    }

    /// The runs that put both windows in one cluster.
    pub fn together(&self, a: usize, b: usize) -> Runs {
        self.agreement(a, b).rev().fold(0, |runs, same| runs << 1 | Runs::from(same))
    }

    /// How many clusters hold both windows.
    pub fn support(&self, a: usize, b: usize) -> usize {
        usize::from(self.agreement(a, b).map(u8::from).sum::<u8>())
    }

    fn agreement(&self, a: usize, b: usize) -> impl DoubleEndedIterator<Item = bool> {
        self.topics(a).iter().zip(self.topics(b)).map(|(&a, &b)| (a == b) & (a != NO_TOPIC))
    }

    /// One run's clusters, as topic and windows, without those that lie in one text.
    pub fn of_run(&self, run: usize) -> Vec<(usize, Vec<usize>)> {
        let mut clusters = vec![Vec::new(); MAX_TOPICS + 1];
        for window in 0..self.src().end {
            clusters[usize::from(self.topics(window)[run])].push(window);
        }
        let spans_both =
            |windows: &[usize]| matches!(windows, &[a, .., b] if a < self.first_src && b >= self.first_src);
        clusters.into_iter().take(MAX_TOPICS).enumerate().filter(|(_, windows)| spans_both(windows)).collect()
    }
}

#[cfg(test)]
pub(super) mod tests {
    use proptest::prelude::*;

    use super::*;

    /// Makes each list of windows the only cluster of a run.
    pub fn from_lists(first_src: usize, windows: usize, lists: &[&[usize]]) -> TopicClusters {
        let topics = |window| lists.iter().map(move |list| if list.contains(&window) { 0 } else { NO_TOPIC });
        TopicClusters { runs: lists.len(), first_src, topics: (0..windows).flat_map(topics).collect() }
    }

    /// Few enough windows for oracles that list every subset.
    pub fn any_clusters(topics: u8, most_per_text: usize) -> impl Strategy<Value = TopicClusters> {
        (1..6_usize, 0..=most_per_text, 0..=most_per_text).prop_flat_map(move |(runs, susp, src)| {
            let topic = (0..=topics).prop_map(move |topic| if topic == topics { NO_TOPIC } else { topic });
            prop::collection::vec(topic, runs * (susp + src)).prop_map(move |topics| TopicClusters {
                runs,
                first_src: susp,
                topics,
            })
        })
    }

    #[test]
    fn a_window_joins_the_cluster_of_its_most_frequent_topic() {
        let mut documents = BagsOfWords::default();
        for bag in [&[0, 1, 2][..], &[], &[0, 1], &[], &[2]] {
            documents.push(bag);
        }
        let clusters = TopicClusters::new(&documents, 2, &[vec![1, 4, 4, 7, 4, 7], vec![0, 0, 0, 2, 2, 2]]);
        assert_eq!(clusters.of_run(0), [(4, vec![0, 2])]);
        assert_eq!(clusters.of_run(1), []);
        assert_eq!((clusters.together(0, 2), clusters.support(0, 2), clusters.support(1, 3)), (0b01, 1, 0));
    }
}
