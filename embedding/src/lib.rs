//! Vectors for a text's segments from a BERT-type sentence-transformers model, computed on the CPU.
//!
//! [`ModelFiles`] finds, checks and identifies a model without loading it. [`CachedModel`] is the one copy of it that
//! all threads of a process share. It gives [`Vectors`] cheaply by token vectors, or precisely by the whole [`Model`].
//! No vector depends on batches, caches or threads.
//!
//! ```no_run
//! use plagbench_embedding::{CachedModel, PackedVectors, DEFAULT_MODEL, ModelFiles};
//!
//! let model = CachedModel::shared(&ModelFiles::find(DEFAULT_MODEL)?)?;
//! let english = model.by_token_vectors(["The river froze."])?;
//! let german = model.by_token_vectors(["Katzen schlafen viel.", "Der Fluss fror zu."])?;
//! let cosines = PackedVectors::new(&german).cosines(&english, 0..1);
//! assert!(cosines[1] > cosines[0]);
//! # Ok::<(), plagbench_embedding::Error>(())
//! ```

mod cache;
mod config;
mod error;
mod files;
mod kernels;
mod model;
mod network;
mod source;
mod token_vectors;
mod tokenizer;
mod vectors;

pub use cache::CachedModel;
pub use error::Error;
pub use files::ModelFiles;
pub use model::Model;
pub use source::{DEFAULT_MODEL, is_path};
pub use token_vectors::TOKEN_VECTOR_WIDTH;
pub use vectors::{PackedVectors, Vectors};

/// A sentence's vector, of length 1.
pub type Embedding = std::sync::Arc<[f32]>;
