//! Grows one tree on a sample of rows, from histograms of their gradients.

use plagbench_aligner::learned::Trend;

use rand::RngExt;
use rand::rngs::ChaCha8Rng;

use super::bins::BINS;

/// The L2 penalty on a leaf's value.
const L2: f32 = 10.0;
/// A leaf needs this much hessian, and a split this much gain.
const LEAST_HESSIAN: f32 = 2.0;
const LEAST_GAIN: f32 = 1.5;
/// No leaf moves the log odds by more than this, before the learning rate.
const LARGEST_STEP: f32 = 3.0;

/// The gradient and the hessian of the loss.
pub type Derivatives = [f32; 2];
type Histogram = [Derivatives; BINS];

/// Rows in a bin above `bin` go to the second child.
pub enum GrownTree {
    Split { feature: usize, bin: u8, children: Box<[GrownTree; 2]> },
    Leaf(f32),
}

/// The rows and the features that one tree is grown on.
pub struct Grower<'a> {
    /// The number and the trend of each feature.
    pub features: &'a [(usize, Trend)],
    /// Their bins, row after row.
    pub bins: &'a [u8],
    pub derivatives: &'a [Derivatives],
    /// If this is given, each feature offers one random threshold, and not its best (Geurts et al., 2006). Such a forest
    /// is smoother, and fits the accidents of few rows less.
    pub random: Option<&'a mut ChaCha8Rng>,
}

struct Split {
    gain: f32,
    column: usize,
    bin: u8,
    values: [f32; 2],
}

impl Grower<'_> {
    pub fn grow(&mut self, depth: usize) -> GrownTree {
        let rows: Vec<u32> = (0..self.derivatives.len() as u32).collect();
        let histograms = self.histograms(&rows);
        self.node(&rows, histograms, depth)
    }

    fn node(&mut self, rows: &[u32], mut histograms: Vec<Histogram>, depth: usize) -> GrownTree {
        let total = histograms[0].iter().fold([0.0; 2], |sum, bin| [sum[0] + bin[0], sum[1] + bin[1]]);
        let Some(Split { column, bin, values, .. }) = self.best_split(&histograms, total) else {
            return GrownTree::Leaf(leaf(total).0);
        };
        let (feature, _) = self.features[column];
        if depth == 1 {
            return GrownTree::Split { feature, bin, children: Box::new(values.map(GrownTree::Leaf)) };
        }
        let goes_left = |row: &&u32| self.bins[**row as usize * self.features.len() + column] <= bin;
        let (left, right): (Vec<u32>, Vec<u32>) = rows.iter().partition(goes_left);
        // The larger child's histograms are the parent's less the smaller child's.
        let smaller = self.histograms(if left.len() < right.len() { &left } else { &right });
        let cells = histograms.as_flattened_mut().as_flattened_mut().iter_mut();
        cells.zip(smaller.as_flattened().as_flattened()).for_each(|(cell, part)| *cell -= part);
        let (left_histograms, right_histograms) =
            if left.len() < right.len() { (smaller, histograms) } else { (histograms, smaller) };
        let left = self.node(&left, left_histograms, depth - 1);
        let right = self.node(&right, right_histograms, depth - 1);
        GrownTree::Split { feature, bin, children: Box::new([left, right]) }
    }

    fn histograms(&self, rows: &[u32]) -> Vec<Histogram> {
        let mut histograms = vec![[[0.0; 2]; BINS]; self.features.len()];
        for row in rows.iter().map(|&row| row as usize) {
            let [gradient, hessian] = self.derivatives[row];
            for (histogram, &bin) in histograms.iter_mut().zip(&self.bins[row * self.features.len()..]) {
                let cell = &mut histogram[usize::from(bin) % BINS];
                *cell = [cell[0] + gradient, cell[1] + hessian];
            }
        }
        histograms
    }

    /// A split may not go against its feature's trend. Bounding the leaves below it as well would make the forest
    /// strictly monotone, but less accurate.
    fn best_split(&mut self, histograms: &[Histogram], total: Derivatives) -> Option<Split> {
        let (mut best, unsplit) = (None::<Split>, leaf(total).1);
        for (column, (histogram, &(_, trend))) in histograms.iter().zip(self.features).enumerate() {
            let is_used = |cell: &Derivatives| cell[1] > 1e-4;
            let first = histogram.iter().position(is_used).unwrap_or(0);
            let last = histogram.iter().rposition(is_used).unwrap_or(0).max(first + 1);
            let offered = self.random.as_mut().map(|random| random.random_range(first..last) as u8);
            let mut left = [0.0; 2];
            for (bin, cell) in (0..).zip(histogram) {
                left = [left[0] + cell[0], left[1] + cell[1]];
                let right = [total[0] - left[0], total[1] - left[1]];
                if offered.is_some_and(|offered| offered != bin) || left[1].min(right[1]) < LEAST_HESSIAN {
                    continue;
                }
                let [(left, left_gain), (right, right_gain)] = [left, right].map(leaf);
                let gain = left_gain + right_gain - unsplit;
                let breaks_trend =
                    (trend == Trend::Rising && left > right) || (trend == Trend::Falling && left < right);
                if gain > best.as_ref().map_or(LEAST_GAIN, |best| best.gain) && !breaks_trend {
                    best = Some(Split { gain, column, bin, values: [left, right] });
                }
            }
        }
        best
    }
}

/// The best value of a leaf, and twice the amount by which it lowers the loss.
fn leaf([gradient, hessian]: Derivatives) -> (f32, f32) {
    let value = (-gradient / (hessian + L2)).clamp(-LARGEST_STEP, LARGEST_STEP);
    (value, -value * (2.0 * gradient + (hessian + L2) * value))
}
