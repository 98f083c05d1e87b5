//! Makes reuse whose truth is exact, in any script, for `plagbench corpus` and for the trainer.
//!
//! A [`MarkedText`] keeps its spans on their passages while it is edited. The functions of [`characters`] and
//! [`wording`] are such edits, and [`Kind`] names them for the command line.
//!
//! ```
//! use plagbench_generator::{MarkedText, characters};
//! use rand::{SeedableRng, rngs::ChaCha8Rng};
//!
//! let mut essay = MarkedText::of_passage("to be");
//! essay.surround("I say: ", ".");
//! let mut random = ChaCha8Rng::seed_from_u64(1);
//! essay.rewrite(|text, _| characters::add_invisible(text, 1.0, &mut random));
//! assert_eq!(essay.passage().chars().count(), 7);
//! ```

pub mod characters;
mod kind;
mod marked_text;
mod rewriter;
pub mod sentences;
mod units;
pub mod wording;

pub use kind::Kind;
pub use marked_text::MarkedText;
pub use rewriter::{Request, Rewriter, RewriterError};
pub use wording::Vocabulary;
