//! The places that one border can take, and the features of each.

use std::ops::RangeInclusive;

use super::axis::Axis;
use super::profile::Profile;
use super::profile::channel::*;
use crate::learned::features::features;
use crate::learned::pair::{PerKind, STEM, Terms};
use crate::learned::prepared::CutCues;
use crate::learned::ranges::{ratio, share, step};
use crate::learned::scorer::End;
use plagbench_text::Stop;

/// The features look this many words past a place.
pub(super) const WIDE_WINDOW: usize = 200;

features! {
    /// The features of one place. Names in capitals are those of the profile's channels.
    struct BorderFeatures {
        passage: PassageFeatures,
        is_start: bool,
        counterpart_words: usize,
        /// The passage's letters for each of the counterpart's, if it ends here, and if it ends at the stems' peak.
        length_ratio: f32,
        length_ratio_at_peak: f32,
        /// The words by which the border would move outward.
        moved: f32,
        stems: Agreement,
        bigrams: Agreement,
        /// The share of the counterpart that the passage would account for.
        covered: f32,
        /// The shares of CONTENT_BIGRAM and VOTES that would be left outside, and those votes themselves.
        content_bigrams_left: f32,
        votes_left_share: f32,
        votes_left: f32,
        copied: f32,
        /// The words between the end of the last near-copy and this place.
        past_copy: f32,
        /// How many words agree, inward and outward, when this place is laid on the counterpart's border.
        equal_inward: usize,
        equal_outward: usize,
        cues: CutCues,
        counterpart_cues: CutCues,
        /// The line breaks at the passage's other end.
        opposite_line_breaks: usize,
        /// How many of the other three borders lie at a splice.
        other_splices: usize,
        lines_ending_sentences: f32,
        /// The splices between the present border and this place, and those that lie further out.
        splices_passed: f32,
        splices_ahead: f32,
        inner: Flank,
        outer: Flank,
        /// The density of MATCHED in ten words inside, less that in ten words outside.
        contrast: f32,
        /// The densities in the words between the stems' peak and this place.
        from_peak: FromPeak,
        cohesion: Cohesion,
        shortfall: Shortfall = Falling,
    }
}

features! {
    /// What holds for all places of one passage.
    struct PassageFeatures {
        /// The shares of the counterpart that the passage holds now, and that the text within reach adds.
        explained: PerKind,
        elsewhere: PerKind,
    }
}

features! {
    /// The Dice coefficient of the passage and its counterpart, which is highest at its *peak*.
    struct Agreement {
        peak: f32,
        below_peak: f32 = Rising,
        share_of_peak: f32 = Rising,
        words_past_peak: f32,
        /// The share of the counterpart that would be left outside.
        left: f32,
    }
}

features! {
    /// The text on one side of a place: 3 words, the rest of the sentence, and 40, or `WIDE_WINDOW`, words.
    struct Flank {
        sentence_words: usize,
        line_words: usize,
        near_matched: f32,
        near_bigrams: f32,
        near_copied: f32,
        near_reused: f32,
        ten_matched: f32,
        ten_at_border: f32,
        sentence_matched: f32,
        sentence_in_counterpart: f32,
        sentence_bigrams: f32,
        sentence_content_bigrams: f32,
        sentence_letter_grams: f32,
        sentence_at_border: f32,
        sentence_past_border: f32,
        sentence_votes: f32,
        sentence_topical: f32,
        far_matched: f32,
        far_in_counterpart: f32,
        far_bigrams: f32,
        far_letter_grams: f32,
        far_reused: f32,
        far_topical: f32,
        wide_in_counterpart: f32,
        wide_topical: f32,
    }
}

features! {
    /// A passage *gains* the weight of a channel, less some share of all its weight. These say by how much the gain
    /// falls short of that at the best place, for each of [`GAINS`].
    struct Shortfall {
        matched: f32,
        letter_grams: f32,
        reused: f32,
        loose_subject: f32,
        close_subject: f32,
    }
}

/// The channels of [`Shortfall`], and the density at which each breaks even.
const GAINS: [(usize, f32); 5] =
    [(MATCHED, 0.25), (LETTER_GRAMS, 0.35), (REUSED, 0.4), (ON_SUBJECT, 0.13), (ON_SUBJECT, 0.26)];

features! {
    struct FromPeak {
        matched: f32,
        in_counterpart: f32,
        past_border: f32,
        reused: f32,
        topical: f32,
    }
}

features! {
    /// How firmly repeated words tie the text across a place.
    struct Cohesion {
        local: f32,
        wide: f32,
        /// The wide cohesion as a share of the strongest further in, and less that 20 words to either side.
        share_of_strongest: f32,
        above_inner: f32,
        above_outer: f32,
        /// The weakest cohesion between the present border and this place, compared with that here and the strongest.
        above_weakest: f32,
        weakest_share: f32,
        /// How much the text outside is on the passage's subject, compared with the text inside.
        subject_outside: f32,
    }
}

pub(super) struct BorderCandidates<'a> {
    axis: &'a Axis<'a>,
    profile: &'a Profile,
    /// The places as numbers of steps, in ascending order.
    pub places: Vec<usize>,
    counterpart_weight: f32,
    /// For stems and then for bigrams, the steps to the peak and the Dice coefficient there.
    peaks: [(usize, f32); 2],
    /// For each number of steps, the weakest wide cohesion from the present border to there, and the strongest so far.
    cohesion_bounds: Vec<[f32; 2]>,
    /// The highest of each of [`GAINS`] at any place.
    best_gains: [f32; GAINS.len()],
}

impl<'a> BorderCandidates<'a> {
    /// Chooses the places among `steps`. Unless they are to be `fine`, few lie inside a sentence. Past the
    /// `plausible` steps, only splices are places.
    pub fn new(
        axis: &'a Axis,
        profile: &'a Profile,
        steps: RangeInclusive<usize>,
        plausible: usize,
        fine: bool,
    ) -> Self {
        let (counterpart_weight, len) = (axis.other.weight(axis.counterpart.clone()), axis.passage.len());
        let mut peaks = [(*steps.start(), 0.0); 2];
        let mut cohesion_bounds = vec![[f32::MAX, 0.0]; steps.end() + 1];
        for steps in steps.clone() {
            for (peak, dice) in peaks.iter_mut().zip(dice(profile, steps, counterpart_weight)) {
                if dice > peak.1 && steps <= plausible {
                    *peak = (steps, dice);
                }
            }
            let ([weakest, strongest], here) = (cohesion_bounds[steps - 1], profile.cohesion[steps][1]);
            cohesion_bounds[steps] = [if steps > len { weakest.min(here) } else { f32::MAX }, strongest.max(here)];
        }
        let is_place = |&steps: &usize| {
            let (text, cut) = (axis.text, axis.cut(steps));
            let off = peaks[0].0.abs_diff(steps).min(peaks[1].0.abs_diff(steps)).min(len.abs_diff(steps));
            let is_fine_place = || {
                let (gap, capital) = (text.words.gap(cut), text.words.get(cut).is_some_and(|word| word.capital));
                let firm = gap.stop == Stop::Sentence || (capital && gap.line_breaks > 0);
                let weak = capital || gap.line_breaks > 0 || gap.stop > Stop::None;
                off <= 2 || (weak && off <= 12) || firm
            };
            let is_marked = off == 0 || text.sentences.has_border(cut) || steps == profile.copy_end;
            text.is_splice(cut) || (steps <= plausible && (is_marked || (fine && off <= 60 && is_fine_place())))
        };
        let places: Vec<usize> = steps.filter(is_place).collect();
        let all_gains = places.iter().map(|&steps| gains(&profile.sums.over(0..steps)));
        let best_gains = all_gains.fold([f32::MIN; _], |best, gains| std::array::from_fn(|k| best[k].max(gains[k])));
        Self { axis, profile, places, counterpart_weight, peaks, cohesion_bounds, best_gains }
    }

    pub fn describe(&self, steps: usize, passage: PassageFeatures) -> BorderFeatures {
        let Self { axis, profile, counterpart_weight, peaks, .. } = *self;
        let (text, cut, len) = (axis.text, axis.cut(steps), axis.passage.len());
        let counterpart_letters = axis.other.letters_of(&axis.counterpart).len();
        let length_ratio = |steps: usize| ratio(text.letters_of(&axis.covered(steps)).len(), counterpart_letters);
        let (inside, beyond) = (profile.sums.over(0..steps), profile.sums.over(steps..usize::MAX));
        let dice = dice(profile, steps, counterpart_weight);
        let agreement = |kind: usize, channel: usize| Agreement {
            peak: peaks[kind].1,
            below_peak: dice[kind] - peaks[kind].1,
            share_of_peak: share(dice[kind], peaks[kind].1),
            words_past_peak: step(peaks[kind].0, steps),
            left: share(beyond[channel], counterpart_weight),
        };
        let sentence_before =
            cut.checked_sub(1).map_or(0, |word| cut - text.sentences.get(text.sentences.of(word)).start);
        let sentence_after = if cut < text.len() { text.sentences.get(text.sentences.of(cut)).end - cut } else { 0 };
        let (sentence, line) =
            (axis.inner_first([sentence_before, sentence_after]), axis.inner_first(text.line_reach(cut)));
        let inner = flank(sentence[0], line[0], |words| profile.density(steps.saturating_sub(words)..steps));
        let outer = flank(sentence[1], line[1], |words| profile.density(steps..steps + words));
        let from_peak = profile.density(steps.min(peaks[0].0)..steps.max(peaks[0].0));
        let [equal_inward, equal_outward] = self.equal_words(cut);
        let gains = gains(&inside);
        let [matched, letter_grams, reused, loose_subject, close_subject] =
            std::array::from_fn(|k| self.best_gains[k] - gains[k]);
        let other_splices =
            [axis.counterpart.start, axis.counterpart.end].map(|cut| usize::from(axis.other.is_splice(cut)));
        BorderFeatures {
            passage,
            is_start: axis.end == End::Start,
            counterpart_words: axis.counterpart.len(),
            length_ratio: length_ratio(steps),
            length_ratio_at_peak: length_ratio(peaks[0].0),
            moved: step(len, steps),
            stems: agreement(0, MATCHED),
            bigrams: agreement(1, IN_BIGRAM),
            covered: share(inside[MATCHED], counterpart_weight),
            content_bigrams_left: share(beyond[IN_CONTENT_BIGRAM], inside[IN_CONTENT_BIGRAM] + 1.0),
            votes_left_share: share(beyond[VOTES], inside[VOTES] + beyond[VOTES]),
            votes_left: beyond[VOTES],
            copied: share(inside[COPIED], inside[WEIGHT]),
            past_copy: if profile.copy_end > 0 { step(profile.copy_end, steps) } else { f32::MAX },
            equal_inward,
            equal_outward,
            cues: text.cues(cut),
            counterpart_cues: axis.other.cues(axis.edge(&axis.counterpart)),
            opposite_line_breaks: text.cues(axis.cut(0)).line_breaks,
            other_splices: other_splices[0] + other_splices[1] + usize::from(text.is_splice(axis.cut(0))),
            lines_ending_sentences: text.lines_ending_sentences,
            splices_passed: profile.sums.over(len.min(steps)..steps)[SPLICES],
            splices_ahead: profile.sums.over(steps + 1..usize::MAX)[SPLICES],
            inner,
            outer,
            contrast: inner.ten_matched - outer.ten_matched,
            from_peak: FromPeak {
                matched: from_peak[MATCHED],
                in_counterpart: from_peak[IN_COUNTERPART],
                past_border: from_peak[PAST_BORDER],
                reused: from_peak[REUSED],
                topical: from_peak[TOPICAL],
            },
            cohesion: self.cohesion(
                steps,
                share(outer.wide_topical + outer.wide_in_counterpart, inner.wide_topical + inner.wide_in_counterpart),
            ),
            shortfall: Shortfall { matched, letter_grams, reused, loose_subject, close_subject },
        }
    }

    fn cohesion(&self, steps: usize, subject_outside: f32) -> Cohesion {
        let ([weakest, strongest], [local, wide]) = (self.cohesion_bounds[steps], self.profile.cohesion[steps]);
        let wide_at = |steps: usize| self.profile.cohesion.get(steps).map_or(0.0, |cohesion| cohesion[1]);
        Cohesion {
            local,
            wide,
            share_of_strongest: share(wide, strongest),
            above_inner: wide - wide_at(steps.saturating_sub(20)),
            above_outer: wide - wide_at(steps + 20),
            above_weakest: (wide - weakest).max(-1.0),
            weakest_share: share(weakest, strongest).min(1.0),
            subject_outside,
        }
    }

    fn equal_words(&self, cut: usize) -> [usize; 2] {
        let own = self.axis.text.terms.split_at(cut);
        let other = self.axis.other.terms.split_at(self.axis.edge(&self.axis.counterpart));
        let same = |(a, b): &(&Terms, &Terms)| a.numbers[STEM] == b.numbers[STEM];
        let before = own.0.iter().rev().zip(other.0.iter().rev()).take(8).take_while(same).count();
        let after = own.1.iter().zip(other.1).take(8).take_while(same).count();
        self.axis.inner_first([before, after])
    }
}

#[inline]
fn flank(sentence_words: usize, line_words: usize, density: impl Fn(usize) -> [f32; CHANNELS]) -> Flank {
    let (near, ten, sentence, far, wide) =
        (density(3), density(10), density(sentence_words), density(40), density(WIDE_WINDOW));
    Flank {
        sentence_words,
        line_words: line_words.min(WIDE_WINDOW),
        near_matched: near[MATCHED],
        near_bigrams: near[IN_BIGRAM],
        near_copied: near[COPIED],
        near_reused: near[REUSED],
        ten_matched: ten[MATCHED],
        ten_at_border: ten[AT_BORDER],
        sentence_matched: sentence[MATCHED],
        sentence_in_counterpart: sentence[IN_COUNTERPART],
        sentence_bigrams: sentence[IN_BIGRAM],
        sentence_content_bigrams: sentence[IN_CONTENT_BIGRAM],
        sentence_letter_grams: sentence[LETTER_GRAMS],
        sentence_at_border: sentence[AT_BORDER],
        sentence_past_border: sentence[PAST_BORDER],
        sentence_votes: sentence[VOTES],
        sentence_topical: sentence[TOPICAL],
        far_matched: far[MATCHED],
        far_in_counterpart: far[IN_COUNTERPART],
        far_bigrams: far[IN_BIGRAM],
        far_letter_grams: far[LETTER_GRAMS],
        far_reused: far[REUSED],
        far_topical: far[TOPICAL],
        wide_in_counterpart: wide[IN_COUNTERPART],
        wide_topical: wide[TOPICAL],
    }
}

fn gains(sums: &[f32; CHANNELS]) -> [f32; GAINS.len()] {
    GAINS.map(|(channel, even)| sums[channel] - even * sums[WEIGHT])
}

/// The Dice coefficient of the first steps and the counterpart, by stems and by bigrams.
#[inline]
fn dice(profile: &Profile, steps: usize, counterpart_weight: f32) -> [f32; 2] {
    let sums = profile.sums.over(0..steps);
    [sums[MATCHED], sums[IN_BIGRAM]].map(|shared| share(2.0 * shared, sums[WEIGHT] + counterpart_weight))
}
