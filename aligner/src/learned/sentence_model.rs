//! A sentence-transformers model, with its cosines put on one scale.
//!
//! Models differ widely: one gives unrelated sentences a cosine of 0.05, another of 0.7. So each model is measured on a
//! few sentences when it is loaded, and the forests see the measured scale.

use std::sync::Arc;

use plagbench_embedding::{CachedModel, Error, ModelFiles, Vectors};
use plagbench_text::Document;

use crate::language::Language;
use crate::{ModelError, Refusal};

/// A model is refused unless it places a paraphrase this share of the way from an unrelated sentence to an equal one.
const LEAST_SEPARATION: f32 = 0.25;

/// Model-written sentences on unrelated subjects, each with a paraphrase.
const PROBES: [[&str; 2]; 12] = [
    ["The ferry stopped running when the river froze.", "Once ice covered the river, the boat no longer crossed."],
    ["Prices rose faster than wages for a third year.", "For three years now, pay has not kept up with inflation."],
    ["The patient recovered fully within a week.", "Seven days later the sick man was completely well again."],
    [
        "She refused to sign the contract without a lawyer.",
        "She would not accept the deal unless an attorney was there.",
    ],
    ["Owls find their prey by sound in the dark.", "At night these birds locate what they hunt by listening."],
    ["The king died without an heir, and war followed.", "Fighting broke out after the childless monarch's death."],
    ["The program crashes when memory runs out.", "If there is no RAM left, the software fails."],
    ["Our team lost the final in the last minute.", "We were beaten just before the championship game ended."],
    [
        "Knead the dough and leave it to rise overnight.",
        "Work the bread mixture well, then let it swell until morning.",
    ],
    ["Few voters trusted the minister's promises.", "Most of the electorate doubted what the politician pledged."],
    ["The planet circles its star every nine days.", "One orbit of this world around its sun takes nine days."],
    ["Children learn a second language with ease.", "Picking up a foreign tongue is not hard for the young."],
];

/// Gives vectors that depend on nothing but the sentences.
pub trait Embedder: Send + Sync {
    /// Quick vectors for all the sentences of one text.
    fn by_token_vectors(&self, sentences: &[&str]) -> Result<Vectors, Error>;

    fn by_whole_model(&self, sentences: &[&str]) -> Result<Vectors, Error>;
}

impl Embedder for CachedModel {
    fn by_token_vectors(&self, sentences: &[&str]) -> Result<Vectors, Error> {
        CachedModel::by_token_vectors(self, sentences)
    }

    fn by_whole_model(&self, sentences: &[&str]) -> Result<Vectors, Error> {
        CachedModel::by_whole_model(self, sentences.iter().copied())
    }
}

pub struct SentenceModel {
    embedder: Arc<dyn Embedder>,
    /// The mean cosines of unrelated sentences and of paraphrases.
    unrelated: f32,
    paraphrases: f32,
}

impl SentenceModel {
    /// Loads a model by its name on the hub, or from a folder.
    pub fn load(name: &str) -> Result<Arc<Self>, ModelError> {
        Self::new(CachedModel::shared(&ModelFiles::find(name)?)?)
    }

    pub fn new(embedder: Arc<dyn Embedder>) -> Result<Arc<Self>, ModelError> {
        let [originals, rewritten] = [0, 1].map(|side| embedder.by_whole_model(&PROBES.map(|probe| probe[side])));
        let (originals, rewritten, count) = (originals?, rewritten?, PROBES.len());
        let mean = |shift: usize| {
            (0..count).map(|at| originals.cosine(at, &rewritten, (at + shift) % count)).sum::<f32>() / count as f32
        };
        let (paraphrases, unrelated) = (mean(0), (1..count).map(mean).sum::<f32>() / (count - 1) as f32);
        if paraphrases - unrelated <= LEAST_SEPARATION * (1.0 - unrelated).max(1e-3) {
            let cause = format!(
                "it hardly tells English paraphrases (mean cosine {paraphrases:.2}) from unrelated sentences ({unrelated:.2})"
            );
            return Err(cause.into());
        }
        Ok(Arc::new(Self { embedder, unrelated, paraphrases }))
    }

    /// A cosine of the whole model, scaled to be 0 for unrelated sentences and 1 for a paraphrase.
    pub(super) fn scaled(&self, cosine: f32) -> f32 {
        (cosine - self.unrelated) / (self.paraphrases - self.unrelated)
    }

    pub(super) fn by_whole_model<'a>(&self, sentences: impl Iterator<Item = &'a str>) -> Result<Vectors, Refusal> {
        self.embedder.by_whole_model(&Vec::from_iter(sentences)).map_err(|error| Refusal(error.to_string()))
    }
}

/// What a sentence model adds to a prepared text.
pub(super) struct SentenceVectors {
    pub model: Arc<SentenceModel>,
    pub by_token_vectors: Vectors,
    pub language: Language,
}

impl SentenceVectors {
    pub fn new(model: &Arc<SentenceModel>, document: &Document) -> Result<Self, Refusal> {
        let sentences = Vec::from_iter(document.sentence_spans().map(|span| &document.text[span.range()]));
        let by_token_vectors =
            model.embedder.by_token_vectors(&sentences).map_err(|error| Refusal(error.to_string()))?;
        Ok(Self { model: model.clone(), by_token_vectors, language: Language::of(&document.text) })
    }
}
