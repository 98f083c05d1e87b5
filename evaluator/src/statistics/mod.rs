//! How far a score can be trusted: intervals, tests and cross-validation.

mod bootstrap;
mod cross_validation;
mod figure;
mod group;
mod holm;
mod mean;
mod permutation;
mod units;

use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;

pub(crate) use bootstrap::Interval;
pub use cross_validation::{CrossValidated, Tuning};
pub(crate) use figure::Figure;
pub(crate) use group::{ALPHA, GroupResults, RESAMPLES, ResampledGroup, Test, test_family};
pub(crate) use mean::{Means, mean};
pub(crate) use units::{unit_name, units};

pub(crate) const SEED: u64 = 1;

/// The `stream`th generator of the fixed seed.
fn generator(stream: u64) -> ChaCha8Rng {
    let mut generator = ChaCha8Rng::seed_from_u64(SEED);
    generator.set_stream(stream);
    generator
}
