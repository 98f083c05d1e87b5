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

use self::dataset::{Dataset, Sample};
pub use self::error::Error;
use self::training::{Training, VectorUse};

/// Translations are few, so the forests for two languages also learn from every so many samples in one language.
const ONE_LANGUAGE_STRIDE: usize = 4;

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
    let start = |vectors| Training::new(recipe.folds, &recipe.hidden_features, recipe.seed, vectors);
    let training = start(if recipe.sentence_model.is_some() { VectorUse::SecondLook } else { VectorUse::None })?;
    let dataset = Dataset::load(&recipe.corpora, recipe.encoding, recipe.folds)?;
    dataset.left_out().iter().for_each(|pair| observe(TrainingEvent::LeftOut(pair)));
    let model = recipe.sentence_model.as_deref().map(SentenceModel::load).transpose().map_err(Error::SentenceModel)?;
    let samples = dataset.samples(recipe.has_variants, recipe.seed, model.as_ref())?;
    observe(TrainingEvent::Prepared { samples: samples.len() });
    let mut fit = |mut training: Training, samples: &[&Sample], for_second_look: &[&Sample]| {
        for stage in ModelStage::ALL {
            training.fit_next_stage(if stage == ModelStage::SecondLook { for_second_look } else { samples })?;
            observe(TrainingEvent::Fitted(stage));
        }
        Ok::<_, Error>(training.forests)
    };
    let (translated, others): (Vec<&Sample>, Vec<_>) =
        samples.iter().partition(|sample| sample.susp.is_across_languages(&sample.src));
    let originals = samples.iter().filter(|sample| sample.corpus.is_some());
    let folds = originals.map(|sample| (sample.src.digest(), sample.fold)).collect();
    // Translations teach the second look what reuse is like where the words show none.
    let mut file = ModelFile::new(folds, fit(training, &others, &Vec::from_iter(&samples))?);
    if recipe.sentence_model.is_some() {
        // A corpus's suspicious texts are mostly in one language, and its sources in the others.
        let mirrored = Vec::from_iter(translated.iter().map(|sample| sample.mirrored()));
        let some_others = others.into_iter().step_by(ONE_LANGUAGE_STRIDE);
        let samples = Vec::from_iter(translated.into_iter().chain(&mirrored).chain(some_others));
        file.forests_across_languages = fit(start(VectorUse::Throughout)?, &samples, &samples)?;
        file.sentence_model.clone_from(&recipe.sentence_model);
    }
    Ok(file)
}
