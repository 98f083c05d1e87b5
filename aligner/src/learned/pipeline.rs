//! The steps of the method, in order: matches, groups, borders and a verdict.

use rustc_hash::FxHashSet;

use super::bag::Bag;
use super::borders::{self, BorderFeatures};
use super::features::{Feature, Features};
use super::join::{JoinFeatures, groups};
use super::matches::{MatchFeatures, Matches};
use super::meaning::Similarities;
use super::pair::WeightedPair;
use super::prepared::PreparedText;
use super::scorer::{ModelStage, Scorer};
use super::select::{ChosenPassages, Judged};
use super::verdict::{SecondLookFeatures, VerdictFeatures, verdicts};
use crate::text::refine_to_characters;
use crate::{DetectedAlignment, Refusal};

/// A less probable match is in no passage, and each passage needs one that is more probable still.
pub(super) const LEAST_PROBABILITY: f32 = 0.05;
const LEAST_IN_GROUP: f32 = 0.12;
/// A group with a lower score shares no more than a turn of phrase, even if the two texts hold nothing else.
const LEAST_SCORE: f32 = 14.0;
/// A match of this probability is grouped and judged again, without the weaker ones, if it ends up in no passage.
const SECOND_CHANCE: f32 = 0.4;

/// What a passage needs in order to be reported.
#[derive(Clone, Copy, Debug)]
pub struct Criteria {
    pub threshold: f32,
    pub min_words: usize,
}

/// The reused passages, in the order of the suspicious text.
pub fn align(
    susp: &PreparedText,
    src: &PreparedText,
    criteria: Criteria,
    scorer: &mut dyn Scorer,
) -> Result<Vec<DetectedAlignment>, Refusal> {
    if susp.words.is_empty() || src.words.is_empty() {
        return Ok(Vec::new());
    }
    let pair = WeightedPair::new(susp, src);
    let mut bag = Bag::new(&pair);
    let similarities = Similarities::new(susp, src)?;
    let mut matches = Matches::find(&pair, similarities.as_ref());
    matches.judge(&mut bag, scorer);
    if scorer.last_stage() < ModelStage::Join {
        return Ok(Vec::new());
    }
    let (mut selection, mut tried) = (ChosenPassages::default(), FxHashSet::default());
    for least in [LEAST_PROBABILITY, SECOND_CHANCE] {
        let open = matches
            .evidence()
            .filter(|found| found.peaks.probability >= least && selection.covered(&found.region) < 0.5);
        // No group may reach across a passage that has been chosen.
        let open = Vec::from_iter(open);
        let stretches = open.chunk_by(|a, b| selection.covered(&a.region.hull(&b.region)) == 0.0);
        let mut groups =
            Vec::from_iter(stretches.flat_map(|stretch| groups(&matches, stretch.iter().copied(), scorer)));
        groups.retain(|group| {
            group.evidence.peaks.probability >= LEAST_IN_GROUP
                && group.evidence.sums.score >= LEAST_SCORE
                && tried.insert(group.evidence.region.susp.clone())
        });
        let candidates = borders::place(&matches, groups, scorer);
        if scorer.last_stage() < ModelStage::Verdict {
            return Ok(Vec::new());
        }
        let verdicts = verdicts(&matches, &candidates, &mut bag, scorer)?;
        let judged =
            candidates.into_iter().zip(verdicts).map(|(one, confidence)| Judged { region: one.region, confidence });
        selection.extend(judged.filter(|passage| passage.confidence >= criteria.threshold).collect());
    }
    for found in matches.evidence().filter(|found| found.is_certain(&pair)) {
        if selection.covered(&found.region) < if found.is_whole_text(&pair) { 1.0 } else { 0.9 } {
            selection.add(Judged { region: found.region.clone(), confidence: 1.0 });
        }
    }
    Ok(detections(&pair, selection.into_passages().filter(|passage| passage.region.susp.len() >= criteria.min_words)))
}

/// The columns of a stage's rows.
pub fn features_of(stage: ModelStage) -> Vec<Feature> {
    match stage {
        ModelStage::Match => MatchFeatures::columns(),
        ModelStage::Join => JoinFeatures::columns(),
        ModelStage::SuspBorder | ModelStage::SrcBorder | ModelStage::DoubtfulBorder => BorderFeatures::columns(),
        ModelStage::Verdict => VerdictFeatures::columns(),
        ModelStage::SecondLook => SecondLookFeatures::columns(),
    }
}

fn detections(
    WeightedPair { susp, src, .. }: &WeightedPair,
    passages: impl Iterator<Item = Judged>,
) -> Vec<DetectedAlignment> {
    let mut taken = 0;
    let detection = |Judged { region, confidence }| {
        let mut alignment = refine_to_characters([&susp.text, &src.text], [&susp.words, &src.words], &region);
        // Passages share no word, but a border may have moved into the neighbour's.
        alignment.susp.start = alignment.susp.start.max(taken);
        taken = alignment.susp.end.max(taken);
        alignment.susp.end = taken;
        // Further digits would only make the output longer.
        DetectedAlignment { alignment, confidence: Some((f64::from(confidence) * 1e4).round() / 1e4) }
    };
    passages.map(detection).collect()
}
