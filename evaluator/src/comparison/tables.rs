//! A comparison for people, as tables for a terminal, Markdown or LaTeX.

use super::{Comparison, ComparisonRow};
use crate::breakdown::Breakdown;
use crate::evaluation::{false_alarms, four, row_name};
use crate::statistics::{ALPHA, Figure, RESAMPLES, ResampledGroup, Test};
use crate::table::render_all;
use crate::{Cell, Counts, DIGITS, Format, Table};

/// Which tables to show, and how.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Layout {
    /// The decimals of a score.
    pub digits: usize,
    /// One part alone and without notes, to go into a paper.
    pub only: Option<Part>,
}

impl Default for Layout {
    fn default() -> Self {
        Self { digits: DIGITS, only: None }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    /// Plagdet for each category and system.
    Main,
    /// The best system of each category against the others.
    Tests,
    /// A table for each attribute.
    By,
    /// Each system's figures on all pairs.
    Totals,
}

impl Part {
    pub const ALL: [Self; 4] = [Self::Main, Self::Tests, Self::By, Self::Totals];

    pub fn name(self) -> &'static str {
        match self {
            Self::Main => "main",
            Self::Tests => "tests",
            Self::By => "by",
            Self::Totals => "totals",
        }
    }
}

impl Comparison {
    pub(super) fn render_tables(&self, format: Format, Layout { digits, only }: Layout) -> String {
        let tables = |part| self.tables(part, digits);
        match only {
            Some(part) => render_all(tables(part).into_iter().map(Table::without_notes), format, digits),
            None => render_all(Part::ALL.into_iter().flat_map(tables).filter(Table::has_rows), format, digits),
        }
    }

    pub(super) fn tables(&self, part: Part, digits: usize) -> Vec<Table> {
        match part {
            Part::Main => vec![self.main_table(digits)],
            Part::Tests => vec![self.tests_table(digits)],
            Part::By => self.breakdowns.iter().map(|breakdown| self.breakdown_table(breakdown, digits)).collect(),
            Part::Totals => vec![self.totals_table()],
        }
    }

    fn main_table(&self, digits: usize) -> Table {
        let mut table = Table::new(["category".to_owned()].into_iter().chain(self.labels()));
        for row in self.rows() {
            let cell = |system: usize| match row.scores[system].counts {
                // Without cases, plagdet is 1 or 0 and says less than the false alarms.
                Counts { cases: 0, false_alarms, clean_pairs, .. } => {
                    format!("false alarms: {false_alarms} of {clean_pairs}").into()
                }
                _ => self.marked(row.group, system, Figure::Plagdet, digits),
            };
            table.row([row_name(row.category).into()].into_iter().chain((0..self.systems.len()).map(cell)));
        }
        let (measure, unit) = (self.measure.name(), self.unit);
        table.note(format!("{measure} plagdet with 95% intervals from {RESAMPLES} resamples of the {unit}."));
        table.note("Significant wins: * over every other system, >b over system (b).");
        for system in &self.systems {
            system.evaluation.system_notes.iter().for_each(|note| table.note(format!("{}: {note}", system.name)));
        }
        self.systems[0].evaluation.corpus_notes.iter().for_each(|note| table.note(format!("corpus: {note}")));
        table
    }

    fn tests_table(&self, digits: usize) -> Table {
        let mut table = Table::new(["category", "best", "against"].into_iter().chain(TEST_COLUMNS));
        for ComparisonRow { category, group, .. } in
            self.rows().into_iter().filter(|row| row.scores[0].counts.cases > 0)
        {
            for test in &group.tests[..self.systems.len() - 1] {
                let names = [test.ahead, test.behind].map(|system| self.name_with_caveat(system).into());
                table.row([row_name(category).into()].into_iter().chain(names).chain(test_cells(test, digits)));
            }
        }
        table.note(format!(
            "Two-sided paired permutation test, {} permutations, at {ALPHA} after Holm's correction over every two \
             systems in every category.",
            self.permutations
        ));
        table
    }

    fn breakdown_table(&self, breakdown: &Breakdown, digits: usize) -> Table {
        let mut table = Table::new(breakdown.headings().into_iter().chain(["figure".to_owned()]).chain(self.labels()));
        for &figure in breakdown.figures() {
            for row in &breakdown.rows {
                let cell = |system: usize| match figure {
                    Figure::Recall => self.marked(&row.group, system, figure, digits),
                    _ => row.group.estimates[system].to_text(figure, digits).into(),
                };
                let first = row.heading_cells().into_iter().chain([figure.name().into()]);
                table.row(first.chain((0..self.systems.len()).map(cell)));
            }
        }
        breakdown.notes().into_iter().for_each(|note| table.note(note));
        table.note("The marks are significant wins in recall, after Holm's correction over the tests of this table.");
        table
    }

    /// A column is left out where no system has a figure for it.
    fn totals_table(&self) -> Table {
        let all = self.rows().pop().expect("the row of all pairs is always there");
        let figures = |(system, label): (usize, String)| {
            let (scores, seconds) = (all.scores[system], self.systems[system].seconds_per_pair);
            let if_cases = |figure: f64| Cell::from((scores.counts.cases > 0).then_some(figure));
            let mut cells = vec![label.into()];
            cells.extend(four((scores.counts.cases > 0).then_some(all.group.estimates[system].scores)));
            cells.push(if_cases(scores.cases_per_detection));
            cells.extend([false_alarms(scores.counts), if_cases(scores.micro.plagdet), if_cases(scores.pan25_score())]);
            cells.push(scores.altered.map(|altered| altered.false_alarms).into());
            cells.push(scores.retrieval.and_then(|retrieval| retrieval.recall).into());
            cells.push(seconds.map(|seconds| Cell::Number(format!("{:.2}", 1000.0 * seconds))).into());
            cells
        };
        let rows = Vec::from_iter(self.labels().enumerate().map(figures));
        let columns = "all pairs,plagdet,precision,recall,granularity,cases per detection,false alarms,micro plagdet,\
                       PAN 2025 score,on altered passages,retrieval recall,ms per pair";
        let shown = columns.split(',').enumerate().filter(|&(at, _)| rows.iter().any(|row| row[at] != Cell::Empty));
        let mut table = Table::new(shown.clone().map(|(_, column)| column));
        for (row, system) in rows.iter().zip(&self.systems) {
            table.row(shown.clone().map(|(at, _)| row[at].clone()));
            table.note(format!("signature of {}: {}", system.name, system.evaluation.signature));
        }
        table
    }

    /// The tested figure of one system, with its interval and its significant wins.
    fn marked(&self, group: &ResampledGroup, system: usize, figure: Figure, digits: usize) -> Cell {
        with_wins(group.estimates[system].to_text(figure, digits), &group.beaten_by(system), self.systems.len())
    }

    fn labels(&self) -> impl Iterator<Item = String> {
        (0..self.systems.len()).map(|system| format!("({}) {}", letter(system), self.name_with_caveat(system)))
    }

    /// The caveat goes with the name, so that it stays when a table is copied without its notes.
    fn name_with_caveat(&self, system: usize) -> String {
        let name = self.name(system);
        self.caveat(system).map_or_else(|| name.to_owned(), |caveat| format!("{name} {caveat}"))
    }
}

/// The columns that [`test_cells`] fills.
pub(super) const TEST_COLUMNS: [&str; 4] = ["difference", "95% interval", "p (Holm)", "significant"];

pub(super) fn test_cells(test: &Test, digits: usize) -> [Cell; 4] {
    [
        test.difference.into(),
        format!("{:.digits$}", test.interval).into(),
        // With fewer digits, a small p-value would read as 0.
        Cell::Number(format!("{:.*}", digits.max(DIGITS), test.p_holm)),
        if test.is_significant() { "yes" } else { "no" }.into(),
    ]
}

/// A figure's `text` with the marks of its significant wins, in a column or a row of so many `systems`.
pub(super) fn with_wins(text: String, beaten: &[usize], systems: usize) -> Cell {
    match beaten.len() {
        0 => Cell::Text(text),
        wins if wins + 1 == systems => Cell::Strong(format!("{text} *")),
        _ => Cell::Text(format!("{text} >{}", Vec::from_iter(beaten.iter().copied().map(letter)).join(","))),
    }
}

/// a to z, then aa to zz, and so on.
pub(super) fn letter(system: usize) -> String {
    char::from(b'a' + (system % 26) as u8).to_string().repeat(system / 26 + 1)
}
