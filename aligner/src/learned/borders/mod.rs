//! The third to fifth forests: they move one side's two borders to where the reuse starts and ends, given the other
//! side. Each scores all the places that a border could take.

mod axis;
mod places;
mod profile;

use self::axis::{Axis, Side};
use self::places::{BorderCandidates, PassageFeatures, WIDE_WINDOW};
use self::profile::Profile;
use self::profile::channel::*;
use super::evidence::Evidence;
use super::overlaps::Scratch;
use super::pair::STEM;
use super::ranges::{share, shares, widen};
use super::scorer::{End, ModelStage, Scorer, Table};
use crate::text::words::Match;

pub(super) use places::BorderFeatures;
pub(super) use profile::ProfileBags;

/// A suspicious border can move by this many words.
const SUSP_REACH: usize = 250;
/// A source border can move by at least this many words, and by [`FAR`] at most.
const NEAR: usize = 160;
const FAR: usize = 2500;

/// Places the borders that `stage` is about.
pub(super) fn place(
    evidence: &Evidence,
    found: &Match,
    stage: ModelStage,
    (scratch, bags): (&mut Scratch, &mut ProfileBags),
    scorer: &mut dyn Scorer,
) -> Match {
    let pair = evidence.pair;
    let side = if stage == ModelStage::SuspBorder { Side::Susp } else { Side::Src };
    let shared = scratch.bag.shared_in(pair, found);
    let dice = share(2.0 * shared[STEM], pair.susp.weight(found.susp.clone()) + pair.src.weight(found.src.clone()));
    let reach = match side {
        Side::Susp => SUSP_REACH,
        // A summary's source is many times its length.
        Side::Src => (found.susp.len() * if dice < 0.7 { 25 } else { 6 }).clamp(NEAR, FAR),
    };
    let Axis { text, other, passage, counterpart, .. } = Axis::new(pair, found, side, End::Start);
    let in_reach =
        scratch.bag.shared(&other.terms[counterpart.clone()], &text.terms[widen(passage, reach, text.len())]);
    let weights = other.weights(counterpart);
    let elsewhere = shares(std::array::from_fn(|kind| in_reach[kind] - shared[kind]), weights);
    let passage = PassageFeatures { explained: shares(shared, weights), elsewhere };
    let mut pivot = None;
    let [start, end] = [End::Start, End::Finish].map(|end| {
        let axis = Axis::new(pair, found, side, end);
        let len = axis.passage.len();
        let profile = Profile::new(evidence, &axis, axis.room().min(len + reach + WIDE_WINDOW), scratch, bags);
        // Neither border may move past the passage's middle word, so that the two cannot cross.
        let fewest = pivot.map_or_else(|| *pivot.insert(median_step(&profile, len)) + 1, |pivot| len - pivot);
        let most = axis.room().min(len + reach);
        let left_at = (len..most).find(|&steps| side == Side::Susp && has_left_passage(&profile, steps, len));
        let steps = fewest.max(len.saturating_sub(FAR))..=most;
        let candidates =
            BorderCandidates::new(&axis, &profile, steps, left_at.unwrap_or(most), stage != ModelStage::Extent);
        let mut table = Table::new(stage, Some(end));
        for &steps in &candidates.places {
            table.push(&candidates.describe(steps, passage), &[pair.bytes(&axis.matched(steps))]);
        }
        axis.cut(choose(&candidates.places, &scorer.scores(&table)))
    });
    match side {
        Side::Susp => Match { susp: start..end, src: found.src.clone() },
        Side::Src => Match { susp: found.susp.clone(), src: start..end },
    }
}

/// Whether the last steps lie outside the passage and have nothing to do with the source. Any reuse further out is
/// another passage.
fn has_left_passage(profile: &Profile, steps: usize, len: usize) -> bool {
    const WORDS: usize = 28;
    steps >= len + WORDS && {
        let density = profile.density(steps - WORDS..steps);
        density[IN_COUNTERPART] < 0.22 && density[REUSED] < 0.1 && density[COPIED] < 0.2
    }
}

/// The step of the passage that has half of the shared weight on either side.
fn median_step(profile: &Profile, len: usize) -> usize {
    let shared = |steps: usize| {
        let sums = profile.sums.over(0..steps);
        0.01 * sums[WEIGHT] + sums[IN_COUNTERPART] + 2.0 * sums[IN_BIGRAM] + sums[COPIED]
    };
    let half = shared(len) / 2.0;
    (0..len).find(|&step| shared(step + 1) >= half).unwrap_or(0)
}

/// The best place near the median of the softmax of the scores. On average the median is the fewest words off.
fn choose(places: &[usize], scores: &[f32]) -> usize {
    let top = scores.iter().copied().fold(f32::MIN, f32::max);
    let odds: Vec<f32> = scores.iter().map(|score| libm::expf(score - top)).collect();
    let mut rest = odds.iter().sum::<f32>() / 2.0;
    let reached = |odds: &f32| {
        rest -= odds;
        rest <= 0.0
    };
    let median = places[odds.iter().position(reached).unwrap_or(0)];
    let near = places.iter().zip(scores).filter(|(place, _)| place.abs_diff(median) <= 3);
    near.max_by(|a, b| a.1.total_cmp(b.1)).map_or(median, |(&place, _)| place)
}
