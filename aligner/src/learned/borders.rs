//! Moves one side's two borders to where the reuse starts and finishes, given the other side.

use super::evidence::Evidence;
use super::pair::Match;
use super::sums::{share, shares, widen};
use super::survey::{LOOKOUT, Survey};
use super::table::{End, Judge, Question, Table};
use super::terms::STEM;
use super::walk::channel::*;
use super::walk::{Path, Scratch, Side, Walk};

/// In words, how far a border can move when the passages are much alike, and at most.
const NEAR: usize = 160;
const FAR: usize = 2500;

/// `question` is one of the three about borders.
pub(super) fn adjust(
    evidence: &Evidence,
    found: &Match,
    question: Question,
    scratch: &mut Scratch,
    judge: &mut dyn Judge,
) -> Match {
    let pair = evidence.pair;
    let side = if question == Question::SuspBorder { Side::Susp } else { Side::Src };
    let shared = scratch.bag.shared(&pair.susp.terms[found.susp.clone()], &pair.src.terms[found.src.clone()]);
    let alike = share(
        2.0 * shared[STEM],
        pair.susp.weights(found.susp.clone())[STEM] + pair.src.weights(found.src.clone())[STEM],
    );
    // A summary's source is many times its length.
    let reach = if side == Side::Src && alike < 0.7 { (25 * found.susp.len()).clamp(NEAR, FAR) } else { NEAR };
    // How much of the counterpart the passage accounts for, and how much more the text within reach does.
    let Path { text, other, passage, counterpart, .. } = Path::new(evidence, found, side, End::Start);
    let within_reach =
        scratch.bag.shared(&other.terms[counterpart.clone()], &text.terms[widen(passage, reach, text.len())]);
    let explained = shares(shared, other.weights(counterpart.clone()));
    let elsewhere =
        shares(std::array::from_fn(|layer| within_reach[layer] - shared[layer]), other.weights(counterpart));
    let mut pivot = None;
    let [start, finish] = [End::Start, End::Finish].map(|end| {
        let path = Path::new(evidence, found, side, end);
        let len = path.passage.len();
        let walk = Walk::new(evidence, &path, path.room().min(len + reach + LOOKOUT), scratch);
        // Both borders stay outside one word, so that they cannot cross.
        let fewest = pivot.map_or_else(|| *pivot.insert(median_step(&walk, len)) + 1, |pivot| len - pivot);
        let most = path.room().min(len + reach);
        let most = if side == Side::Susp {
            (len..most).find(|&steps| ends_void(&walk, steps, len)).unwrap_or(most)
        } else {
            most
        };
        let survey = Survey::new(&path, &walk, fewest.max(len.saturating_sub(FAR)), most, question);
        let mut table = Table::new(question, Some(end));
        for &steps in &survey.places {
            survey.describe(steps, &mut table);
            table.put("context.explained", explained);
            table.put("context.elsewhere", elsewhere);
            table.end_row(pair.bytes(&path.alignment(steps)));
        }
        path.cut(choose(&survey.places, &judge.scores(&table)))
    });
    match side {
        Side::Susp => Match { susp: start..finish, src: found.src.clone() },
        Side::Src => Match { susp: found.susp.clone(), src: start..finish },
    }
}

/// Whether the walk has just crossed a stretch outside the passage that has nothing to do with the source.
/// What lies beyond such a stretch is another passage.
fn ends_void(walk: &Walk, steps: usize, len: usize) -> bool {
    const WORDS: usize = 28;
    steps >= len + WORDS && {
        let density = walk.density(steps - WORDS..steps);
        density[HELD] < 0.22 && density[REUSED] < 0.1
    }
}

/// The step of the passage that has half of the shared weight on either side.
fn median_step(walk: &Walk, len: usize) -> usize {
    let evidence = |steps: usize| {
        let sums = walk.sums.over(0..steps);
        0.01 * sums[WEIGHT] + sums[HELD] + 2.0 * sums[PHRASE]
    };
    let half = evidence(len) / 2.0;
    (0..len).find(|&step| evidence(step + 1) >= half).unwrap_or(0)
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
