//! The sixth forest: what share of a candidate is a case of reuse?

use std::ops::Range;

use super::bag::Bag;
use super::evidence::Evidence;
use super::features::features;
use super::index::Index;
use super::overlaps::{ParagraphOverlap, Scratch};
use super::pair::{BIGRAM, CONTENT, Pair, PerKind, STEM, Terms, WeightedText};
use super::parallels::{Parallel, ParallelSupport};
use super::prepared::WordShapes;
use super::ranges::{overlap, ratio, share, shares, widen};
use super::scorer::{ModelStage, Scorer, probability, score_each};
use crate::text::words::Match;

/// Those that overlap a candidate are looked for among this many on either side of it.
const NEAR_CANDIDATES: usize = 50;

features! {
    /// The searches that proposed a candidate. Several may agree on one.
    struct Origin {
        run: bool,
        near_copy: bool,
        paragraph: bool,
        parallel: bool,
    }
}

features! {
    struct VerdictFeatures {
        origin: Origin,
        /// The words of the longest candidate that overlaps this one in both texts, for each of its own.
        longest_overlapping: f32,
        /// Its votes as a share of the most that any candidate of the pair has.
        share_of_best: f32 = Rising,
        letters: usize,
        length_ratio: f32,
        sentences: usize,
        word_shapes: WordShapes,
        /// The mean weight of a suspicious word, which is low in stock phrases.
        word_weight: f32,
        /// The weight that both passages hold, and its shares of the suspicious passage and of the source passage.
        shared: PerKind = Rising,
        of_susp: PerKind = Rising,
        of_src: PerKind = Rising,
        letter_grams: f32 = Rising,
        /// The cosine of the two passages' stems, in which the rarest count most.
        cosine: f32 = Rising,
        /// The share of the words that near-copies pair, and the evidence and identity of the best of those.
        copied: f32 = Rising,
        copy_evidence: f32 = Rising,
        copy_identity: f32 = Rising,
        /// The weight of the shared terms that occur nowhere else in the two texts, and its share of the passage.
        exclusive: PerKind = Rising,
        exclusive_share: PerKind = Rising,
        /// The share of the passage's names that the source lacks.
        foreign_names: f32 = Falling,
        /// The share of the passage, and of its shared stems, that the source passage has at about the same place.
        diagonal: f32 = Rising,
        diagonal_of_shared: f32,
        parallels: ParallelSupport,
        /// The share of the sentences whose best source comes soon after that of the sentence before.
        onward: f32,
        reuse: f32 = Rising,
        most_reuse: f32 = Rising,
        least_reuse: f32 = Rising,
        in_window: f32 = Rising,
        in_source: PerKind,
        source_covered: f32 = Rising,
        words_in_order: f32 = Rising,
        content_words_in_order: f32 = Rising,
        votes: f32 = Rising,
        votes_inside: f32 = Rising,
        rival_votes: f32 = Falling,
        strongest_votes: f32,
        mutual: f32 = Rising,
        /// The paragraph in the middle of the passage, and the share of its best source that the source passage holds.
        paragraph: ParagraphOverlap,
        agrees_with_paragraph: f32,
        susp: Surroundings,
        src: Surroundings,
        nearby_reuse: f32,
        nearby_in_source: PerKind,
        context: Context,
    }
}

features! {
    /// How a passage sits in its own text.
    struct Surroundings {
        /// What the text on either side shares with the counterpart, as a share of what the passage does. Text that
        /// merely has the same subject is as much like the neighbours as like the passage.
        neighbours_stems: f32,
        neighbours_bigrams: f32,
        /// The weaker of the two borders' cues.
        stop: usize,
        line_breaks: usize,
        capital: bool,
        splice: bool,
        /// The words to the nearer edge of a long text, where credits and licences stand. It is at most 200.
        words_to_edge: usize,
    }
}

features! {
    /// The rest of the suspicious text, which shows what is shared by subject alone.
    struct Context {
        in_source: PerKind,
        /// By how much more the source holds of the passage than of the rest.
        excess: PerKind = Rising,
        /// The share of the rest that is probably reused.
        reuse: f32,
    }
}

/// The share of each candidate that is expected to be right. They are in the order of the suspicious text.
pub(super) fn verdicts(
    evidence: &Evidence,
    candidates: &[(Match, Origin)],
    parallels: &[Parallel],
    scratch: &mut Scratch,
    scorer: &mut dyn Scorer,
) -> Vec<f32> {
    if candidates.is_empty() {
        return Vec::new();
    }
    let susp_index = Index::new(&evidence.pair.susp.terms, evidence.pair.term_count);
    let total_reuse = evidence.sentences.iter().map(|sentence| sentence.reuse).sum();
    let votes_of = |(found, _): &(Match, Origin)| {
        evidence.sentences[evidence.pair.susp.sentences.covering(&found.susp)]
            .iter()
            .map(|sentence| sentence.best.votes)
            .sum()
    };
    let most_votes = candidates.iter().map(votes_of).fold(0.0, f32::max);
    let places: Vec<usize> = (0..candidates.len()).collect();
    let scores = score_each(ModelStage::Verdict, &places, scorer, |&at, table| {
        let (found, origin) = &candidates[at];
        let mut features = describe(evidence, &susp_index, found, total_reuse, scratch);
        let near = candidates[widen(at..at + 1, NEAR_CANDIDATES, candidates.len())].iter().map(|(other, _)| other);
        let overlapping = near.filter(|other| overlap(&other.susp, &found.susp) * overlap(&other.src, &found.src) > 0);
        features.origin = *origin;
        features.parallels = ParallelSupport::new(parallels, found);
        features.share_of_best = share(features.votes, most_votes);
        features.longest_overlapping =
            ratio(overlapping.map(|other| other.susp.len()).max().unwrap_or(0), found.susp.len());
        table.push(&features, &[evidence.pair.bytes(found)]);
    });
    scores.into_iter().map(probability).collect()
}

/// Leaves the features that depend on other candidates to the caller.
fn describe(
    evidence: &Evidence,
    susp_index: &Index,
    found: &Match,
    total_reuse: f32,
    scratch: &mut Scratch,
) -> VerdictFeatures {
    let Evidence { pair, sentences: all, copies, paragraphs, .. } = evidence;
    let Pair { susp, src, .. } = pair;
    let Scratch { bag, grams, .. } = scratch;
    let own = susp.sentences.covering(&found.susp);
    let (sentences, nearby) = (&all[own.clone()], widen(own.clone(), 4, all.len()));
    let (weights, shared) = (susp.weights(found.susp.clone()), bag.shared_in(pair, found));
    grams.fill(src, &found.src);
    let in_grams = found.susp.clone().map(|word| susp.terms[word].weights[STEM] * grams.share_of(susp, word)).sum();
    let own_copies = copies.touching(&found.susp).iter().filter(|copy| overlap(&copy.found.src, &found.src) > 0);
    let best_copy = own_copies.max_by_key(|copy| overlap(&copy.found.susp, &found.susp));
    let exclusive = exclusive_weights(evidence, susp_index, found);
    let diagonal = diagonal_weight(evidence, found);
    let steps = sentences.array_windows().map(|[a, b]| b.best.sentence.wrapping_sub(a.best.sentence));
    let reuse = sentences.iter().map(|sentence| sentence.reuse);
    let own_reuse: f32 = reuse.clone().sum();
    let votes = sentences.iter().map(|sentence| sentence.best.votes);
    let total_votes = votes.clone().sum();
    let paragraph = &paragraphs[susp.paragraphs.of(susp.sentences.of(found.susp.start.midpoint(found.susp.end)))];
    let nearby_reuse: f32 = (nearby.start..own.start).chain(own.end..nearby.end).map(|at| all[at].reuse).sum();
    let (inside, rest) = (evidence.in_source(own.clone()), evidence.in_source_without(0..all.len(), own.clone()));
    let letters = susp.letters_of(&found.susp).len();
    VerdictFeatures {
        letters,
        length_ratio: ratio(src.letters_of(&found.src).len(), letters),
        sentences: own.len(),
        word_shapes: susp.word_shapes(found.susp.clone()),
        word_weight: weights[STEM] / found.susp.len() as f32,
        shared,
        of_susp: shares(shared, weights),
        of_src: shares(shared, src.weights(found.src.clone())),
        letter_grams: share(in_grams, weights[STEM]),
        cosine: cosine(pair, found, bag),
        copied: copies.share_of(found),
        copy_evidence: best_copy.map_or(0.0, |copy| {
            copy.evidence as f32 * ratio(overlap(&copy.found.susp, &found.susp), copy.found.susp.len())
        }),
        copy_identity: best_copy.map_or(0.0, |copy| copy.identity),
        exclusive,
        exclusive_share: shares(exclusive, weights),
        foreign_names: foreign_names(evidence, found),
        diagonal: share(diagonal, weights[STEM]),
        diagonal_of_shared: share(diagonal, shared[STEM]),
        onward: ratio(steps.filter(|step| (1..=2).contains(step)).count(), own.len() - 1),
        reuse: own_reuse / own.len() as f32,
        most_reuse: reuse.clone().fold(0.0, f32::max),
        least_reuse: reuse.fold(1.0, f32::min),
        in_window: evidence.mean(own.clone(), |sentence| sentence.overlap.in_window[STEM]),
        in_source: inside,
        source_covered: evidence.mean(own.clone(), |sentence| sentence.overlap.source_covered),
        words_in_order: evidence.mean(own.clone(), |sentence| sentence.overlap.words_in_order),
        content_words_in_order: evidence.mean(own.clone(), |sentence| sentence.overlap.content_words_in_order),
        votes: total_votes,
        votes_inside: evidence.votes_for(own.clone(), &found.src),
        rival_votes: share(sentences.iter().map(|sentence| sentence.best.rival_votes).sum(), total_votes),
        strongest_votes: share(votes.fold(0.0, f32::max), total_votes),
        mutual: evidence.mean(own.clone(), |sentence| sentence.best.mutual),
        paragraph: paragraph.overlap,
        agrees_with_paragraph: ratio(overlap(&paragraph.src_words, &found.src), paragraph.src_words.len()),
        susp: surroundings(susp, &found.susp, &src.terms[found.src.clone()], shared, bag),
        src: surroundings(src, &found.src, &susp.terms[found.susp.clone()], shared, bag),
        nearby_reuse: share(nearby_reuse, (nearby.len() - own.len()) as f32),
        nearby_in_source: evidence.in_source_without(nearby, own),
        context: Context {
            in_source: rest,
            excess: std::array::from_fn(|kind| inside[kind] - rest[kind]),
            reuse: share(total_reuse - own_reuse, (all.len() - sentences.len()) as f32),
        },
        ..Default::default()
    }
}

fn surroundings(
    text: &WeightedText,
    words: &Range<usize>,
    counterpart: &[Terms],
    shared: PerKind,
    bag: &mut Bag,
) -> Surroundings {
    const LONG_TEXT: usize = 5000;
    const FAR_FROM_EDGE: usize = 200;
    let around = widen(words.clone(), words.len(), text.len());
    let [before, after] =
        [around.start..words.start, words.end..around.end].map(|side| bag.shared(counterpart, &text.terms[side]));
    let neighbours = |kind: usize| share(before[kind].max(after[kind]), shared[kind]);
    let (start, end) = (text.cues(words.start), text.cues(words.end));
    let to_edge =
        if text.len() - words.len() > LONG_TEXT { words.start.min(text.len() - words.end) } else { usize::MAX };
    Surroundings {
        neighbours_stems: neighbours(STEM),
        neighbours_bigrams: neighbours(BIGRAM),
        stop: start.stop.min(end.stop),
        line_breaks: start.line_breaks.min(end.line_breaks).min(2),
        capital: start.capital && end.capital,
        splice: start.splice || end.splice,
        words_to_edge: to_edge.min(FAR_FROM_EDGE),
    }
}

fn cosine(pair: &Pair, found: &Match, bag: &mut Bag) -> f32 {
    let (susp, src) = (&pair.susp.terms[found.susp.clone()], &pair.src.terms[found.src.clone()]);
    let square = |word: &Terms| word.weights[STEM] * word.weights[STEM];
    bag.fill(src, STEM..STEM + 1);
    let product = susp.iter().filter(|word| bag.take(word.numbers[STEM])).map(square).sum();
    share(product, (susp.iter().map(square).sum::<f32>() * src.iter().map(square).sum::<f32>()).sqrt())
}

/// The weight of the shared terms, each times the shares of its occurrences that lie in the two passages.
///
/// Texts on one topic share words that occur all over them, while reuse shares words that occur nowhere else.
fn exclusive_weights(evidence: &Evidence, susp_index: &Index, found: &Match) -> PerKind {
    let within = |places: &[u32], words: &Range<usize>| {
        let [start, end] =
            [words.start, words.end].map(|word| places.partition_point(|&place| (place as usize) < word));
        ratio(end - start, places.len())
    };
    std::array::from_fn(|kind| {
        let weight = |word: &Terms| match within(evidence.src_index.places(word.numbers[kind]), &found.src) {
            0.0 => 0.0,
            in_src => word.weights[kind] * in_src * within(susp_index.places(word.numbers[kind]), &found.susp),
        };
        evidence.pair.susp.terms[found.susp.clone()].iter().map(weight).sum()
    })
}

/// The weight of the stems that the source passage has at about the same relative place.
pub(super) fn diagonal_weight(evidence: &Evidence, found: &Match) -> f32 {
    let reach = 5 + (found.src.len() / 10).min(30);
    let on_diagonal = |(step, word): &(usize, &Terms)| {
        let expected = found.src.start + (*step as u64 * found.src.len() as u64 / found.susp.len() as u64) as usize;
        let places = evidence.src_index.places(word.numbers[STEM]);
        let next = places.get(places.partition_point(|&place| place as usize + reach < expected));
        next.is_some_and(|&place| place as usize <= expected + reach)
    };
    let words = evidence.pair.susp.terms[found.susp.clone()].iter().enumerate();
    words.filter(on_diagonal).map(|(_, word)| word.weights[STEM]).sum()
}

/// The share of the passage's capitalised content words, mostly names, that the source lacks.
fn foreign_names(evidence: &Evidence, found: &Match) -> f32 {
    let susp = &evidence.pair.susp;
    let names = found.susp.clone().filter(|&at| susp.words[at].capital && susp.terms[at].weights[STEM] >= CONTENT);
    let lacking = names.clone().filter(|&at| !evidence.src_index.holds(susp.terms[at].numbers[STEM]));
    ratio(lacking.count(), names.count() + 1)
}
