//! The `semantic` method: sentence embeddings propose passages beside those of `learned`, and one classifier judges
//! both. [`Semantic::candidates`] lists the steps, and `docs/semantic.md` describes them. The public items are for the
//! trainer.

mod calibration;
mod candidates;
mod chains;
mod classifier;
mod copies;
mod explain;
mod overlap;
mod prepared;
mod segments;
mod select;
mod similarity;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use plagbench_embedding::{CachedModel, Embedding, ModelFiles};
use sha2::{Digest, Sha256};

use self::calibration::Calibration;
use self::similarity::{Side, Similarity};
use crate::{
    Aligner, Alignment, Detection, Document, Kind, Method, MethodSpec, ModelError, Parameter, Refusal, Settings, Setup,
    SetupError, Stage, Text,
};

pub use candidates::{Candidate, Features, Origin};
pub use classifier::{Classifier, Classifiers, Regression, source_key};
pub use prepared::PreparedText;
pub use select::select;

pub(crate) const SPEC: MethodSpec = MethodSpec {
    name: "semantic",
    about: "`learned` joined with sentence embeddings, for translation and heavy paraphrase; slow, and downloads a model",
    parameters: &[
        Parameter {
            name: "threshold",
            kind: Kind::Real { min: 0.0, max: 1.0 },
            default: "0.4",
            about: "the confidence that a passage needs; lower gives more detections",
        },
        Parameter {
            name: "model",
            kind: Kind::Model { is_path: plagbench_embedding::is_path },
            default: plagbench_embedding::DEFAULT_MODEL,
            about: "a BERT-type sentence-transformers model: its Hugging Face name, or a folder",
        },
    ],
    presets: &[],
    max_text_mib: 4,
    revision: 1,
    check: |_| Ok(()),
    model_digest: Some(model_digest),
    load: |settings, _seed| {
        let model = CachedModel::shared(&ModelFiles::find(settings.text("model"))?)?;
        Ok(Box::new(Semantic::new(model, settings.real("threshold") as f32)?))
    },
};

/// Covers all three models: that of the embeddings, that of `learned`, and the classifier.
fn model_digest(settings: &Settings) -> Result<String, ModelError> {
    let mut digest = Sha256::new_with_prefix(ModelFiles::find(settings.text("model"))?.digest());
    digest.update(words_setup()?.model_digest()?.unwrap_or_default());
    digest.update(classifier::BUILT_IN);
    Ok(hex::encode(digest.finalize()))
}

fn words_setup() -> Result<Setup, SetupError> {
    Setup::new(crate::learned::SPEC.name, None, &[], 0)
}

/// Gives each sentence an embedding that depends on nothing else.
pub trait Embedder: Send + Sync {
    fn embed(&self, sentences: &[&str]) -> Result<Vec<Embedding>, plagbench_embedding::Error>;
}

impl Embedder for CachedModel {
    fn embed(&self, sentences: &[&str]) -> Result<Vec<Embedding>, plagbench_embedding::Error> {
        CachedModel::embed(self, sentences)
    }
}

/// The method with its models loaded.
pub struct Semantic {
    words: Aligner,
    embedder: Arc<dyn Embedder>,
    calibration: Calibration,
    classifiers: Classifiers,
    threshold: f32,
}

impl Semantic {
    pub fn new(embedder: Arc<dyn Embedder>, threshold: f32) -> Result<Self, ModelError> {
        let calibration = Calibration::measure(&*embedder)?;
        Ok(Self {
            words: words_setup()?.load()?,
            embedder,
            calibration,
            classifiers: Classifiers::built_in(),
            threshold,
        })
    }

    pub fn prepare_text(&self, text: &Text) -> Result<PreparedText, Refusal> {
        Ok(PreparedText::new(text.clone(), self.words.prepare(Arc::from(&**text))?))
    }

    /// The passages that the words and the embeddings propose.
    pub fn candidates(&self, susp: &PreparedText, src: &PreparedText) -> Result<Vec<Candidate>, Refusal> {
        let words = self.word_candidates(susp, src)?;
        let [susp_settled, src_settled] = copies::settled_segments(susp, src, &words);
        if !susp_settled.contains(&false) || !src_settled.contains(&false) {
            return Ok(words);
        }
        let side =
            |text, settled| Side::new(text, settled, &*self.embedder).map_err(|error| Refusal(error.to_string()));
        let similarity = Similarity::new(side(susp, susp_settled)?, side(src, src_settled)?, self.calibration);
        let mut chains: Vec<Candidate> =
            chains::chains(&similarity).iter().map(|chain| Candidate::of_chain(&similarity, chain)).collect();
        for chain in &mut chains {
            chain.alignment = copies::with_exact_borders(&similarity, chain.alignment, &words);
        }
        Ok(candidates::describe(&similarity, words, chains))
    }

    fn word_candidates(&self, susp: &PreparedText, src: &PreparedText) -> Result<Vec<Candidate>, Refusal> {
        let candidate = |passage: crate::Passage| Candidate {
            alignment: Alignment { susp: susp.text.byte_span(passage.susp), src: src.text.byte_span(passage.src) },
            origin: Origin::Words,
            strength: passage.confidence.unwrap_or(1.0) as f32,
            features: None,
        };
        Ok(self.words.align(&susp.for_words, &src.for_words)?.into_iter().map(candidate).collect())
    }
}

impl Method for Semantic {
    type Prepared = PreparedText;

    fn prepare(&self, text: &Text) -> Result<PreparedText, Refusal> {
        self.prepare_text(text)
    }

    fn size_in_bytes(prepared: &PreparedText) -> usize {
        prepared.size_in_bytes()
    }

    fn preparation_key(&self) -> String {
        String::new()
    }

    fn align(
        &self,
        susp: &Document<PreparedText>,
        src: &Document<PreparedText>,
        stages: Option<&mut Vec<Stage>>,
    ) -> Result<Vec<Detection>, Refusal> {
        let candidates = self.candidates(&susp.prepared, &src.prepared)?;
        let classifier = self.classifiers.for_source(&src.text);
        if let Some(stages) = stages {
            stages.push(explain::stage(&susp.prepared, &src.prepared, &candidates, classifier));
        }
        Ok(select(&candidates, classifier, self.threshold))
    }
}

fn dot(first: &[f32], second: &[f32]) -> f32 {
    first.iter().zip(second).map(|(a, b)| a * b).sum()
}

fn cosine(first: &[f32], second: &[f32]) -> f32 {
    dot(first, second) / (dot(first, first) * dot(second, second)).sqrt().max(1e-12)
}

/// A confidence with the digits that mean something.
fn rounded(confidence: f32) -> f64 {
    (f64::from(confidence) * 1000.0).round() / 1000.0
}
