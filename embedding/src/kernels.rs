//! Arithmetic on rows of floats.
//!
//! A row's result must not depend on the other rows, on threads or on the width of the processor's vectors. RTen's
//! matrix products and element-wise functions have that property. Its sums do not, so they are written here.

use rten_simd::{Isa, SimdOp};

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

/// The sum of `term` over `values`.
#[inline(always)]
pub(crate) fn sum(values: &[f32], term: impl Fn(f32) -> f32) -> f32 {
    reduce(values, 0.0, term, |total, term| total + term)
}

/// Joins the terms in a fixed order that the compiler can still vectorise.
#[inline(always)]
fn reduce(values: &[f32], neutral: f32, term: impl Fn(f32) -> f32, join: impl Fn(f32, f32) -> f32) -> f32 {
    let (chunks, rest) = values.as_chunks::<32>();
    let mut lanes = [neutral; 32];
    for chunk in chunks {
        for (lane, &value) in lanes.iter_mut().zip(chunk) {
            *lane = join(*lane, term(value));
        }
    }
    // If the compiler sees the narrow steps that follow, it makes the loop above as narrow.
    let mut lanes = std::hint::black_box(lanes);
    for width in [16, 8, 4, 2, 1] {
        for lane in 0..width {
            lanes[lane] = join(lanes[lane], lanes[lane + width]);
        }
    }
    rest.iter().fold(lanes[0], |total, &value| join(total, term(value)))
}

/// The inner product, summed in a fixed order.
pub(crate) fn dot(first: &[f32], second: &[f32]) -> f32 {
    let ((chunks, rest), (other_chunks, other_rest)) = (first.as_chunks::<16>(), second.as_chunks::<16>());
    let mut lanes = [0.0; 16];
    for (chunk, other) in chunks.iter().zip(other_chunks) {
        lanes.iter_mut().zip(chunk).zip(other).for_each(|((lane, a), b)| *lane += a * b);
    }
    rest.iter().zip(other_rest).fold(sum(&lanes, |lane| lane), |total, (a, b)| total + a * b)
}

/// The least and the greatest of `values` and zero.
#[inline(always)]
pub(crate) fn extremes(values: &[f32]) -> (f32, f32) {
    // `f32::min` and `f32::max` are slower, since they look for NaN.
    let min = reduce(values, 0.0, |value| value, |a, b| if a < b { a } else { b });
    (min, reduce(values, 0.0, |value| value, |a, b| if a > b { a } else { b }))
}

/// Compiles `work` once for each instruction set, and runs the best. The closure must be `#[inline(always)]`.
#[inline(always)]
pub(crate) fn vectorised<T>(work: impl FnOnce() -> T) -> T {
    struct Work<F>(F);

    impl<T, F: FnOnce() -> T> SimdOp for Work<F> {
        type Output = T;

        #[inline(always)]
        fn eval<I: Isa>(self, _: I) -> T {
            self.0()
        }
    }
    Work(work).dispatch()
}

#[inline(always)]
pub(crate) fn add(total: &mut [f32], values: &[f32]) {
    total.iter_mut().zip(values).for_each(|(total, value)| *total += value);
}

pub(crate) fn add_scaled(total: &mut [f32], values: &[f32], factor: f32) {
    total.iter_mut().zip(values).for_each(|(total, value)| *total += factor * value);
}

/// Scales `vector` to the given length. The zero vector stays as it is.
pub(crate) fn set_length(vector: &mut [f32], length: f32) {
    let scale = length / sum(vector, |value| value * value).sqrt().max(1e-18);
    vector.iter_mut().for_each(|value| *value *= scale);
}
