//! Makes reuse whose truth is exact, in any script, for `plagbench corpus` and for the trainer.
//!
//! A [`MarkedText`] keeps its spans on their passages while it is edited. The functions of [`characters`] and
//! [`wording`] are such edits, and [`ObfuscationKind`] names them for the command line. An [`Obfuscation`] applies them to a
//! corpus, and a [`Recipe`] makes a corpus of plain texts.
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
mod error;
mod kind;
mod make;
mod marked_text;
mod obfuscation;
mod rewriter;
pub mod sentences;
mod units;
pub mod variants;
pub mod wording;

use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;
use sha2::{Digest, Sha256};

pub use error::Error;
pub use kind::ObfuscationKind;
pub use make::{Made, Recipe};
pub use marked_text::MarkedText;
pub use obfuscation::{Obfuscation, REWRITE};
pub use rewriter::{RewriteRequest, Rewriter, RewriterError};
pub use wording::Vocabulary;

/// The random numbers for one `purpose`, such as one kind in one document. They do not depend on what else is made.
fn seeded(seed: u64, purpose: &[&str]) -> ChaCha8Rng {
    ChaCha8Rng::from_seed(Sha256::digest(format!("{seed}\0{}", purpose.join("\0"))).into())
}
