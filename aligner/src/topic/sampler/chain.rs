//! One run's state between sweeps. Every count follows from it.

use rand::rngs::ChaCha8Rng;
use rand::{Rng, SeedableRng};

use super::{BagsOfWords, Lda};

pub(super) struct MarkovChain {
    /// The topic of each token.
    pub topics: Vec<u8>,
    /// The state of the run's own xoshiro128+ generator.
    pub random: [u32; 4],
}

impl MarkovChain {
    /// A uniformly random start. Only raw ChaCha output is used, which `rand` keeps stable across releases.
    pub fn start(lda: &Lda, run: usize, documents: &BagsOfWords) -> Self {
        let mut source = ChaCha8Rng::seed_from_u64(lda.seed);
        source.set_stream(run as u64);
        let random = std::array::from_fn(|_| source.next_u32());
        let topic = |_| ((u64::from(source.next_u32()) * lda.topics as u64) >> u32::BITS) as u8;
        Self { topics: documents.tokens.iter().map(topic).collect(), random }
    }
}
