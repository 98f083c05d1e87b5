//! Runs the method on a sample, and records the labelled rows of the stage that is being trained.

use plagbench_aligner::Refusal;
use plagbench_aligner::learned::{
    self, Criteria, FeatureTable, Forests, ModelStage, PreparedPair, Scorer, features_of,
};
use rand::RngExt;
use rand::rngs::ChaCha8Rng;

use crate::dataset::Sample;
use crate::labels::{self, Label};

/// Nobody has read the texts that a variant brings together, so a run of this many words may well be shared text.
const SHARED_RUN: f32 = 11.0;

/// Labelled rows of one stage.
#[derive(Default)]
pub struct LabelledRows {
    /// The features, row after row.
    pub values: Vec<f32>,
    pub labels: Vec<f32>,
    pub weights: Vec<f32>,
    pub folds: Vec<u8>,
    /// For a border, the number of rival places in each successive table. It is empty for the other stages.
    pub table_sizes: Vec<usize>,
}

impl LabelledRows {
    fn push(&mut self, row: &[f32], label: f32, weight: f32, fold: u8) {
        self.values.extend(row);
        self.labels.push(label);
        self.weights.push(weight);
        self.folds.push(fold);
    }

    /// Makes the right share of each row count `cost` times as much as the wrong one.
    pub fn weigh_misses(&mut self, cost: f32) {
        for (label, weight) in self.labels.iter_mut().zip(&mut self.weights) {
            let total = *label * cost + 1.0 - *label;
            (*label, *weight) = (*label * cost / total, *weight * total);
        }
    }

    pub fn append(&mut self, mut other: Self) {
        self.values.append(&mut other.values);
        self.labels.append(&mut other.labels);
        self.weights.append(&mut other.weights);
        self.folds.append(&mut other.folds);
        self.table_sizes.append(&mut other.table_sizes);
    }
}

/// The rows of one sample.
pub struct Recorded {
    pub rows: LabelledRows,
    /// The cases that the subject of some row overlaps.
    pub touched_cases: usize,
}

/// What is the same for all samples of one stage.
pub struct Recording {
    stage: ModelStage,
    /// The columns of the best match's score and certainty, and of the longest run, in the stages that have them.
    columns: [Option<usize>; 3],
}

impl Recording {
    pub fn new(stage: ModelStage) -> Self {
        let column = |name| features_of(stage).iter().position(|feature| feature.name.ends_with(name));
        Self { stage, columns: ["evidence.peak.score", "evidence.peak.certainty", "evidence.peak.run"].map(column) }
    }

    /// `forests` are those of the earlier stages, and must not have seen the sample.
    pub fn rows(&self, sample: &Sample, forests: &Forests, random: ChaCha8Rng) -> Result<Recorded, Refusal> {
        let is_touched = vec![false; sample.cases.len()];
        let mut recorder =
            Recorder { recording: self, sample, forests, random, rows: LabelledRows::default(), is_touched };
        if !sample.cases.is_empty() || self.stage.judges_reuse() {
            let texts = PreparedPair::new(&sample.susp, &sample.src);
            learned::align(&texts, Criteria { threshold: 0.5, min_words: 1 }, &mut recorder)?;
        }
        Ok(Recorded { touched_cases: recorder.is_touched.iter().filter(|&&is| is).count(), rows: recorder.rows })
    }
}

struct Recorder<'a> {
    recording: &'a Recording,
    sample: &'a Sample,
    forests: &'a Forests,
    random: ChaCha8Rng,
    rows: LabelledRows,
    is_touched: Vec<bool>,
}

impl Scorer for Recorder<'_> {
    fn scores(&mut self, table: &FeatureTable) -> Vec<f32> {
        if table.stage == self.recording.stage.min(ModelStage::Verdict) {
            for (is_touched, case) in self.is_touched.iter_mut().zip(&self.sample.cases) {
                *is_touched |= table.subjects.iter().any(|subject| labels::common(case, subject) > 0);
            }
        }
        if table.stage < self.recording.stage {
            return self.forests.scores(table);
        }
        if let Some(border) = table.border {
            if let Some((labels, kept)) = labels::border(&self.sample.cases, table, border)
                && self.random.random_bool((kept * self.sample.weight.min(1.0).sqrt()).into())
            {
                self.rows.table_sizes.push(labels.len());
                table.rows().zip(labels).for_each(|(row, label)| {
                    self.rows.push(
                        row,
                        label,
                        self.sample.weight / self.sample.weight.min(1.0).sqrt(),
                        self.sample.fold,
                    )
                });
            }
            // The true place is chosen, so that the other side has a counterpart much like the one that it will have.
            let truth = labels::border(&self.sample.cases, table, border).map(|(labels, _)| labels);
            return truth
                .map_or(vec![0.0; table.rows().len()], |labels| labels.iter().map(|label| 20.0 * label).collect());
        }
        table.rows().enumerate().map(|(at, row)| self.record(table, at, row)).collect()
    }

    fn reads_vectors(&self) -> bool {
        self.forests.read_vectors
    }

    fn last_stage(&self) -> ModelStage {
        self.recording.stage
    }
}

impl Recorder<'_> {
    /// Records a row, and gives the log odds that the method goes on with.
    fn record(&mut self, table: &FeatureTable, at: usize, row: &[f32]) -> f32 {
        let Sample { cases, weight, fold, corpus, .. } = self.sample;
        let [score, certainty, run] = self.recording.columns.map(|column| column.map_or(0.0, |column| row[column]));
        let is_copy = certainty >= 1.0 || (corpus.is_none() && run >= SHARED_RUN);
        let label = match table.stage {
            ModelStage::Match => labels::matched(cases, table.subjects[at], score, is_copy),
            ModelStage::Join => labels::same_case(cases, table.subjects.as_chunks().0[at]),
            ModelStage::Merge => labels::pieces_of_one_case(cases, table.subjects.as_chunks().0[at]),
            _ => labels::verdict(cases, table.subjects[at], is_copy),
        };
        let Some(Label { value, kept, weight: stands_for }) = label else { return -10.0 };
        if self.random.random_bool(kept.into()) {
            self.rows.push(row, value, weight * stands_for, *fold);
        }
        match table
            .subjects
            .as_chunks()
            .0
            .get(at)
            .filter(|_| matches!(table.stage, ModelStage::Join | ModelStage::Merge) && value > 0.5)
        {
            // A forest makes the easy joins first, which are mostly those across short gaps.
            Some([a, b]) => {
                let gaps = b.susp.start.abs_diff(a.susp.end) + b.src.start.abs_diff(a.src.end) / 4;
                self.random.random_range(1.0..2.0) / (30 + gaps) as f32
            }
            None if table.stage >= ModelStage::Verdict && value > 0.5 => 10.0,
            None => -10.0,
        }
    }
}
