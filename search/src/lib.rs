//! Source retrieval: which sources might a document have used? No files, no async.
//!
//! A search is made of independent tasks, each of which scans a block of suspicious documents against an [`Index`] of
//! a block of sources. Every score depends only on two texts and the collection's [`Statistics`], so the merged result
//! is the same however the collections were split.
//!
//! ```
//! use plagbench_search::{DEFAULT_TOP, Index, Partial, Statistics};
//!
//! let sources = [
//!     "Bees tell each other where flowers are by dancing on the comb.",
//!     "A glacier carries boulders for centuries and drops them where its ice finally melts.",
//! ];
//! let essay = "As we know, a glacier carries boulders for centuries and drops them where its ice finally melts.";
//!
//! let statistics = Statistics::new(2, Statistics::sample(2).map(|number| sources[number as usize]));
//! let mut total = Partial::default();
//! for block in (0..).zip(sources) {
//!     total.merge(Index::new(&statistics, [block]).scan([(0, essay)], DEFAULT_TOP));
//! }
//! let best = total.rank(false)[&0].sources[0];
//! assert!(best.source == 1 && best.candidate);
//! ```

mod assessment;
mod common;
mod features;
mod index;
mod partial;
mod passages;
mod postings;
mod ranking;
mod shingles;
mod spans;
mod statistics;
mod words;

pub use index::{Index, MEMORY_PER_BYTE};
pub use partial::Partial;
pub use ranking::{DEFAULT_TOP, Ranked, Ranking};
pub use statistics::Statistics;

/// The bytes are not what `to_bytes` wrote.
#[derive(Debug, thiserror::Error)]
#[error("search data is damaged: {0}")]
pub struct DecodeError(#[from] postcard::Error);

fn encode(value: &impl serde::Serialize) -> Vec<u8> {
    postcard::to_stdvec(value).expect("plain data can be written to memory")
}
