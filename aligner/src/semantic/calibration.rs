//! Puts the cosines of any model on one scale.
//!
//! Models differ widely: one gives unrelated sentences a cosine of 0.05, another of 0.7. So each model is measured on a
//! few sentences when it is loaded, and the method's constants refer to the measured scale.

use plagbench_embedding::{Error, cosines};

use super::Embedder;

/// The similarity that the probes' paraphrases are given on average.
const PARAPHRASE_SIMILARITY: f32 = 0.63;

/// A model is refused unless it places a paraphrase this share of the way from an unrelated sentence to an equal one.
const LEAST_SEPARATION: f32 = 0.25;

/// Model-written sentences on unrelated subjects, each with a paraphrase.
pub(super) const PROBES: [[&str; 2]; 12] = [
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

/// Why a model cannot serve the method.
#[derive(Debug, thiserror::Error)]
pub enum CalibrationError {
    #[error(transparent)]
    Embedding(#[from] Error),
    #[error(
        "it hardly tells English paraphrases (mean cosine {paraphrases:.2}) from unrelated sentences ({unrelated:.2})"
    )]
    NoSeparation { paraphrases: f32, unrelated: f32 },
}

/// How a model's cosines are read.
#[derive(Clone, Copy, Debug)]
pub(super) struct Calibration {
    /// The usual cosine of sentences that have nothing in common.
    pub unrelated: f32,
    scale: f32,
}

impl Calibration {
    pub fn measure(embedder: &dyn Embedder) -> Result<Self, CalibrationError> {
        let count = PROBES.len();
        let [originals, rewritten] = [0, 1].map(|side| embedder.embed(&PROBES.map(|probe| probe[side])));
        let all = cosines(&originals?, &rewritten?);
        let diagonal: f32 = all.iter().step_by(count + 1).sum();
        let paraphrases = diagonal / count as f32;
        let unrelated = (all.iter().sum::<f32>() - diagonal) / (count * (count - 1)) as f32;
        let separation = Self { unrelated, scale: 1.0 }.similarity(paraphrases, unrelated);
        if separation >= LEAST_SEPARATION {
            Ok(Self { unrelated, scale: PARAPHRASE_SIMILARITY / separation })
        } else {
            Err(CalibrationError::NoSeparation { paraphrases, unrelated })
        }
    }

    /// How far `cosine` exceeds the `usual` one of its segments: 0 if not at all, and about 1 if they are equal.
    pub fn similarity(&self, cosine: f32, usual: f32) -> f32 {
        (self.scale * (cosine - usual) / (1.0 - usual).max(1e-3)).min(1.0)
    }
}
