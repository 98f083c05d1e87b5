//! Trains the forests of `learned` and `semantic`, for `plagbench train`.
//!
//! The corpora's pairs are dealt into folds, and joined by seeded variants. Then the forests are fitted one stage after
//! another, each on the rows that the method's own code computes with the forests before it.

mod boosting;
mod dataset;
mod error;
mod folds;
mod labels;
mod rows;
mod training;

use std::path::PathBuf;

use plagbench_aligner::learned::{ModelFile, ModelStage, SentenceModel};
use plagbench_corpora::{Encoding, Pair};

use self::dataset::Dataset;
pub use self::error::Error;
use self::training::Training;

pub struct TrainingRecipe {
    pub corpora: Vec<PathBuf>,
    pub encoding: Option<Encoding>,
    /// The name or folder of a sentence model, which makes the forests `semantic`'s.
    pub sentence_model: Option<String>,
    pub folds: u8,
    pub has_variants: bool,
    /// The features whose names start with one of these are not used, which shows what they are worth.
    pub hidden_features: Vec<String>,
    pub seed: u64,
}

/// What happens in a training, for whoever reports on it.
pub enum TrainingEvent<'a> {
    /// A pair is not trained on, because its truth does not fit its texts.
    LeftOut(&'a Pair),
    /// The pairs and their variants are ready.
    Prepared { samples: usize },
    /// One of [`ModelStage::ALL`] is done.
    Fitted(ModelStage),
}

/// The model is the same with any number of threads.
pub fn train(recipe: &TrainingRecipe, mut observe: impl FnMut(TrainingEvent)) -> Result<ModelFile, Error> {
    let mut training =
        Training::new(recipe.folds, &recipe.hidden_features, recipe.seed, recipe.sentence_model.is_some())?;
    let dataset = Dataset::load(&recipe.corpora, recipe.encoding, recipe.folds)?;
    dataset.left_out().iter().for_each(|pair| observe(TrainingEvent::LeftOut(pair)));
    let model = recipe.sentence_model.as_deref().map(SentenceModel::load).transpose().map_err(Error::SentenceModel)?;
    let samples = dataset.samples(recipe.has_variants, recipe.seed, model.as_ref())?;
    observe(TrainingEvent::Prepared { samples: samples.len() });
    for stage in ModelStage::ALL {
        training.fit_next_stage(&samples)?;
        observe(TrainingEvent::Fitted(stage));
    }
    Ok(training.into_model(&samples, recipe.sentence_model.clone()))
}
