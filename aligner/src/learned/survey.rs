//! The places that one border can take, and the features of each.

use super::pair::Text;
use super::sums::share;
use super::table::{End, Question, Table};
use super::terms::{STEM, Terms};
use super::walk::channel::*;
use super::walk::{Path, Walk};
use crate::text::letters::Stop;

/// In words, how far the features look past a place.
pub(super) const LOOKOUT: usize = 200;

pub(super) struct Survey<'a> {
    path: &'a Path<'a>,
    walk: &'a Walk,
    /// In steps, ascending.
    pub places: Vec<usize>,
    /// The counterpart's weight.
    wanted: f32,
    /// The steps at which stems, and then phrases, agree best with the counterpart, and how well.
    peaks: [(usize, f32); 2],
    /// The steps to the last word that is part of an exact match.
    last_exact: usize,
    /// By number of steps: the weakest chains from the passage's present end to there, and the strongest so far.
    chain_bounds: Vec<[f32; 2]>,
}

impl<'a> Survey<'a> {
    /// The places from `fewest` steps to `most`.
    pub fn new(path: &'a Path<'a>, walk: &'a Walk, fewest: usize, most: usize, question: Question) -> Self {
        let wanted = path.other.weights(path.counterpart.clone())[STEM];
        let len = path.passage.len();
        let (mut peaks, mut last_exact) = ([(fewest, 0.0); 2], fewest);
        let mut chain_bounds = vec![[f32::MAX, 0.0]; most + 1];
        for steps in fewest..=most {
            for (peak, dice) in peaks.iter_mut().zip(dice(walk, steps, wanted)) {
                if dice > peak.1 {
                    *peak = (steps, dice);
                }
            }
            if walk.sums.over(steps - 1..steps)[EXACT] > 0.0 {
                last_exact = steps;
            }
            let ([weakest, strongest], chain) = (chain_bounds[steps - 1], walk.chains[steps][1]);
            chain_bounds[steps] = [if steps > len { weakest.min(chain) } else { f32::MAX }, strongest.max(chain)];
        }
        let is_place = |&steps: &usize| {
            let cut = path.cut(steps);
            let (gap, capital) = (path.text.gap(cut), path.text.words.get(cut).is_some_and(|word| word.capital));
            let off = [peaks[0].0, peaks[1].0, len].map(|mark| mark.abs_diff(steps)).into_iter().min().unwrap_or(0);
            let firm = gap.stop == Stop::Sentence || (capital && (gap.line_breaks > 0 || gap.glued));
            let weak = capital || gap.line_breaks > 0 || gap.stop > Stop::None;
            let fine = off <= 2 || (weak && off <= 12) || (firm && off <= 60) || (capital && gap.glued);
            off == 0 || path.text.starts_unit(cut) || (question != Question::Extent && fine)
        };
        let places = (fewest..=most).filter(is_place).collect();
        Self { path, walk, places, wanted, peaks, last_exact, chain_bounds }
    }

    pub fn describe(&self, steps: usize, table: &mut Table) {
        let Self { path, walk, wanted, peaks, .. } = *self;
        let (text, cut, len) = (path.text, path.cut(steps), path.passage.len());
        let past = |mark: usize| steps as f32 - mark as f32;
        let ratio = |steps: usize| text.letters(path.covered(steps)) / path.other.letters(path.counterpart.clone());
        let (inside, beyond) = (walk.sums.over(0..steps), walk.sums.over(steps..usize::MAX));
        let dice = dice(walk, steps, wanted);
        table.put("size.passage", [path.counterpart.len() as f32, ratio(steps), ratio(peaks[0].0), past(len)]);
        table.put("order.end", [f32::from(path.end == End::Start)]);
        table.put("stems.dice", [peaks[0].1, dice[0] - peaks[0].1, share(dice[0], peaks[0].1), past(peaks[0].0)]);
        table.put("stems.cover", [share(inside[FRESH], wanted), share(beyond[FRESH], wanted)]);
        table.put("phrases.dice", [peaks[1].1, dice[1] - peaks[1].1, past(peaks[1].0)]);
        table.put("phrases.cover", [share(beyond[PHRASE], wanted), share(beyond[COUPLED], inside[COUPLED] + 1.0)]);
        table.put("phrases.leads", [beyond[LED], share(beyond[LED], inside[LED] + beyond[LED])]);
        table.put("exact.cover", [share(inside[EXACT], inside[WEIGHT]), past(self.last_exact)]);
        table.put("exact.edge", self.aligned_edges(cut));

        let unit_words = |word: Option<usize>| {
            word.and_then(|word| text.unit_of.get(word)).map_or(cut..cut, |&unit| text.around(unit, 0))
        };
        let sentence = self.inner_first([cut - unit_words(cut.checked_sub(1)).start, unit_words(Some(cut)).end - cut]);
        let line = self.inner_first(text.line_reach(cut));
        table.put(
            "layout.reach",
            [sentence[0], sentence[1], line[0].min(200), line[1].min(200)].map(|words| words as f32),
        );
        table.put("layout.cut", cues(text, cut));
        table.put("layout.counterpart", cues(path.other, path.edge(&path.counterpart)));
        table.put("layout.opposite", [f32::from(text.gap(path.cut(0)).line_breaks), text.line_trust]);
        let inward = |words: usize| walk.density(steps.saturating_sub(words)..steps);
        let outward = |words: usize| walk.density(steps..steps + words);
        for [near, unit, far] in [[3, sentence[0], 40].map(inward), [3, sentence[1], 40].map(outward)] {
            table.put("stems.density", [near[FRESH], unit[FRESH], far[FRESH], unit[HELD], far[HELD]]);
            table.put("phrases.density", [near[PHRASE], unit[PHRASE], far[PHRASE], unit[COUPLED], unit[LED]]);
            table.put("context.density", [unit[FLANKING], near[REUSED], far[REUSED]]);
            table.put("cohesion.density", [unit[TOPICAL], far[TOPICAL]]);
        }
        let (before, after) = (inward(10), outward(10));
        table.put("stems.contrast", [before[FRESH], after[FRESH], before[FRESH] - after[FRESH]]);
        // What moving the border here would take in or give up.
        let moved = walk.density(steps.min(peaks[0].0)..steps.max(peaks[0].0));
        table.put("stems.moved", [moved[FRESH], moved[HELD]]);
        table.put("context.moved", [moved[FLANKING], moved[REUSED]]);
        let (before, after) = (inward(LOOKOUT), outward(LOOKOUT));
        table.put("cohesion.wide", [before[TOPICAL], after[TOPICAL], before[HELD], after[HELD], moved[TOPICAL]]);
        table.put("cohesion.contrast", [share(after[TOPICAL] + after[HELD], before[TOPICAL] + before[HELD])]);
        let ([weakest, strongest], [local, wide]) = (self.chain_bounds[steps], walk.chains[steps]);
        let nearby =
            [steps.saturating_sub(20), steps + 20].map(|steps| walk.chains.get(steps).map_or(0.0, |chains| chains[1]));
        table.put("cohesion.chains", [local, wide, share(wide, strongest), wide - nearby[0], wide - nearby[1]]);
        table.put("cohesion.passed", [(wide - weakest).max(-1.0), share(weakest, strongest).min(1.0)]);
    }

    /// Reorders what lies before and after a cut into what lies inside and outside.
    fn inner_first<T>(&self, [before, after]: [T; 2]) -> [T; 2] {
        match self.path.end {
            End::Start => [after, before],
            End::Finish => [before, after],
        }
    }

    /// How many words agree, inward and outward, when this cut is laid on the counterpart's.
    fn aligned_edges(&self, cut: usize) -> [f32; 2] {
        let (own, other) = (
            self.path.text.terms.split_at(cut),
            self.path.other.terms.split_at(self.path.edge(&self.path.counterpart)),
        );
        let same = |(a, b): &(&Terms, &Terms)| a.numbers[STEM] == b.numbers[STEM];
        let before = own.0.iter().rev().zip(other.0.iter().rev()).take(8).take_while(same).count();
        let after = own.1.iter().zip(other.1).take(8).take_while(same).count();
        self.inner_first([before as f32, after as f32])
    }
}

/// Dice's coefficient of the first steps and the counterpart, by stems and by phrases.
fn dice(walk: &Walk, steps: usize, wanted: f32) -> [f32; 2] {
    let sums = walk.sums.over(0..steps);
    [sums[FRESH], sums[PHRASE]].map(|shared| share(2.0 * shared, sums[WEIGHT] + wanted))
}

/// What the writing shows of a cut.
pub(super) fn cues(text: &Text, cut: usize) -> [f32; 5] {
    let gap = text.gap(cut);
    let capital = text.words.get(cut).is_none_or(|word| word.capital);
    let edge = cut == 0 || cut == text.len();
    [gap.stop as u8, gap.line_breaks + u8::from(edge), gap.glued.into(), capital.into(), text.starts_unit(cut).into()]
        .map(f32::from)
}
