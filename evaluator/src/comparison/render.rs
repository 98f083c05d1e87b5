//! A comparison in every output format.

use serde_json::{Map, Value, json};

use super::{ALPHA, Comparison, Estimate, Group, RESAMPLES, Test};
use crate::evaluation::{ALL, false_alarms, four};
use crate::statistics::{Interval, SEED};
use crate::{Cell, Format, Table};

impl Comparison {
    pub fn render(&self, format: Format) -> String {
        match format {
            Format::Json => format!("{:#}\n", self.to_json()),
            Format::Csv => self.long_table().render(format),
            Format::Table | Format::Markdown | Format::Latex => {
                let tables = [self.side_by_side(), self.leaders_tests(), self.systems_table()];
                tables.map(|table| table.render(format)).join("\n")
            }
        }
    }

    fn side_by_side(&self) -> Table {
        let names = (0..self.systems.len()).map(|system| self.label(system));
        let mut table = Table::new(["category".to_owned()].into_iter().chain(names));
        for group in &self.groups {
            let cell = |(system, estimate): (usize, &Estimate)| {
                let text = format!("{:.4} {}", estimate.scores.plagdet, brackets(estimate.plagdet));
                let beaten: Vec<String> = group.beaten_by(system).into_iter().map(letter).collect();
                match beaten.len() {
                    0 => Cell::Text(text),
                    wins if wins + 1 == self.systems.len() => Cell::Strong(format!("{text} *")),
                    _ => Cell::Text(format!("{text} >{}", beaten.join(","))),
                }
            };
            table.row([group.name().into()].into_iter().chain(group.estimates.iter().enumerate().map(cell)));
        }
        table.note(format!(
            "{} plagdet with 95% intervals from {RESAMPLES} resamples of the pairs.",
            self.measure.name()
        ));
        table.note("Significant wins: * over every other system, >b over system b.");
        for (name, evaluation) in &self.systems {
            evaluation.system_notes().for_each(|note| table.note(format!("{name}: {note}")));
        }
        self.systems[0].1.corpus_notes.iter().for_each(|note| table.note(format!("corpus: {note}")));
        table
    }

    fn leaders_tests(&self) -> Table {
        let mut table =
            Table::new(["category", "best", "against", "difference", "95% interval", "p (Holm)", "significant"]);
        for group in &self.groups {
            // Tests are in the order of the ranking, so the leader's come first.
            for test in &group.tests[..self.systems.len() - 1] {
                table.row([
                    group.name().into(),
                    self.name(test.ahead).into(),
                    self.name(test.behind).into(),
                    test.difference.into(),
                    brackets(test.interval).into(),
                    test.p_holm.into(),
                    if test.is_significant() { "yes" } else { "no" }.into(),
                ]);
            }
        }
        table.note(format!(
            "Two-sided paired permutation test, {} permutations, at {ALPHA} after Holm's correction over every two \
             systems in every category.",
            self.permutations
        ));
        table
    }

    fn systems_table(&self) -> Table {
        let mut table = Table::new(["all pairs", "plagdet", "precision", "recall", "granularity", "false alarms"]);
        for (system, estimate) in self.all().estimates.iter().enumerate() {
            let scores = four(estimate.scores).into_iter().chain([false_alarms(estimate.counts)]);
            table.row([self.label(system).into()].into_iter().chain(scores));
            table.note(format!("signature of {}: {}", self.name(system), self.systems[system].1.signature));
        }
        table
    }

    /// A row for each category and system.
    fn long_table(&self) -> Table {
        let figures = "category system measure plagdet precision recall granularity plagdet_low plagdet_high \
                       precision_low precision_high recall_low recall_high pairs clean_pairs false_alarms beats";
        let against = self.systems.iter().map(|(name, _)| format!("p_holm_vs_{name}"));
        let last = ["status", "signature"].map(str::to_owned);
        let mut table = Table::new(figures.split(' ').map(str::to_owned).chain(against).chain(last));
        for group in &self.groups {
            for (system, &Estimate { counts, scores, plagdet, precision, recall }) in group.estimates.iter().enumerate()
            {
                let mut cells = Vec::from([group.name(), self.name(system), self.measure.name()].map(Cell::from));
                cells.extend(four(scores));
                cells.extend(
                    [plagdet, precision, recall].iter().flat_map(|range| [range.low, range.high]).map(Cell::from),
                );
                cells.extend([counts.pairs, counts.clean_pairs, counts.false_alarms].map(Cell::from));
                cells.push(self.names_beaten(group, system).join("; ").into());
                cells.extend((0..self.systems.len()).map(|other| {
                    let is_theirs =
                        |test: &&Test| [(system, other), (other, system)].contains(&(test.ahead, test.behind));
                    group.tests.iter().find(is_theirs).map_or(Cell::Empty, |test| test.p_holm.into())
                }));
                let signature = &self.systems[system].1.signature;
                cells.extend([signature.status().into(), signature.to_string().into()]);
                table.row(cells);
            }
        }
        table
    }

    pub(crate) fn to_json(&self) -> Value {
        let systems =
            self.systems.iter().map(|(name, evaluation)| json!({ "name": name, "evaluation": evaluation.to_json() }));
        let category = |group: &Group| Some((group.category.clone()?, self.group_json(group)));
        json!({
            "measure": self.measure.name(),
            "resamples": RESAMPLES,
            "permutations": self.permutations,
            "seed": SEED,
            "alpha": ALPHA,
            "all": self.group_json(self.all()),
            "categories": self.groups.iter().filter_map(category).collect::<Map<_, _>>(),
            "systems": systems.collect::<Value>(),
        })
    }

    fn group_json(&self, group: &Group) -> Value {
        let score = |(system, estimate): (usize, &Estimate)| {
            json!({
                "system": self.name(system),
                "plagdet": estimate.scores.plagdet,
                "precision": estimate.scores.precision,
                "recall": estimate.scores.recall,
                "granularity": estimate.scores.granularity,
                "intervals": { "plagdet": estimate.plagdet, "precision": estimate.precision, "recall": estimate.recall },
                "beats": self.names_beaten(group, system),
            })
        };
        let test = |test: &Test| {
            json!({
                "ahead": self.name(test.ahead),
                "behind": self.name(test.behind),
                "difference": test.difference,
                "interval": test.interval,
                "p": test.p,
                "p_holm": test.p_holm,
                "significant": test.is_significant(),
            })
        };
        json!({
            "scores": group.estimates.iter().enumerate().map(score).collect::<Value>(),
            "tests": group.tests.iter().map(test).collect::<Value>(),
        })
    }

    fn all(&self) -> &Group {
        self.groups.last().expect("the group of all pairs is always there")
    }

    fn name(&self, system: usize) -> &str {
        &self.systems[system].0
    }

    /// The warning is part of the heading, so that it stays when a table is copied without its notes.
    fn label(&self, system: usize) -> String {
        let (name, evaluation) = &self.systems[system];
        format!("({}) {name}{}", letter(system), if evaluation.signature.is_complete() { "" } else { " INCOMPLETE" })
    }

    fn names_beaten(&self, group: &Group, system: usize) -> Vec<&str> {
        group.beaten_by(system).into_iter().map(|other| self.name(other)).collect()
    }
}

impl Group {
    fn name(&self) -> &str {
        self.category.as_deref().unwrap_or(ALL)
    }
}

fn brackets(Interval { low, high }: Interval) -> String {
    format!("[{low:.4}, {high:.4}]")
}

/// a to z, then aa to zz, and so on.
fn letter(system: usize) -> String {
    char::from(b'a' + (system % 26) as u8).to_string().repeat(system / 26 + 1)
}
