//! Runs the method on a sample, and records the labelled rows of the stage that is being trained.

use std::collections::BTreeSet;

use plagbench_aligner::Alignment;
use plagbench_aligner::learned::{self, Forests, ModelStage, Scorer, Table, features_of};
use rand::RngExt;
use rand::rngs::ChaCha8Rng;

use crate::Sample;
use crate::labels::{self, Label};

/// Labelled rows of one stage.
#[derive(Default)]
pub struct Rows {
    /// The features, row after row.
    pub values: Vec<f32>,
    pub labels: Vec<f32>,
    pub weights: Vec<f32>,
    pub folds: Vec<u8>,
    /// For a border, the number of rival places in each successive table. It is empty for the other stages.
    pub table_sizes: Vec<usize>,
}

impl Rows {
    fn push(&mut self, row: &[f32], label: f32, weight: f32, fold: u8) {
        self.values.extend(row);
        self.labels.push(label);
        self.weights.push(weight);
        self.folds.push(fold);
    }

    pub fn append(&mut self, mut other: Self) {
        self.values.append(&mut other.values);
        self.labels.append(&mut other.labels);
        self.weights.append(&mut other.weights);
        self.folds.append(&mut other.folds);
        self.table_sizes.append(&mut other.table_sizes);
    }
}

/// What is the same for all samples of one stage.
pub struct Recording {
    stage: ModelStage,
    threshold: f32,
    /// The column of a sentence's votes.
    votes: usize,
    /// The column that says whether a candidate is a pair of paragraphs.
    is_paragraph: usize,
}

impl Recording {
    pub fn new(stage: ModelStage, threshold: f32) -> Self {
        let column =
            |stage, name: &str| features_of(stage).iter().position(|feature| feature.name == name).expect("it exists");
        Self {
            stage,
            threshold,
            votes: column(ModelStage::Sentence, "votes"),
            is_paragraph: column(ModelStage::Verdict, "origin.paragraph"),
        }
    }

    /// `forests` are those of the earlier stages, and must not have seen the sample.
    pub fn rows(&self, sample: &Sample, forests: &Forests, random: ChaCha8Rng) -> Rows {
        let mut recorder =
            Recorder { recording: self, sample, forests, random, rows: Rows::default(), seen: BTreeSet::new() };
        if !sample.cases.is_empty() || matches!(self.stage, ModelStage::Sentence | ModelStage::Verdict) {
            learned::align(&sample.susp, &sample.src, self.threshold, &mut recorder);
        }
        recorder.rows
    }
}

struct Recorder<'a> {
    recording: &'a Recording,
    sample: &'a Sample,
    forests: &'a Forests,
    random: ChaCha8Rng,
    rows: Rows,
    /// The pairs of subjects that have a row already, since each round of joining asks again.
    seen: BTreeSet<[Alignment; 2]>,
}

impl Scorer for Recorder<'_> {
    fn scores(&mut self, table: &Table) -> Vec<f32> {
        if table.stage < self.recording.stage {
            return self.forests.scores(table);
        }
        if let Some(end) = table.end {
            if let Some((labels, kept)) = labels::border(&self.sample.cases, table, end)
                && self.random.random_bool(kept.into())
            {
                self.rows.table_sizes.push(labels.len());
                table
                    .rows()
                    .zip(labels)
                    .for_each(|(row, label)| self.rows.push(row, label, self.sample.weight, self.sample.fold));
            }
            // Choosing the outermost place covers the whole run, so that the method asks nothing more about it.
            return (0..table.rows().len()).map(|place| 10.0 * place as f32).collect();
        }
        table.rows().enumerate().map(|(at, row)| self.record(table, at, row)).collect()
    }

    fn last_stage(&self) -> ModelStage {
        self.recording.stage
    }
}

impl Recorder<'_> {
    /// Records a row, and gives the log odds that the method goes on with.
    fn record(&mut self, table: &Table, at: usize, row: &[f32]) -> f32 {
        let Sample { cases, susp, weight, fold, .. } = self.sample;
        let (label, is_new) = match table.stage {
            ModelStage::Sentence => (
                Some(labels::sentence(cases, table.subjects[at].susp, row[self.recording.votes], susp.text().len())),
                true,
            ),
            ModelStage::Verdict => {
                (labels::verdict(cases, table.subjects[at], row[self.recording.is_paragraph] > 0.0), true)
            }
            stage => {
                let subjects = table.subjects.as_chunks().0[at];
                (labels::same_case(cases, subjects, stage), self.seen.insert(subjects))
            }
        };
        let Some(Label { value, kept, weight: stands_for }) = label else { return -10.0 };
        if is_new && self.random.random_bool(kept.into()) {
            self.rows.push(row, value, weight * stands_for, *fold);
        }
        // Making only some of the right joins in each round gives rows for pieces of all sizes.
        if value > 0.5 && self.random.random_bool(0.6) { 10.0 } else { -10.0 }
    }
}
