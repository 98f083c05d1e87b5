//! What each word along an axis shares with the passage's counterpart, and with the passage itself.

use std::ops::Range;

use self::channel::*;
use super::axis::{Axis, Side};
use crate::learned::bag::Bag;
use crate::learned::evidence::Evidence;
use crate::learned::overlaps::Scratch;
use crate::learned::pair::{BIGRAM, CONTENT, CONTENT_BIGRAM, KINDS, Pair, STEM};
use crate::learned::ranges::{Sums, overlap, share, widen};

/// This many words on either side of the counterpart's border are compared separately.
const FLANK: usize = 40;
/// A repeated stem ties a text together locally, and as one article, if it recurs within so many words.
const COHESION_REACHES: [usize; 2] = [80, 500];

/// The quantities that are summed along the axis. Most are the weight of the words that pass some test.
pub(super) mod channel {
    /// The weight of all words.
    pub const WEIGHT: usize = 0;
    /// The counterpart holds the stem, and earlier steps have not used up its occurrences.
    pub const MATCHED: usize = 1;
    /// The counterpart holds the stem.
    pub const IN_COUNTERPART: usize = 2;
    /// The word is in a bigram that is unused in the same sense.
    pub const IN_BIGRAM: usize = 3;
    /// The counterpart holds the word's content bigram.
    pub const IN_CONTENT_BIGRAM: usize = 4;
    /// The counterpart holds the word's letter n-grams.
    pub const LETTER_GRAMS: usize = 5;
    /// A near-copy pairs the word with one of the counterpart.
    pub const COPIED: usize = 6;
    /// The stem lies just inside the counterpart's border.
    pub const AT_BORDER: usize = 7;
    /// The stem is not unused, and lies just outside the counterpart's border, which may be wrong.
    pub const PAST_BORDER: usize = 8;
    /// The stem occurs elsewhere in the passage as it stands.
    pub const TOPICAL: usize = 9;
    /// The weight times the probability that the sentence is reused.
    pub const REUSED: usize = 10;
    /// The votes between the word's sentence and the counterpart, shared out over the sentence's words.
    pub const VOTES: usize = 11;
    /// The number of words that start at a splice.
    pub const SPLICES: usize = 12;
    /// The word is a content word, and is IN_COUNTERPART or TOPICAL.
    pub const ON_SUBJECT: usize = 13;
    pub const CHANNELS: usize = 14;
}

/// The further bags that a profile is counted in.
pub(in crate::learned) struct ProfileBags {
    unused: Bag,
    inside: Bag,
    outside: Bag,
}

impl ProfileBags {
    pub fn new(pair: &Pair) -> Self {
        Self { unused: Bag::new(pair), inside: Bag::new(pair), outside: Bag::new(pair) }
    }
}

pub(super) struct Profile {
    pub sums: Sums<CHANNELS>,
    /// For each number of steps and each of [`COHESION_REACHES`], the weight of the repetitions that cross that cut.
    /// It drops where one topic ends and another starts.
    pub cohesion: Vec<[f32; 2]>,
    /// The steps to the last word that a near-copy pairs with the counterpart, or 0.
    pub copy_end: usize,
}

impl Profile {
    pub fn new(evidence: &Evidence, axis: &Axis, steps: usize, scratch: &mut Scratch, bags: &mut ProfileBags) -> Self {
        let mut marks = vec![[0.0; CHANNELS]; steps];
        mark_shared_terms(axis, &mut marks, scratch, bags);
        let cohesion = mark_repetitions(axis, &mut marks, scratch);
        mark_sentences(evidence, axis, &mut marks);
        let copy_end = mark_copies(evidence, axis, &mut marks);
        Self { sums: marks.into_iter().collect(), cohesion, copy_end }
    }

    /// Each channel as a share of the weight of these steps.
    #[inline]
    pub fn density(&self, steps: Range<usize>) -> [f32; CHANNELS] {
        let sums = self.sums.over(steps);
        let scale = share(1.0, sums[WEIGHT]);
        sums.map(|sum| sum * scale)
    }
}

fn mark_shared_terms(axis: &Axis, marks: &mut [[f32; CHANNELS]], scratch: &mut Scratch, bags: &mut ProfileBags) {
    let Axis { text, other, counterpart, .. } = axis;
    let border = axis.edge(counterpart);
    let flanks = widen(border..border, FLANK, other.len());
    let [inside, outside] = axis.inner_first([flanks.start..border, border..flanks.end]);
    scratch.bag.fill(&other.terms[counterpart.clone()], 0..KINDS);
    scratch.grams.fill(other, counterpart);
    bags.unused.fill(&other.terms[counterpart.clone()], STEM..BIGRAM + 1);
    bags.inside
        .fill(&other.terms[inside.start.max(counterpart.start)..inside.end.min(counterpart.end)], STEM..STEM + 1);
    bags.outside.fill(&other.terms[outside], STEM..STEM + 1);
    for step in 0..marks.len() {
        let word = axis.word(step);
        let (terms, mark) = (&text.terms[word], &mut marks[step]);
        let (stem, weight) = (terms.numbers[STEM], terms.weights[STEM]);
        let is_unused = bags.unused.take(stem);
        mark[WEIGHT] = weight;
        mark[MATCHED] = weight * f32::from(is_unused);
        mark[IN_COUNTERPART] = weight * f32::from(scratch.bag.holds(stem));
        mark[IN_CONTENT_BIGRAM] = weight * f32::from(scratch.bag.holds(terms.numbers[CONTENT_BIGRAM]));
        mark[LETTER_GRAMS] = weight * scratch.grams.share_of(text, word);
        mark[AT_BORDER] = weight * f32::from(bags.inside.holds(stem));
        mark[PAST_BORDER] = weight * f32::from(!is_unused && bags.outside.take(stem));
        mark[SPLICES] = f32::from(text.is_splice(axis.cut(step)));
        if step > 0 && bags.unused.take(text.terms[word.min(axis.word(step - 1))].numbers[BIGRAM]) {
            marks[step - 1..=step].iter_mut().for_each(|mark| mark[IN_BIGRAM] = mark[WEIGHT]);
        }
    }
}

/// Marks the topical words, and gives [`Profile::cohesion`].
fn mark_repetitions(axis: &Axis, marks: &mut [[f32; CHANNELS]], scratch: &mut Scratch) -> Vec<[f32; 2]> {
    let stem_at = |step: usize| axis.text.terms[axis.word(step)].numbers[STEM];
    let mut cohesion = vec![[0.0; 2]; marks.len() + 1];
    scratch.bag.fill(&axis.text.terms[axis.passage.clone()], STEM..STEM + 1);
    for step in 0..marks.len() {
        let (stem, weight) = (stem_at(step), marks[step][WEIGHT]);
        if weight < CONTENT {
            continue;
        }
        if step >= axis.passage.len() && scratch.bag.holds(stem) {
            marks[step][TOPICAL] = weight;
        }
        let after_last = std::mem::replace(&mut scratch.by_stem[stem as usize], step as u64 + 1) as usize;
        if after_last == 0 {
            continue;
        }
        for (k, _) in COHESION_REACHES.iter().enumerate().filter(|&(_, &reach)| step - after_last < reach) {
            cohesion[after_last][k] += weight * weight;
            cohesion[step + 1][k] -= weight * weight;
        }
        if after_last <= axis.passage.len() {
            marks[after_last - 1][TOPICAL] = weight;
        }
    }
    for step in 0..marks.len() {
        scratch.by_stem[stem_at(step) as usize] = 0;
        let mark = &mut marks[step];
        mark[ON_SUBJECT] = mark[TOPICAL].max(mark[IN_COUNTERPART]) * f32::from(mark[WEIGHT] >= CONTENT);
        cohesion[step + 1] = std::array::from_fn(|k| (cohesion[step][k] + cohesion[step + 1][k]).max(0.0));
    }
    cohesion
}

fn mark_sentences(evidence: &Evidence, axis: &Axis, marks: &mut [[f32; CHANNELS]]) {
    let Pair { susp, src, .. } = evidence.pair;
    let (reached, covered) = (axis.matched(marks.len()), axis.covered(marks.len()));
    for at in susp.sentences.covering(&reached.susp) {
        let sentence = &evidence.sentences[at];
        let (own, source) = (susp.sentences.get(at), src.sentences.get(sentence.best.sentence));
        let votes = if overlap(&source, &reached.src) > 0 { sentence.best.votes } else { 0.0 };
        let (words, reuse) = if axis.side == Side::Susp { (own, sentence.reuse) } else { (source, 0.0) };
        for word in words.start.max(covered.start)..words.end.min(covered.end) {
            let mark = &mut marks[axis.step(word)];
            mark[VOTES] += votes / words.len() as f32;
            mark[REUSED] = reuse * mark[WEIGHT];
        }
    }
}

/// Marks the words of the near-copies that reach into the counterpart, and gives [`Profile::copy_end`].
fn mark_copies(evidence: &Evidence, axis: &Axis, marks: &mut [[f32; CHANNELS]]) -> usize {
    let (reached, covered) = (axis.matched(marks.len()), axis.covered(marks.len()));
    let copies = evidence.copies.touching(&reached.susp).iter().map(|copy| &copy.found);
    let mut copy_end = 0;
    for copy in copies.filter(|copy| overlap(&copy.src, &reached.src) > 0) {
        // A near-copy may be much longer than the axis, so only its part around the suspicious words is read.
        let near = widen(reached.susp.clone(), marks.len(), copy.susp.end);
        for susp_word in near.start.max(copy.susp.start)..near.end {
            let Some(copied) = evidence.copies.words[susp_word] else { continue };
            let word = if axis.side == Side::Susp { susp_word } else { copied.src_word as usize };
            if covered.contains(&word) {
                let step = axis.step(word);
                marks[step][COPIED] = marks[step][WEIGHT];
                copy_end = copy_end.max(step + 1);
            }
        }
    }
    copy_end
}
