//! The steps of the method, in order.

use std::ops::Range;

use super::borders::{self, BorderFeatures, ProfileBags};
use super::evidence::Evidence;
use super::features::{Feature, Features};
use super::join::{JoinFeatures, join};
use super::links::{CANDIDATE_SENTENCE, LinkFeatures, runs};
use super::near_copies::NearCopy;
use super::overlaps::Scratch;
use super::pair::Pair;
use super::parallels::{Parallel, parallels};
use super::prepared::PreparedText;
use super::scorer::{ModelStage, Scorer};
use super::select::{Judged, SHORT_EVIDENCE, select};
use super::sentence_reuse::{SentenceFeatures, classify};
use super::swaps;
use super::verdict::{Origin, VerdictFeatures, verdicts};
use crate::Detection;
use crate::text::refine_to_characters;
use crate::text::words::Match;

/// The rest of a run is tried again at most this often, after the borders have cut a passage out of it.
const RETRIES: usize = 3;
/// A paragraph and its best source are a candidate from this Dice coefficient, if a sentence has this probability.
const PARAGRAPH_DICE: f32 = 0.12;
const PARAGRAPH_REUSE: f32 = 0.02;

/// A passage below this confidence has its borders placed a second time, unless it has more words than this.
const DOUBTFUL: f32 = 0.93;
const LONGEST_RECONSIDERED: usize = 2000;
/// A source border that is within this many words of an exact copy's is taken to mean the same place.
const BORDER_SLACK: usize = 1;

/// The reused passages whose verdict reaches `threshold`, and the near-copies that need no verdict.
pub fn align(susp: &PreparedText, src: &PreparedText, threshold: f32, scorer: &mut dyn Scorer) -> Vec<Detection> {
    if susp.words.is_empty() || src.words.is_empty() {
        return Vec::new();
    }
    let pair = Pair::new(susp, src);
    let mut scratch = Scratch::new(&pair);
    let mut evidence = Evidence::gather(&pair, &mut scratch);
    classify(&mut evidence, &mut scratch.bag, scorer);
    if scorer.last_stage() < ModelStage::Link {
        return Vec::new();
    }
    let runs = runs(&evidence, &mut scratch.bag, scorer);
    let passages = place_borders(&evidence, runs, &mut scratch, scorer);
    if scorer.last_stage() < ModelStage::Verdict {
        return Vec::new();
    }
    let parallels = parallels(&evidence);
    let candidates = candidates(&evidence, passages, &parallels);
    let verdicts = verdicts(&evidence, &candidates, &parallels, &mut scratch, scorer);
    if scorer.last_stage() < ModelStage::Join {
        return Vec::new();
    }
    let judged = candidates
        .into_iter()
        .zip(verdicts)
        .map(|((found, origin), confidence)| (Judged { found, confidence }, origin));
    let pieces = select(&evidence, judged.collect(), threshold);
    let mut passages = join(&evidence, pieces, &mut scratch.bag, scorer);
    reconsider_borders(&evidence, &mut passages, &mut scratch, scorer);
    passages.iter_mut().for_each(|passage| trim_to_exact_copy(&evidence, &mut passage.found));
    detections(&pair, passages.into_iter().flat_map(|passage| swaps::separate(&evidence, passage)))
}

/// The columns of a stage's rows.
pub fn features_of(stage: ModelStage) -> Vec<Feature> {
    match stage {
        ModelStage::Sentence => SentenceFeatures::columns(),
        ModelStage::Link => LinkFeatures::columns(),
        ModelStage::Extent | ModelStage::SuspBorder | ModelStage::SrcBorder => BorderFeatures::columns(),
        ModelStage::Verdict => VerdictFeatures::columns(),
        ModelStage::Join => JoinFeatures::columns(),
    }
}

/// Finds the passages in runs of sentences.
fn place_borders(
    evidence: &Evidence,
    runs: Vec<Range<usize>>,
    scratch: &mut Scratch,
    scorer: &mut dyn Scorer,
) -> Vec<Match> {
    let last_stage = scorer.last_stage();
    let (mut bags, mut passages) = (None, Vec::new());
    let mut pending: Vec<_> = runs.into_iter().map(|run| (run, RETRIES)).collect();
    while let Some((run, retries)) = pending.pop() {
        let mut likely = run.filter(|&sentence| evidence.sentences[sentence].reuse >= CANDIDATE_SENTENCE);
        let Some(first) = likely.next() else { continue };
        let run = first..likely.next_back().unwrap_or(first) + 1;
        let bags = bags.get_or_insert_with(|| ProfileBags::new(evidence.pair));
        let stages = ModelStage::BORDERS.into_iter().filter(|&stage| stage <= last_stage);
        let found = stages.fold(evidence.locate(run.clone()), |found, stage| {
            borders::place(evidence, &found, stage, (scratch, bags), scorer)
        });
        let covered = evidence.pair.susp.sentences.covering(&found.susp);
        for rest in [run.start..covered.start, covered.end..run.end] {
            if retries > 0 && rest.clone().any(|sentence| evidence.sentences[sentence].reuse > 0.5) {
                pending.push((rest, retries - 1));
            }
        }
        passages.push(found);
    }
    passages
}

/// Places the borders of doubtful passages again, now that each side's counterpart is better known than at first.
/// Borders that the layout bears out stay where they are.
fn reconsider_borders(evidence: &Evidence, passages: &mut [Judged], scratch: &mut Scratch, scorer: &mut dyn Scorer) {
    let Pair { susp, src, .. } = evidence.pair;
    let mut bags = None;
    for at in 0..passages.len() {
        let Judged { found, confidence } = &passages[at];
        let cues = [found.susp.start, found.susp.end].map(|cut| susp.cues(cut));
        let is_paragraph = cues.iter().all(|cues| cues.line_breaks > 1) && src.cues(found.src.start).line_breaks == 2;
        let is_borne_out = is_paragraph || cues.iter().all(|cues| cues.splice);
        if *confidence >= DOUBTFUL || found.susp.len() > LONGEST_RECONSIDERED || is_borne_out {
            continue;
        }
        let bags = bags.get_or_insert_with(|| ProfileBags::new(evidence.pair));
        let moved = [ModelStage::SuspBorder, ModelStage::SrcBorder]
            .into_iter()
            .fold(found.clone(), |found, stage| borders::place(evidence, &found, stage, (scratch, bags), scorer));
        let previous_end = passages[..at].last().map_or(0, |previous| previous.found.susp.end);
        let next_start = passages.get(at + 1).map_or(susp.len(), |next| next.found.susp.start);
        if previous_end <= moved.susp.start && moved.susp.end <= next_start {
            passages[at].found = moved;
        }
    }
}

/// Where an exact copy accounts for the whole source passage, further suspicious words have no counterpart. They are
/// dropped, unless a splice shows that they were pasted in with it.
fn trim_to_exact_copy(evidence: &Evidence, found: &mut Match) {
    let accounts_for_source = |copy: &&NearCopy| {
        let (copied, source) = (&copy.found.src, &found.src);
        copy.identity == 1.0 && copied.start.abs_diff(source.start).max(copied.end.abs_diff(source.end)) <= BORDER_SLACK
    };
    if let Some(copy) = evidence.copies.touching(&found.susp).iter().find(accounts_for_source)
        && ![found.susp.start, found.susp.end].iter().any(|&cut| evidence.pair.susp.is_splice(cut))
    {
        let susp = found.susp.start.max(copy.found.susp.start)..found.susp.end.min(copy.found.susp.end);
        if susp == copy.found.susp {
            found.src = copy.found.src.clone();
        }
        found.susp = susp;
    }
}

/// Adds the near-copies, the matching paragraphs and the parallel passages to the passages that grew from runs.
fn candidates(evidence: &Evidence, passages: Vec<Match>, parallels: &[Parallel]) -> Vec<(Match, Origin)> {
    let susp = &evidence.pair.susp;
    let copies = evidence.copies.all.iter().filter(|copy| copy.evidence >= SHORT_EVIDENCE);
    let paragraphs = evidence.paragraphs.iter().enumerate().filter(|(paragraph, best)| {
        let mut sentences = evidence.sentences[susp.paragraphs.get(*paragraph)].iter();
        best.overlap.whole
            && best.overlap.dice >= PARAGRAPH_DICE
            && sentences.any(|sentence| sentence.reuse >= PARAGRAPH_REUSE)
    });
    let paragraphs = paragraphs.map(|(at, best)| Match { susp: susp.paragraph_words(at), src: best.src_words.clone() });
    let mut candidates: Vec<_> = (passages.into_iter().map(|found| (found, Origin { run: true, ..Origin::default() })))
        .chain(copies.map(|copy| (copy.found.clone(), Origin { near_copy: true, ..Origin::default() })))
        .chain(paragraphs.map(|found| (found, Origin { paragraph: true, ..Origin::default() })))
        .chain(parallels.iter().map(|other| (other.found.clone(), Origin { parallel: true, ..Origin::default() })))
        .collect();
    candidates.sort_by_key(|(found, _)| [found.susp.start, found.susp.end, found.src.start, found.src.end]);
    candidates.dedup_by(|(found, origin), (kept, kept_origin)| {
        if found == kept {
            kept_origin.near_copy |= origin.near_copy;
            kept_origin.paragraph |= origin.paragraph;
            kept_origin.parallel |= origin.parallel;
        }
        found == kept
    });
    candidates
}

fn detections(pair: &Pair, passages: impl Iterator<Item = Judged>) -> Vec<Detection> {
    let mut taken = 0;
    let detection = |Judged { found, confidence }| {
        let mut alignment =
            refine_to_characters([pair.susp.text(), pair.src.text()], [&pair.susp.words, &pair.src.words], &found);
        // Passages share no word, but a border may have moved into the neighbour's.
        alignment.susp.start = alignment.susp.start.max(taken);
        taken = alignment.susp.end.max(taken);
        alignment.susp.end = taken;
        // Further digits would only make the output longer.
        Detection { alignment, confidence: Some((f64::from(confidence) * 1e4).round() / 1e4) }
    };
    passages.map(detection).collect()
}
