//! Counts words from one end of a passage toward its other end and beyond, so that one forest serves for starts and
//! for finishes. A number of *steps* along this axis is a possible length of the passage.

use std::ops::Range;

use crate::learned::pair::{Pair, WeightedText};
use crate::learned::scorer::End;
use crate::text::words::Match;

/// The text whose border is being placed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Side {
    Susp,
    Src,
}

pub(super) struct Axis<'a> {
    pub text: &'a WeightedText<'a>,
    pub other: &'a WeightedText<'a>,
    pub side: Side,
    /// The end that moves.
    pub end: End,
    pub passage: Range<usize>,
    /// The words of the other text that the passage is matched with.
    pub counterpart: Range<usize>,
}

impl<'a> Axis<'a> {
    pub fn new(pair: &'a Pair, found: &Match, side: Side, end: End) -> Self {
        let Match { susp, src } = found.clone();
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

    /// The cut at the moving end of these words.
    pub fn edge(&self, words: &Range<usize>) -> usize {
        match self.end {
            End::Start => words.start,
            End::Finish => words.end,
        }
    }

    /// The word that a step passes.
    pub fn word(&self, step: usize) -> usize {
        self.cut(step).min(self.cut(step + 1))
    }

    /// The inverse of [`Self::word`], for a word that the axis covers.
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

    /// The match whose passage ends after so many steps.
    pub fn matched(&self, steps: usize) -> Match {
        let (passage, counterpart) = (self.covered(steps), self.counterpart.clone());
        match self.side {
            Side::Susp => Match { susp: passage, src: counterpart },
            Side::Src => Match { susp: counterpart, src: passage },
        }
    }
}
