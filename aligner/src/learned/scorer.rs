//! How the pipeline has its rows of features scored. Training and use differ only in the [`Scorer`].

use super::features::Features;
use crate::Alignment;

/// The decisions that have a forest of their own, in the order in which they are made.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum ModelStage {
    /// Is this sentence reused?
    Sentence,
    /// Do these two sentences belong to one passage?
    Link,
    /// At which sentence does the source passage end?
    Extent,
    /// At which word does the suspicious passage end?
    SuspBorder,
    /// At which word does the source passage end?
    SrcBorder,
    /// What share of this candidate is right?
    Verdict,
    /// Are these two accepted candidates pieces of one passage?
    Join,
}

impl ModelStage {
    pub const ALL: [Self; 7] =
        [Self::Sentence, Self::Link, Self::Extent, Self::SuspBorder, Self::SrcBorder, Self::Verdict, Self::Join];

    /// The stages that choose one of several places for a border.
    pub const BORDERS: [Self; 3] = [Self::Extent, Self::SuspBorder, Self::SrcBorder];
}

/// One end of a passage.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum End {
    Start,
    Finish,
}

/// A row of features for each thing that is to be scored.
#[derive(Debug)]
pub struct Table {
    pub stage: ModelStage,
    /// This is set where the rows are rival places for one end of a passage. The innermost place comes first.
    pub end: Option<End>,
    /// What each row is about. A row about two things, as in a link or a join, has two subjects in succession.
    pub subjects: Vec<Alignment>,
    values: Vec<f32>,
    rows: usize,
}

/// Scores the tables of one pair.
pub trait Scorer {
    /// The log odds of each row.
    fn scores(&mut self, table: &Table) -> Vec<f32>;

    /// The pipeline stops after this stage, and then detects nothing unless it is the last.
    fn last_stage(&self) -> ModelStage {
        ModelStage::Join
    }
}

impl Table {
    pub(super) fn new(stage: ModelStage, end: Option<End>) -> Self {
        Self { stage, end, subjects: Vec::new(), values: Vec::new(), rows: 0 }
    }

    pub(super) fn push(&mut self, features: &impl Features, subjects: &[Alignment]) {
        features.write(&mut self.values);
        self.subjects.extend(subjects);
        self.rows += 1;
    }

    pub fn rows(&self) -> impl ExactSizeIterator<Item = &[f32]> + Clone {
        self.values.chunks_exact(self.values.len().checked_div(self.rows).unwrap_or(1))
    }
}

/// Scores a row for each item, a batch at a time, so that long texts need no large table.
pub(super) fn score_each<T>(
    stage: ModelStage,
    items: &[T],
    scorer: &mut dyn Scorer,
    mut push_row: impl FnMut(&T, &mut Table),
) -> Vec<f32> {
    const BATCH: usize = 256;
    let mut table = Table::new(stage, None);
    let score_batch = |batch: &[T]| {
        table.values.clear();
        table.subjects.clear();
        table.rows = 0;
        batch.iter().for_each(|item| push_row(item, &mut table));
        scorer.scores(&table)
    };
    items.chunks(BATCH).flat_map(score_batch).collect()
}

/// The logistic function.
pub fn probability(log_odds: f32) -> f32 {
    1.0 / (1.0 + libm::expf(-log_odds))
}
