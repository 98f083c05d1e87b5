//! Parallel passages: stretches of the two texts that have their shared words in the same order.
//!
//! Honest text on the source's subject shares as many words as a paraphrase does, but not their order. So these
//! passages end where the paraphrase ends, even where the border forests see no change of subject.

use std::ops::Range;

use super::evidence::Evidence;
use super::features::features;
use super::links::CANDIDATE_SENTENCE;
use super::pair::{BIGRAM, STEM, Terms, WeightedText};
use super::ranges::{overlap, ratio};
use crate::text::words::Match;

/// What a shared word scores, whatever its weight and for each unit of it. Common words count too, as order is the point.
const SHARED_WORD: f32 = 0.5;
const SHARED_WEIGHT: f32 = 3.0;
/// What it costs to pair two different words, or to skip one.
const MISMATCH: f32 = 0.3;
/// What it costs to go on into another paragraph, which is often another case.
const PARAGRAPH_BREAK: f32 = 5.0;
/// An extension ends when its score has fallen this far below its best.
const MOST_DROP: f32 = 10.0;
/// The alignment may stray this many source words from its best place in the row before.
const BAND: usize = 24;
/// A passage with a lower score is mostly chance.
const LEAST_SCORE: f32 = 15.0;
/// A passage takes in the whole of a sentence of which it holds this share.
const HELD_SENTENCE: f32 = 0.3;

pub(super) struct Parallel {
    pub found: Match,
    pub score: f32,
}

features! {
    /// The parallel passages that overlap a candidate in both texts.
    struct ParallelSupport {
        /// The shares of the candidate's two sides that they hold.
        susp: f32 = Rising,
        src: f32 = Rising,
        /// Their score within the candidate, in all and for each of its words.
        score: f32 = Rising,
        density: f32 = Rising,
        /// The share of their suspicious words that lie outside it.
        outside: f32,
    }
}

impl ParallelSupport {
    pub fn new(parallels: &[Parallel], candidate: &Match) -> Self {
        let rest = &parallels[parallels.partition_point(|other| other.found.susp.end <= candidate.susp.start)..];
        let touching = rest.iter().take_while(|other| other.found.susp.start < candidate.susp.end);
        let (mut susp, mut src, mut whole, mut score) = (0, 0, 0, 0.0);
        for other in touching.filter(|other| overlap(&other.found.src, &candidate.src) > 0) {
            let inside = overlap(&other.found.susp, &candidate.susp);
            susp += inside;
            src += overlap(&other.found.src, &candidate.src);
            whole += other.found.susp.len();
            score += other.score * ratio(inside, other.found.susp.len());
        }
        Self {
            susp: ratio(susp, candidate.susp.len()),
            src: ratio(src, candidate.src.len()).min(1.0),
            score,
            density: score / candidate.susp.len() as f32,
            outside: ratio(whole - susp, whole),
        }
    }
}

/// The parallel passages around the probably reused sentences, in the order of the suspicious text.
pub(super) fn parallels(evidence: &Evidence) -> Vec<Parallel> {
    let (susp, src) = (&evidence.pair.susp, &evidence.pair.src);
    let (mut parallels, mut taken) = (Vec::new(), 0);
    for (at, sentence) in evidence.sentences.iter().enumerate() {
        let words = susp.sentences.get(at);
        if sentence.reuse < CANDIDATE_SENTENCE || words.start < taken {
            continue;
        }
        let Some((word, place)) = anchor(evidence, words, src.sentences.get(sentence.best.sentence)) else { continue };
        let starts_paragraph = |cut: usize| susp.words.gap(cut).has_blank_line();
        let before = (taken..word).rev().map(|at| (&susp.terms[at], starts_paragraph(at + 1)));
        let after = (word..susp.len()).map(|at| (&susp.terms[at], at > word && starts_paragraph(at)));
        let back = extend(before, place, |step| &src.terms[place - 1 - step]);
        let on = extend(after, src.len() - place, |step| &src.terms[place + step]);
        let score = back.score + on.score;
        if score >= LEAST_SCORE {
            let passage = Match {
                susp: whole_sentences(susp, word - back.susp..word + on.susp),
                src: whole_sentences(src, place - back.src..place + on.src),
            };
            taken = susp.sentences.items(susp.sentences.covering(&(word..word + on.susp.max(1)))).end;
            parallels.push(Parallel { found: passage, score });
        }
    }
    parallels
}

/// The heaviest word that a sentence shares with its best source, and its place there.
fn anchor(evidence: &Evidence, words: Range<usize>, source: Range<usize>) -> Option<(usize, usize)> {
    let shared = |(word, kind): (usize, usize)| {
        let terms = &evidence.pair.susp.terms[word];
        let places = evidence.src_index.places(terms.numbers[kind]);
        let place = *places.get(places.partition_point(|&place| (place as usize) < source.start))? as usize;
        (place < source.end).then_some((terms.weights[kind] * (1 + kind) as f32, word, place))
    };
    let terms = words.flat_map(|word| [(word, STEM), (word, BIGRAM)]);
    terms.filter_map(shared).max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, word, place)| (word, place))
}

/// How far an alignment reaches from its anchor in one direction, in words of each text.
#[derive(Clone, Copy, Default)]
struct Extension {
    score: f32,
    susp: usize,
    src: usize,
}

/// The best alignment of the first words of two sequences, found in a moving band until the score has dropped too far.
/// Each suspicious word comes with whether a break between paragraphs is crossed to reach it.
fn extend<'a>(
    susp: impl Iterator<Item = (&'a Terms, bool)>,
    src_len: usize,
    src: impl Fn(usize) -> &'a Terms,
) -> Extension {
    let mut best = Extension::default();
    // The scores of the row before, for the numbers of source words from `first` on.
    let (mut first, mut row) = (0, Vec::from_iter((0..=BAND.min(src_len)).map(|words| -MISMATCH * words as f32)));
    let (mut leader, mut next) = (0_usize, Vec::new());
    for (step, (word, crosses_break)) in susp.enumerate() {
        if crosses_break {
            row.iter_mut().for_each(|score| *score -= PARAGRAPH_BREAK);
        }
        let gain = SHARED_WORD + SHARED_WEIGHT * word.weights[STEM];
        let columns = leader.saturating_sub(BAND).max(first)..=(leader + 1 + BAND).min(src_len);
        let above = |column: usize| row.get(column.wrapping_sub(first)).copied().unwrap_or(f32::MIN);
        let (mut left, mut top) = (f32::MIN, f32::MIN);
        next.clear();
        for column in columns.clone() {
            let is_equal = column > 0 && src(column - 1).numbers[STEM] == word.numbers[STEM];
            let diagonal = above(column.wrapping_sub(1)) + if is_equal { gain } else { -MISMATCH };
            left = diagonal.max(left.max(above(column)) - MISMATCH);
            next.push(left);
            if left > top {
                (top, leader) = (left, column);
            }
        }
        if top > best.score {
            best = Extension { score: top, susp: step + 1, src: leader };
        } else if top < best.score - MOST_DROP {
            break;
        }
        first = *columns.start();
        std::mem::swap(&mut row, &mut next);
    }
    best
}

/// The sentences of which `words` hold a good share, or those that they touch if there are none.
fn whole_sentences(text: &WeightedText, words: Range<usize>) -> Range<usize> {
    let touched = text.sentences.covering(&words);
    let is_held = |&sentence: &usize| {
        let own = text.sentences.get(sentence);
        overlap(&own, &words) as f32 >= HELD_SENTENCE * own.len() as f32
    };
    let mut held = touched.clone().filter(is_held);
    let sentences = held.next().map_or(touched, |first| first..held.next_back().unwrap_or(first) + 1);
    text.sentences.items(sentences)
}
