//! Labels the rows that the pipeline asks about, and writes them for the trainer.
//!
//! A record is little-endian `f32`s: the fold, the number of the table, the label, the weight, and the features.

use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::Path;

use plagbench_aligner::learned::{self, End, Judge, Model, Question, Table};
use plagbench_aligner::{Alignment, ByteSpan};
use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};

use crate::Result;
use crate::augment::variants;
use crate::dataset::Dataset;
use crate::example::{Example, overlap};

/// In bytes. A place this much further from the true border than the best one has 1/e of its label.
const BORDER_TOLERANCE: f32 = 8.0;

pub fn write(dataset: &Dataset, models: &[Model], question: usize, augmented: bool, path: &Path) -> Result<()> {
    let mut file = BufWriter::new(File::create(path)?);
    let mut sheet = Sheet { columns: Vec::new(), values: Vec::new(), tables: 0, random: ChaCha8Rng::seed_from_u64(0) };
    let needs_cases = ![Question::Reuse as usize, Question::Verdict as usize].contains(&question);
    for part in dataset.training_parts() {
        let originals = part.examples.iter().filter(|example| example.is_sound()).cloned();
        let variants = variants(dataset, part).take_while(|_| augmented).map(|(_, variant)| variant);
        for example in originals.chain(variants) {
            let Example { susp, src, fold, .. } = &example;
            if needs_cases && susp.spans.is_empty() {
                continue;
            }
            let mut recorder =
                Recorder { model: &models[*fold], question, fold: *fold, cases: example.cases(), sheet: &mut sheet };
            learned::align(&susp.text, &src.text, 1.0, &mut recorder);
            sheet.values.drain(..).try_for_each(|value| file.write_all(&value.to_le_bytes()))?;
        }
    }
    file.flush()?;
    for (name, width) in sheet.columns {
        (0..width).for_each(|at| println!("{name}.{at}"));
    }
    Ok(())
}

struct Sheet {
    columns: Vec<(&'static str, usize)>,
    values: Vec<f32>,
    tables: u32,
    random: ChaCha8Rng,
}

/// Passes the earlier questions to the model, and records the one in training.
struct Recorder<'a> {
    model: &'a Model,
    question: usize,
    fold: usize,
    cases: Vec<Alignment>,
    sheet: &'a mut Sheet,
}

impl Judge for Recorder<'_> {
    fn scores(&mut self, table: &Table) -> Vec<f32> {
        if (table.question as usize) < self.question {
            return self.model.scores(table);
        }
        if table.question as usize == self.question && !table.subjects.is_empty() {
            self.record(table);
        }
        // These answers leave the later steps little to do.
        vec![if table.question == Question::Link { 20.0 } else { -20.0 }; table.subjects.len()]
    }
}

impl Recorder<'_> {
    fn record(&mut self, table: &Table) {
        let labels = match table.end {
            Some(end) => self.border_labels(table, end),
            None => table
                .subjects
                .iter()
                .zip(table.values.chunks(table.width()))
                .map(|(subject, row)| self.label(table, subject, row))
                .collect(),
        };
        let sheet = &mut *self.sheet;
        sheet.columns.clone_from(&table.columns);
        sheet.tables += 1;
        for (row, label) in table.values.chunks(table.width()).zip(labels) {
            // Rows of little interest are sampled, and the kept ones stand in for the rest.
            if let Some(Label { value, interest }) = label
                && sheet.random.random_bool(interest.into())
            {
                sheet.values.extend([self.fold as f32, sheet.tables as f32, value, 1.0 / interest]);
                sheet.values.extend(row);
            }
        }
    }

    fn label(&self, table: &Table, subject: &Alignment, row: &[f32]) -> Option<Label> {
        let in_cases = |span: ByteSpan| self.cases.iter().map(|case| overlap(case.susp, span)).sum::<usize>();
        match table.question {
            Question::Reuse => {
                let value = (in_cases(subject.susp) as f32 / subject.susp.len() as f32).min(1.0);
                let nearby =
                    in_cases(ByteSpan::new(subject.susp.start.saturating_sub(150), subject.susp.end + 150)) > 0;
                let votes =
                    table.columns.iter().take_while(|(name, _)| *name != "phrases.votes").map(|(_, width)| width);
                let interest = if nearby { 0.6 } else { (row[votes.sum::<usize>()] / 6.0).powi(2).clamp(0.02, 1.0) };
                Some(Label { value, interest })
            }
            Question::Link => {
                let ByteSpan { start, end } = subject.susp;
                let case_at = |span| self.cases.iter().position(|case| 2 * overlap(case.susp, span) > span.len());
                let reach = subject.susp.len().min(40) / 2;
                let [left, right] = [ByteSpan::new(start, start + reach), ByteSpan::new(end - reach, end)].map(case_at);
                // Where the units' outer ends are in no case, their inner ends may yet be in one.
                let within = self.cases.iter().filter(|case| overlap(case.susp, subject.susp) > 20).count();
                (within > 0).then(|| Label::new(f32::from(left.is_some() && left == right)))
            }
            _ => {
                let hit = |case: &Alignment| [overlap(case.susp, subject.susp), overlap(case.src, subject.src)];
                let right: usize = self.cases.iter().map(hit).filter(|hit| !hit.contains(&0)).flatten().sum();
                let precision = right as f32 / (subject.susp.len() + subject.src.len()) as f32;
                // Where the source has a passage twice, the truth names either: that is no lesson.
                let twin = |case: &Alignment| {
                    2 * overlap(case.susp, subject.susp) > subject.susp.len()
                        && 10 * case.src.len().abs_diff(subject.src.len()) < case.src.len()
                };
                (right > 0 || !self.cases.iter().any(twin)).then(|| Label::new(precision.min(1.0)))
            }
        }
    }

    /// Shares out 1 among the places nearest to the true border. Empty where the passage is in no case.
    fn border_labels(&self, table: &Table, end: End) -> Vec<Option<Label>> {
        let innermost = table.subjects[0];
        let hit = |case: &&Alignment| overlap(case.susp, innermost.susp) * overlap(case.src, innermost.src);
        let Some(case) = self.cases.iter().filter(|case| hit(case) > 0).max_by_key(hit) else { return Vec::new() };
        let border = |alignment: &Alignment| {
            let span = if table.question == Question::SuspBorder { alignment.susp } else { alignment.src };
            if end == End::Start { span.start } else { span.end }
        };
        let errors: Vec<f32> =
            table.subjects.iter().map(|subject| border(subject).abs_diff(border(case)) as f32).collect();
        let least = errors.iter().copied().fold(f32::MAX, f32::min);
        let nearness = |error: f32| libm::expf((least - error) / BORDER_TOLERANCE);
        let total: f32 = errors.iter().copied().map(nearness).sum();
        errors.into_iter().map(|error| Some(Label::new(nearness(error) / total))).collect()
    }
}

struct Label {
    value: f32,
    /// The probability that the row is kept.
    interest: f32,
}

impl Label {
    fn new(value: f32) -> Self {
        Self { value, interest: 1.0 }
    }
}
