//! A grid's settings in order of plagdet, the best one, and how far to trust it.

use plagbench_corpora::Subset;
use serde::Serialize;
use serde_json::json;

use crate::evaluation::four;
use crate::table::distinct_column;
use crate::{Cell, Format, NoTruth, Signature, System, Table, Tuning};

/// What tells one setting of a grid from the others.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SettingLabel {
    /// Each parameter that varies, with its value as it was typed.
    pub values: Vec<(String, String)>,
    /// What to type to run this setting.
    pub flags: String,
}

pub struct Ranking {
    settings: Vec<SettingLabel>,
    /// One for each seed.
    trials: Vec<Trial>,
}

/// Every setting with one seed.
struct Trial {
    seed: u64,
    tuning: Tuning,
    signatures: Vec<Signature>,
}

/// One setting's plagdet over the seeds.
#[derive(Serialize)]
struct Spread<'a> {
    flags: &'a str,
    mean: f64,
    standard_deviation: f64,
    min: f64,
    max: f64,
}

impl Ranking {
    /// `systems` gives each of `settings` with the first of `seeds`, then each with the next. Neither list is empty.
    pub fn new(
        subset: &Subset,
        settings: Vec<SettingLabel>,
        seeds: &[u64],
        mut systems: impl Iterator<Item = System>,
    ) -> Result<Self, NoTruth> {
        let trial = |&seed: &u64| {
            let own = systems.by_ref().take(settings.len()).map(|system| (system.detections, system.signature));
            let (detections, signatures): (Vec<_>, Vec<_>) = own.unzip();
            Ok(Trial { seed, tuning: Tuning::new(subset, &detections)?, signatures })
        };
        let trials = seeds.iter().map(trial).collect::<Result<_, NoTruth>>()?;
        Ok(Self { settings, trials })
    }

    pub fn render(&self, format: Format) -> String {
        let table = self.table(format);
        if format != Format::Json {
            return table.render(format);
        }
        let mut object = table.to_json();
        object["best"] = json!(self.settings[self.best()].flags);
        object["cross_validated_plagdet"] = json!(self.cross_validated());
        object["spread"] = json!(self.spreads());
        format!("{object:#}\n")
    }

    /// What goes below the table.
    pub fn notes(&self) -> Vec<String> {
        let (seeds, best) = (self.trials.len(), self.best());
        let spread = |Spread { flags, mean, standard_deviation, min, max }| {
            format!(
                "over {seeds} seeds, plagdet has mean {mean:.4}, standard deviation {standard_deviation:.4} and range \
                 {min:.4} to {max:.4}: {flags}"
            )
        };
        let mut notes: Vec<String> = self.spreads().into_iter().map(spread).collect();
        if !self.trials.iter().flat_map(|trial| &trial.signatures).all(Signature::is_complete) {
            notes.push("INCOMPLETE: failed pairs are scored as having no detections".to_owned());
        }
        notes.push(format!("best: {}", self.settings[best].flags));
        notes.push(match self.cross_validated() {
            Some(plagdet) => format!(
                "cross-validated plagdet: {plagdet:.4} (each fold scored with the setting that is best on the others)"
            ),
            None => "too few pairs have a case for a cross-validated score".to_owned(),
        });
        if self.trials[0].tuning.cross_validated.as_ref().is_some_and(|folds| folds.shares_sources) {
            notes.push("all cases have one source text, so the folds share it".to_owned());
        }
        notes.push(format!("signature of the best: {}", self.trials[0].signatures[best]));
        notes
    }

    /// Settings are ranked by their mean, and never a seed: its rows stay together, in the grid's order.
    fn table(&self, format: Format) -> Table {
        let (has_mean, has_notes) = (self.trials.len() > 1, format != Format::Csv);
        let own = ["rank", "seed", "plagdet", "precision", "recall", "granularity", "failed"];
        let mut columns = Vec::from(own.map(str::to_owned));
        columns.extend(has_mean.then(|| "mean".to_owned()));
        columns.extend(["cross_validated", "signature"].map(str::to_owned).into_iter().filter(|_| !has_notes));
        for (place, (key, _)) in (1..).zip(&self.settings[0].values) {
            columns.insert(place, distinct_column(key, "parameter", &columns));
        }
        let mut table = Table::new(columns);
        for (rank, setting) in (1_usize..).zip(self.ranked()) {
            for Trial { seed, tuning, signatures } in &self.trials {
                let mut cells = vec![Cell::from(rank)];
                cells.extend(self.settings[setting].values.iter().map(|(_, value)| Cell::from(value.as_str())));
                cells.push((*seed).into());
                cells.extend(four(Some(tuning.scores[setting])));
                cells.push(signatures[setting].unfinished().failed.into());
                cells.extend(has_mean.then(|| mean(&self.plagdets(setting)).into()));
                if !has_notes {
                    let held_out = self.cross_validated().filter(|_| rank == 1);
                    cells.extend([held_out.into(), signatures[setting].to_string().into()]);
                }
                table.row(cells);
            }
        }
        self.notes().into_iter().for_each(|note| table.note(note));
        table
    }

    fn plagdets(&self, setting: usize) -> Vec<f64> {
        self.trials.iter().map(|trial| trial.tuning.scores[setting].plagdet).collect()
    }

    /// The settings by their mean over the seeds. Equal ones keep the grid's order.
    fn ranked(&self) -> Vec<usize> {
        let means: Vec<f64> = (0..self.settings.len()).map(|setting| mean(&self.plagdets(setting))).collect();
        let mut settings = Vec::from_iter(0..means.len());
        settings.sort_by(|&a, &b| means[b].total_cmp(&means[a]));
        settings
    }

    fn best(&self) -> usize {
        self.ranked()[0]
    }

    fn cross_validated(&self) -> Option<f64> {
        let plagdets: Option<Vec<f64>> =
            self.trials.iter().map(|trial| Some(trial.tuning.cross_validated.as_ref()?.scores.plagdet)).collect();
        Some(mean(&plagdets?))
    }

    /// There are none for a single seed.
    fn spreads(&self) -> Vec<Spread<'_>> {
        let spread = |setting| {
            let plagdets = self.plagdets(setting);
            let mean = mean(&plagdets);
            let variance =
                plagdets.iter().map(|plagdet| (plagdet - mean).powi(2)).sum::<f64>() / (plagdets.len() - 1) as f64;
            let (min, max) =
                (plagdets.iter().copied().fold(1.0, f64::min), plagdets.iter().copied().fold(0.0, f64::max));
            Spread { flags: &self.settings[setting].flags, mean, standard_deviation: variance.sqrt(), min, max }
        };
        (0..self.settings.len()).filter(|_| self.trials.len() > 1).map(spread).collect()
    }
}

fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}
