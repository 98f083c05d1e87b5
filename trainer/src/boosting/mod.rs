//! Gradient boosting of trees on binned features, whose splits keep to each feature's trend.
//!
//! The loss is the cross-entropy of the logistic function or, among the rival places for a border, of the softmax.

mod bins;
mod tree;

use plagbench_aligner::learned::{Feature, Node, Trend, probability};
use rand::RngExt;
use rand::rngs::ChaCha8Rng;
use rand::seq::IndexedRandom;

use self::bins::BinnedFeature;
use self::tree::{Derivatives, Grower, GrownTree};
use crate::rows::LabelledRows;

/// Each tree sees about this many rows at most, and this share of them at most.
const MOST_ROWS: f32 = 40_000.0;
const ROW_SHARE: f32 = 0.7;

#[derive(Clone, Copy)]
pub struct Size {
    pub trees: usize,
    pub depth: usize,
    pub learning_rate: f32,
    /// Each tree sees this share of the features.
    pub feature_share: f32,
    pub has_random_thresholds: bool,
}

/// Rows that are ready to have forests fitted on them.
pub struct Booster {
    /// The rows without their values, which `columns` replace.
    rows: LabelledRows,
    columns: Vec<BinnedFeature>,
    /// The scores that the trees add to: the feature `first_score` if there is one, and else 0.
    first_scores: Vec<f32>,
    /// The number and the trend of each feature that may be used and is not constant.
    features: Vec<(usize, Trend)>,
}

impl Booster {
    pub fn new(mut rows: LabelledRows, features: &[Feature], is_used: impl Fn(&str) -> bool) -> Self {
        let first_score = features.iter().position(|feature| feature.name == "first_score");
        let first_scores =
            rows.values.chunks(features.len()).map(|row| first_score.map_or(0.0, |at| row[at])).collect();
        let columns = bins::columns(&std::mem::take(&mut rows.values), features.len());
        let used = features
            .iter()
            .enumerate()
            .filter(|&(at, feature)| is_used(&feature.name) && !columns[at].thresholds.is_empty());
        let features = used.map(|(number, feature)| (number, feature.trend)).collect();
        Self { rows, columns, first_scores, features }
    }

    /// Fits a forest on the rows of all folds but one.
    pub fn fit(&self, size: Size, held_out: u8, mut random: ChaCha8Rng) -> Vec<Node> {
        let (mut scores, mut nodes) = (self.first_scores.clone(), Vec::new());
        let mut derivatives = vec![[0.0; 2]; scores.len()];
        if self.features.is_empty() {
            return nodes;
        }
        for _ in 0..size.trees {
            self.differentiate(&scores, held_out, &mut derivatives);
            let (rows, sampled) = sample(&derivatives, &mut random);
            let count = (size.feature_share * self.features.len() as f32).ceil() as usize;
            let features: Vec<_> = self.features.sample(&mut random, count).copied().collect();
            let mut bins = vec![0; rows.len() * count];
            for (rows, bins) in rows.chunks(512).zip(bins.chunks_mut(512 * count)) {
                for (at, &(feature, _)) in features.iter().enumerate() {
                    let column = &self.columns[feature].bins;
                    rows.iter().zip(bins.chunks_exact_mut(count)).for_each(|(&row, bins)| bins[at] = column[row]);
                }
            }
            let random = size.has_random_thresholds.then_some(&mut random);
            let tree = Grower { features: &features, bins: &bins, derivatives: &sampled, random }.grow(size.depth);
            self.add_scores(&tree, size.learning_rate, &mut scores);
            self.write(&tree, size.learning_rate, &mut nodes);
        }
        nodes
    }

    /// Leaves the derivatives of the held-out rows at zero.
    fn differentiate(&self, scores: &[f32], held_out: u8, derivatives: &mut [Derivatives]) {
        let LabelledRows { labels, weights, folds, table_sizes, .. } = &self.rows;
        let at =
            |row: usize, chance: f32| [chance - labels[row], chance * (1.0 - chance)].map(|value| value * weights[row]);
        if table_sizes.is_empty() {
            for row in (0..scores.len()).filter(|&row| folds[row] != held_out) {
                derivatives[row] = at(row, probability(scores[row]));
            }
        }
        let (mut end, mut odds) = (0, Vec::new());
        for size in table_sizes {
            let table = end..end + size;
            end = table.end;
            if folds[table.start] != held_out {
                let top = scores[table.clone()].iter().copied().fold(f32::MIN, f32::max);
                // Most places are so far behind that their odds need not be computed.
                let odds_of = |score: &f32| if top - score > 10.0 { 0.0 } else { libm::expf(score - top) };
                odds.clear();
                odds.extend(scores[table.clone()].iter().map(odds_of));
                let total: f32 = odds.iter().sum();
                table.zip(&odds).for_each(|(row, odds)| derivatives[row] = at(row, odds / total));
            }
        }
    }

    /// Passes over a block of rows once for each split, which vectorises, where walking the tree for each row does not.
    fn add_scores(&self, tree: &GrownTree, learning_rate: f32, scores: &mut [f32]) {
        const BLOCK: usize = 4096;
        let (mut splits, mut values, mut pending) = (Vec::new(), [0.0; 256], vec![(1u8, tree)]);
        while let Some((node, tree)) = pending.pop() {
            match tree {
                GrownTree::Leaf(value) => values[usize::from(node)] = learning_rate * value,
                GrownTree::Split { feature, bin, children } => {
                    splits.push((node, &self.columns[*feature].bins, *bin));
                    pending.extend([(2 * node, &children[0]), (2 * node + 1, &children[1])]);
                }
            }
        }
        for (block, scores) in scores.chunks_mut(BLOCK).enumerate() {
            let mut nodes = [1u8; BLOCK];
            for &(split, column, threshold) in &splits {
                for (node, &bin) in nodes.iter_mut().zip(&column[block * BLOCK..]) {
                    *node += u8::from(*node == split) * (split + u8::from(bin > threshold));
                }
            }
            scores.iter_mut().zip(nodes).for_each(|(score, node)| *score += values[usize::from(node)]);
        }
    }

    fn write(&self, tree: &GrownTree, learning_rate: f32, nodes: &mut Vec<Node>) {
        match tree {
            GrownTree::Leaf(value) => nodes.push(Node::Leaf(learning_rate * value)),
            GrownTree::Split { feature, bin, children } => {
                let threshold = self.columns[*feature].thresholds.get(usize::from(*bin)).copied().unwrap_or(f32::MAX);
                let feature = u8::try_from(*feature).expect("a stage has at most 256 features");
                nodes.push(Node::Split { feature, threshold });
                children.iter().for_each(|child| self.write(child, learning_rate, nodes));
            }
        }
    }
}

/// Draws rows in proportion to their derivatives, and scales those up to stand for the rows that were not drawn.
fn sample(derivatives: &[Derivatives], random: &mut ChaCha8Rng) -> (Vec<usize>, Vec<Derivatives>) {
    let importance = |[gradient, hessian]: &Derivatives| gradient.abs() + hessian;
    let total: f64 = derivatives.iter().map(|row| f64::from(importance(row))).sum();
    let scale = MOST_ROWS.min(ROW_SHARE * derivatives.len() as f32) / (total as f32).max(1e-6);
    let (mut rows, mut sampled, mut due) = (Vec::new(), Vec::new(), random.random::<f32>());
    for (row, derivatives) in derivatives.iter().enumerate() {
        let chance = (scale * importance(derivatives)).min(1.0);
        due += chance;
        if due >= 1.0 && chance > 0.0 {
            due -= 1.0;
            rows.push(row);
            sampled.push(derivatives.map(|value| value / chance));
        }
    }
    (rows, sampled)
}

#[cfg(test)]
mod tests {
    use plagbench_aligner::learned::{Forest, Scoring};
    use rand::SeedableRng;

    use super::*;

    /// The forest's probabilities at 0, 1 and 2, where the rows of fold 0 have these labels and those of fold 1 have 1.
    fn fitted(labels: [f32; 3], trend: Trend, table_sizes: Vec<usize>) -> Vec<f32> {
        let rows = LabelledRows {
            values: [0.0, 1.0, 2.0].repeat(2000),
            labels: [labels.repeat(1000), vec![1.0; 3000]].concat(),
            weights: vec![1.0; 6000],
            folds: [[0; 3000], [1; 3000]].concat(),
            table_sizes,
        };
        let booster = Booster::new(rows, &[Feature { name: "x".into(), trend }], |_| true);
        let nodes = booster.fit(
            Size { trees: 60, depth: 2, learning_rate: 0.2, feature_share: 1.0, has_random_thresholds: false },
            1,
            ChaCha8Rng::seed_from_u64(1),
        );
        Forest::new(&nodes).unwrap().scores([[0.0], [1.0], [2.0]].iter().map(|row| &row[..]), Scoring::Independent)
    }

    fn assert_near(found: impl IntoIterator<Item = f32>, expected: [f32; 3]) {
        let found = Vec::from_iter(found);
        assert!(found.iter().zip(expected).all(|(a, b)| (a - b).abs() < 0.03), "{found:?}");
    }

    #[test]
    fn a_forest_learns_the_labels_of_the_folds_that_are_not_held_out() {
        assert_near(fitted([0.2, 0.9, 0.5], Trend::Free, vec![]).into_iter().map(probability), [0.2, 0.9, 0.5]);
    }

    #[test]
    fn no_split_goes_against_a_trend() {
        assert_near(fitted([0.9, 0.7, 0.5], Trend::Rising, vec![]).into_iter().map(probability), [0.7; 3]);
        assert_near(fitted([0.9, 0.7, 0.5], Trend::Falling, vec![]).into_iter().map(probability), [0.9, 0.7, 0.5]);
    }

    #[test]
    fn rival_places_share_out_their_labels() {
        let odds: Vec<f32> = fitted([0.1, 0.6, 0.3], Trend::Free, vec![3; 2000]).into_iter().map(f32::exp).collect();
        assert_near(odds.iter().map(|one| one / odds.iter().sum::<f32>()), [0.1, 0.6, 0.3]);
    }
}
