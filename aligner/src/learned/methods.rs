//! The two methods that the pipeline serves: `learned`, and `semantic`, which gives it sentence vectors too.

use std::borrow::Cow;
use std::path::Path;
use std::sync::Arc;

use plagbench_embedding::{DEFAULT_MODEL, ModelFiles};
use sha2::{Digest, Sha256};

use super::explain::RecordingScorer;
use super::model::{self, ForestModel, ModelFile, ModelFileError};
use super::pipeline::{Criteria, align};
use super::prepared::PreparedText;
use super::prepared_pair::PreparedPair;
use super::sentence_model::SentenceModel;
use crate::{
    DetectedAlignment, ExplainedStep, Method, MethodSpec, ModelError, Parameter, ParameterKind, PreparedDocument,
    Refusal, Settings, Text,
};

/// The value of `learned`'s `model` that names no file.
const BUILT_IN: &str = "built-in";

/// `learned` uses its forests for one language, and `semantic` all of them.
static BUILT_IN_MODEL: &[u8] = include_bytes!("model.bin");

const THRESHOLD: Parameter = Parameter {
    name: "threshold",
    kind: ParameterKind::Real { min: 0.0, max: 1.0 },
    default: "0.5",
    about: "the confidence that a passage needs; lower gives more detections",
};

const MIN_WORDS: Parameter = Parameter {
    name: "min_words",
    kind: ParameterKind::Count { min: 0, max: 1_000_000 },
    default: "0",
    about: "the fewest suspicious words of a passage, for tasks whose cases are all long",
};

pub(crate) const LEARNED: MethodSpec = MethodSpec {
    name: "learned",
    about: "Chains of shared words and letters, judged and grouped by boosted trees",
    parameters: &[
        THRESHOLD,
        MIN_WORDS,
        Parameter {
            name: "model",
            kind: ParameterKind::Model { is_path: |model| model != BUILT_IN },
            default: BUILT_IN,
            about: "a model file that `plagbench train` wrote",
        },
    ],
    presets: &[],
    max_text_mib: 32,
    revision: 2,
    check: |_| Ok(()),
    model_digest: Some(|settings| Ok(hex::encode(Sha256::digest(learned_model(settings)?)))),
    load: |settings, _seed| {
        let mut file = ModelFile::parse(&learned_model(settings)?)?;
        file.forests_across_languages.clear();
        let model = ForestModel::new(file)?;
        Ok(Box::new(Pipeline { model, sentence_model: None, criteria: criteria(settings), key: String::new() }))
    },
};

pub(crate) const SEMANTIC: MethodSpec = MethodSpec {
    name: "semantic",
    about: "`learned` with sentence vectors as further evidence, for translation and paraphrase; downloads a model",
    parameters: &[
        THRESHOLD,
        MIN_WORDS,
        Parameter {
            name: "model",
            kind: ParameterKind::Model {
                is_path: |model| Path::new(model).is_file() || plagbench_embedding::is_path(model),
            },
            default: DEFAULT_MODEL,
            about: "a sentence-transformers model's Hugging Face name or folder, or a file that `plagbench train` wrote",
        },
    ],
    presets: &[],
    max_text_mib: 4,
    revision: 2,
    check: |_| Ok(()),
    model_digest: Some(|settings| {
        let (forests, sentence_model) = semantic_models(settings)?;
        Ok(hex::encode(
            Sha256::new_with_prefix(ModelFiles::find(&sentence_model)?.digest()).chain_update(forests).finalize(),
        ))
    }),
    load: |settings, _seed| {
        let (forests, name) = semantic_models(settings)?;
        let (model, sentence_model) =
            (ForestModel::new(ModelFile::parse(&forests)?)?, Some(SentenceModel::load(&name)?));
        Ok(Box::new(Pipeline { model, sentence_model, criteria: criteria(settings), key: name }))
    },
};

fn criteria(settings: &Settings) -> Criteria {
    Criteria { threshold: settings.real("threshold") as f32, min_words: settings.count("min_words") }
}

fn learned_model(settings: &Settings) -> Result<Cow<'static, [u8]>, ModelFileError> {
    let path = settings.text("model");
    Ok(if path == BUILT_IN { BUILT_IN_MODEL.into() } else { model::read(path.as_ref())?.into() })
}

/// The forests, and the name of the sentence model. A trained file names the one that it was trained with.
pub(crate) fn semantic_models(settings: &Settings) -> Result<(Cow<'static, [u8]>, String), ModelError> {
    let name = settings.text("model");
    if !Path::new(name).is_file() {
        return Ok((BUILT_IN_MODEL.into(), name.to_owned()));
    }
    let bytes = model::read(name.as_ref())?;
    let sentence_model = ModelFile::parse(&bytes)?.sentence_model.ok_or(ModelFileError::NoSentenceModel)?;
    Ok((bytes.into(), sentence_model))
}

struct Pipeline {
    model: ForestModel,
    sentence_model: Option<Arc<SentenceModel>>,
    criteria: Criteria,
    key: String,
}

impl Method for Pipeline {
    type Prepared = PreparedText;

    fn prepare(&self, text: &Text) -> Result<PreparedText, Refusal> {
        PreparedText::new(text.clone(), self.sentence_model.as_ref())
    }

    fn size_in_bytes(prepared: &PreparedText) -> usize {
        prepared.size_in_bytes()
    }

    fn preparation_key(&self) -> String {
        self.key.clone()
    }

    fn align(
        &self,
        susp: &PreparedDocument<PreparedText>,
        src: &PreparedDocument<PreparedText>,
        stages: Option<&mut Vec<ExplainedStep>>,
    ) -> Result<Vec<DetectedAlignment>, Refusal> {
        let texts = PreparedPair::new(&susp.prepared, &src.prepared);
        let mut forests = self.model.forests_for(&texts);
        let Some(stages) = stages else { return align(&texts, self.criteria, &mut forests) };
        let mut recorder = RecordingScorer::new(forests);
        let found = align(&texts, self.criteria, &mut recorder)?;
        stages.extend(recorder.stages(&texts.susp.text, &texts.src.text, self.criteria.threshold));
        Ok(found)
    }
}
