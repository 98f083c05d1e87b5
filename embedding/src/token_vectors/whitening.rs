//! Projects embeddings on their principal components, and gives each component the variance 1.

use super::TOKEN_VECTOR_WIDTH;
use crate::Embedding;
use crate::kernels::{add_scaled, dot, set_length, sum};

/// After this many rounds, only components of nearly equal variance are still mixed, and that does no harm.
const ROUNDS: usize = 24;

/// This share of the mean variance is added in every direction, so that one without variance is not blown up.
const RIDGE: f32 = 1e-3;

pub(super) struct Whitening {
    /// The mean, and then the scaled components, the one of most variance first.
    pub values: Vec<f32>,
}

impl Whitening {
    pub fn fit(sample: &[Embedding]) -> Self {
        let (width, count) = (sample[0].len(), sample.len() as f32);
        let mut columns: Vec<Vec<f32>> =
            (0..width).map(|column| sample.iter().map(|row| row[column]).collect()).collect();
        let mean: Vec<f32> = columns.iter().map(|column| sum(column, |value| value) / count).collect();
        columns.iter_mut().zip(&mean).for_each(|(column, mean)| column.iter_mut().for_each(|value| *value -= mean));
        let mut covariance: Vec<Vec<f32>> =
            columns.iter().map(|first| columns.iter().map(|second| dot(first, second) / count).collect()).collect();
        let mean_variance = (0..width).map(|axis| covariance[axis][axis]).sum::<f32>() / width as f32;
        (0..width).for_each(|axis| covariance[axis][axis] += (RIDGE * mean_variance).max(1e-10));

        let mut components = principal_components(&covariance);
        for component in &mut components {
            let variance = dot(component, &product(&covariance, component));
            set_length(component, variance.sqrt().recip());
        }
        Self { values: [mean, components.concat()].concat() }
    }

    /// A model with fewer dimensions leaves the last ones zero.
    pub fn apply(&self, embedding: &[f32]) -> [f32; TOKEN_VECTOR_WIDTH] {
        let (mean, components) = self.values.split_at(embedding.len());
        let centred: Vec<f32> = embedding.iter().zip(mean).map(|(value, mean)| value - mean).collect();
        let mut components = components.chunks_exact(embedding.len());
        std::array::from_fn(|_| components.next().map_or(0.0, |component| dot(component, &centred)))
    }
}

/// Orthogonal iteration (Golub and Van Loan, section 8.2.4). Its sums have a fixed order, so all machines agree.
fn principal_components(covariance: &[Vec<f32>]) -> Vec<Vec<f32>> {
    let mut components = covariance[..covariance.len().min(TOKEN_VECTOR_WIDTH)].to_vec();
    for _ in 0..ROUNDS {
        for index in 0..components.len() {
            let mut next = product(covariance, &components[index]);
            for earlier in &components[..index] {
                let overlap = dot(&next, earlier);
                add_scaled(&mut next, earlier, -overlap);
            }
            set_length(&mut next, 1.0);
            components[index] = next;
        }
    }
    components
}

fn product(matrix: &[Vec<f32>], vector: &[f32]) -> Vec<f32> {
    matrix.iter().map(|row| dot(row, vector)).collect()
}

#[cfg(test)]
mod tests {
    use rand::rngs::ChaCha8Rng;
    use rand::{RngExt, SeedableRng};

    use super::*;

    #[test]
    fn the_sample_comes_out_uncorrelated_with_its_widest_direction_first() {
        let mut random = ChaCha8Rng::seed_from_u64(1);
        let mut point = || {
            let [narrow, wide, middle] = [1.0, 4.0, 2.0].map(|spread: f32| random.random_range(-spread..spread));
            Embedding::from([narrow + 5.0, wide + middle, wide - middle, 7.0])
        };
        let sample: Vec<Embedding> = (0..500).map(|_| point()).collect();
        let whitening = Whitening::fit(&sample);
        let white: Vec<_> = sample.iter().map(|point| whitening.apply(point)).collect();
        for (first, second) in (0..5).flat_map(|first| (0..5).map(move |second| (first, second))) {
            let covariance = white.iter().map(|point| point[first] * point[second]).sum::<f32>() / 500.0;
            let expected = f32::from(first == second && first < 3);
            assert!((covariance - expected).abs() < 0.02, "{first} and {second}: {covariance}");
        }
        let along_the_widest = whitening.apply(&[5.0, 4.0, 4.0, 7.0]);
        assert!(along_the_widest[0].abs() > 1.6 && along_the_widest[1].abs() < 0.3);
    }
}
