//! Shows the model's answers, for `align --explain`.

use std::collections::BTreeMap;

use serde::Serialize;

use super::forest::Model;
use super::runs::SUSPECT;
use super::table::{Judge, Question, Table, probability};
use crate::span::to_passages;
use crate::{Alignment, ByteSpan, Passage, Stage, Text};

/// In characters.
const EXCERPT: usize = 50;

/// Passes each question to the model, and keeps the answers that tell a user why something was found or not.
pub(super) struct Witness<'a> {
    model: &'a Model,
    sentences: BTreeMap<Alignment, f32>,
    candidates: BTreeMap<Alignment, f32>,
}

/// In characters, named as in PAN's XML.
#[derive(Serialize)]
struct Answer {
    this_offset: usize,
    this_length: usize,
    source_offset: usize,
    source_length: usize,
    probability: f32,
}

impl Judge for Witness<'_> {
    fn scores(&mut self, table: &Table) -> Vec<f32> {
        let scores = self.model.scores(table);
        let answers = table.subjects.iter().copied().zip(scores.iter().copied().map(probability));
        match table.question {
            Question::Reuse => self.sentences.extend(answers.filter(|&(_, reuse)| reuse >= SUSPECT)),
            Question::Verdict => self.candidates.extend(answers),
            _ => {}
        }
        scores
    }
}

impl<'a> Witness<'a> {
    pub fn new(model: &'a Model) -> Self {
        Self { model, sentences: BTreeMap::new(), candidates: BTreeMap::new() }
    }

    pub fn stages(&self, susp: &Text, src: &Text, threshold: f32) -> [Stage; 2] {
        let sentences =
            format!("have a probability of reuse of {SUSPECT} or more; each with its nearest source sentence");
        let candidates = format!("grew from those sentences; a verdict of {threshold} is needed");
        [
            stage("sentences", &sentences, &self.sentences, susp, src),
            stage("candidates", &candidates, &self.candidates, susp, src),
        ]
    }
}

fn stage(name: &'static str, about: &str, answers: &BTreeMap<Alignment, f32>, susp: &Text, src: &Text) -> Stage {
    let passages = to_passages(susp, src, answers.keys().copied());
    let mut lines = vec![format!("{} {about}", answers.len())];
    let mut data = Vec::new();
    for ((subject, &probability), Passage { susp: this, src: source, .. }) in answers.iter().zip(passages) {
        let (from, to) = (excerpt(susp, subject.susp), excerpt(src, subject.src));
        lines.push(format!(
            "{probability:.2}  {}+{} {from}  <-  {}+{} {to}",
            this.offset, this.length, source.offset, source.length
        ));
        let (this_offset, this_length, source_offset, source_length) =
            (this.offset, this.length, source.offset, source.length);
        data.push(Answer { this_offset, this_length, source_offset, source_length, probability });
    }
    Stage { name, data: serde_json::json!(data), lines }
}

fn excerpt(text: &str, span: ByteSpan) -> String {
    let opening: String = text[span.range()].chars().take(EXCERPT).collect();
    format!("\"{}\"", opening.split_whitespace().collect::<Vec<_>>().join(" "))
}
