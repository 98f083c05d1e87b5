//! The last forests: is a candidate passage reuse? With a sentence model, one that was narrowly rejected gets a second look.

use std::ops::Range;

use super::bag::Bag;
use super::evidence::EvidenceFeatures;
use super::features::features;
use super::letter_grams::GramSet;
use super::matches::{Background, Elsewhere, Likeness, Matches, Support};
use super::meaning::{Meaning, Similarities, WholeModelFeatures};
use super::pair::{CONTENT, Overlap, Terms, WeightedPair, WeightedText};
use super::prepared::WordShapes;
use super::ranges::{overlap, ratio, share, widen};
use super::scorer::{FeatureTable, ModelStage, Scorer, probability, score_each};
use crate::Refusal;
use crate::text::Region;

/// A rejected candidate gets a second look from these log odds.
const LEAST_IN_DOUBT: f32 = -1.2;
/// A shorter passage that is not a quotation could be anyone's sentence, however like its source it is.
const FEWEST_WORDS_IN_DOUBT: usize = 12;
/// The words say little about a passage that the vectors found, so each unit of its margin counts as these log odds.
const ODDS_PER_MARGIN: f32 = 6.0;
/// The forests for one language were not trained on parallels, so they leave them to the second look at these log odds.
const MOST_FOR_PARALLEL: f32 = -2.0;
/// In one language, honest text on the same subject has close vectors too, so the second look must gain these log odds.
const BENEFIT_OF_THE_DOUBT: f32 = 0.75;

/// A passage that awaits its verdict.
pub(super) struct Candidate {
    pub region: Region,
    /// It is 0 unless the candidate is a parallel.
    pub margin: f32,
    pub weakest_join: f32,
    /// The probability of its least certain border in each text.
    pub border_certainty: [f32; 2],
}

features! {
    struct VerdictFeatures {
        /// The evidence of the matches that lie in it in both texts.
        evidence: EvidenceFeatures,
        /// The probable size in its suspicious words that point elsewhere, as a share of those words.
        pointing_elsewhere: f32 = Falling,
        is_parallel: bool,
        weakest_join: f32,
        border_certainty: [f32; 2] = Rising,
        /// The share of each side that matches span.
        spanned: [f32; 2] = Rising,
        shapes: WordShapes,
        /// The mean weight of a suspicious word, which is low in stock phrases.
        word_weight: f32,
        /// The weight that both sides hold in any order, and its share of each.
        shared: Overlap = Rising,
        of_susp: Overlap = Rising,
        of_src: Overlap = Rising,
        letter_grams: f32 = Rising,
        /// The weight of the shared stems, each times the shares of its occurrences that lie in the passage. Texts on one
        /// subject share words that occur all over them, while reuse shares words that occur nowhere else.
        exclusive: f32 = Rising,
        exclusive_share: f32 = Rising,
        exclusive_of_shared: f32 = Rising,
        /// The share of the passage's names that the source lacks.
        foreign_names: f32 = Falling,
        /// The share of the shared weight that is linked, and so keeps some of its order.
        linked_of_shared: f32,
        susp: Surroundings,
        src: Surroundings,
        /// How many of the four borders lie at a blank line.
        paragraph_borders: usize = Rising,
        support: Support,
        likeness: Likeness,
        /// By how much more the source holds of the passage than of the rest of the suspicious text.
        excess: Overlap = Rising,
        elsewhere: Elsewhere,
        background: Background,
    }
}

features! {
    /// How a passage sits in its own text.
    struct Surroundings {
        /// What the text on either side shares with the counterpart, as a share of what the passage does. Text that
        /// merely has the same subject is as much like the neighbours as like the passage.
        neighbours: Overlap,
        /// The weaker of the two borders' cues.
        stop: usize,
        line_breaks: usize,
        capital: bool,
        splice: bool,
        quotation_mark: bool,
        share_of_text: f32,
    }
}

features! {
    /// The second look's forest gives what is to be added to the first score.
    struct SecondLookFeatures {
        first_score: f32,
        margin: f32 = Rising,
        token_vectors: Meaning,
        whole_model: WholeModelFeatures,
        wording: Wording,
    }
}

features! {
    /// The few features of the first verdict that the second look sees. With more, it learns the first one's noise.
    struct Wording {
        search_space: f32 = Falling,
        word_weight: f32,
        shared: Overlap,
        of_susp: Overlap,
        letter_grams: f32,
    }
}

/// The confidence of each candidate.
pub(super) fn verdicts(
    matches: &Matches,
    similarities: Option<&Similarities>,
    candidates: &[Candidate],
    bag: &mut Bag,
    scorer: &mut dyn Scorer,
) -> Result<Vec<f32>, Refusal> {
    let (mut grams, mut wordings) = (GramSet::default(), Vec::new());
    let similarities = similarities.filter(|_| scorer.last_stage() == ModelStage::SecondLook);
    let mut scores = score_each(ModelStage::Verdict, candidates, scorer, |candidate, table| {
        let features = describe(matches, candidate, bag, &mut grams);
        table.push(&features, &[matches.pair.bytes(&candidate.region)]);
        let VerdictFeatures { word_weight, shared, of_susp, letter_grams, .. } = features;
        wordings.push(Wording { search_space: matches.pair.search_space, word_weight, shared, of_susp, letter_grams });
    });
    for ((candidate, score), wording) in candidates.iter().zip(&mut scores).zip(wordings) {
        let &Candidate { ref region, margin, .. } = candidate;
        if margin > 0.0 && !scorer.reads_vectors() {
            *score = score.min(MOST_FOR_PARALLEL);
        }
        let (first_score, subject) = (*score, matches.pair.bytes(region));
        scorer.observe(ModelStage::Verdict, subject, probability(first_score));
        let is_in_doubt = first_score < 0.0
            && first_score + ODDS_PER_MARGIN * margin >= LEAST_IN_DOUBT
            && region.susp.len().min(region.src.len()) >= FEWEST_WORDS_IN_DOUBT;
        let Some(similarities) = similarities.filter(|_| is_in_doubt) else { continue };
        let (token_vectors, whole_model) = (similarities.meaning(region), similarities.by_whole_model(region)?);
        let features = SecondLookFeatures { first_score, margin, token_vectors, whole_model, wording };
        let mut table = FeatureTable::new(ModelStage::SecondLook, None);
        table.push(&features, &[subject]);
        let added = scorer.scores(&table)[0] - if scorer.reads_vectors() { 0.0 } else { BENEFIT_OF_THE_DOUBT };
        scorer.observe(ModelStage::SecondLook, subject, probability(first_score + added));
        *score += added.max(0.0);
    }
    Ok(scores.into_iter().map(probability).collect())
}

fn describe(matches: &Matches, candidate: &Candidate, bag: &mut Bag, grams: &mut GramSet) -> VerdictFeatures {
    let (pair @ WeightedPair { susp, src, .. }, region) = (matches.pair, &candidate.region);
    let touching = matches.all[matches.touching(&region.susp)].iter().map(|found| &found.evidence);
    let others = touching.filter(|found| overlap(&found.region.src, &region.src) == 0);
    let evidence = matches.evidence_in(region);
    let (weight, shared) = (susp.weight(&region.susp), bag.shared_in(pair, region));
    let (susp_terms, src_terms) = (&susp.terms[region.susp.clone()], &src.terms[region.src.clone()]);
    grams.fill(&src.words, &region.src);
    let in_grams = region.susp.clone().map(|word| susp.terms[word].weight * grams.share_of(&susp.words, word)).sum();
    let (exclusive, elsewhere) = (exclusive_weight(pair, region), matches.elsewhere(&region.susp));
    let names = region.susp.clone().filter(|&at| susp.words[at].capital && susp.terms[at].weight >= CONTENT);
    let foreign_names = names.clone().filter(|&at| !pair.is_in_source(susp.terms[at].stem));
    VerdictFeatures {
        evidence: evidence.features(pair, region),
        pointing_elsewhere: others.map(|other| other.sums.probable_size).sum::<f32>() / region.susp.len() as f32,
        is_parallel: candidate.margin > 0.0,
        weakest_join: candidate.weakest_join,
        border_certainty: candidate.border_certainty,
        spanned: [
            evidence.sums.susp_words / region.susp.len() as f32,
            evidence.sums.src_words / region.src.len() as f32,
        ],
        shapes: susp.word_shapes(&region.susp),
        word_weight: weight / region.susp.len() as f32,
        shared,
        of_susp: shared.share_of(weight),
        of_src: shared.share_of(src.weight(&region.src)),
        letter_grams: share(in_grams, weight),
        exclusive,
        exclusive_share: share(exclusive, weight),
        exclusive_of_shared: share(exclusive, shared.stems),
        foreign_names: ratio(foreign_names.count(), names.count() + 1),
        linked_of_shared: share(evidence.sums.weight, shared.stems),
        susp: surroundings(susp, &region.susp, src_terms, shared, bag),
        src: surroundings(src, &region.src, susp_terms, shared, bag),
        paragraph_borders: [(susp, &region.susp), (src, &region.src)]
            .iter()
            .flat_map(|(text, words)| [words.start, words.end].map(|cut| text.words.gap(cut)))
            .filter(|gap| gap.has_blank_line())
            .count(),
        support: matches.support(region),
        likeness: matches.likeness(region),
        excess: susp.in_source(&region.susp, &(0..0)).less(elsewhere.in_source),
        elsewhere,
        background: matches.background,
    }
}

fn surroundings(
    text: &WeightedText,
    words: &Range<usize>,
    counterpart: &[Terms],
    shared: Overlap,
    bag: &mut Bag,
) -> Surroundings {
    let around = widen(words, words.len(), text.len());
    let [before, after] =
        [around.start..words.start, words.end..around.end].map(|side| bag.shared(counterpart, &text.terms[side]));
    let (start, end) = (text.cues(words.start), text.cues(words.end));
    Surroundings {
        neighbours: Overlap {
            stems: share(before.stems.max(after.stems), shared.stems),
            bigrams: share(before.bigrams.max(after.bigrams), shared.bigrams),
        },
        stop: start.stop.min(end.stop),
        line_breaks: start.line_breaks.min(end.line_breaks).min(2),
        capital: start.capital && end.capital,
        splice: start.splice || end.splice,
        quotation_mark: start.quotation_mark && end.quotation_mark,
        share_of_text: ratio(words.len(), text.len()),
    }
}

fn exclusive_weight(pair: &WeightedPair, region: &Region) -> f32 {
    let within = |places: &[u32], words: &Range<usize>| {
        let [start, end] =
            [words.start, words.end].map(|word| places.partition_point(|&place| (place as usize) < word));
        ratio(end - start, places.len())
    };
    let shared = pair.susp.terms[region.susp.clone()].iter().filter(|word| pair.is_in_source(word.stem));
    let exclusive = |word: &Terms| {
        word.weight
            * within(pair.src.index.places(word.stem), &region.src)
            * within(pair.susp_places(word.stem), &region.susp)
    };
    shared.map(exclusive).sum()
}
