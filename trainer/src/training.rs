//! Fits the forests, one stage after another.

use std::collections::BTreeMap;

use plagbench_aligner::learned::{Forests, ModelStage, Node, features_of};
use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;
use rayon::prelude::*;

use crate::boosting::{Booster, Size};
use crate::dataset::Sample;
use crate::error::Error;
use crate::rows::{LabelledRows, Recorded, Recording};

/// What a miss costs beside a false alarm. The variants make reuse seem more frequent than it is, and this makes up for it.
const MISS_COST: f32 = 0.85;

/// The stages that see sentence vectors.
#[derive(Clone, Copy, PartialEq)]
pub enum VectorUse {
    None,
    SecondLook,
    Throughout,
}

/// The forests that have been fitted so far.
pub struct Training {
    /// For each fold, the forest of each stage that has not seen it. Last come those that have seen all folds.
    pub forests: Vec<Vec<Vec<Node>>>,
    hidden_features: Vec<String>,
    vectors: VectorUse,
    seed: u64,
}

impl Training {
    pub fn new(fold_count: u8, hidden_features: &[String], seed: u64, vectors: VectorUse) -> Result<Self, Error> {
        let features: Vec<_> = ModelStage::ALL.into_iter().flat_map(features_of).collect();
        let is_unknown = |prefix: &&String| !features.iter().any(|feature| feature.name.starts_with(*prefix));
        if let Some(prefix) = hidden_features.iter().find(is_unknown) {
            return Err(Error::UnknownFeature(prefix.clone()));
        }
        Ok(Self {
            forests: vec![Vec::new(); usize::from(fold_count) + 1],
            hidden_features: hidden_features.to_vec(),
            vectors,
            seed,
        })
    }

    /// Fits the forests of the next of [`ModelStage::ALL`].
    ///
    /// A sample's rows come from earlier forests that have not seen it, so they have the errors that a new pair's have.
    pub fn fit_next_stage(&mut self, samples: &[&Sample]) -> Result<(), Error> {
        let stage = ModelStage::ALL[self.forests[0].len()];
        if stage == ModelStage::SecondLook && self.vectors == VectorUse::None {
            self.forests.iter_mut().for_each(|stages| stages.push(Vec::new()));
            return Ok(());
        }
        let load = |stages: &Vec<_>| Forests::new(stages, self.vectors == VectorUse::Throughout);
        let earlier: Vec<Forests> =
            self.forests.iter().map(load).collect::<Option<_>>().expect("the booster grows whole trees");
        let recording = Recording::new(stage);
        let rows_of = |(at, sample): (usize, &&Sample)| {
            recording.rows(sample, &earlier[usize::from(sample.fold)], self.random(stage, at))
        };
        let recorded: Vec<Recorded> = samples.par_iter().enumerate().map(rows_of).collect::<Result<_, _>>()?;
        let (costs, mut rows) = (miss_costs(samples, &recorded), LabelledRows::default());
        for (sample, mut recorded) in samples.iter().zip(recorded) {
            if stage.judges_reuse() {
                // Rare cases are quotations, which are for the words to find.
                let own_cost = if stage == ModelStage::SecondLook { 1.0 } else { sample.miss_cost };
                recorded.rows.weigh_misses(MISS_COST * own_cost * sample.corpus.map_or(1.0, |corpus| costs[&corpus]));
            }
            rows.append(recorded.rows);
        }
        let features = features_of(stage);
        let is_used = |name: &str| !self.hidden_features.iter().any(|prefix| name.starts_with(prefix));
        let booster = Booster::new(rows, &features, is_used);
        let fit =
            |held_out: usize| booster.fit(size(stage), held_out as u8, self.random(stage, samples.len() + held_out));
        let fitted: Vec<_> = (0..self.forests.len()).into_par_iter().map(fit).collect();
        self.forests.iter_mut().zip(fitted).for_each(|(stages, forest)| stages.push(forest));
        Ok(())
    }

    /// Each task has random numbers of its own, so the model does not depend on the number of threads.
    fn random(&self, stage: ModelStage, task: usize) -> ChaCha8Rng {
        let mut random = ChaCha8Rng::seed_from_u64(self.seed);
        random.set_stream((stage as u64) << 32 | task as u64);
        random
    }
}

/// For each corpus, how many false alarms a miss is worth.
///
/// A detection raises an F-measure if it is right with a probability of half that measure (Lipton et al., 2014). So
/// where many cases are beyond reach, a doubtful passage is worth reporting. The share of the cases that any row touches
/// stands in for the measure.
fn miss_costs(samples: &[&Sample], recorded: &[Recorded]) -> BTreeMap<usize, f32> {
    let mut counts = BTreeMap::new();
    for (sample, recorded) in samples.iter().zip(recorded) {
        if let Some([touched, cases]) = sample.corpus.map(|corpus| counts.entry(corpus).or_insert([10, 10])) {
            *touched += recorded.touched_cases;
            *cases += sample.cases.len();
        }
    }
    counts.into_iter().map(|(corpus, [touched, cases])| (corpus, 2.0 * cases as f32 / touched as f32 - 1.0)).collect()
}

fn size(stage: ModelStage) -> Size {
    let (trees, depth, learning_rate, feature_share) = match stage {
        ModelStage::Match => (128, 6, 0.13, 0.35),
        ModelStage::Join => (160, 6, 0.11, 0.35),
        ModelStage::SuspBorder => (192, 6, 0.14, 0.3),
        ModelStage::SrcBorder => (192, 6, 0.14, 0.3),
        ModelStage::DoubtfulBorder => (192, 6, 0.1, 0.3),
        ModelStage::Verdict => (896, 6, 0.045, 0.3),
        ModelStage::Merge => (256, 4, 0.06, 0.35),
        ModelStage::SecondLook => (320, 3, 0.06, 0.5),
    };
    let has_random_thresholds = stage >= ModelStage::Verdict;
    Size { trees, depth, learning_rate, feature_share, has_random_thresholds }
}
