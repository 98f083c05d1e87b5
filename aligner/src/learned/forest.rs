//! A forest of gradient-boosted trees: its stored form, and how it scores a row.

use serde::{Deserialize, Serialize};

/// The most splits between a tree's root and a leaf.
pub const MAX_DEPTH: usize = 6;
/// The most trees in a forest. It bounds the memory that a damaged file can take.
const MAX_TREES: usize = 1024;
const LEAVES: usize = 1 << MAX_DEPTH;
/// This many trees are walked side by side, which hides the latency of each step.
const TREES_PER_GROUP: usize = 8;

/// After so many eighths of the trees, a row whose log odds are this far behind is not shown to the others.
const EARLY_EXITS: [(usize, f32); 4] = [(1, 3.6), (2, 3.8), (4, 4.0), (8, 0.0)];

/// What a row's score is compared with.
#[derive(Clone, Copy, Debug)]
pub enum Scoring {
    /// Each row is judged by itself, against log odds of 0.
    Independent,
    /// One of the rows is to be chosen, so each is judged against the best.
    BestOfRows,
}

/// A stored forest lists the nodes of each tree in pre-order, one tree after another.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Node {
    /// Rows whose value is above the threshold go to the second subtree.
    Split { feature: u8, threshold: f32 },
    /// A row's score is the sum of the leaves that it reaches.
    Leaf(f32),
}

/// A tree filled up to its full depth, so that walking it takes no branch. The root is node 1.
#[derive(Clone)]
struct Tree {
    features: [u8; LEAVES],
    thresholds: [f32; LEAVES],
    scores: [f32; LEAVES],
}

/// A forest that is ready to score rows.
pub struct Forest(Vec<[Tree; TREES_PER_GROUP]>);

impl Forest {
    /// Gives `None` where the nodes are not whole trees of at most [`MAX_DEPTH`], or are too many trees.
    pub fn new(nodes: &[Node]) -> Option<Self> {
        let (mut groups, mut rest) = (Vec::new(), nodes.iter());
        while rest.len() > 0 {
            let mut group = [Tree::EMPTY; TREES_PER_GROUP];
            for tree in &mut group {
                if rest.len() > 0 {
                    tree.fill(&mut rest, 1)?;
                }
            }
            groups.push(group);
            if groups.len() * TREES_PER_GROUP > MAX_TREES {
                return None;
            }
        }
        Some(Self(groups))
    }

    /// The log odds of each row.
    pub fn scores<'a>(&self, rows: impl Iterator<Item = &'a [f32]> + Clone, scoring: Scoring) -> Vec<f32> {
        // A byte cannot index past this row, which spares the bounds checks.
        let mut padded = [0.0; 256];
        let mut score = |trees: &[[Tree; TREES_PER_GROUP]], row: &[f32]| {
            padded[..row.len()].copy_from_slice(row);
            sum_of_leaves(trees, &padded)
        };
        let mut scores = vec![0.0; rows.clone().count()];
        let (mut cutoff, mut done) = (f32::MIN, 0);
        for (eighths, margin) in EARLY_EXITS {
            let trees = &self.0[done..(self.0.len() * eighths).div_ceil(8)];
            done += trees.len();
            for (sum, row) in scores.iter_mut().zip(rows.clone()) {
                *sum = match scoring {
                    _ if *sum > cutoff => *sum + score(trees, row),
                    Scoring::Independent => *sum,
                    Scoring::BestOfRows => f32::NEG_INFINITY,
                };
            }
            cutoff = match scoring {
                Scoring::Independent => -margin,
                Scoring::BestOfRows => scores.iter().copied().fold(f32::MIN, f32::max) - margin,
            };
        }
        scores
    }
}

fn sum_of_leaves(groups: &[[Tree; TREES_PER_GROUP]], row: &[f32; 256]) -> f32 {
    let mut sums = [0.0; TREES_PER_GROUP];
    for trees in groups {
        let mut nodes = [1; TREES_PER_GROUP];
        for _ in 0..MAX_DEPTH {
            for (node, tree) in nodes.iter_mut().zip(trees) {
                let at = *node % LEAVES;
                *node = 2 * at + usize::from(row[usize::from(tree.features[at])] > tree.thresholds[at]);
            }
        }
        for ((sum, node), tree) in sums.iter_mut().zip(nodes).zip(trees) {
            *sum += tree.scores[node % LEAVES];
        }
    }
    sums.iter().sum()
}

impl Tree {
    const EMPTY: Self = Self { features: [0; LEAVES], thresholds: [0.0; LEAVES], scores: [0.0; LEAVES] };

    /// Takes the subtree at `node` from the front of `nodes`.
    fn fill(&mut self, nodes: &mut std::slice::Iter<Node>, node: usize) -> Option<()> {
        match *nodes.next()? {
            Node::Leaf(score) => {
                let levels_left = MAX_DEPTH - node.ilog2() as usize;
                self.scores[(node << levels_left) - LEAVES..][..1 << levels_left].fill(score);
                score.is_finite().then_some(())
            }
            Node::Split { feature, threshold } => {
                *self.features.get_mut(node)? = feature;
                self.thresholds[node] = threshold;
                self.fill(nodes, 2 * node)?;
                self.fill(nodes, 2 * node + 1)
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Node::{Leaf, Split};
    use super::*;

    const TREE: [Node; 5] =
        [Split { feature: 1, threshold: 0.5 }, Leaf(-1.0), Split { feature: 0, threshold: 2.0 }, Leaf(3.0), Leaf(7.0)];

    #[test]
    fn only_values_above_a_threshold_go_right_and_trees_add_up() {
        let rows = [&[9.0, 0.5][..], &[2.0, 0.6], &[2.1, 0.6]];
        assert_eq!(
            Forest::new(&TREE.repeat(3)).unwrap().scores(rows.into_iter(), Scoring::Independent),
            [-3.0, 9.0, 21.0]
        );
    }

    #[test]
    fn a_tree_that_is_cut_short_or_too_deep_is_refused() {
        assert!((1..TREE.len()).all(|len| Forest::new(&TREE[..len]).is_none()));
        let chain = |depth: usize| [vec![TREE[0]; depth], vec![Leaf(0.0); depth + 1]].concat();
        assert_eq!([MAX_DEPTH, MAX_DEPTH + 1].map(|depth| Forest::new(&chain(depth)).is_some()), [true, false]);
    }
}
