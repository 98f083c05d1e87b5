//! The Gibbs sweep over a batch: one body, compiled once per instruction set.

use std::cell::Cell;

use super::MAX_TOPICS;
use super::batch::Batch;
use super::lanes::{Floats, Ints};

/// An instruction set that this processor has.
#[derive(Clone, Copy, Debug)]
pub struct InstructionSet {
    name: &'static str,
    /// Sound to call because only [`Self::available`] makes values of this type.
    sweep: unsafe fn(&mut Batch, usize),
}

impl InstructionSet {
    /// Slowest first.
    pub fn available() -> Vec<Self> {
        let sets = [
            (true, Self { name: "portable", sweep: sweep_portable }),
            #[cfg(target_arch = "x86_64")]
            (is_x86_feature_detected!("avx2"), Self { name: "AVX2", sweep: sweep_avx2 }),
            #[cfg(target_arch = "x86_64")]
            (
                is_x86_feature_detected!("avx512vl") && is_x86_feature_detected!("avx512f"),
                Self { name: "AVX-512", sweep: sweep_avx512 },
            ),
        ];
        sets.into_iter().filter_map(|(present, set)| present.then_some(set)).collect()
    }

    pub fn best() -> Self {
        Self::available().pop().expect("the portable path is always there")
    }

    pub fn name(self) -> &'static str {
        self.name
    }

    #[allow(unsafe_code)]
    pub(super) fn sweep(self, batch: &mut Batch, sweeps: usize) {
        // SAFETY: the function is safe code that needs only the processor features that `available` found.
        unsafe { (self.sweep)(batch, sweeps) }
    }
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx512f,avx512vl")]
fn sweep_avx512(batch: &mut Batch, sweeps: usize) {
    sweep_portable(batch, sweeps);
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2")]
fn sweep_avx2(batch: &mut Batch, sweeps: usize) {
    sweep_portable(batch, sweeps);
}

#[inline(always)]
fn sweep_portable(batch: &mut Batch, sweeps: usize) {
    for _ in 0..sweeps {
        match batch.topics {
            10 => sweep(batch, 10),
            topics => sweep(batch, topics),
        }
    }
}

#[inline(always)]
fn sweep(batch: &mut Batch, topics: usize) {
    let [alpha, beta, beta_sum] = [batch.alpha, batch.beta, batch.beta_sum].map(Floats::splat);
    let by_word = Cell::from_mut(&mut batch.by_word[..]).as_slice_of_cells();
    let totals = &mut batch.totals[..topics];
    let mut random = batch.random;
    let elsewhere = &mut [Floats::default(); MAX_TOPICS][..topics];
    let cumulative = &mut [Floats::default(); MAX_TOPICS][..topics];
    for (range, in_document) in batch.documents.ranges.iter().zip(batch.by_document.chunks_exact_mut(topics)) {
        let words = &batch.documents.tokens[range.clone()];
        let assigned = &mut batch.assigned[range.clone()];
        if words.is_empty() {
            continue;
        }
        for k in 0..topics {
            totals[k] = totals[k] - in_document[k];
            elsewhere[k] = totals[k].to_floats() + beta_sum;
        }
        let mut threshold = Floats::splat(f32::INFINITY);
        let mut previous_row = &by_word[..topics];
        for (i, &word) in words.iter().enumerate() {
            let row = &by_word[word as usize * topics..][..topics];
            let old = assigned[i];
            let mut passed = Ints::default();
            let mut drawn = Ints::splat(topics as i32);
            let mut sum = Floats::default();
            for k in 0..topics {
                let above = cumulative[k].exceeds(threshold);
                let enters = above ^ passed;
                passed = above;
                drawn = drawn + above;
                previous_row[k].set(previous_row[k].get() - enters);
                let leaves = old.equals(Ints::splat(k as i32));
                row[k].set(row[k].get() + leaves);
                in_document[k] = in_document[k] + leaves - enters;
                let count = in_document[k].to_floats();
                sum = sum + (count + alpha) / (count + elsewhere[k]) * (row[k].get().to_floats() + beta);
                cumulative[k] = sum;
            }
            if i > 0 {
                assigned[i - 1] = drawn;
            }
            threshold = uniform(&mut random) * sum;
            previous_row = row;
        }
        let mut passed = Ints::default();
        let mut drawn = Ints::splat(topics as i32);
        for k in 0..topics {
            let above = cumulative[k].exceeds(threshold);
            let enters = above ^ passed;
            passed = above;
            drawn = drawn + above;
            previous_row[k].set(previous_row[k].get() - enters);
            in_document[k] = in_document[k] - enters;
            totals[k] = totals[k] + in_document[k];
        }
        assigned[words.len() - 1] = drawn;
    }
    batch.random = random;
}

/// The top 24 bits of xoshiro128+ (Blackman and Vigna), as a number from 0 up to but not including 1.
#[inline(always)]
fn uniform(state: &mut [Ints; 4]) -> Floats {
    let [a, b, c, d] = *state;
    let (c, mixed) = (c ^ a, d ^ b);
    *state = [a ^ mixed, b ^ c, c ^ b.shift_left(9), mixed.shift_left(11) ^ mixed.shift_right(21)];
    (a + d).shift_right(8).to_floats() * Floats::splat(1.0 / (1 << 24) as f32)
}
