//! The `learned` method: small boosted-tree models find reused sentences, join them, place the borders on both sides
//! and judge the result. `docs/methods.md` describes it.
//!
//! Only integer arithmetic, IEEE operations in a fixed order and `libm` are used, so every processor gives the same
//! detections.

mod borders;
mod copies;
mod echoes;
mod evidence;
mod explain;
mod forest;
mod index;
mod join;
mod leads;
mod pair;
mod pipeline;
mod reuse;
mod runs;
mod seams;
mod select;
mod sums;
mod survey;
mod table;
mod terms;
mod units;
mod verdict;
mod walk;

use std::sync::LazyLock;

use crate::{Alignment, Detection, Document, Kind, Method, MethodSpec, Parameter, Refusal, Stage, Text};

pub use forest::Model;
pub use pipeline::align;
pub use table::{End, Judge, Question, Table};

pub(crate) const SPEC: MethodSpec = MethodSpec {
    name: "learned",
    about: "Boosted trees over word and phrase overlap, with exact matching; the most accurate",
    parameters: &[Parameter {
        name: "threshold",
        kind: Kind::Real { min: 0.0, max: 1.0 },
        default: "0.4",
        about: "the share of a passage that the model must expect to be right; lower gives more detections",
    }],
    presets: &[],
    max_text_mib: 32,
    check: |_| Ok(()),
    model_digest: None,
    load: |settings, _seed| Ok(Box::new(Learned { threshold: settings.real("threshold") as f32 })),
};

static MODEL: LazyLock<Model> =
    LazyLock::new(|| Model::parse(include_bytes!("model.bin")).expect("the built-in model is whole"));

struct Learned {
    threshold: f32,
}

impl Method for Learned {
    type Prepared = ();

    fn prepare(&self, _: &Text) -> Result<(), Refusal> {
        Ok(())
    }

    fn size_in_bytes(_: &()) -> usize {
        0
    }

    fn preparation_key(&self) -> String {
        String::new()
    }

    fn align(
        &self,
        susp: &Document<()>,
        src: &Document<()>,
        stages: Option<&mut Vec<Stage>>,
    ) -> Result<Vec<Detection>, Refusal> {
        Ok(self.find(&susp.text, &src.text, stages)?.into_iter().map(Detection::from).collect())
    }
}

impl Learned {
    fn find(&self, susp: &Text, src: &Text, stages: Option<&mut Vec<Stage>>) -> Result<Vec<Alignment>, Refusal> {
        let Some(stages) = stages else { return Ok(align(susp, src, self.threshold, &mut &*MODEL)) };
        let mut witness = explain::Witness::new(&MODEL);
        let found = align(susp, src, self.threshold, &mut witness);
        stages.extend(witness.stages(susp, src, self.threshold));
        Ok(found)
    }
}
