//! How the pipeline has its rows of features scored. Training and use differ only in the [`Scorer`].

use super::features::Features;
use crate::Alignment;

/// The decisions that have a forest of their own, in the order in which they are trained.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum ModelStage {
    /// Is this match reuse, or chance?
    Match,
    /// Do these two groups of matches belong to one passage?
    Join,
    /// At which word does the suspicious passage end?
    SuspBorder,
    /// At which word does the source passage end?
    SrcBorder,
    /// Where does a border lie that was uncertain at first, now that the other side has its borders?
    DoubtfulBorder,
    /// Is this candidate reuse?
    Verdict,
    /// Are these two passages pieces of one?
    Merge,
    /// Is this doubtful candidate reuse, given what the whole sentence model says? Only `semantic` asks.
    SecondLook,
}

impl ModelStage {
    pub const ALL: [Self; 8] = [
        Self::Match,
        Self::Join,
        Self::SuspBorder,
        Self::SrcBorder,
        Self::DoubtfulBorder,
        Self::Verdict,
        Self::Merge,
        Self::SecondLook,
    ];

    /// Whether it tells reuse from chance. The others only shape passages.
    pub fn judges_reuse(self) -> bool {
        matches!(self, Self::Match | Self::Verdict | Self::SecondLook)
    }
}

/// One of the two texts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TextSide {
    Susp,
    Src,
}

impl TextSide {
    /// Reorders what belongs to the suspicious text and to the source, so that this side's comes first.
    pub fn own_first<T>(self, [susp, src]: [T; 2]) -> [T; 2] {
        if self == Self::Susp { [susp, src] } else { [src, susp] }
    }
}

/// One end of a passage.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum End {
    Start,
    Finish,
}

/// A row of features for each thing that is to be scored.
#[derive(Debug)]
pub struct FeatureTable {
    pub stage: ModelStage,
    /// This is set where the rows are rival places for one end of a passage. The innermost place comes first.
    pub border: Option<(TextSide, End)>,
    /// What each row is about. A row about two things, as in a join, has two subjects in succession.
    pub subjects: Vec<Alignment>,
    values: Vec<f32>,
    rows: usize,
}

/// Scores the tables of one pair.
pub trait Scorer {
    /// The log odds of each row.
    fn scores(&mut self, table: &FeatureTable) -> Vec<f32>;

    /// Whether vectors are evidence in every stage, as they are between two languages, and not only in the second look.
    fn reads_vectors(&self) -> bool;

    /// Is told the probability of reuse that the pipeline goes on with, after its own rules have corrected a score.
    fn observe(&mut self, _stage: ModelStage, _subject: Alignment, _probability: f32) {}

    /// The pipeline asks nothing of the stages after this one, and detects nothing without a merge.
    fn last_stage(&self) -> ModelStage {
        ModelStage::SecondLook
    }
}

impl FeatureTable {
    pub(super) fn new(stage: ModelStage, border: Option<(TextSide, End)>) -> Self {
        Self { stage, border, subjects: Vec::new(), values: Vec::new(), rows: 0 }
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
    mut push_row: impl FnMut(&T, &mut FeatureTable),
) -> Vec<f32> {
    const BATCH: usize = 256;
    let mut table = FeatureTable::new(stage, None);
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
