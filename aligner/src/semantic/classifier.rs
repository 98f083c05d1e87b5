//! Judges a candidate by logistic regression on its features.

use std::collections::{BTreeMap, BTreeSet};

use sha2::{Digest, Sha256};

use super::{Candidate, Features, Origin};

/// The weights that the trainer wrote.
pub(super) const BUILT_IN: &str = include_str!("classifier.json");

/// A passage of `learned` loses at most this much confidence, so one of which the words are sure is never dropped for
/// lack of a model that understands it.
const MOST_CONFIDENCE_LOST: f32 = 0.5;

/// What the trainer writes. A pair whose source was fitted on is judged by a classifier that has not seen that source,
/// so that a run on a training corpus is cross-validated.
#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
pub struct Classifiers {
    pub fitted_on_all: Classifier,
    /// The classifier at index `n` has seen no source whose [`source_key`] leaves the remainder `n`.
    pub held_out: Vec<Classifier>,
    /// The [`source_key`] of each source that was fitted on.
    pub sources: BTreeSet<u32>,
}

/// Identifies a source by its text.
pub fn source_key(source: &str) -> u32 {
    u32::from_le_bytes(*Sha256::digest(source).first_chunk().expect("a digest has 32 bytes"))
}

impl Classifiers {
    pub(super) fn built_in() -> Self {
        serde_json::from_str(BUILT_IN).expect("the trainer wrote it")
    }

    pub fn for_source(&self, source: &str) -> &Classifier {
        let key = source_key(source);
        if self.sources.contains(&key) {
            &self.held_out[key as usize % self.held_out.len()]
        } else {
            &self.fitted_on_all
        }
    }
}

/// One regression for each [`Origin`]. Its answer is the F-measure that a candidate is expected to have with the truth.
#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
pub struct Classifier {
    pub words: Regression,
    pub embeddings: Regression,
}

/// A bias, and a weight for each feature by its name.
#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
pub struct Regression {
    pub bias: f32,
    pub weights: BTreeMap<String, f32>,
}

impl Classifier {
    pub(super) fn confidence(&self, candidate: &Candidate) -> f32 {
        let Some(features) = &candidate.features else { return candidate.strength };
        match candidate.origin {
            Origin::Words => self.words.predict(features).max(candidate.strength - MOST_CONFIDENCE_LOST),
            Origin::Embeddings => self.embeddings.predict(features),
        }
    }
}

impl Regression {
    fn predict(&self, features: &Features) -> f32 {
        let sum: f32 = features.iter().map(|&(name, value)| self.weights[name] * value).sum();
        1.0 / (1.0 + libm::expf(-self.bias - sum))
    }
}
