//! Counts words from one end of a passage toward its other end and beyond, so that one forest serves for starts and
//! for finishes. A number of *steps* along this axis is a possible length of the passage.

use std::ops::Range;

use crate::learned::pair::{WeightedPair, WeightedText};
use crate::learned::ranges::step;
use crate::learned::scorer::{End, TextSide};
use crate::text::Region;

pub(super) struct BorderAxis<'a> {
    pub text: &'a WeightedText<'a>,
    pub other: &'a WeightedText<'a>,
    pub side: TextSide,
    /// The end that moves.
    pub end: End,
    pub passage: Range<usize>,
    /// The words of the other text that the passage is matched with.
    pub counterpart: Range<usize>,
    /// The words from the first link to the last, in this text and in the other.
    pub linked: Range<usize>,
    pub other_linked: Range<usize>,
}

impl<'a> BorderAxis<'a> {
    pub fn new(pair: &'a WeightedPair, region: &Region, linked: &Region, side: TextSide, end: End) -> Self {
        let [text, other] = side.own_first([&pair.susp, &pair.src]);
        let [passage, counterpart] = side.own_first([region.susp.clone(), region.src.clone()]);
        let [linked, other_linked] = side.own_first([linked.susp.clone(), linked.src.clone()]);
        Self { text, other, side, end, passage, counterpart, linked, other_linked }
    }

    /// The steps to the edge of the text.
    pub fn room(&self) -> usize {
        match self.end {
            End::Start => self.passage.end,
            End::Finish => self.text.len() - self.passage.start,
        }
    }

    /// The words that the first steps cover.
    #[inline]
    pub fn covered(&self, steps: usize) -> Range<usize> {
        match self.end {
            End::Start => self.passage.end - steps..self.passage.end,
            End::Finish => self.passage.start..self.passage.start + steps,
        }
    }

    /// The cut that so many steps lead to.
    #[inline]
    pub fn cut(&self, steps: usize) -> usize {
        self.edge(&self.covered(steps))
    }

    /// The cut at the moving end of these words.
    #[inline]
    pub fn edge(&self, words: &Range<usize>) -> usize {
        match self.end {
            End::Start => words.start,
            End::Finish => words.end,
        }
    }

    /// The word that a step passes.
    #[inline]
    pub fn word(&self, step: usize) -> usize {
        self.cut(step).min(self.cut(step + 1))
    }

    /// The inverse of [`Self::word`], for a word that the axis covers.
    #[inline]
    pub fn step(&self, word: usize) -> usize {
        word.abs_diff(self.word(0))
    }

    /// Reorders what lies before and after a cut into what lies inside and outside the passage.
    pub fn inner_first<T>(&self, [before, after]: [T; 2]) -> [T; 2] {
        match self.end {
            End::Start => [after, before],
            End::Finish => [before, after],
        }
    }

    /// How far outward of `from` a word, a sentence or a paragraph lies. It is negative if it lies inward.
    pub fn outward(&self, from: usize, to: usize) -> f32 {
        let [inner, outer] = self.inner_first([from, to]);
        step(inner, outer)
    }

    /// The steps to a cut, or to the nearest one on the axis.
    pub fn steps_to(&self, cut: usize) -> usize {
        self.outward(self.cut(0), cut).max(0.0) as usize
    }

    /// The region whose passage ends after so many steps.
    pub fn region(&self, steps: usize) -> Region {
        let [susp, src] = self.side.own_first([self.covered(steps), self.counterpart.clone()]);
        Region { susp, src }
    }
}
