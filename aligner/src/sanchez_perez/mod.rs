//! Sanchez-Perez, Sidorov and Gelbukh's aligner, the winner of PAN 2014, and its version of 2015.
//!
//! Similar sentences are seeds, nearby seeds grow into passages, and overlapping passages compete. It is written from a
//! description of what the authors' programs do, quirks included; `docs/rivals.md` has the steps.

mod extension;
mod overlaps;
mod punkt;
mod seeds;
mod spec;
mod stems;
mod treebank;
mod units;
mod vectors;
mod verbatim;

pub(crate) use spec::{SPEC_2014, SPEC_2015};

use extension::UnitRanges;
use seeds::Seeds;
use serde_json::json;
use units::Units;
use vectors::UnitVectors;

use crate::passage::to_passages;
use crate::{Alignment, ByteSpan, DetectedAlignment, ExplainedStep, Method, Passage, PreparedDocument, Refusal, Text};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Version {
    V2014,
    V2015,
}

/// The fields are the parameters that `spec` describes.
struct SanchezPerez {
    version: Version,
    seed_cosine: f64,
    seed_dice: f64,
    passage_cosine: f64,
    gap: usize,
    summary_gap: usize,
    lowest_gap: usize,
    min_seeds: usize,
    min_tokens: usize,
    min_length: usize,
    summary_ratio: f64,
    verbatim_length: Option<usize>,
}

impl Method for SanchezPerez {
    type Prepared = Units;

    fn prepare(&self, text: &Text) -> Result<Units, Refusal> {
        Ok(Units::new(text, self.version, self.min_tokens))
    }

    fn size_in_bytes(units: &Units) -> usize {
        units.size_in_bytes()
    }

    fn preparation_key(&self) -> String {
        self.min_tokens.to_string()
    }

    fn align(
        &self,
        susp: &PreparedDocument<Units>,
        src: &PreparedDocument<Units>,
        stages: Option<&mut Vec<ExplainedStep>>,
    ) -> Result<Vec<DetectedAlignment>, Refusal> {
        let vectors = UnitVectors::new(&susp.prepared, &src.prepared);
        let seeds = Seeds::find(&vectors, self.seed_cosine, self.seed_dice)?;
        let passages = |gap| -> Result<Vec<Alignment>, Refusal> {
            let blocks = overlaps::resolve(extension::extend(self, &vectors, &seeds, gap)?, &vectors, self.version);
            Ok(blocks.iter().map(|block| to_alignment(block, vectors.susp, vectors.src)).collect())
        };
        let (normal, summary) = (passages(self.gap)?, passages(self.summary_gap)?);
        if let Some(stages) = stages {
            let (susp_units, src_units, seeds) = (vectors.susp.len(), vectors.src.len(), seeds.count());
            stages.push(ExplainedStep {
                name: "seeds",
                data: json!({"susp_sentences": susp_units, "source_sentences": src_units, "seeds": seeds}),
                lines: vec![format!("{seeds} among {susp_units} suspicious and {src_units} source sentences")],
            });
            stages.push(explain("passages", &normal, &susp.text, &src.text));
            stages.push(explain("summary_passages", &summary, &susp.text, &src.text));
        }
        Ok(self.choose(normal, summary, &susp.text, &src.text).into_iter().map(DetectedAlignment::from).collect())
    }
}

impl SanchezPerez {
    /// Picks between the passages grown with the normal gap and with the summary gap.
    fn choose(
        &self,
        mut normal: Vec<Alignment>,
        mut summary: Vec<Alignment>,
        susp: &Text,
        src: &Text,
    ) -> Vec<Alignment> {
        let chars = |text: &Text, span| text.char_span(span).length;
        let is_long = |text: &Text, span: ByteSpan| chars(text, span) >= self.min_length;
        let keep_long = |all: &mut Vec<Alignment>| all.retain(|one| is_long(susp, one.susp) && is_long(src, one.src));
        let is_summary = |passages: &[Alignment]| {
            let susp_chars: usize = passages.iter().map(|passage| chars(susp, passage.susp)).sum();
            let src_chars: usize = passages.iter().map(|passage| chars(src, passage.src)).sum();
            src_chars as f64 >= self.summary_ratio * susp_chars as f64
        };
        let was_summary = is_summary(&summary);
        keep_long(&mut normal);
        keep_long(&mut summary);
        if let Some(length) = self.verbatim_length {
            let runs = Vec::from_iter(normal.iter().flat_map(|&passage| verbatim::runs(susp, src, passage, length)));
            if !runs.is_empty() {
                return runs;
            }
        }
        let takes_summary = match self.version {
            Version::V2014 => was_summary,
            Version::V2015 => !summary.is_empty() && is_summary(&summary),
        };
        if takes_summary { summary } else { normal }
    }
}

fn to_alignment(block: &UnitRanges, susp: &Units, src: &Units) -> Alignment {
    let span = |spans: &[ByteSpan]| ByteSpan::new(spans[0].start, spans[spans.len() - 1].end);
    Alignment { susp: span(&susp.spans[block.susp.clone()]), src: span(&src.spans[block.src.clone()]) }
}

fn explain(name: &'static str, alignments: &[Alignment], susp: &Text, src: &Text) -> ExplainedStep {
    let passages = to_passages(susp, src, alignments.iter().copied());
    let line = |Passage { susp, src, .. }: &Passage| {
        format!("suspicious {}+{}, source {}+{}", susp.offset, susp.length, src.offset, src.length)
    };
    ExplainedStep { name, data: json!(passages), lines: passages.iter().map(line).collect() }
}

#[cfg(test)]
mod tests;
