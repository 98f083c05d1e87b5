//! Latent Dirichlet allocation by exact collapsed Gibbs sampling, several independent runs at a time.
//!
//! `docs/sampler.md` explains the design.

mod batch;
mod chain;
mod kernel;
mod lanes;
#[cfg(test)]
mod tests;
#[cfg(target_arch = "x86_64")]
mod x86;

use std::ops::Range;

use batch::Batch;
use chain::MarkovChain;
pub use kernel::Kernel;
use lanes::{LANES, Portable};
use rayon::prelude::*;

impl Kernel {
    /// The kernels that this processor can run, the slowest first.
    pub fn available() -> impl Iterator<Item = Self> {
        let kernels = std::iter::once(Self { sweep: |batch| kernel::sweep(Portable, batch) });
        #[cfg(target_arch = "x86_64")]
        let kernels = kernels.chain(x86::available());
        kernels
    }

    pub fn fastest() -> Self {
        Self::available().last().expect("the portable kernel is always there")
    }
}

/// A topic fits in a byte, with one value to spare for "none".
pub const MAX_TOPICS: usize = u8::MAX as usize;

/// From this many tokens, the runs are shared among threads. That leaves lanes idle, so it only pays on a long wait.
const TOKENS_WORTH_THREADS: usize = 50_000;

/// Bags of words. Words are numbered from 0, without holes.
#[derive(Clone, Debug, Default)]
pub struct BagsOfWords {
    tokens: Vec<u32>,
    ranges: Vec<Range<usize>>,
    vocabulary: usize,
}

impl BagsOfWords {
    pub fn push(&mut self, words: &[u32]) {
        self.ranges.push(self.tokens.len()..self.tokens.len() + words.len());
        self.tokens.extend_from_slice(words);
        self.vocabulary = words.iter().fold(self.vocabulary, |size, &word| size.max(word as usize + 1));
    }

    /// Where each document lies among the tokens of all.
    pub fn ranges(&self) -> &[Range<usize>] {
        &self.ranges
    }
}

/// The model, and how long to sample from it.
#[derive(Clone, Copy, Debug)]
pub struct Lda {
    /// From 1 to [`MAX_TOPICS`].
    pub topics: usize,
    pub alpha: f64,
    pub beta: f64,
    pub sweeps: usize,
    pub runs: usize,
    pub seed: u64,
}

impl Lda {
    /// For each run, the topic of each token after the last sweep.
    ///
    /// A run's result does not depend on the instruction set, the threads, or how many other runs there are.
    pub fn sample(&self, documents: &BagsOfWords, kernel: Kernel) -> Vec<Vec<u8>> {
        let mut chains: Vec<MarkovChain> = (0..self.runs).map(|run| MarkovChain::start(self, run, documents)).collect();
        let batches = self.most_batches(documents.tokens.len());
        if batches > 1 {
            let share = self.runs.div_ceil(batches.min(rayon::current_num_threads()));
            chains.par_chunks_mut(share).for_each(|chains| self.advance(chains, documents, kernel));
        } else {
            self.advance(&mut chains, documents, kernel);
        }
        chains.into_iter().map(|chain| chain.topics).collect()
    }

    /// The most batches that are sampled at the same time, each on its own thread.
    fn most_batches(&self, tokens: usize) -> usize {
        if tokens < TOKENS_WORTH_THREADS { 1 } else { self.runs.div_ceil(LANES) }
    }

    /// Does all the sweeps of these runs, in one batch.
    fn advance(&self, chains: &mut [MarkovChain], documents: &BagsOfWords, kernel: Kernel) {
        let runs = chains.len();
        let mut batch = Batch::new(self, documents);
        // Ten runs in eight lanes would leave six idle on a second pass. So the runs take turns, a slice of their
        // sweeps at a time, in as few slices as fill every lane.
        let fills_lanes = |slices: &usize| runs < LANES || (slices * runs).is_multiple_of(LANES);
        let slices = (1..LANES).find(fills_lanes).unwrap_or(LANES);
        for (turns_per_run, sweeps) in [(slices, self.sweeps / slices), (self.sweeps % slices, 1)] {
            let mut turns = turns_per_run * runs;
            while turns > 0 && sweeps > 0 {
                let active = turns.min(runs).min(LANES);
                batch.load(&chains[..active]);
                (0..sweeps).for_each(|_| (kernel.sweep)(&mut batch));
                batch.store(&mut chains[..active]);
                chains.rotate_left(active);
                turns -= active;
            }
        }
    }

    /// The memory that documents of this size and [`Self::sample`] take together, at most.
    pub fn bytes_needed(&self, documents: usize, vocabulary: usize, tokens: usize) -> u64 {
        let vectors = (documents + vocabulary) as u64 * self.topics as u64 + tokens as u64;
        let batches = (self.most_batches(tokens) * size_of::<lanes::Ints>()) as u64 * vectors;
        batches + tokens as u64 * (size_of::<u32>() + self.runs) as u64
    }
}
