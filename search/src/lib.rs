//! Which documents share text, and how does a passage travel among them? No files, no async.
//!
//! A [`SearchPlan`] is cut into [`SearchTask`]s, which any [`TaskRunner`] can carry out. Its [`Candidates`] are the pairs that are
//! worth aligning, and do not depend on how the work was cut. [`cluster`] then groups the aligned passages.
//!
//! ```
//! use plagbench_search::{InMemory, SearchRequest, TextRole};
//!
//! let texts = [
//!     "Bees tell each other where flowers are by dancing on the comb.",
//!     "A glacier carries boulders for centuries and drops them where its ice finally melts.",
//!     "As we know, a glacier carries boulders for centuries and drops them where its ice finally melts.",
//! ];
//! // The last text is the document, and the others are its possible sources.
//! let roles = (0..).zip(texts).map(|(number, text)| TextRole::of_two_collections(number, text, number == 2));
//! let request = SearchRequest::new(roles.collect());
//! let candidates = InMemory::run(request, &texts, 64 << 20).candidates();
//! assert!(candidates[&2].get(1).is_some());
//! ```

mod boilerplate;
mod cache;
mod candidates;
mod clusters;
mod excluded;
pub mod format_2;
mod in_memory;
mod languages;
mod meaning;
mod order;
pub mod parts;
mod ranking;
mod results;
mod roles;
mod search;
mod seeds;
mod spans;
mod statistics;
mod task;
mod tokens;

pub use candidates::{CandidatePair, Candidates};
pub use clusters::{Clusters, DocumentSpan, cluster};
pub use excluded::ExcludedText;
pub use in_memory::InMemory;
pub use languages::count_in_other_languages;
pub use meaning::Encoder;
pub use order::ranks;
pub use ranking::{DEFAULT_TOP, Ranked};
pub use roles::TextRole;
pub use search::{Goal, SearchPlan, SearchRequest, SearchStep, SearchTask, TaskInput};
pub use spans::CharRange;
pub use statistics::Statistics;
pub use task::{TaskError, TaskRunner};

/// Rises whenever a release proposes other pairs, so that a stored search is not taken for today's.
pub const REVISION: u32 = 1;

/// The bytes are not what a task wrote.
#[derive(Debug, thiserror::Error)]
#[error("search data is damaged: {0}")]
pub struct DecodeError(#[from] postcard::Error);
