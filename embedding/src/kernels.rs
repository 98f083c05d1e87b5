//! Arithmetic on rows of floats.
//!
//! A row's result must not depend on the other rows, on threads or on the width of the processor's vectors. RTen's
//! matrix products and element-wise functions have that property. Its sums do not, so they are written here.

use rten_gemm::{GemmExecutor, GemmInputA, GemmInputB, GemmOptions};
use rten_simd::SimdUnaryOp;
use rten_tensor::Matrix;

use crate::Embedding;

/// The cosine of each of `rows` with each of `columns`, row by row.
pub fn cosines(rows: &[Embedding], columns: &[Embedding]) -> Vec<f32> {
    let mut products = vec![0.0; rows.len() * columns.len()];
    if products.is_empty() {
        return products;
    }
    let width = rows[0].len();
    let (left, right) = (rows.concat(), columns.concat());
    on_one_thread(|| {
        let gemm = GemmExecutor::<f32>::new();
        // With a packed matrix, a single row is summed in the same order as several.
        let right = gemm.prepack_b(Matrix::from_data([columns.len(), width], &right[..]).transposed());
        let left = GemmInputA::Unpacked(Matrix::from_data([rows.len(), width], &left[..]));
        gemm.gemm(&mut products, left, GemmInputB::Packed(&right), GemmOptions::default()).expect("the shapes agree");
    });
    products
}

/// Does `work` on a single thread while the caller sleeps.
///
/// RTen would otherwise spread each small product over the caller's rayon pool. That is slower than a batch for each
/// thread, and a thread that waits for its parts could start another job that needs the very batch that it holds.
pub(crate) fn on_one_thread<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    if rayon::current_num_threads() == 1 {
        return work();
    }
    let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build().expect("a thread can be started");
    let outcome = std::thread::scope(|scope| scope.spawn(|| pool.install(work)).join());
    outcome.unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}

/// The sum of `term` over `values`, in a fixed order that the compiler can still vectorise.
pub(crate) fn sum(values: &[f32], term: impl Fn(f32) -> f32) -> f32 {
    let (chunks, rest) = values.as_chunks::<16>();
    let mut lanes = [0.0; 16];
    for chunk in chunks {
        for (lane, &value) in lanes.iter_mut().zip(chunk) {
            *lane += term(value);
        }
    }
    for width in [8, 4] {
        for lane in 0..width {
            lanes[lane] += lanes[lane + width];
        }
    }
    rest.iter().fold((lanes[0] + lanes[2]) + (lanes[1] + lanes[3]), |total, &value| total + term(value))
}

/// Replaces each row of `width` scores by its softmax.
pub(crate) fn softmax(scores: &mut [f32], width: usize) {
    for row in scores.chunks_exact_mut(width) {
        let max = row.iter().copied().fold(f32::MIN, f32::max);
        // The floor keeps the exponentials clear of subnormal numbers, with which processors are slow.
        row.iter_mut().for_each(|score| *score = (*score - max).max(-60.0));
    }
    rten_vecmath::Exp {}.map_mut(scores);
    for row in scores.chunks_exact_mut(width) {
        let scale = sum(row, |weight| weight).recip();
        row.iter_mut().for_each(|weight| *weight *= scale);
    }
}

pub(crate) fn add(total: &mut [f32], values: &[f32]) {
    total.iter_mut().zip(values).for_each(|(total, value)| *total += value);
}

/// Scales `vector` to the given length. The zero vector stays as it is.
pub(crate) fn set_length(vector: &mut [f32], length: f32) {
    let scale = length / sum(vector, |value| value * value).sqrt().max(1e-12);
    vector.iter_mut().for_each(|value| *value *= scale);
}
