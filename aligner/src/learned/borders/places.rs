//! The places that one border can take, and the features of each.

use plagbench_text::Stop;

use super::axis::BorderAxis;
use super::profile::Profile;
use super::profile::channel::*;
use crate::learned::features::features;
use crate::learned::nearest::Resemblance;
use crate::learned::pair::Terms;
use crate::learned::prepared::{CutCues, Style};
use crate::learned::ranges::{ratio, share, step};
use crate::learned::scorer::{End, TextSide};

features! {
    /// The features of one place. Names in capitals are those of the profile's channels.
    struct BorderFeatures {
        group: GroupFeatures,
        is_source: bool,
        is_start: bool,
        counterpart_words: usize,
        /// The passage's letters for each of the counterpart's, if it ends here, and if it ends at the stems' peak.
        length_ratio: f32,
        length_ratio_at_peak: f32,
        /// The words by which the border would move outward.
        moved: f32,
        overhang: Overhang,
        stems: Agreement,
        bigrams: Agreement,
        /// The share of the counterpart that the passage would account for.
        covered: f32,
        /// The REUSED weight that would be left outside, in all and as a share.
        reused_left: f32,
        reused_left_share: f32,
        /// The words between the end of the last near-copy and this place.
        past_copy: f32,
        /// How many words agree, inward and outward, when this place is laid on the counterpart's border.
        equal_words: [usize; 2],
        cues: CutCues,
        counterpart_cues: CutCues,
        /// The cues at the passage's other end.
        opposite_cues: CutCues,
        counterpart_splices: usize,
        /// The line breaks at the less marked end of the counterpart, which tell whether it is a paragraph of its own.
        counterpart_line_breaks: usize,
        style: Style,
        /// The splices between the present border and this place, and those that lie further out.
        splices_passed: f32,
        splices_ahead: f32,
        inner: Flank,
        outer: Flank,
        /// The density of MATCHED in ten words inside, less that in ten words outside.
        contrast: f32,
        cohesion: Cohesion,
        margins: Margins,
        /// A passage *gains* the weight of a channel, less some share of all its weight. This is by how much the gain
        /// falls short of that at the best place, for each of [`GAINS`].
        shortfall: [f32; GAINS.len()] = Falling,
    }
}

features! {
    /// The densities of MARGIN, inside the place and outside it.
    struct Margins {
        passage: f32,
        sentence: [f32; 2],
        far: [f32; 2],
        past_border: [f32; 2],
        /// The gain of MARGIN in the 100 words outside, and in the 30 inside, over a third of the passage's density.
        gain: [f32; 2],
    }
}

features! {
    struct GroupFeatures {
        score: f32,
        linked: f32,
        copied: f32,
        verbatim: f32,
        steps_back: f32,
        paragraphs: [Resemblance; 2],
        paragraph_lengths: f32,
    }
}

features! {
    /// The text between the group's outermost link and this place.
    struct Overhang {
        /// It is negative where the place lies inside the group.
        words: f32,
        sentence_borders: f32,
        paragraph_borders: f32,
        /// By how many words it exceeds the counterpart's own overhang, and the words from the counterpart's outermost
        /// link to the end of that sentence.
        beyond_counterpart: f32,
        beyond_counterpart_sentence: f32,
        /// How firm the punctuation is in the other text, just as many words from its outermost link.
        parallel_stop: usize,
        matched: f32,
        in_counterpart: f32,
        past_border: f32,
        on_subject: f32,
        reused_elsewhere: f32,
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
    /// The densities on one side of a place: in 3 words, in 10, in the rest of the sentence, in 40 and in 200.
    struct Flank {
        sentence_words: usize,
        near_matched: f32,
        near_bigrams: f32,
        near_linked: f32,
        near_reused: f32,
        ten_matched: f32,
        ten_at_border: f32,
        ten_letter_grams: f32,
        ten_reused_elsewhere: f32,
        sentence_matched: f32,
        sentence_in_counterpart: f32,
        sentence_bigrams: f32,
        sentence_linked: f32,
        sentence_letter_grams: f32,
        sentence_at_border: f32,
        sentence_past_border: f32,
        sentence_on_subject: f32,
        far_matched: f32,
        far_in_counterpart: f32,
        far_bigrams: f32,
        far_reused: f32,
        far_on_subject: f32,
        wide_in_counterpart: f32,
        wide_on_subject: f32,
    }
}

/// The channels of [`BorderFeatures::shortfall`], and the density at which each breaks even.
const GAINS: [(usize, f32); 5] =
    [(MATCHED, 0.25), (MATCHED, 0.12), (REUSED, 0.3), (ON_SUBJECT, 0.13), (ON_SUBJECT, 0.26)];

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

pub(super) struct Places<'a> {
    axis: &'a BorderAxis<'a>,
    profile: &'a Profile,
    /// The places as numbers of steps, in ascending order.
    pub steps: Vec<usize>,
    counterpart_weight: f32,
    /// For stems and then for bigrams, the steps to the peak and the Dice coefficient there.
    peaks: [(usize, f32); 2],
    /// For each number of steps, the weakest wide cohesion from the present border to there, and the strongest so far.
    cohesion_bounds: Vec<[f32; 2]>,
    /// The highest of each of [`GAINS`] at any place.
    best_gains: [f32; GAINS.len()],
}

impl<'a> Places<'a> {
    /// Chooses the places from `fewest` steps on. The further from the likeliest ones, the firmer a cue must be.
    /// An exact copy ends with its last word, unless a splice shows that more was pasted in with it.
    pub fn new(axis: &'a BorderAxis, profile: &'a Profile, fewest: usize, is_exact_copy: bool) -> Self {
        let (counterpart_weight, len) = (axis.other.weight(&axis.counterpart), axis.passage.len());
        let (all, mut peaks) = (fewest..=profile.len(), [(fewest, 0.0); 2]);
        let mut cohesion_bounds = vec![[f32::MAX, 0.0]; profile.len() + 1];
        for steps in all.clone() {
            for (peak, dice) in peaks.iter_mut().zip(dice(profile, steps, counterpart_weight)) {
                *peak = if dice > peak.1 { (steps, dice) } else { *peak };
            }
            let ([weakest, strongest], here) = (cohesion_bounds[steps - 1], profile.cohesion[steps][1]);
            cohesion_bounds[steps] = [if steps > len { weakest.min(here) } else { f32::MAX }, strongest.max(here)];
        }
        let landmarks = [len, peaks[0].0, axis.steps_to(axis.edge(&axis.linked))];
        let is_place = |&steps: &usize| {
            let (text, cut) = (axis.text, axis.cut(steps));
            let off = landmarks[0].abs_diff(steps).min(landmarks[1].abs_diff(steps)).min(landmarks[2].abs_diff(steps));
            let (gap, is_sentence_border) = (text.words.gap(cut), text.sentences.has_border(cut));
            let from_match = || {
                let next = profile.match_ends.partition_point(|&end| end < steps);
                profile.match_ends[next.saturating_sub(1)..]
                    .iter()
                    .take(2)
                    .fold(usize::MAX, |least, end| least.min(end.abs_diff(steps)))
            };
            let has_cue =
                || gap.quotation_mark || gap.line_breaks > 0 || gap.stop > Stop::None || text.cues(cut).capital;
            match off {
                _ if steps == len => true,
                _ if profile.is_inside_match[steps] && !(off <= 3 && is_sentence_border) => false,
                _ if is_exact_copy && steps > landmarks[2] => {
                    text.is_splice(cut) && !text.is_splice(axis.edge(&axis.linked))
                }
                _ if is_exact_copy => {
                    steps == landmarks[2] || gap.stop > Stop::None || gap.line_breaks > 0 || text.is_splice(cut)
                }
                _ if text.is_splice(cut) || steps == profile.copy_end => true,
                0..=2 => true,
                3..=14 => is_sentence_border || has_cue() || from_match() == 0,
                15..=50 => {
                    is_sentence_border
                        || gap.stop == Stop::Sentence
                        || from_match() == 0
                        || (gap.line_breaks > 0 && text.cues(cut).capital)
                }
                _ => is_sentence_border && (gap.line_breaks > 0 || from_match() <= 20),
            }
        };
        let steps: Vec<usize> = all.filter(is_place).collect();
        let all_gains = steps.iter().map(|&steps| gains(&profile.sums.over(0..steps)));
        let best_gains = all_gains.fold([f32::MIN; _], |best, gains| std::array::from_fn(|k| best[k].max(gains[k])));
        Self { axis, profile, steps, counterpart_weight, peaks, cohesion_bounds, best_gains }
    }

    pub fn describe(&self, steps: usize, group: GroupFeatures) -> BorderFeatures {
        let Self { axis, profile, counterpart_weight, peaks, .. } = *self;
        let (text, cut, len) = (axis.text, axis.cut(steps), axis.passage.len());
        let counterpart_letters = axis.other.letter_count(&axis.counterpart);
        let length_ratio = |steps: usize| ratio(text.letter_count(&axis.covered(steps)), counterpart_letters);
        let (inside, beyond) = (profile.sums.over(0..steps), profile.sums.over(steps..usize::MAX));
        let (dice, gains) = (dice(profile, steps, counterpart_weight), gains(&inside));
        let agreement = |kind: usize, channel: usize| Agreement {
            peak: peaks[kind].1,
            below_peak: dice[kind] - peaks[kind].1,
            share_of_peak: share(dice[kind], peaks[kind].1),
            words_past_peak: step(peaks[kind].0, steps),
            left: share(beyond[channel], counterpart_weight),
        };
        let sentence = axis.inner_first(text.sentence_reach(cut));
        let inner = flank(sentence[0], |words| profile.density(steps.saturating_sub(words)..steps));
        let outer = flank(sentence[1], |words| profile.density(steps..steps + words));
        let splices = [axis.counterpart.start, axis.counterpart.end].map(|cut| usize::from(axis.other.is_splice(cut)));
        BorderFeatures {
            group,
            is_source: axis.side == TextSide::Src,
            is_start: axis.end == End::Start,
            counterpart_words: axis.counterpart.len(),
            length_ratio: length_ratio(steps),
            length_ratio_at_peak: length_ratio(peaks[0].0),
            moved: step(len, steps),
            overhang: self.overhang(steps),
            stems: agreement(0, MATCHED),
            bigrams: agreement(1, IN_BIGRAM),
            covered: share(inside[MATCHED], counterpart_weight),
            reused_left: beyond[REUSED],
            reused_left_share: share(beyond[REUSED], inside[REUSED] + beyond[REUSED]),
            past_copy: if profile.copy_end > 0 { step(profile.copy_end, steps) } else { f32::MAX },
            equal_words: self.equal_words(cut),
            cues: text.cues(cut),
            counterpart_cues: axis.other.cues(axis.edge(&axis.counterpart)),
            opposite_cues: text.cues(axis.cut(0)),
            counterpart_line_breaks: axis
                .other
                .cues(axis.counterpart.start)
                .line_breaks
                .min(axis.other.cues(axis.counterpart.end).line_breaks),
            counterpart_splices: splices[0] + splices[1],
            style: text.style,
            splices_passed: profile.sums.over(len.min(steps)..steps)[SPLICES],
            splices_ahead: profile.sums.over(steps + 1..usize::MAX)[SPLICES],
            inner,
            outer,
            contrast: inner.ten_matched - outer.ten_matched,
            cohesion: self.cohesion(steps, share(outer.wide_on_subject, inner.wide_on_subject)),
            margins: self.margins(steps, sentence),
            shortfall: std::array::from_fn(|k| self.best_gains[k] - gains[k]),
        }
    }

    fn overhang(&self, steps: usize) -> Overhang {
        let axis @ BorderAxis { text, other, .. } = self.axis;
        let linked = axis.steps_to(axis.edge(&axis.linked)).max(1);
        let (words, density) = (step(linked, steps), self.profile.density(steps.min(linked)..steps.max(linked)));
        let borders = |of: &dyn Fn(usize) -> usize| axis.outward(of(axis.word(linked - 1)), of(axis.word(steps - 1)));
        let other_link = axis.edge(&axis.other_linked);
        let parallel = other_link.saturating_add_signed((words * axis.outward(0, 1)) as isize);
        let is_at_border = other.sentences.has_border(other_link);
        let rest_of_sentence = if is_at_border { 0 } else { axis.inner_first(other.sentence_reach(other_link))[1] };
        Overhang {
            words,
            sentence_borders: borders(&|word| text.sentences.of(word)),
            paragraph_borders: borders(&|word| text.paragraph_of(word)),
            beyond_counterpart: words - axis.outward(other_link, axis.edge(&axis.counterpart)),
            beyond_counterpart_sentence: words - rest_of_sentence as f32,
            parallel_stop: other.words.gap(parallel).stop as usize,
            matched: density[MATCHED],
            in_counterpart: density[IN_COUNTERPART],
            past_border: density[PAST_BORDER],
            on_subject: density[ON_SUBJECT],
            reused_elsewhere: density[REUSED_ELSEWHERE],
        }
    }

    fn margins(&self, steps: usize, sentence: [usize; 2]) -> Margins {
        let passage = self.profile.density(0..self.axis.passage.len())[MARGIN];
        if passage == 0.0 {
            return Margins::default();
        }
        let flanks = |[inner, outer]: [usize; 2]| [steps.saturating_sub(inner)..steps, steps..steps + outer];
        let [sentences, far] = [sentence, [50; 2]].map(|words| flanks(words).map(|flank| self.profile.density(flank)));
        let gain = |sums: [f32; CHANNELS]| sums[MARGIN] / passage - sums[WEIGHT] / 3.0;
        Margins {
            passage,
            sentence: sentences.map(|density| density[MARGIN]),
            far: far.map(|density| density[MARGIN]),
            past_border: sentences.map(|density| density[MARGIN_PAST_BORDER]),
            gain: flanks([30, 100]).map(|flank| gain(self.profile.sums.over(flank))),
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
        let same = |(a, b): &(&Terms, &Terms)| a.stem == b.stem;
        let before = own.0.iter().rev().zip(other.0.iter().rev()).take(8).take_while(same).count();
        let after = own.1.iter().zip(other.1).take(8).take_while(same).count();
        self.axis.inner_first([before, after])
    }
}

#[inline]
fn flank(sentence_words: usize, density: impl Fn(usize) -> [f32; CHANNELS]) -> Flank {
    let [near, ten, sentence, far, wide] = [3, 10, sentence_words, 40, 200].map(density);
    Flank {
        sentence_words,
        near_matched: near[MATCHED],
        near_bigrams: near[IN_BIGRAM],
        near_linked: near[LINKED],
        near_reused: near[REUSED],
        ten_matched: ten[MATCHED],
        ten_at_border: ten[AT_BORDER],
        ten_letter_grams: ten[LETTER_GRAMS],
        ten_reused_elsewhere: ten[REUSED_ELSEWHERE],
        sentence_matched: sentence[MATCHED],
        sentence_in_counterpart: sentence[IN_COUNTERPART],
        sentence_bigrams: sentence[IN_BIGRAM],
        sentence_linked: sentence[LINKED],
        sentence_letter_grams: sentence[LETTER_GRAMS],
        sentence_at_border: sentence[AT_BORDER],
        sentence_past_border: sentence[PAST_BORDER],
        sentence_on_subject: sentence[ON_SUBJECT],
        far_matched: far[MATCHED],
        far_in_counterpart: far[IN_COUNTERPART],
        far_bigrams: far[IN_BIGRAM],
        far_reused: far[REUSED],
        far_on_subject: far[ON_SUBJECT],
        wide_in_counterpart: wide[IN_COUNTERPART],
        wide_on_subject: wide[ON_SUBJECT],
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
