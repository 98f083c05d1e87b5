//! Judges a candidate by logistic regression on its features.

use std::collections::BTreeMap;

use super::{Candidate, FEATURES, Origin};

/// The weights that the trainer wrote.
pub(super) const BUILT_IN: &str = include_str!("classifier.json");

/// A passage of `learned` loses at most this much confidence, so one of which the words are sure is never dropped for
/// lack of a model that understands it.
const MOST_DOUBT: f32 = 0.5;

/// One regression for each [`Origin`]. Its answer is the F-measure that a candidate is expected to have with the truth.
#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
pub struct Classifier {
    pub words: Regression,
    pub embeddings: Regression,
}

/// A bias, and a weight for each of [`FEATURES`] by its name.
#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
pub struct Regression {
    pub bias: f32,
    pub weights: BTreeMap<String, f32>,
}

impl Classifier {
    pub(super) fn built_in() -> Self {
        serde_json::from_str(BUILT_IN).expect("the trainer wrote it")
    }

    pub(super) fn confidence(&self, candidate: &Candidate) -> f32 {
        let Some(features) = &candidate.features else { return candidate.strength };
        match candidate.origin {
            Origin::Words => self.words.predict(features).max(candidate.strength - MOST_DOUBT),
            Origin::Embeddings => self.embeddings.predict(features),
        }
    }
}

impl Regression {
    fn predict(&self, features: &[f32]) -> f32 {
        let sum: f32 = FEATURES.iter().zip(features).map(|(&name, value)| self.weights[name] * value).sum();
        1.0 / (1.0 + libm::expf(-self.bias - sum))
    }
}
