//! The pipeline of `learned` and `semantic`. It finds chains of shared words that beat chance, and gradient-boosted trees
//! judge them, group them into passages, place the borders and give a verdict.
//!
//! `pipeline.rs` lists the steps, and `docs/methods.md` describes them. The public items are for the trainer.
//!
//! The words' evidence uses only integer arithmetic, IEEE operations in a fixed order and `libm`, so every processor
//! gives the same detections.

mod bag;
mod borders;
mod chains;
mod evidence;
mod explain;
mod features;
mod forest;
mod join;
mod letter_grams;
mod matches;
mod meaning;
mod methods;
mod model;
mod near_copies;
mod nearest;
mod pair;
mod pipeline;
mod prepared;
mod prepared_pair;
mod ranges;
mod scorer;
mod select;
mod sentence_model;
mod terms;
mod verdict;

pub use features::{Feature, Trend};
pub use forest::{Forest, MAX_DEPTH, Node, Scoring};
pub(crate) use methods::{LEARNED, SEMANTIC, semantic_models};
pub use model::{ForestModel, Forests, MAX_FOLDS, ModelFile, ModelFileError};
pub use pipeline::{Criteria, align, features_of};
pub use prepared::PreparedText;
pub use prepared_pair::PreparedPair;
pub use scorer::{End, FeatureTable, ModelStage, Scorer, TextSide, probability};
pub use sentence_model::{Embedder, SentenceModel};
