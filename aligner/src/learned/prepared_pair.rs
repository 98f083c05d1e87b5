//! Two prepared texts, and the first look at their vectors, which both the choice of the forests and the pipeline need.

use std::cell::OnceCell;

use super::meaning::{Similarities, shows_translation};
use super::prepared::PreparedText;

pub struct PreparedPair<'a> {
    pub(super) susp: &'a PreparedText,
    pub(super) src: &'a PreparedText,
    /// It waits until it is asked for, since most stages of a training do without it.
    first_look: OnceCell<Option<Similarities<'a>>>,
}

impl<'a> PreparedPair<'a> {
    pub fn new(susp: &'a PreparedText, src: &'a PreparedText) -> Self {
        Self { susp, src, first_look: OnceCell::new() }
    }

    /// Gives `None` for texts without vectors.
    pub(super) fn first_look(&self) -> Option<&Similarities<'a>> {
        self.first_look.get_or_init(|| Similarities::first_look(self.susp, self.src)).as_ref()
    }

    pub(super) fn may_hold_translation(&self) -> bool {
        self.susp.is_across_languages(self.src) || self.first_look().is_some_and(shows_translation)
    }
}
