//! An overview for people, as tables for a terminal, Markdown or LaTeX.

use super::{CellOutcome, CellScore, CorpusOutcomes, Overview};
use crate::comparison::tables::{TEST_COLUMNS, letter, test_cells, with_wins};
use crate::statistics::{ALPHA, RESAMPLES};
use crate::table::render_all;
use crate::{Cell, Format, Layout, Part, Table};

impl Overview {
    pub(super) fn render_tables(&self, format: Format, Layout { digits, only }: Layout) -> String {
        let tables = |part| match part {
            Part::Main => vec![self.main_table(digits)],
            Part::Tests => vec![self.tests_table(digits)],
            Part::By | Part::Totals => self.corpora.iter().flat_map(|corpus| corpus.tables(part, digits)).collect(),
        };
        match only {
            Some(part) => render_all(tables(part).into_iter().map(Table::without_notes), format, digits),
            None => render_all([Part::Main, Part::By].into_iter().flat_map(tables), format, digits),
        }
    }

    fn main_table(&self, digits: usize) -> Table {
        let has_mean = self.corpora.iter().any(|corpus| !corpus.is_clean());
        let corpora = self.corpora.iter().map(|corpus| corpus.name.as_str());
        let mut table = Table::new(["system"].into_iter().chain(corpora).chain(has_mean.then_some("mean")));
        for (system, name) in self.systems.iter().enumerate() {
            let mut cells = vec![format!("({}) {name}", letter(system)).into()];
            cells.extend(self.corpora.iter().map(|corpus| corpus.cell(system, digits)));
            let mean = self.mean(system).map(|mean| mean.cell(None, self.averaged.len(), digits));
            cells.extend(has_mean.then(|| mean.unwrap_or_else(|| "none".into())));
            table.row(cells);
        }
        self.notes().into_iter().for_each(|note| table.note(note));
        table
    }

    fn notes(&self) -> Vec<String> {
        let mut notes = vec![
            format!(
                "{} plagdet with 95% intervals from {RESAMPLES} resamples within each corpus.",
                self.measure.name()
            ),
            format!(
                "Significant wins at {ALPHA} in a column: * over every other system with a score, >b over system (b)."
            ),
            "The mean is over the corpora with cases, for the systems that are complete on all of them.".to_owned(),
        ];
        let mut outcomes = self.corpora.iter().flat_map(|corpus| &corpus.outcomes);
        if outcomes.any(|outcome| matches!(outcome, CellOutcome::Scored(runs) if runs.len() > 1)) {
            notes.push(
                "With several seeds, a cell has their mean, and in round brackets the lowest and the highest.".into(),
            );
        }
        notes.extend(self.warnings());
        notes
    }

    /// Why cells failed, and what else a reader should know about a run or a corpus.
    pub fn warnings(&self) -> Vec<String> {
        let mut notes = Vec::new();
        for corpus in &self.corpora {
            let mut note = |about: &str, note: &str| notes.push(format!("{about} on {}: {note}", corpus.name));
            for (system, name) in self.systems.iter().enumerate() {
                corpus.error(system).into_iter().for_each(|error| note(name, error));
            }
            let runs = corpus.comparison.iter().flat_map(|comparison| &comparison.systems);
            runs.clone().for_each(|run| run.evaluation.system_notes.iter().for_each(|text| note(&run.name, text)));
            let about_corpus = runs.take(1).flat_map(|run| &run.evaluation.corpus_notes);
            notes.extend(about_corpus.map(|note| format!("{}: {note}", corpus.name)));
        }
        notes
    }

    fn tests_table(&self, digits: usize) -> Table {
        let mut table = Table::new(["ahead in the mean", "against"].into_iter().chain(TEST_COLUMNS));
        for test in &self.means.tests {
            let names = [test.ahead, test.behind].map(|place| self.systems[self.averaged[place]].as_str().into());
            table.row(names.into_iter().chain(test_cells(test, digits)));
        }
        table
    }
}

impl CorpusOutcomes {
    fn cell(&self, system: usize, digits: usize) -> Cell {
        let caveat = self.caveat(system);
        if let Some(score) = self.score(system) {
            let scored = self.outcomes.iter().filter(|outcome| matches!(outcome, CellOutcome::Scored(_))).count();
            return score.cell(caveat, scored, digits);
        }
        match self.false_alarms(system) {
            Some((flagged, pairs)) => {
                let count = format!("{} of {pairs} flagged", (10.0 * flagged).round() / 10.0);
                Vec::from_iter([count].into_iter().chain(caveat)).join(" ").into()
            }
            None if self.outcomes[system] == CellOutcome::NotRun => "not run".into(),
            None => "FAILED".into(),
        }
    }

    /// The tables that `compare` gives for this corpus, with the corpus's name in their corner.
    fn tables(&self, part: Part, digits: usize) -> Vec<Table> {
        let tables = self.comparison.iter().flat_map(|comparison| comparison.tables(part, digits));
        tables.map(|table| table.headed(&self.name)).collect()
    }
}

impl CellScore {
    /// The caveat stays with the figure, also when a table is copied without its notes.
    fn cell(&self, caveat: Option<String>, systems: usize, digits: usize) -> Cell {
        let mut parts = vec![format!("{:.digits$}", self.plagdet)];
        parts.extend(self.interval.map(|interval| format!("{interval:.digits$}")));
        parts.extend(self.spread.map(|ends| format!("({:.digits$} to {:.digits$})", ends.low, ends.high)));
        parts.extend(caveat);
        with_wins(parts.join(" "), &self.beaten, systems)
    }
}
