//! Shows the forests' answers, to explain why something was found or not.

use super::model::Forests;
use super::pipeline::LEAST_PROBABILITY;
use super::scorer::{FeatureTable, ModelStage, Scorer};
use crate::{Alignment, ByteSpan, ExplainedStep, Passage, Text};

/// The number of characters that are quoted of each passage.
const EXCERPT: usize = 50;

/// Passes each table to the forests, and keeps the probabilities of the matches and of the candidates.
pub(super) struct RecordingScorer<'a> {
    forests: &'a Forests,
    matches: Vec<(Alignment, f32)>,
    candidates: Vec<(Alignment, f32)>,
    second_looks: Vec<(Alignment, f32)>,
}

#[derive(serde::Serialize)]
struct ScoredRow {
    #[serde(flatten)]
    passage: Passage,
    probability: f32,
}

impl Scorer for RecordingScorer<'_> {
    fn scores(&mut self, table: &FeatureTable) -> Vec<f32> {
        self.forests.scores(table)
    }

    fn observe(&mut self, stage: ModelStage, subject: Alignment, probability: f32) {
        match stage {
            ModelStage::Match if probability >= LEAST_PROBABILITY => self.matches.push((subject, probability)),
            ModelStage::Verdict => self.candidates.push((subject, probability)),
            ModelStage::SecondLook => self.second_looks.push((subject, probability)),
            _ => {}
        }
    }

    fn reads_vectors(&self) -> bool {
        self.forests.read_vectors
    }
}

impl<'a> RecordingScorer<'a> {
    pub fn new(forests: &'a Forests) -> Self {
        Self { forests, matches: Vec::new(), candidates: Vec::new(), second_looks: Vec::new() }
    }

    pub fn stages(&self, susp: &Text, src: &Text, threshold: f32) -> Vec<ExplainedStep> {
        let matches =
            format!("matches of words or sentences have a probability of reuse of {LEAST_PROBABILITY} or more");
        let candidates = format!("passages grew from those matches; all but long copies need a verdict of {threshold}");
        let second_looks = "of those were in doubt, and were judged again with the whole sentence model";
        let mut stages = vec![
            stage("matches", &matches, &self.matches, susp, src),
            stage("candidates", &candidates, &self.candidates, susp, src),
        ];
        stages.extend(
            (!self.second_looks.is_empty()).then(|| stage("second_looks", second_looks, &self.second_looks, susp, src)),
        );
        stages
    }
}

fn stage(name: &'static str, about: &str, answers: &[(Alignment, f32)], susp: &Text, src: &Text) -> ExplainedStep {
    let mut lines = vec![format!("{} {about}", answers.len())];
    let mut data = Vec::new();
    for &(subject, probability) in answers {
        let passage = Passage::new(susp, src, subject);
        let (from, to) = (excerpt(susp, subject.susp), excerpt(src, subject.src));
        lines.push(format!(
            "{probability:.2}  {}+{} {from}  <-  {}+{} {to}",
            passage.susp.offset, passage.susp.length, passage.src.offset, passage.src.length
        ));
        data.push(ScoredRow { passage, probability });
    }
    ExplainedStep { name, data: serde_json::json!(data), lines }
}

fn excerpt(text: &str, span: ByteSpan) -> String {
    let opening: String = text[span.range()].chars().take(EXCERPT).collect();
    format!("\"{}\"", opening.split_whitespace().collect::<Vec<_>>().join(" "))
}
