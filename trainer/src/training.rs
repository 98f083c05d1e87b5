//! Fits the forests, one stage after another.

use plagbench_aligner::Setup;
use plagbench_aligner::learned::{Forest, Forests, ModelFile, ModelStage, Node, features_of};
use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;
use rayon::prelude::*;

use crate::boosting::{Booster, Size};
use crate::rows::{Recording, Rows};
use crate::{Error, Sample};

/// The forests that have been fitted so far.
pub struct Training {
    /// For each fold, the forest of each stage that has not seen it. Last come those that have seen all folds.
    forests: Vec<Vec<Vec<Node>>>,
    hidden_features: Vec<String>,
    seed: u64,
}

impl Training {
    /// Features whose names start with one of `hidden_features` are not used, which shows what they are worth.
    pub fn new(fold_count: u8, hidden_features: &[String], seed: u64) -> Result<Self, Error> {
        let features: Vec<_> = ModelStage::ALL.into_iter().flat_map(features_of).collect();
        let is_unknown = |prefix: &&String| !features.iter().any(|feature| feature.name.starts_with(*prefix));
        if let Some(prefix) = hidden_features.iter().find(is_unknown) {
            return Err(Error::UnknownFeature(prefix.clone()));
        }
        Ok(Self {
            forests: vec![Vec::new(); usize::from(fold_count) + 1],
            hidden_features: hidden_features.to_vec(),
            seed,
        })
    }

    /// Fits the forests of the next of [`ModelStage::ALL`], and gives the number of rows that they were fitted on.
    ///
    /// A sample's rows come from earlier forests that have not seen it, so they have the errors that a new pair's have.
    pub fn fit_next_stage(&mut self, samples: &[Sample]) -> usize {
        let stage = ModelStage::ALL[self.forests[0].len()];
        let load = |nodes: &Vec<Node>| Forest::new(nodes).expect("the booster grows whole trees");
        let earlier: Vec<Forests> =
            self.forests.iter().map(|stages| Forests(stages.iter().map(load).collect())).collect();
        let defaults = Setup::new("learned", None, &[], 0).expect("the defaults are valid");
        let recording = Recording::new(stage, defaults.settings().real("threshold") as f32);
        let rows_of = |(at, sample): (usize, &Sample)| {
            recording.rows(sample, &earlier[usize::from(sample.fold)], self.random(stage, at))
        };
        let mut rows = Rows::default();
        samples.par_iter().enumerate().map(rows_of).collect::<Vec<_>>().into_iter().for_each(|more| rows.append(more));
        let row_count = rows.labels.len();
        let features = features_of(stage);
        let is_used = |name: &str| !self.hidden_features.iter().any(|prefix| name.starts_with(prefix));
        let booster = Booster::new(rows, &features, is_used);
        let fit =
            |held_out: usize| booster.fit(size(stage), held_out as u8, self.random(stage, samples.len() + held_out));
        let fitted: Vec<_> = (0..self.forests.len()).into_par_iter().map(fit).collect();
        self.forests.iter_mut().zip(fitted).for_each(|(stages, forest)| stages.push(forest));
        row_count
    }

    /// The model, once every stage has been fitted on these samples.
    pub fn into_model(self, samples: &[Sample]) -> ModelFile {
        let originals = samples.iter().filter(|sample| sample.is_original);
        ModelFile::new(originals.map(|sample| (sample.src.digest(), sample.fold)).collect(), self.forests)
    }

    /// Each task has random numbers of its own, so the model does not depend on the number of threads.
    fn random(&self, stage: ModelStage, task: usize) -> ChaCha8Rng {
        let mut random = ChaCha8Rng::seed_from_u64(self.seed);
        random.set_stream((stage as u64) << 32 | task as u64);
        random
    }
}

fn size(stage: ModelStage) -> Size {
    let (trees, depth, learning_rate, feature_share) = match stage {
        ModelStage::Sentence => (192, 6, 0.11, 0.3),
        ModelStage::Link => (128, 6, 0.12, 0.35),
        ModelStage::Extent => (144, 6, 0.15, 0.35),
        ModelStage::SuspBorder => (160, 6, 0.15, 0.35),
        ModelStage::SrcBorder => (192, 6, 0.14, 0.35),
        ModelStage::Verdict => (320, 6, 0.055, 0.2),
        ModelStage::Join => (160, 4, 0.07, 0.35),
    };
    Size { trees, depth, learning_rate, feature_share }
}
