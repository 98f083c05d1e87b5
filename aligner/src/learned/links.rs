//! The second forest: it links probably reused sentences into runs, each of which should be one passage.

use std::ops::Range;

use super::bag::Bag;
use super::evidence::Evidence;
use super::features::features;
use super::pair::{BIGRAM, STEM, WeightedText};
use super::ranges::{ratio, share, shares, step, widen};
use super::scorer::{ModelStage, Scorer, score_each};
use crate::text::words::Match;
use plagbench_text::Stop;

/// A sentence is followed up from this probability of reuse. It is low because the verdict comes later.
pub(super) const CANDIDATE_SENTENCE: f32 = 0.12;
/// Two sentences are linked from these log odds. A passage in pieces costs more than two neighbours taken for one.
const LINKED: f32 = -0.5;
/// A link can bridge this many sentences.
const WIDEST_GAP: usize = 8;
/// A run is cut after this many sentences, which bounds the memory for placing its borders. Its parts are joined later.
const LONGEST_RUN: usize = 1000;
/// This many candidate sentences on either side speak for a link or against it.
const SIDE_SENTENCES: usize = 3;
/// This many words on either side show what a passage stands out from.
const SURROUNDINGS: usize = 150;

features! {
    struct LinkFeatures {
        gap_sentences: usize,
        gap_words: usize,
        gap_reuse: f32,
        /// The step from the left sentence's best source to the right one's, in sentences.
        source_step: f32,
        /// The source words between the two best sources, less the suspicious words in the gap.
        source_drift: f32,
        /// The source words between the stretches that the two sides point to.
        source_gap: f32,
        /// The least distance, in sentences, between a best source of the left side and one of the right side.
        nearest_sources: usize = Falling,
        /// The share of such pairs that are close, weighted by votes.
        close_sources: f32 = Rising,
        /// Whether one near-copy holds words of both sentences.
        one_copy: bool = Rising,
        susp_breaks: Breaks,
        src_breaks: Breaks,
        left: LinkSide,
        right: LinkSide,
        /// The share of the lighter side's stems that the other side holds.
        cohesion: f32,
        /// The shares of the gap's stems that the two sides hold, and that the text around them holds.
        gap_in_sides: f32,
        gap_in_surroundings: f32,
        /// The shares of the gap's stems that lie near the sides' sources, and anywhere in the source.
        gap_near_source: f32,
        gap_in_source: f32,
        /// The share of the surrounding text's stems that the source holds.
        surroundings_in_source: f32,
    }
}

features! {
    /// The layout between two sentences.
    struct Breaks {
        blank_lines: usize,
        /// The single line breaks that end a sentence.
        line_ends: usize,
        /// The share of all the text's line breaks that end a sentence.
        lines_ending_sentences: f32,
    }
}

features! {
    /// The sentence next to the gap, and the means of the candidate sentences on its side.
    struct LinkSide {
        sentences: usize,
        words: usize,
        length_ratio: f32,
        reuse: f32,
        mean_reuse: f32,
        in_window: f32,
        mean_in_window: f32,
        mean_bigrams: f32,
        source_covered: f32,
        copied: f32,
        votes: f32,
        rival_votes: f32,
        /// The Dice coefficient of its paragraph and that paragraph's best source.
        paragraph_dice: f32,
        /// The share of its stems that lie near the other side's source, and by how much that beats its own window.
        crossed: f32 = Rising,
        crossed_gain: f32 = Rising,
        crossed_bigram_gain: f32 = Rising,
    }
}

/// Ranges of suspicious sentences, in order.
pub(super) fn runs(evidence: &Evidence, bag: &mut Bag, scorer: &mut dyn Scorer) -> Vec<Range<usize>> {
    let likely: Vec<usize> =
        (0..evidence.sentences.len()).filter(|&at| evidence.sentences[at].reuse >= CANDIDATE_SENTENCE).collect();
    let groups = likely.chunk_by(|left, right| right - left <= WIDEST_GAP + 1);
    let links: Vec<(&[usize], usize)> =
        groups.clone().flat_map(|group| (1..group.len()).map(move |at| (group, at))).collect();
    let pair = evidence.pair;
    let subject = |sentence: usize| {
        let src = pair.src.sentences.get(evidence.sentences[sentence].best.sentence);
        pair.bytes(&Match { susp: pair.susp.sentences.get(sentence), src })
    };
    let mut scores = score_each(ModelStage::Link, &links, scorer, |&(group, at), table| {
        let left = &group[at.saturating_sub(SIDE_SENTENCES)..at];
        let right = &group[at..group.len().min(at + SIDE_SENTENCES)];
        table.push(&describe(evidence, left, right, bag), &[subject(group[at - 1]), subject(group[at])]);
    })
    .into_iter();
    let mut runs = Vec::new();
    for group in groups {
        runs.push(group[0]..group[0] + 1);
        for (&sentence, score) in group[1..].iter().zip(&mut scores) {
            match runs.last_mut() {
                Some(run) if score > LINKED && run.len() < LONGEST_RUN => run.end = sentence + 1,
                _ => runs.push(sentence..sentence + 1),
            }
        }
    }
    runs
}

fn describe(evidence: &Evidence, left: &[usize], right: &[usize], bag: &mut Bag) -> LinkFeatures {
    let Evidence { pair, sentences, copies, .. } = evidence;
    let (susp, src) = (&pair.susp, &pair.src);
    let (last, first) = (left[left.len() - 1], right[0]);
    let (from, to) = (sentences[last].best.sentence, sentences[first].best.sentence);
    let gap = susp.sentences.items(last + 1..first);
    let sides = [left, right].map(|side| evidence.locate(side[0]..side[side.len() - 1] + 1));
    let jumps = left.iter().flat_map(|&a| right.iter().map(move |&b| (sentences[a].best, sentences[b].best)));
    let jumps = jumps.map(|(a, b)| (a.sentence.abs_diff(b.sentence), a.votes.min(b.votes)));
    let close_votes = jumps.clone().filter(|&(jump, _)| jump <= 4).map(|(_, votes)| votes).sum();
    // What lies between two parts of one passage is on their subject, not on that of the text around them.
    let whole = sides[0].susp.start..sides[1].susp.end;
    let around = widen(whole.clone(), SURROUNDINGS, susp.len());
    let mut gap_in = |text: &WeightedText, words: Range<usize>| match gap.len() {
        0 => 0.0,
        _ => share(bag.shared_stems(&susp.terms[gap.clone()], &text.terms[words]), susp.weight(gap.clone())),
    };
    let gap_in_sides = gap_in(susp, whole.start..gap.start) + gap_in(susp, gap.end..whole.end);
    let gap_in_surroundings = gap_in(susp, around.start..whole.start).max(gap_in(susp, whole.end..around.end));
    let near_sources = sides.each_ref().map(|side| gap_in(src, widen(side.src.clone(), SURROUNDINGS, src.len())));
    let shared = bag.shared_stems(&susp.terms[sides[0].susp.clone()], &susp.terms[sides[1].susp.clone()]);
    let bridging = copies.touching(&susp.sentences.get(last)).last();
    LinkFeatures {
        gap_sentences: first - last - 1,
        gap_words: gap.len(),
        gap_reuse: evidence.mean(last + 1..first, |sentence| sentence.reuse),
        source_step: step(from, to),
        source_drift: (step(src.sentences.get(from).end, src.sentences.get(to).start) - gap.len() as f32).abs(),
        source_gap: step(sides[0].src.end, sides[1].src.start),
        nearest_sources: jumps.clone().map(|(jump, _)| jump).min().unwrap_or(0),
        close_sources: share(close_votes, jumps.map(|(_, votes)| votes).sum()),
        one_copy: bridging.is_some_and(|copy| copy.found.susp.end > gap.end),
        susp_breaks: breaks(susp, last..first),
        src_breaks: breaks(src, from.min(to)..from.max(to).min(from.min(to) + 20)),
        left: describe_side(evidence, left, last, [&sides[0], &sides[1]], bag),
        right: describe_side(evidence, right, first, [&sides[1], &sides[0]], bag),
        cohesion: share(shared, susp.weight(sides[0].susp.clone()).min(susp.weight(sides[1].susp.clone()))),
        gap_in_sides,
        gap_in_surroundings,
        gap_near_source: near_sources[0].max(near_sources[1]),
        gap_in_source: evidence.in_source(last + 1..first)[STEM],
        surroundings_in_source: evidence
            .in_source_without(susp.sentences.covering(&around), susp.sentences.covering(&whole))[STEM],
    }
}

fn describe_side(
    evidence: &Evidence,
    side: &[usize],
    nearest: usize,
    [own, other]: [&Match; 2],
    bag: &mut Bag,
) -> LinkSide {
    let (pair, sentence) = (evidence.pair, &evidence.sentences[nearest]);
    let all = side[0]..side[side.len() - 1] + 1;
    let across = Match { susp: pair.susp.sentences.get(nearest), src: widen(other.src.clone(), 50, pair.src.len()) };
    let crossed = shares(bag.shared_in(pair, &across), pair.susp.weights(across.susp));
    LinkSide {
        sentences: side.len(),
        words: own.susp.len(),
        length_ratio: ratio(own.src.len(), own.susp.len()),
        reuse: sentence.reuse,
        mean_reuse: evidence.mean(all.clone(), |sentence| sentence.reuse),
        in_window: sentence.overlap.in_window[STEM],
        mean_in_window: evidence.mean(all.clone(), |sentence| sentence.overlap.in_window[STEM]),
        mean_bigrams: evidence.mean(all, |sentence| sentence.overlap.in_window[BIGRAM]),
        source_covered: sentence.overlap.source_covered,
        copied: sentence.overlap.copied,
        votes: sentence.best.votes,
        rival_votes: share(sentence.best.rival_votes, sentence.best.votes),
        paragraph_dice: evidence.paragraphs[pair.susp.paragraphs.of(nearest)].overlap.dice,
        crossed: crossed[STEM],
        crossed_gain: crossed[STEM] - sentence.overlap.in_window[STEM],
        crossed_bigram_gain: crossed[BIGRAM] - sentence.overlap.in_window[BIGRAM],
    }
}

/// The layout of the gaps that follow these sentences.
fn breaks(text: &WeightedText, sentences: Range<usize>) -> Breaks {
    let gaps = sentences.map(|sentence| text.words.gap(text.sentences.get(sentence).end));
    Breaks {
        blank_lines: gaps.clone().filter(|gap| gap.has_blank_line()).count(),
        line_ends: gaps.filter(|gap| gap.line_breaks == 1 && gap.stop == Stop::Sentence).count(),
        lines_ending_sentences: text.lines_ending_sentences,
    }
}
