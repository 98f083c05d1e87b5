//! A comparison for programs, as JSON and CSV. Both hold every test.

use serde_json::{Map, Value, json};

use super::{Comparison, ComparisonRow};
use crate::breakdown::{Breakdown, joined};
use crate::evaluation::{four, row_name};
use crate::statistics::{ALPHA, Figure, RESAMPLES, ResampledGroup, SEED, Test};
use crate::{Cell, Scores, Table};

impl Comparison {
    /// What `--format json` prints.
    pub fn to_json(&self) -> Value {
        let system = |place: usize| {
            json!({
                "name": self.name(place),
                "caveat": self.caveat(place),
                "seconds_per_pair": self.systems[place].seconds_per_pair,
                "evaluation": self.systems[place].evaluation.to_json(),
            })
        };
        let mut rows = self.rows();
        let category = |row: &ComparisonRow| Some((row.category?.to_owned(), self.row_json(row)));
        let mut object = json!({
            "measure": self.measure.name(),
            "unit": self.unit,
            "resamples": RESAMPLES,
            "permutations": self.permutations,
            "seed": SEED,
            "alpha": ALPHA,
            "all": rows.pop().map(|all| self.row_json(&all)),
            "categories": rows.iter().filter_map(category).collect::<Map<_, _>>(),
            "systems": (0..self.systems.len()).map(system).collect::<Value>(),
        });
        if !self.breakdowns.is_empty() {
            object["by"] = Breakdown::json_of(&self.breakdowns, |by, group| self.group_json(group, by.figures()));
        }
        object
    }

    fn row_json(&self, row: &ComparisonRow) -> Value {
        let mut object = self.group_json(row.group, &Figure::ALL);
        object["units"] = row.group.estimates[0].units.into();
        for (system, scores) in row.scores.iter().enumerate() {
            object["scores"][system]["micro_plagdet"] = scores.micro.plagdet.into();
            object["scores"][system]["cases_per_detection"] = scores.cases_per_detection.into();
            object["scores"][system]["pan25_score"] = scores.pan25_score().into();
        }
        object
    }

    fn group_json(&self, group: &ResampledGroup, figures: &[Figure]) -> Value {
        let score = |system: usize| {
            let mut object = joined(json!({ "system": self.name(system) }), group.estimates[system].to_json(figures));
            object["beats"] = self.names_beaten(group, system).into();
            object
        };
        let test = |test: &Test| test.to_json(|system| self.name(system));
        json!({
            "scores": (0..self.systems.len()).map(score).collect::<Value>(),
            "tests": group.tests.iter().map(test).collect::<Value>(),
        })
    }

    pub(super) fn csv_table(&self) -> Table {
        if self.breakdowns.is_empty() { self.categories_csv() } else { self.breakdowns_csv() }
    }

    /// A row for each category and system.
    fn categories_csv(&self) -> Table {
        let first = "category system measure plagdet precision recall granularity plagdet_low plagdet_high \
                     precision_low precision_high recall_low recall_high pairs clean_pairs false_alarms";
        let last =
            "micro_plagdet pan25_score seconds_per_pair retrieval_recall altered_false_alarms cases_per_detection";
        let words = |text: &'static str| text.split(' ').map(str::to_owned);
        let mut table = Table::new(words(first).chain(self.test_columns()).chain(words(last)));
        for ComparisonRow { category, group, scores } in self.rows() {
            for (system, (estimate, scores)) in group.estimates.iter().zip(scores).enumerate() {
                let Scores { counts, micro, retrieval, altered, .. } = *scores;
                let mut cells = vec![row_name(category).into(), self.name(system).into(), self.measure.name().into()];
                cells.extend(four(Some(estimate.scores)));
                let intervals = [Figure::Plagdet, Figure::Precision, Figure::Recall].map(|of| estimate.interval(of));
                cells.extend(intervals.iter().flat_map(|interval| [interval.low, interval.high]).map(Cell::from));
                cells.extend([counts.pairs, counts.clean_pairs, counts.false_alarms].map(Cell::from));
                cells.extend(self.test_cells(group, system));
                cells.extend([micro.plagdet, scores.pan25_score()].map(Cell::from));
                cells.push(self.systems[system].seconds_per_pair.filter(|_| category.is_none()).into());
                cells.push(retrieval.and_then(|retrieval| retrieval.recall).into());
                cells.push(altered.map(|altered| altered.false_alarms).into());
                cells.push(scores.cases_per_detection.into());
                table.row(cells);
            }
        }
        table
    }

    /// A row for each attribute, group and system.
    fn breakdowns_csv(&self) -> Table {
        let first = ["system", "measure"].map(str::to_owned);
        let mut table = Table::new(first.into_iter().chain(Breakdown::columns()).chain(self.test_columns()));
        for (breakdown, row) in self.breakdowns.iter().flat_map(|by| by.rows.iter().map(move |row| (by, row))) {
            for system in 0..self.systems.len() {
                let first = vec![self.name(system).into(), self.measure.name().into()];
                table.row([first, breakdown.cells(row, system), self.test_cells(&row.group, system)].concat());
            }
        }
        table
    }

    fn test_columns(&self) -> impl Iterator<Item = String> {
        let against = self.systems.iter().map(|system| format!("p_holm_vs_{}", system.name));
        ["beats".to_owned()].into_iter().chain(against).chain(["status", "signature", "caveat"].map(str::to_owned))
    }

    fn test_cells(&self, group: &ResampledGroup, system: usize) -> Vec<Cell> {
        let p_holm = |other| Cell::from(group.test_between(system, other).map(|test| test.p_holm));
        let signature = &self.systems[system].evaluation.signature;
        let mut cells = vec![self.names_beaten(group, system).join("; ").into()];
        cells.extend((0..self.systems.len()).map(p_holm));
        cells.extend([signature.status().into(), signature.to_string().into(), self.caveat(system).into()]);
        cells
    }

    pub(super) fn names_beaten(&self, group: &ResampledGroup, system: usize) -> Vec<&str> {
        group.beaten_by(system).into_iter().map(|other| self.name(other)).collect()
    }
}
