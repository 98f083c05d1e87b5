//! Finds the pairs that share runs of words, in time that is linear in the texts.
//!
//! It takes three steps. [`extract`] cuts each text into *seeds*, which are short runs of words, and sorts them into
//! parts by their hashes. [`join`] links the texts that have the same seed, and sorts these *hits* into parts by their
//! pairs. [`chains`] weighs the hits of each pair.

pub(crate) mod chains;
pub(crate) mod extract;
pub(crate) mod join;

use serde::{Deserialize, Serialize};

use crate::roles::TextRole;

/// A word's weight is its surprisal in quarter bits.
const UNITS_PER_BIT: u32 = 4;

/// The [`Thresholds`] of a search of a megabyte on each side.
const SEED_BITS: u32 = 34;
const STRONG_BITS: u32 = 76;
const WEAK_BITS: u32 = 38;
/// Up to this size of each side, every seed is kept.
const MOST_UNSAMPLED_BYTES: u64 = 8 << 20;

/// The weights that the size of a search asks for, since more text has more matches by chance.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Thresholds {
    /// A seed is the shortest run of words, from a given one, that weighs this much.
    pub seed: u32,
    /// A chain of hits that weighs this much makes its pair a candidate.
    pub strong: u32,
    /// A lighter chain is taken for chance. Between the two, a pair is aligned if the search can afford it.
    pub weak: u32,
    /// Whether only about half of the seeds are kept.
    pub is_sampled: bool,
}

impl Thresholds {
    pub fn new(roles: &[TextRole]) -> Self {
        let size = |is_on_side: fn(&TextRole) -> bool| {
            roles.iter().filter(|role| is_on_side(role) && !role.is_copy).map(|role| u64::from(role.bytes)).sum::<u64>()
        };
        let (documents, sources) = (size(|role| role.is_document), size(|role| role.is_source));
        let doublings = |bytes: u64| (bytes >> 20).checked_ilog2().unwrap_or(0);
        Self {
            seed: UNITS_PER_BIT * (SEED_BITS + doublings(documents.max(sources))),
            strong: UNITS_PER_BIT * (STRONG_BITS + 2 * doublings(sources)),
            weak: UNITS_PER_BIT * (WEAK_BITS + 3 * doublings((documents >> 10) * (sources >> 10))),
            is_sampled: documents.max(sources) > MOST_UNSAMPLED_BYTES,
        }
    }
}

/// A place in a text at which a seed stands.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Seed {
    /// The upper bytes of its hash.
    key: [u8; 5],
    /// How much higher the text's number is than that of the seed before it in the part.
    text_step: u32,
    start: u32,
    /// The length in code points. A seed of length 0 stands for a whole text, and its `start` is more of its hash.
    length: u8,
}

/// A seed that a document shares with a source.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
struct Hit {
    document: u32,
    source: u32,
    start: u32,
    source_start: u32,
    length: u8,
    is_boilerplate: bool,
}
