//! The questions that the pipeline asks of a model. Training and use differ only in who answers.

use crate::Alignment;

/// One end of a passage.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum End {
    Start,
    Finish,
}

/// Each question has a model of its own. They are asked in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Question {
    /// Is this unit reused?
    Reuse,
    /// Do these two units belong to one passage?
    Link,
    /// At which unit does the source passage end?
    Extent,
    /// At which word does the suspicious passage end?
    SuspBorder,
    /// At which word does the source passage end?
    SrcBorder,
    /// How much of this alignment is right?
    Verdict,
}

/// A row of features for each thing that is asked about.
#[derive(Debug)]
pub struct Table {
    pub question: Question,
    /// Set where the rows are rival places for this end of one passage, the innermost first.
    pub end: Option<End>,
    /// The name and width of each group of columns. A name opens with its family, which an ablation can leave out.
    pub columns: Vec<(&'static str, usize)>,
    /// Row after row.
    pub values: Vec<f32>,
    /// What each row is about.
    pub subjects: Vec<Alignment>,
}

/// Whoever answers the questions.
pub trait Judge {
    /// Log odds, one for each row.
    fn scores(&mut self, table: &Table) -> Vec<f32>;
}

impl Table {
    pub(super) fn new(question: Question, end: Option<End>) -> Self {
        Self { question, end, columns: Vec::new(), values: Vec::new(), subjects: Vec::new() }
    }

    pub fn width(&self) -> usize {
        self.columns.iter().map(|&(_, width)| width).sum()
    }

    #[inline]
    pub(super) fn put<const N: usize>(&mut self, name: &'static str, values: [f32; N]) {
        if self.subjects.is_empty() {
            self.columns.push((name, N));
        }
        self.values.extend(values);
    }

    pub(super) fn end_row(&mut self, subject: Alignment) {
        self.subjects.push(subject);
    }

    pub(super) fn probabilities(&self, judge: &mut dyn Judge) -> Vec<f32> {
        judge.scores(self).into_iter().map(probability).collect()
    }
}

pub(super) fn probability(log_odds: f32) -> f32 {
    1.0 / (1.0 + libm::expf(-log_odds))
}
