//! What each word along an axis shares with the passage's counterpart, and with the passage itself.

use std::ops::Range;

use self::channel::*;
use super::axis::BorderAxis;
use crate::learned::bag::Bag;
use crate::learned::letter_grams::GramSet;
use crate::learned::matches::Matches;
use crate::learned::nearest::NearestLists;
use crate::learned::pair::CONTENT;
use crate::learned::ranges::{PrefixSums, between, overlap, share, widen};
use crate::learned::scorer::TextSide;

/// This many words on either side of the counterpart's border are compared separately.
const FLANK: usize = 30;
/// Letters are compared only within this many words of the present border, since that is slow.
const LETTER_REACH: usize = 50;
/// The outer words of a verbatim run, and of a probable match, may agree by chance. A border is never further inside.
const RUN_MARGIN: usize = 4;
const MATCH_MARGIN: usize = 30;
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
    /// The counterpart's end holds the word's letter n-grams.
    pub const LETTER_GRAMS: usize = 4;
    /// A match links the word to the counterpart or to the words around it.
    pub const LINKED: usize = 5;
    /// The word lies in such a match, and in a match that points elsewhere, times that match's probability.
    pub const REUSED: usize = 6;
    pub const REUSED_ELSEWHERE: usize = 7;
    /// The stem lies just inside the counterpart's border.
    pub const AT_BORDER: usize = 8;
    /// The stem is not unused, and lies just outside the counterpart's border, which may be wrong.
    pub const PAST_BORDER: usize = 9;
    /// The word is a content word that the counterpart holds, or the rest of the passage as it stands.
    pub const ON_SUBJECT: usize = 10;
    /// The number of words that start at a splice.
    pub const SPLICES: usize = 11;
    /// The weight times the margin of the word's sentence with the counterpart, and with the two sentences past its border.
    pub const MARGIN: usize = 12;
    pub const MARGIN_PAST_BORDER: usize = 13;
    pub const CHANNELS: usize = 14;
}

type WordChannels = [[f32; CHANNELS]];

pub(super) struct Profile {
    pub sums: PrefixSums<CHANNELS>,
    /// For each number of steps and each of [`COHESION_REACHES`], the weight of the repetitions that cross that cut.
    /// It drops where one topic ends and another starts.
    pub cohesion: Vec<[f32; 2]>,
    /// The steps at which the matches with the counterpart end, in order.
    pub match_ends: Vec<usize>,
    /// The steps to the last word that a near-copy pairs with the counterpart, or 0.
    pub copy_end: usize,
    /// For each number of steps, whether that cut lies far inside a match or would leave out a sure one.
    pub is_inside_match: Vec<bool>,
}

impl Profile {
    /// The steps that the profile covers.
    pub fn len(&self) -> usize {
        self.cohesion.len() - 1
    }

    /// Each channel as a share of the weight of these steps.
    #[inline]
    pub fn density(&self, steps: Range<usize>) -> [f32; CHANNELS] {
        let sums = self.sums.over(steps);
        let scale = share(1.0, sums[WEIGHT]);
        sums.map(|sum| sum * scale)
    }

    /// Of the first `len` steps, the one that has half of the shared weight on either side.
    pub fn median_step(&self, len: usize) -> usize {
        let shared = |steps: usize| {
            let sums = self.sums.over(0..steps);
            0.01 * sums[WEIGHT] + sums[MATCHED] + 2.0 * sums[REUSED]
        };
        let half = shared(len) / 2.0;
        (0..len).find(|&step| shared(step + 1) >= half).unwrap_or(0)
    }
}

/// Makes the profiles of one pair, in memory that is used again for each.
pub(super) struct Profiler<'a> {
    pub matches: &'a Matches<'a>,
    /// For each word of each text, the probability of the likeliest match that spans it.
    reuse: [Vec<f32>; 2],
    bags: [Bag; 4],
    grams: GramSet,
    /// For each stem, the step after its last occurrence. It is all zeros between profiles.
    after_last: Vec<u32>,
}

impl<'a> Profiler<'a> {
    pub fn new(matches: &'a Matches) -> Self {
        let pair = matches.pair;
        let mut reuse = [pair.susp.len(), pair.src.len()].map(|words| vec![0.0f32; words]);
        for found in matches.all.iter().map(|found| &found.evidence) {
            for (reuse, words) in reuse.iter_mut().zip([&found.region.susp, &found.region.src]) {
                reuse[words.clone()].iter_mut().for_each(|most| *most = most.max(found.peaks.probability));
            }
        }
        let bags = std::array::from_fn(|_| Bag::new(pair));
        Self { matches, reuse, bags, grams: GramSet::default(), after_last: vec![0; pair.term_count] }
    }

    pub fn profile(&mut self, axis: &BorderAxis, steps: usize) -> Profile {
        let mut marks = vec![[0.0; CHANNELS]; steps];
        self.mark_shared_terms(axis, &mut marks);
        let cohesion = self.mark_repetitions(axis, &mut marks);
        self.matches.sentence_lists().for_each(|lists| mark_margins(lists, axis, &mut marks));
        let mut is_inside_match = vec![false; steps + 1];
        let (match_ends, copy_end) = self.mark_matches(axis, &mut marks, &mut is_inside_match);
        Profile { sums: marks.into_iter().collect(), cohesion, match_ends, copy_end, is_inside_match }
    }

    fn mark_shared_terms(&mut self, axis: &BorderAxis, marks: &mut WordChannels) {
        let BorderAxis { text, other, counterpart, .. } = axis;
        let border = axis.edge(counterpart);
        let flanks = widen(&(border..border), FLANK, other.len());
        let [inside, outside] = axis.inner_first([flanks.start..border, border..flanks.end]);
        let [whole, unused, at_border, past_border] = &mut self.bags;
        whole.fill(&other.terms[counterpart.clone()]);
        unused.fill(&other.terms[counterpart.clone()]);
        at_border.fill(&other.terms[inside.start.max(counterpart.start)..inside.end.min(counterpart.end)]);
        past_border.fill(&other.terms[outside]);
        self.grams.fill(&other.words, &widen(&(border..border), LETTER_REACH, other.len()));
        for step in 0..marks.len() {
            let word = axis.word(step);
            let (terms, mark) = (text.terms[word], &mut marks[step]);
            let (is_unused, weight) = (unused.take(terms.stem), terms.weight);
            mark[WEIGHT] = weight;
            mark[MATCHED] = weight * f32::from(is_unused);
            mark[IN_COUNTERPART] = weight * f32::from(whole.count(terms.stem) > 0);
            mark[AT_BORDER] = weight * f32::from(at_border.count(terms.stem) > 0);
            mark[PAST_BORDER] = weight * f32::from(!is_unused && past_border.take(terms.stem));
            mark[SPLICES] = f32::from(text.is_splice(axis.cut(step)));
            if step.abs_diff(axis.passage.len()) < LETTER_REACH {
                mark[LETTER_GRAMS] = weight * self.grams.share_of(&text.words, word);
            }
            if step > 0 && unused.take(text.terms[word.min(axis.word(step - 1))].bigram) {
                marks[step - 1..=step].iter_mut().for_each(|mark| mark[IN_BIGRAM] = mark[WEIGHT]);
            }
        }
    }

    /// Marks the words on the passage's subject, and gives [`Profile::cohesion`].
    fn mark_repetitions(&mut self, axis: &BorderAxis, marks: &mut WordChannels) -> Vec<[f32; 2]> {
        let stem_at = |step: usize| axis.text.terms[axis.word(step)].stem;
        let (own, mut cohesion) = (&mut self.bags[0], vec![[0.0; 2]; marks.len() + 1]);
        own.fill(&axis.text.terms[axis.passage.clone()]);
        for (step, mark) in marks.iter_mut().enumerate().filter(|(_, mark)| mark[WEIGHT] >= CONTENT) {
            let (stem, weight) = (stem_at(step), mark[WEIGHT]);
            let is_in_passage = own.count(stem) > u32::from(step < axis.passage.len());
            mark[ON_SUBJECT] = mark[IN_COUNTERPART].max(weight * f32::from(is_in_passage));
            let after_last = std::mem::replace(&mut self.after_last[stem as usize], step as u32 + 1) as usize;
            for (k, reach) in COHESION_REACHES.into_iter().enumerate() {
                let tie = weight * weight * f32::from(after_last > 0 && step - after_last < reach);
                cohesion[after_last][k] += tie;
                cohesion[step + 1][k] -= tie;
            }
        }
        for step in 0..marks.len() {
            self.after_last[stem_at(step) as usize] = 0;
            cohesion[step + 1] = std::array::from_fn(|k| (cohesion[step][k] + cohesion[step + 1][k]).max(0.0));
        }
        cohesion
    }

    /// Marks the words of the matches, and gives [`Profile::match_ends`] and [`Profile::copy_end`].
    fn mark_matches(
        &self,
        axis: &BorderAxis,
        marks: &mut WordChannels,
        is_inside_match: &mut [bool],
    ) -> (Vec<usize>, usize) {
        let (covered, reached) = (axis.covered(marks.len()), axis.region(marks.len()));
        let (mut ends, mut copy_end) = (Vec::new(), 0);
        for found in &self.matches.all[self.matches.touching(&widen(&reached.susp, FLANK, usize::MAX))] {
            let [own, other] = axis.side.own_first([&found.evidence.region.susp, &found.evidence.region.src]);
            if between(other, &axis.counterpart).len() > FLANK || overlap(own, &covered) == 0 {
                continue;
            }
            if found.evidence.peaks.probability >= 0.5 {
                let inside = (own.start + MATCH_MARGIN).max(covered.start)
                    ..own.end.saturating_sub(MATCH_MARGIN).min(covered.end);
                inside.for_each(|cut| is_inside_match[axis.steps_to(cut)] = true);
            }
            if found.evidence.is_sure()
                && overlap(own, &axis.passage) == own.len()
                && overlap(other, &axis.counterpart) > 0
            {
                let end = axis.steps_to(axis.edge(own));
                is_inside_match[..end - MATCH_MARGIN.min(own.len() / 3)].fill(true);
            }
            let own = own.start.max(covered.start)..own.end.min(covered.end);
            ends.push(axis.step(own.start).max(axis.step(own.end - 1)) + 1);
            for mark in own.map(|word| axis.step(word)) {
                marks[mark][REUSED] = marks[mark][REUSED].max(found.evidence.peaks.probability * marks[mark][WEIGHT]);
            }
            for link in &found.links {
                let word = if axis.side == TextSide::Susp { link.susp } else { link.src } as usize;
                if covered.contains(&word) {
                    let step = axis.step(word);
                    marks[step][LINKED] = marks[step][WEIGHT];
                    if usize::from(link.run) >= 2 * RUN_MARGIN && word >= covered.start + RUN_MARGIN {
                        is_inside_match[axis.steps_to(word + 1 - RUN_MARGIN)] = true;
                    }
                    copy_end = copy_end.max((step + 1) * usize::from(link.is_copied));
                }
            }
        }
        for (step, mark) in marks.iter_mut().enumerate() {
            mark[REUSED_ELSEWHERE] = self.reuse[axis.side as usize][axis.word(step)] * mark[WEIGHT] - mark[REUSED];
        }
        ends.sort_unstable();
        (ends, copy_end)
    }
}

fn mark_margins(lists: &NearestLists, axis: &BorderAxis, marks: &mut WordChannels) {
    let (covered, inside) = (axis.covered(marks.len()), axis.other.sentences.covering(&axis.counterpart));
    let [_, outside] = axis.inner_first([inside.start.saturating_sub(2)..inside.start, inside.end..inside.end + 2]);
    for sentence in axis.text.sentences.covering(&covered) {
        let margins = [&inside, &outside].map(|others| lists.best_among(axis.side, sentence, others).margin);
        for word in axis.text.sentences.get(sentence).filter(|word| margins != [0.0; 2] && covered.contains(word)) {
            let mark = &mut marks[axis.step(word)];
            mark[MARGIN] += margins[0] * mark[WEIGHT];
            mark[MARGIN_PAST_BORDER] += margins[1] * mark[WEIGHT];
        }
    }
}
