//! The steps of the method, in order: matches, groups, borders, a verdict, parallels by vectors, and merging.

use rustc_hash::FxHashSet;

use super::bag::Bag;
use super::borders::{self, BorderFeatures};
use super::features::{Feature, Features};
use super::join::{Group, JoinFeatures, groups};
use super::matches::{MatchFeatures, Matches};
use super::meaning::{Similarities, parallels};
use super::pair::WeightedPair;
use super::prepared_pair::PreparedPair;
use super::scorer::{ModelStage, Scorer};
use super::select::{ChosenPassages, Judged};
use super::verdict::{Candidate, SecondLookFeatures, VerdictFeatures, verdicts};
use crate::text::{Region, refine_to_characters};
use crate::{DetectedAlignment, Refusal};

/// A less probable match is in no passage, and each passage needs one that is more probable still.
pub(super) const LEAST_PROBABILITY: f32 = 0.05;
const LEAST_IN_GROUP: f32 = 0.12;
/// A group with a lower score shares no more than a turn of phrase, even if the two texts hold nothing else.
const LEAST_SCORE: f32 = 14.0;
/// A match of this probability is grouped and judged again, without the weaker ones, if it ends up in no passage.
const SECOND_CHANCE: f32 = 0.4;
/// Parallel sentences that hold more words of a chosen passage than this would be judged by that passage's evidence.
const MOST_TAKEN_WORDS: f32 = 5.0;
/// A rejected candidate of this confidence may still be merged into a passage.
const LEAST_TO_MERGE: f32 = 0.15;
/// Each passage of a pair beyond the second raises the odds of a rejected candidate by this share, up to this factor.
const ODDS_PER_PASSAGE: f32 = 0.35;
const MOST_ODDS: f32 = 4.0;

/// What a passage needs in order to be reported.
#[derive(Clone, Copy, Debug)]
pub struct Criteria {
    pub threshold: f32,
    pub min_words: usize,
}

/// The reused passages, in the order of the suspicious text.
pub fn align(
    texts @ PreparedPair { susp, src, .. }: &PreparedPair,
    criteria: Criteria,
    scorer: &mut dyn Scorer,
) -> Result<Vec<DetectedAlignment>, Refusal> {
    if susp.words.is_empty() || src.words.is_empty() {
        return Ok(Vec::new());
    }
    let pair = WeightedPair::new(susp, src);
    let mut bag = Bag::new(&pair);
    let needs_vectors = scorer.reads_vectors() || scorer.last_stage() == ModelStage::SecondLook;
    let first_look = needs_vectors.then(|| texts.first_look()).flatten();
    let translated = first_look.filter(|_| scorer.reads_vectors() && texts.may_hold_translation());
    let refined = translated.map(Similarities::with_whole_model).transpose()?;
    let similarities = refined.as_ref().or(first_look);
    let mut matches = Matches::find(&pair, similarities.filter(|_| scorer.reads_vectors()));
    matches.judge(&mut bag, scorer);
    if scorer.last_stage() < ModelStage::Join {
        return Ok(Vec::new());
    }
    let mut search = PassageSearch {
        matches: &matches,
        similarities,
        threshold: criteria.threshold,
        scorer,
        bag,
        chosen: ChosenPassages::default(),
        rejected: Vec::new(),
        tried: FxHashSet::default(),
    };
    search.judge_groups(LEAST_PROBABILITY)?;
    if search.scorer.last_stage() < ModelStage::Verdict {
        return Ok(Vec::new());
    }
    search.judge_groups(SECOND_CHANCE)?;
    search.add_certain_copies();
    search.judge_parallels()?;
    if search.scorer.last_stage() < ModelStage::Merge {
        return Ok(Vec::new());
    }
    Ok(detections(&pair, search.merge().filter(|passage| passage.region.susp.len() >= criteria.min_words)))
}

/// The passages of one pair, as far as they have been found.
struct PassageSearch<'a> {
    matches: &'a Matches<'a>,
    similarities: Option<&'a Similarities<'a>>,
    threshold: f32,
    scorer: &'a mut dyn Scorer,
    bag: Bag,
    chosen: ChosenPassages,
    rejected: Vec<Judged>,
    /// The suspicious words of the groups that have had a verdict.
    tried: FxHashSet<std::ops::Range<usize>>,
}

impl PassageSearch<'_> {
    /// Groups and judges the matches of at least this probability that are in no passage yet.
    fn judge_groups(&mut self, least: f32) -> Result<(), Refusal> {
        let Self { matches, chosen, scorer, tried, .. } = self;
        let open =
            matches.evidence().filter(|found| found.peaks.probability >= least && chosen.covered(&found.region) < 0.5);
        // No group may reach across a passage that has been chosen.
        let open = Vec::from_iter(open);
        let stretches = open.chunk_by(|a, b| chosen.covered(&a.region.hull(&b.region)) == 0.0);
        let mut groups =
            Vec::from_iter(stretches.flat_map(|stretch| {
                groups(matches, stretch.iter().map(|&one| one.clone()), ModelStage::Join, *scorer)
            }));
        groups.retain(|group| {
            group.evidence.peaks.probability >= LEAST_IN_GROUP
                && group.evidence.sums.score >= LEAST_SCORE
                && tried.insert(group.evidence.region.susp.clone())
        });
        let candidates = borders::place(matches, groups, *scorer);
        self.judge(candidates)
    }

    fn add_certain_copies(&mut self) {
        let pair = self.matches.pair;
        for found in self.matches.evidence().filter(|found| found.is_certain(pair)) {
            if self.chosen.covered(&found.region) < if found.is_whole_text(pair) { 1.0 } else { 0.9 } {
                self.chosen.add(Judged { region: found.region.clone(), confidence: 1.0 });
            }
        }
    }

    /// Judges the runs of sentences that are parallel by their vectors, and are in no passage yet.
    fn judge_parallels(&mut self) -> Result<(), Refusal> {
        let Some(similarities) = self.similarities else { return Ok(()) };
        let words = |sentence| Region { susp: self.matches.pair.susp.sentences.get(sentence), src: 0..0 };
        let found = parallels(&similarities.lists, |sentence| self.chosen.covered(&words(sentence)) >= 0.5);
        let groups = found.iter().map(|parallel| Group::new(self.matches.evidence_in(&parallel.region))).collect();
        let mut candidates = borders::place(self.matches, groups, self.scorer);
        candidates.iter_mut().zip(found).for_each(|(candidate, parallel)| candidate.margin = parallel.margin);
        candidates.retain(|Candidate { region, .. }| {
            self.chosen.covered(region) * region.susp.len() as f32 <= MOST_TAKEN_WORDS
        });
        self.judge(candidates)
    }

    fn judge(&mut self, candidates: Vec<Candidate>) -> Result<(), Refusal> {
        if self.scorer.last_stage() >= ModelStage::Verdict {
            let verdicts = verdicts(self.matches, self.similarities, &candidates, &mut self.bag, self.scorer)?;
            let judged =
                candidates.into_iter().zip(verdicts).map(|(one, confidence)| Judged { region: one.region, confidence });
            let (accepted, rejected): (_, Vec<_>) = judged.partition(|passage| passage.confidence >= self.threshold);
            self.chosen.extend(accepted);
            self.rejected.extend(rejected.into_iter().filter(|passage| passage.confidence >= LEAST_TO_MERGE));
        }
        Ok(())
    }

    /// Merges neighbours that are pieces of one passage. The whole has the confidence of its best piece.
    fn merge(mut self) -> impl Iterator<Item = Judged> {
        self.rejected.sort_by(|a, b| b.confidence.total_cmp(&a.confidence));
        // Whoever has taken many passages from a source has probably taken a doubtful one too.
        let odds = (1.0 + self.chosen.len().saturating_sub(2) as f32 * ODDS_PER_PASSAGE).min(MOST_ODDS);
        for Judged { region, confidence } in self.rejected {
            if self.chosen.covered(&region) == 0.0 {
                self.chosen.add(Judged { region, confidence: odds * confidence / (1.0 + (odds - 1.0) * confidence) });
            }
        }
        let pieces = self.chosen.into_passages().map(|Judged { region, confidence }| {
            let mut evidence = self.matches.evidence_in(&region);
            evidence.set_probability(confidence);
            evidence
        });
        let merged =
            groups(self.matches, pieces, ModelStage::Merge, self.scorer).into_iter().map(|group| group.evidence);
        let judged = merged.map(|evidence| Judged { region: evidence.region, confidence: evidence.peaks.probability });
        judged.filter(move |passage| passage.confidence >= self.threshold)
    }
}

/// The columns of a stage's rows.
pub fn features_of(stage: ModelStage) -> Vec<Feature> {
    match stage {
        ModelStage::Match => MatchFeatures::columns(),
        ModelStage::Join | ModelStage::Merge => JoinFeatures::columns(),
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
