//! Shows the forests' answers, to explain why something was found or not.

use super::links::CANDIDATE_SENTENCE;
use super::model::Forests;
use super::scorer::{ModelStage, Scorer, Table, probability};
use crate::{Alignment, ByteSpan, Passage, Stage, Text};

/// The number of characters that are quoted of each passage.
const EXCERPT: usize = 50;

/// Passes each table to the forests, and keeps the probabilities of the candidate sentences and of the candidates.
pub(super) struct RecordingScorer<'a> {
    forests: &'a Forests,
    sentences: Vec<(Alignment, f32)>,
    candidates: Vec<(Alignment, f32)>,
}

#[derive(serde::Serialize)]
struct Answer {
    #[serde(flatten)]
    passage: Passage,
    probability: f32,
}

impl Scorer for RecordingScorer<'_> {
    fn scores(&mut self, table: &Table) -> Vec<f32> {
        let scores = self.forests.scores(table);
        let answers = table.subjects.iter().copied().zip(scores.iter().copied().map(probability));
        match table.stage {
            ModelStage::Sentence => self.sentences.extend(answers.filter(|&(_, reuse)| reuse >= CANDIDATE_SENTENCE)),
            ModelStage::Verdict => self.candidates.extend(answers),
            _ => {}
        }
        scores
    }
}

impl<'a> RecordingScorer<'a> {
    pub fn new(forests: &'a Forests) -> Self {
        Self { forests, sentences: Vec::new(), candidates: Vec::new() }
    }

    pub fn stages(&self, susp: &Text, src: &Text, threshold: f32) -> [Stage; 2] {
        let sentences =
            format!("have a probability of reuse of {CANDIDATE_SENTENCE} or more; each with its best source sentence");
        let candidates = format!(
            "come from those sentences, near-copies, paragraphs and parallel passages; \
             all but long near-copies need a verdict of {threshold}"
        );
        [
            stage("sentences", &sentences, &self.sentences, susp, src),
            stage("candidates", &candidates, &self.candidates, susp, src),
        ]
    }
}

fn stage(name: &'static str, about: &str, answers: &[(Alignment, f32)], susp: &Text, src: &Text) -> Stage {
    let mut lines = vec![format!("{} {about}", answers.len())];
    let mut data = Vec::new();
    for &(subject, probability) in answers {
        let passage = Passage::new(susp, src, subject);
        let (from, to) = (excerpt(susp, subject.susp), excerpt(src, subject.src));
        lines.push(format!(
            "{probability:.2}  {}+{} {from}  <-  {}+{} {to}",
            passage.susp.offset, passage.susp.length, passage.src.offset, passage.src.length
        ));
        data.push(Answer { passage, probability });
    }
    Stage { name, data: serde_json::json!(data), lines }
}

fn excerpt(text: &str, span: ByteSpan) -> String {
    let opening: String = text[span.range()].chars().take(EXCERPT).collect();
    format!("\"{}\"", opening.split_whitespace().collect::<Vec<_>>().join(" "))
}
