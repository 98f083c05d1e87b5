//! A grid's settings in order of plagdet, the best one, and how far to trust it.

use plagbench_coordinator::{Outcome, Plan};
use plagbench_corpora::Detection;
use plagbench_evaluator::{Cell, Format, NoTruth, Signature, Table, Tuning, Unfinished};
use serde_json::{Value, json};

use super::grid::Grid;

pub struct Ranking<'a> {
    grid: &'a Grid,
    /// One for each seed.
    tunings: Vec<Tuning>,
    /// One for each of the grid's detectors.
    signatures: Vec<Signature>,
}

/// One setting's plagdet over the seeds.
#[derive(serde::Serialize)]
struct Spread {
    flags: String,
    mean: f64,
    standard_deviation: f64,
    min: f64,
    max: f64,
}

impl<'a> Ranking<'a> {
    pub fn new(grid: &'a Grid, plan: &Plan, outcomes: &[Option<Outcome>]) -> Result<Self, NoTruth> {
        let of = |detector: usize| plan.tasks_of(detector).map(|task| &outcomes[task.index()]);
        let detections = |detector| -> Vec<Vec<Detection>> {
            of(detector).map(|outcome| Outcome::detections(outcome).to_vec()).collect()
        };
        let settings = grid.settings.len();
        let tuning = |seed: usize| {
            Tuning::new(&plan.subset, &(seed * settings..(seed + 1) * settings).map(detections).collect::<Vec<_>>())
        };
        let signature = |detector| {
            Signature::of_run(
                &plan.subset,
                &plan.manifest(detector),
                of(detector).map(Outcome::status).collect::<Unfinished>(),
            )
        };
        let tunings = (0..grid.seeds.len()).map(tuning).collect::<Result<_, _>>()?;
        Ok(Self { grid, tunings, signatures: (0..grid.detectors.len()).map(signature).collect() })
    }

    pub fn render(&self, format: Format) -> String {
        let table = self.table(format).render(format);
        if format != Format::Json {
            return table;
        }
        let mut object: Value = serde_json::from_str(&table).expect("a table renders as JSON");
        object["best"] = json!(self.grid.flags(self.best()));
        object["cross_validated_plagdet"] = json!(self.cross_validated());
        object["spread"] = json!(self.spreads());
        format!("{object:#}\n")
    }

    /// What goes below the table.
    pub fn notes(&self) -> Vec<String> {
        let seeds = self.grid.seeds.len();
        let spread = |Spread { flags, mean, standard_deviation, min, max }| {
            format!(
                "over {seeds} seeds, plagdet has mean {mean:.4}, standard deviation {standard_deviation:.4} and range {min:.4} to {max:.4}: {flags}"
            )
        };
        let mut notes: Vec<String> = self.spreads().into_iter().map(spread).collect();
        if !self.signatures.iter().all(Signature::is_complete) {
            notes.push("INCOMPLETE: failed pairs are scored as having no detections".to_owned());
        }
        notes.push(format!("best: {}", self.grid.flags(self.best())));
        notes.push(match self.cross_validated() {
            Some(plagdet) => format!(
                "cross-validated plagdet: {plagdet:.4} (each fold scored with the setting that is best on the others)"
            ),
            None => "too few pairs have a case for a cross-validated score".to_owned(),
        });
        if self.tunings[0].cross_validated.as_ref().is_some_and(|folds| folds.shares_sources) {
            notes.push("all cases have one source text, so the folds share it".to_owned());
        }
        notes.push(format!("signature of the best: {}", self.signatures[self.best()]));
        notes
    }

    /// Settings are ranked by their mean, and never a seed: its rows stay together, in the grid's order.
    fn table(&self, format: Format) -> Table {
        let keys = self.grid.keys.iter().map(String::as_str);
        let mut columns = Vec::from_iter(["rank"].into_iter().chain(keys));
        columns.extend(["seed", "plagdet", "precision", "recall", "granularity", "failed"]);
        let (has_mean, has_notes) = (self.tunings.len() > 1, format != Format::Csv);
        columns.extend(has_mean.then_some("mean"));
        columns.extend(["cross_validated", "signature"].into_iter().filter(|_| !has_notes));
        let mut table = Table::new(columns);
        for (rank, setting) in (1_usize..).zip(self.ranked()) {
            for (seed, tuning) in self.tunings.iter().enumerate() {
                let (detector, scores) = (seed * self.grid.settings.len() + setting, tuning.scores[setting]);
                let signature = &self.signatures[detector];
                let mut cells = vec![Cell::from(rank)];
                cells.extend(self.grid.values(setting).iter().map(|(_, value)| Cell::from(value.as_str())));
                cells.push(self.grid.detectors[detector].seed.into());
                cells.extend([scores.plagdet, scores.precision, scores.recall, scores.granularity].map(Cell::from));
                cells.push(signature.unfinished().failed.into());
                cells.extend(has_mean.then(|| mean(&self.plagdets(setting)).into()));
                if !has_notes {
                    let held_out = self.cross_validated().filter(|_| rank == 1);
                    cells.extend([held_out.map_or(Cell::Empty, Cell::from), signature.to_string().into()]);
                }
                table.row(cells);
            }
        }
        self.notes().into_iter().for_each(|note| table.note(note));
        table
    }

    fn plagdets(&self, setting: usize) -> Vec<f64> {
        self.tunings.iter().map(|tuning| tuning.scores[setting].plagdet).collect()
    }

    /// The settings by their mean over the seeds; equals in the grid's order.
    fn ranked(&self) -> Vec<usize> {
        let means: Vec<f64> = (0..self.grid.settings.len()).map(|setting| mean(&self.plagdets(setting))).collect();
        let mut settings = Vec::from_iter(0..means.len());
        settings.sort_by(|&a, &b| means[b].total_cmp(&means[a]));
        settings
    }

    fn best(&self) -> usize {
        self.ranked()[0]
    }

    fn cross_validated(&self) -> Option<f64> {
        let plagdets: Option<Vec<f64>> =
            self.tunings.iter().map(|tuning| Some(tuning.cross_validated.as_ref()?.scores.plagdet)).collect();
        Some(mean(&plagdets?))
    }

    /// Empty for a single seed.
    fn spreads(&self) -> Vec<Spread> {
        let spread = |setting| {
            let plagdets = self.plagdets(setting);
            let mean = mean(&plagdets);
            let variance =
                plagdets.iter().map(|plagdet| (plagdet - mean).powi(2)).sum::<f64>() / (plagdets.len() - 1) as f64;
            let (min, max) =
                (plagdets.iter().copied().fold(1.0, f64::min), plagdets.iter().copied().fold(0.0, f64::max));
            Spread { flags: self.grid.flags(setting), mean, standard_deviation: variance.sqrt(), min, max }
        };
        (0..self.grid.settings.len()).filter(|_| self.tunings.len() > 1).map(spread).collect()
    }
}

fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}
