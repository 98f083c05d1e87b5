//! A walk through one text, from inside a passage outward past one of its ends, noting what each word shares with
//! the passage's counterpart. Counting in steps lets one model serve for starts and finishes.

use std::ops::Range;

use super::evidence::Evidence;
use super::pair::{CONTENT, Match, Pair, Text};
use super::sums::{Sums, overlap, share};
use super::table::End;
use super::terms::{BIGRAM, Bag, COUPLE, LAYERS, QUAD, STEM};

/// In words, how much of the counterpart's surroundings is compared too: its own border may be wrong.
const FLANK: usize = 40;
/// In words, the longest repetition that ties a text together locally, and as one article.
const CHAIN_LENGTHS: [usize; 2] = [80, 500];

/// The quantities that are summed along a walk.
pub(super) mod channel {
    pub const WEIGHT: usize = 0;
    /// The weight of stems that the counterpart holds and that no earlier step has used up.
    pub const FRESH: usize = 1;
    pub const HELD: usize = 2;
    /// The weight of words in a bigram that is fresh in the same sense.
    pub const PHRASE: usize = 3;
    pub const COUPLED: usize = 4;
    /// The weight of words in four that the counterpart holds exactly.
    pub const EXACT: usize = 5;
    /// The weight of stems that are not fresh, and lie just outside the counterpart.
    pub const FLANKING: usize = 6;
    /// The weight of stems that occur in another unit of the passage as it stands.
    pub const TOPICAL: usize = 7;
    /// Weight times the probability of reuse.
    pub const REUSED: usize = 8;
    /// The votes between a unit here and the counterpart, shared out over the unit's words.
    pub const LED: usize = 9;
    pub const COUNT: usize = 10;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Side {
    Susp,
    Src,
}

/// Room to count in, shared by all walks of a pair.
pub(super) struct Scratch {
    pub bag: Bag,
    unused: Bag,
    flank: Bag,
    /// By stem, 1 more than the step at which the walk last met it. Zero between walks.
    last_step: Vec<u32>,
}

impl Scratch {
    pub fn new(term_count: usize) -> Self {
        let bag = || Bag::new(term_count);
        Self { bag: bag(), unused: bag(), flank: bag(), last_step: vec![0; term_count] }
    }
}

/// The way that a walk takes.
pub(super) struct Path<'a> {
    pub text: &'a Text,
    pub other: &'a Text,
    pub side: Side,
    pub end: End,
    pub passage: Range<usize>,
    pub counterpart: Range<usize>,
}

impl<'a> Path<'a> {
    pub fn new(evidence: &Evidence<'a>, found: &Match, side: Side, end: End) -> Self {
        let (pair, Match { susp, src }) = (evidence.pair, found.clone());
        match side {
            Side::Susp => Self { text: &pair.susp, other: &pair.src, side, end, passage: susp, counterpart: src },
            Side::Src => Self { text: &pair.src, other: &pair.susp, side, end, passage: src, counterpart: susp },
        }
    }

    /// The steps to the edge of the text.
    pub fn room(&self) -> usize {
        match self.end {
            End::Start => self.passage.end,
            End::Finish => self.text.len() - self.passage.start,
        }
    }

    /// The words that the first steps cover.
    pub fn covered(&self, steps: usize) -> Range<usize> {
        match self.end {
            End::Start => self.passage.end - steps..self.passage.end,
            End::Finish => self.passage.start..self.passage.start + steps,
        }
    }

    /// The cut that so many steps lead to.
    pub fn cut(&self, steps: usize) -> usize {
        self.edge(&self.covered(steps))
    }

    pub fn edge(&self, words: &Range<usize>) -> usize {
        match self.end {
            End::Start => words.start,
            End::Finish => words.end,
        }
    }

    fn word(&self, step: usize) -> usize {
        self.cut(step).min(self.cut(step + 1))
    }

    /// The inverse of [`Self::word`], for a word that the walk covers.
    fn step(&self, word: usize) -> usize {
        word.abs_diff(self.word(0))
    }

    /// The alignment whose passage ends after so many steps.
    pub fn alignment(&self, steps: usize) -> Match {
        let (passage, counterpart) = (self.covered(steps), self.counterpart.clone());
        match self.side {
            Side::Susp => Match { susp: passage, src: counterpart },
            Side::Src => Match { susp: counterpart, src: passage },
        }
    }
}

pub(super) struct Walk {
    pub sums: Sums<{ channel::COUNT }>,
    /// By number of steps and for each of [`CHAIN_LENGTHS`], the weight of the repetitions that cross the cut.
    /// It drops where one topic ends and another starts.
    pub chains: Vec<[f32; 2]>,
}

impl Walk {
    pub fn new(evidence: &Evidence, path: &Path, steps: usize, scratch: &mut Scratch) -> Self {
        use channel::*;
        let Path { text, other, counterpart, .. } = path;
        let Scratch { bag, unused, flank, last_step } = scratch;
        bag.fill(&other.terms[counterpart.clone()], 0..LAYERS);
        unused.fill(&other.terms[counterpart.clone()], STEM..COUPLE);
        let outside = match path.end {
            End::Start => counterpart.start.saturating_sub(FLANK)..counterpart.start,
            End::Finish => counterpart.end..other.len().min(counterpart.end + FLANK),
        };
        flank.fill(&other.terms[outside], STEM..BIGRAM);
        let mut marks = vec![[0.0; COUNT]; steps];
        let mut chains = vec![[0.0; 2]; steps + 1];
        for step in 0..steps {
            let at = path.word(step);
            let (stem, weight) = (text.terms[at].numbers[STEM], text.terms[at].weights[STEM]);
            let fresh = unused.take(stem);
            let mark = &mut marks[step];
            mark[WEIGHT] = weight;
            mark[FRESH] = weight * f32::from(fresh);
            mark[HELD] = weight * f32::from(bag.holds(stem));
            mark[COUPLED] = weight * f32::from(bag.holds(text.terms[at].numbers[COUPLE]));
            mark[FLANKING] = weight * f32::from(!fresh && flank.take(stem));
            if path.side == Side::Susp {
                mark[REUSED] = weight * evidence.reuse[text.unit_of[at]];
            }
            let phrase = |back: usize, layer: usize| text.terms[at.min(path.word(step - back))].numbers[layer];
            if step >= 1 && unused.take(phrase(1, BIGRAM)) {
                marks[step - 1..=step].iter_mut().for_each(|mark| mark[PHRASE] = mark[WEIGHT]);
            }
            if step >= 3 && bag.holds(phrase(3, QUAD)) {
                marks[step - 3..=step].iter_mut().for_each(|mark| mark[EXACT] = mark[WEIGHT]);
            }
            let after_last = std::mem::replace(&mut last_step[stem as usize], step as u32 + 1) as usize;
            if after_last > 0 && weight >= CONTENT {
                for (k, _) in CHAIN_LENGTHS.iter().enumerate().filter(|&(_, &longest)| step - after_last < longest) {
                    chains[after_last][k] += weight * weight;
                    chains[step + 1][k] -= weight * weight;
                }
                if after_last <= path.passage.len() {
                    marks[after_last - 1][TOPICAL] = weight;
                }
            }
        }
        bag.fill(&text.terms[path.passage.clone()], STEM..BIGRAM);
        for (step, mark) in marks.iter_mut().enumerate() {
            let stem = text.terms[path.word(step)].numbers[STEM];
            last_step[stem as usize] = 0;
            if mark[WEIGHT] >= CONTENT && step >= path.passage.len() && bag.holds(stem) {
                mark[TOPICAL] = mark[WEIGHT];
            }
        }
        mark_leads(evidence, path, &mut marks);
        for step in 1..=steps {
            chains[step] = std::array::from_fn(|k| (chains[step - 1][k] + chains[step][k]).max(0.0));
        }
        Self { sums: marks.into_iter().collect(), chains }
    }

    /// Each channel as a share of the weight of these steps.
    pub fn density(&self, steps: Range<usize>) -> [f32; channel::COUNT] {
        let sums = self.sums.over(steps);
        let scale = share(1.0, sums[channel::WEIGHT]);
        sums.map(|sum| sum * scale)
    }
}

fn mark_leads(evidence: &Evidence, path: &Path, marks: &mut [[f32; channel::COUNT]]) {
    let Pair { susp, src, .. } = evidence.pair;
    let reached = path.alignment(marks.len());
    for unit in susp.units_of(&reached.susp) {
        let lead = evidence.echoes[unit].lead;
        let [own, led] = [susp.around(unit, 0), src.around(lead.src_unit, 0)];
        if overlap(&led, &reached.src) > 0 {
            let (words, covered) = if path.side == Side::Susp { (own, &reached.susp) } else { (led, &reached.src) };
            for word in words.clone().filter(|word| covered.contains(word)) {
                marks[path.step(word)][channel::LED] += lead.votes / words.len() as f32;
            }
        }
    }
}
