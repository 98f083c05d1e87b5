//! The `learned` method: gradient-boosted trees find reused sentences, link them into passages, place the borders in
//! both texts and judge the result. A letter-by-letter search finds near-copies, and long ones need no verdict.
//!
//! `pipeline.rs` lists the steps, and `docs/methods.md` describes them. The public items are for the trainer.
//!
//! Only integer arithmetic, IEEE operations in a fixed order and `libm` are used, so every processor gives the same
//! detections.

mod bag;
mod best_sources;
mod borders;
mod evidence;
mod explain;
mod features;
mod forest;
mod index;
mod join;
mod letter_grams;
mod links;
mod model;
mod near_copies;
mod overlaps;
mod pair;
mod parallels;
mod pipeline;
mod prepared;
mod ranges;
mod scorer;
mod segments;
mod select;
mod sentence_reuse;
mod swaps;
mod verdict;

use std::borrow::Cow;

use sha2::{Digest, Sha256};

use self::explain::RecordingScorer;
use crate::{Detection, Document, Kind, Method, MethodSpec, Parameter, Refusal, Settings, Stage, Text};

pub use features::{Feature, Trend};
pub use forest::{Forest, MAX_DEPTH, Node, Scoring};
pub use model::{Forests, MAX_FOLDS, Model, ModelFile, ModelFileError};
pub use pipeline::{align, features_of};
pub use prepared::PreparedText;
pub use scorer::{End, ModelStage, Scorer, Table, probability};

/// The value of the `model` parameter that names no file.
const BUILT_IN: &str = "built-in";

pub(crate) const SPEC: MethodSpec = MethodSpec {
    name: "learned",
    about: "Boosted trees over word overlap, with letter-by-letter matching of near-copies",
    parameters: &[
        Parameter {
            name: "threshold",
            kind: Kind::Real { min: 0.0, max: 1.0 },
            default: "0.5",
            about: "the share of a passage that the model must expect to be right; lower gives more detections",
        },
        Parameter {
            name: "model",
            kind: Kind::Model { is_path: |model| model != BUILT_IN },
            default: BUILT_IN,
            about: "a model file that the trainer wrote",
        },
    ],
    presets: &[],
    max_text_mib: 32,
    revision: 2,
    check: |_| Ok(()),
    model_digest: Some(|settings| Ok(hex::encode(Sha256::digest(model_bytes(settings)?)))),
    load: |settings, _seed| {
        let model = Model::parse(&model_bytes(settings)?)?;
        Ok(Box::new(Learned { model, threshold: settings.real("threshold") as f32 }))
    },
};

fn model_bytes(settings: &Settings) -> Result<Cow<'static, [u8]>, ModelFileError> {
    match settings.text("model") {
        BUILT_IN => Ok(Cow::Borrowed(include_bytes!("model.bin"))),
        path => model::read(path.as_ref()).map(Cow::Owned),
    }
}

struct Learned {
    model: Model,
    threshold: f32,
}

impl Method for Learned {
    type Prepared = PreparedText;

    fn prepare(&self, text: &Text) -> Result<PreparedText, Refusal> {
        PreparedText::new(text.clone())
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
        let (susp, src) = (&susp.prepared, &src.prepared);
        let mut forests = self.model.forests_for(src);
        let Some(stages) = stages else { return Ok(align(susp, src, self.threshold, &mut forests)) };
        let mut recorder = RecordingScorer::new(forests);
        let found = align(susp, src, self.threshold, &mut recorder);
        stages.extend(recorder.stages(susp.text(), src.text(), self.threshold));
        Ok(found)
    }
}
