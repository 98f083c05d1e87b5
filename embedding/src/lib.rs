//! Sentence embeddings from BERT-type sentence-transformers models, computed on the CPU with RTen's kernels.
//!
//! [`ModelFiles`] finds, checks and identifies a model without loading it. [`Model`] embeds sentences, and
//! [`CachedModel`] is the one copy of it that all threads of a process share.
//!
//! ```no_run
//! use plagbench_embedding::{Model, ModelFiles, cosines};
//!
//! let files = ModelFiles::find("sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2")?;
//! let embeddings = Model::load(&files)?.embed(&["The river froze.", "Der Fluss fror zu."])?;
//! assert!(cosines(&embeddings[..1], &embeddings[1..])[0] > 0.8);
//! # Ok::<(), plagbench_embedding::Error>(())
//! ```

mod bert;
mod cache;
mod config;
mod error;
mod files;
mod kernels;
mod model;
mod source;
mod weights;

pub use cache::CachedModel;
pub use error::Error;
pub use files::ModelFiles;
pub use kernels::cosines;
pub use model::Model;
pub use source::{DEFAULT_MODEL, is_path};

/// A sentence's vector, of length 1.
pub type Embedding = std::sync::Arc<[f32]>;
