//! Gradient-boosted trees, as `scripts/learned/train.py` writes them.
//!
//! A model file is a forest per question, in order. A forest is its number of features and of trees, each a
//! little-endian `u16`, and then the trees in pre-order. A node is a feature's number in one byte and an `f32`: rows
//! whose value is above it go right. In a leaf the byte is 255 and the `f32` is the score.

use super::table::{Judge, Table};

const DEPTH: usize = 6;
const LEAVES: usize = 1 << DEPTH;
const LEAF: u8 = u8::MAX;
/// So many trees are walked side by side, which hides the latency of each step.
const ABREAST: usize = 8;

/// A tree filled up to its full depth, so that walking it takes no branch. The root is node 1.
#[derive(Clone)]
struct Tree {
    features: [u8; LEAVES],
    thresholds: [f32; LEAVES],
    scores: [f32; LEAVES],
}

struct Forest {
    width: usize,
    trees: Vec<[Tree; ABREAST]>,
}

/// The forests of a model file.
pub struct Model(Vec<Forest>);

impl Model {
    /// `None` where the bytes are not whole forests.
    pub fn parse(mut bytes: &[u8]) -> Option<Self> {
        let mut forests = Vec::new();
        while !bytes.is_empty() {
            forests.push(Forest::parse(&mut bytes)?);
        }
        Some(Self(forests))
    }
}

impl Judge for &Model {
    fn scores(&mut self, table: &Table) -> Vec<f32> {
        let forest = &self.0[table.question as usize];
        assert_eq!(table.values.len(), table.subjects.len() * forest.width, "the model was trained on other features");
        // A byte cannot index past this row, which spares the bounds checks.
        let mut row = [0.0; 256];
        let score = |values: &[f32]| {
            row[..values.len()].copy_from_slice(values);
            forest.score(&row)
        };
        table.values.chunks_exact(forest.width).map(score).collect()
    }
}

impl Forest {
    fn parse(bytes: &mut &[u8]) -> Option<Self> {
        let width = usize::from(u16::from_le_bytes(take(bytes)?));
        let count = usize::from(u16::from_le_bytes(take(bytes)?));
        let mut trees = vec![[Tree::SILENT; ABREAST]; count.div_ceil(ABREAST)];
        for tree in &mut trees.as_flattened_mut()[..count] {
            tree.parse_node(bytes, 1)?;
        }
        Some(Self { width, trees })
    }

    fn score(&self, row: &[f32; 256]) -> f32 {
        let mut sums = [0.0; ABREAST];
        for trees in &self.trees {
            let mut nodes = [1; ABREAST];
            for _ in 0..DEPTH {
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
}

impl Tree {
    const SILENT: Self = Self { features: [0; LEAVES], thresholds: [0.0; LEAVES], scores: [0.0; LEAVES] };

    fn parse_node(&mut self, bytes: &mut &[u8], node: usize) -> Option<()> {
        let [feature] = take(bytes)?;
        let value = f32::from_le_bytes(take(bytes)?);
        if feature == LEAF {
            let levels_left = DEPTH - node.ilog2() as usize;
            self.scores[(node << levels_left) - LEAVES..][..1 << levels_left].fill(value);
            return Some(());
        }
        *self.features.get_mut(node)? = feature;
        self.thresholds[node] = value;
        self.parse_node(bytes, 2 * node)?;
        self.parse_node(bytes, 2 * node + 1)
    }
}

fn take<const N: usize>(bytes: &mut &[u8]) -> Option<[u8; N]> {
    let (first, rest) = bytes.split_first_chunk()?;
    *bytes = rest;
    Some(*first)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn one_tree() -> Vec<u8> {
        let nodes: [(u8, f32); 5] = [(1, 0.5), (LEAF, -1.0), (0, 2.0), (LEAF, 3.0), (LEAF, 7.0)];
        let nodes = nodes.into_iter().flat_map(|(feature, value)| [feature].into_iter().chain(value.to_le_bytes()));
        [2, 0, 1, 0].into_iter().chain(nodes).collect()
    }

    #[test]
    fn only_values_above_a_threshold_go_right() {
        let forest = Forest::parse(&mut &one_tree()[..]).unwrap();
        for (values, score) in [([9.0, 0.5], -1.0), ([2.0, 0.6], 3.0), ([2.1, 0.6], 7.0)] {
            assert_eq!(forest.score(&std::array::from_fn(|at| values[at % 2])), score);
        }
    }

    #[test]
    fn a_model_that_is_cut_short_is_refused() {
        let bytes = one_tree();
        assert!((1..bytes.len()).all(|len| Model::parse(&bytes[..len]).is_none()));
    }
}
