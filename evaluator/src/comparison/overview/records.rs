//! An overview for programs, as JSON and CSV.

use serde_json::{Value, json};

use super::{CellScore, CorpusOutcomes, Overview};
use crate::breakdown::{Breakdown, joined};
use crate::statistics::{Figure, Interval};
use crate::{Cell, Comparison, Table};

impl Overview {
    /// What `--format json` prints.
    pub fn to_json(&self) -> Value {
        let of_corpora = |value: &dyn Fn(&CorpusOutcomes) -> Value| -> Value {
            self.corpora.iter().map(|corpus| (corpus.name.as_str(), value(corpus))).collect()
        };
        let of_systems = |value: &dyn Fn(usize) -> Value| -> Value {
            self.systems.iter().enumerate().map(|(system, name)| (name.as_str(), value(system))).collect()
        };
        let cell = |corpus: &CorpusOutcomes, system| {
            let score = corpus.score(system);
            let spread = score.as_ref().and_then(|score| score.spread);
            let more = json!({ "spread": spread, "status": corpus.status(system), "error": corpus.error(system) });
            joined(self.score_json(score), more)
        };
        let name = |place: usize| self.systems[self.averaged[place]].as_str();
        json!({
            "corpora": of_corpora(&|corpus| corpus.comparison.as_ref().map(Comparison::to_json).into()),
            "mean": of_systems(&|system| self.score_json(self.mean(system))),
            "tests": self.means.tests.iter().map(|test| test.to_json(name)).collect::<Value>(),
            "cells": of_corpora(&|corpus| of_systems(&|system| cell(corpus, system))),
        })
    }

    fn score_json(&self, score: Option<CellScore>) -> Value {
        let score = score.as_ref();
        let (plagdet, interval) = (score.map(|score| score.plagdet), score.and_then(|score| score.interval));
        json!({ "plagdet": plagdet, "interval": interval, "beats": self.names_beaten(score) })
    }

    fn names_beaten(&self, score: Option<&CellScore>) -> Vec<&str> {
        score.iter().flat_map(|score| &score.beaten).map(|&other| self.systems[other].as_str()).collect()
    }

    pub(super) fn csv_table(&self) -> Table {
        let mut comparisons = self.corpora.iter().flat_map(|corpus| &corpus.comparison);
        if comparisons.all(|one| one.breakdowns.is_empty()) { self.cells_csv() } else { self.breakdowns_csv() }
    }

    /// A row for each corpus and system, and then one for each system's mean.
    fn cells_csv(&self) -> Table {
        const COLUMNS: &str = "corpus system measure plagdet plagdet_low plagdet_high lowest_seed highest_seed beats \
                               precision recall granularity false_alarms clean_pairs status caveat error signature";
        let first_cells = |corpus: &str, system: usize, score: Option<CellScore>| {
            let score = score.as_ref();
            let ends =
                |range: Option<Interval>| [range.map(|ends| ends.low).into(), range.map(|ends| ends.high).into()];
            let mut cells = Vec::from([corpus, &self.systems[system], self.measure.name()].map(Cell::from));
            cells.push(score.map(|score| score.plagdet).into());
            cells.extend(ends(score.and_then(|score| score.interval)));
            cells.extend(ends(score.and_then(|score| score.spread)));
            cells.push(self.names_beaten(score).join("; ").into());
            cells
        };
        let mut table = Table::new(COLUMNS.split(' '));
        for (corpus, system) in
            self.corpora.iter().flat_map(|corpus| (0..self.systems.len()).map(move |at| (corpus, at)))
        {
            let mut cells = first_cells(&corpus.name, system, corpus.score(system));
            cells.extend(Figure::ALL[1..4].iter().map(|&figure| corpus.figure(system, figure).into()));
            let (flagged, clean_pairs) = corpus.false_alarms(system).unzip();
            cells.extend([flagged.map(|count| Cell::Number(count.to_string())).into(), clean_pairs.into()]);
            cells.extend([corpus.status(system).into(), corpus.caveat(system).into(), corpus.error(system).into()]);
            let signature =
                |run: usize| Some(corpus.comparison.as_ref()?.systems[run].evaluation.signature.to_string());
            cells.push(Vec::from_iter(corpus.runs(system).filter_map(signature)).join(" ").into());
            table.row(cells);
        }
        for system in 0..self.systems.len() {
            let mut cells = first_cells("mean", system, self.mean(system));
            cells.resize(COLUMNS.split(' ').count(), Cell::Empty);
            table.row(cells);
        }
        table
    }

    /// A row for each corpus, attribute, group and run.
    fn breakdowns_csv(&self) -> Table {
        let [first, last] =
            [["corpus", "system", "measure"], ["beats", "caveat", "signature"]].map(|all| all.map(str::to_owned));
        let mut table = Table::new(first.into_iter().chain(Breakdown::columns()).chain(last));
        for CorpusOutcomes { name, comparison, .. } in &self.corpora {
            let Some(comparison) = comparison else { continue };
            for (breakdown, row) in comparison.breakdowns.iter().flat_map(|by| by.rows.iter().map(move |row| (by, row)))
            {
                for (run, system) in comparison.systems.iter().enumerate() {
                    let first = [name, &system.name, self.measure.name()].map(Cell::from);
                    let beaten = comparison.names_beaten(&row.group, run).join("; ");
                    let last =
                        [beaten.into(), comparison.caveat(run).into(), system.evaluation.signature.to_string().into()];
                    table.row(first.into_iter().chain(breakdown.cells(row, run)).chain(last));
                }
            }
        }
        table
    }
}
