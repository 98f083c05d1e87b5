//! How far a score can be trusted: intervals, tests and cross-validation. The unit is always the pair.

mod bootstrap;
mod cross_validation;
mod holm;
mod permutation;

use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;

pub(crate) use bootstrap::{Interval, resample};
pub use cross_validation::{CrossValidated, Tuning};
pub(crate) use holm::holm;
pub(crate) use permutation::p_value;

pub(crate) const SEED: u64 = 1;

/// The `stream`th generator of the fixed seed.
fn generator(stream: u64) -> ChaCha8Rng {
    let mut generator = ChaCha8Rng::seed_from_u64(SEED);
    generator.set_stream(stream);
    generator
}
