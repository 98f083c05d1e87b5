//! The product of a matrix of bytes and a matrix of small weights. Integers are exact, so every kernel gives the same.

use rten_gemm::{GemmExecutor, GemmInputA, GemmInputB, GemmOptions, PackedBMatrix};
use rten_tensor::Matrix;

/// Without VNNI, x86 adds two products in 16 bits, and 2 × 255 × 64 is the most that fits.
pub(super) const MAX_WEIGHT: f32 = 64.0;

/// Weights, laid out for the fastest kernel that the processor has.
pub(super) enum IntegerMatrix {
    #[cfg(target_arch = "x86_64")]
    Vnni(super::vnni::Panels),
    Portable(PackedBMatrix<i8>),
}

impl IntegerMatrix {
    /// `weights` has a row of `inputs` values for each output.
    pub fn new(weights: &[i8], inputs: usize) -> Self {
        #[cfg(target_arch = "x86_64")]
        if let Some(panels) = super::vnni::Panels::new(weights, inputs) {
            return Self::Vnni(panels);
        }
        Self::portable(weights, inputs)
    }

    fn portable(weights: &[i8], inputs: usize) -> Self {
        let weights = Matrix::from_data([weights.len() / inputs, inputs], weights);
        Self::Portable(GemmExecutor::<u8, i8, i32>::new().prepack_b(weights.transposed()))
    }

    /// Gives `sums` a row of outputs for each row of `bytes`.
    pub fn multiply(&self, bytes: &[u8], sums: &mut [i32]) {
        match self {
            #[cfg(target_arch = "x86_64")]
            Self::Vnni(panels) => panels.multiply(bytes, sums),
            Self::Portable(weights) => {
                let bytes =
                    GemmInputA::Unpacked(Matrix::from_data([bytes.len() / weights.rows(), weights.rows()], bytes));
                let gemm = GemmExecutor::<u8, i8, i32>::new();
                gemm.gemm(sums, bytes, GemmInputB::Packed(weights), GemmOptions::default()).expect("the shapes agree");
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use rand::rngs::ChaCha8Rng;
    use rand::{RngExt, SeedableRng};

    use super::*;

    #[test]
    fn every_kernel_gives_the_exact_sums_even_of_the_largest_values() {
        let mut random = ChaCha8Rng::seed_from_u64(1);
        let limit = MAX_WEIGHT as i8;
        for (rows, inputs, outputs) in
            [(1, 4, 64), (5, 7, 3), (6, 64, 128), (13, 1536, 64), (8, 24, 40), (3, 32, 192), (1, 256, 2), (7, 256, 129)]
        {
            let mut weights: Vec<i8> = (0..inputs * outputs).map(|_| random.random_range(-limit..=limit)).collect();
            let mut bytes: Vec<u8> = (0..rows * inputs).map(|_| random.random()).collect();
            bytes[..inputs].fill(u8::MAX);
            weights[..inputs].fill(limit);
            weights[inputs..2 * inputs].fill(-limit);
            let dot =
                |row: &[u8], column: &[i8]| row.iter().zip(column).map(|(&a, &b)| i32::from(a) * i32::from(b)).sum();
            let expected: Vec<i32> =
                bytes.chunks(inputs).flat_map(|row| weights.chunks(inputs).map(|column| dot(row, column))).collect();
            for matrix in [IntegerMatrix::new(&weights, inputs), IntegerMatrix::portable(&weights, inputs)] {
                let mut sums = vec![7; rows * outputs];
                matrix.multiply(&bytes, &mut sums);
                assert_eq!(sums, expected);
            }
        }
    }
}
