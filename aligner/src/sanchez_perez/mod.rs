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

use extension::Block;
use seeds::Seeds;
use serde_json::json;
use units::Unit;
use vectors::Vectors;

use crate::{Alignment, ByteSpan, Detection, Document, Method, Refusal, Stage, Text};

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
    type Prepared = ();

    fn prepare(&self, _: &Text) -> Result<(), Refusal> {
        Ok(())
    }

    fn size_in_bytes(_: &()) -> usize {
        0
    }

    fn preparation_key(&self) -> String {
        String::new()
    }

    fn align(
        &self,
        susp: &Document<()>,
        src: &Document<()>,
        stages: Option<&mut Vec<Stage>>,
    ) -> Result<Vec<Detection>, Refusal> {
        Ok(self.find(&susp.text, &src.text, stages)?.into_iter().map(Detection::from).collect())
    }
}

impl SanchezPerez {
    fn find(&self, susp: &Text, src: &Text, stages: Option<&mut Vec<Stage>>) -> Result<Vec<Alignment>, Refusal> {
        let units = units::split([susp, src], self.version, self.min_tokens);
        let vectors = Vectors::new(&units);
        let seeds = Seeds::find(&vectors, self.seed_cosine, self.seed_dice)?;
        let passages = |gap| -> Result<Vec<Alignment>, Refusal> {
            let blocks = overlaps::resolve(extension::extend(self, &vectors, &seeds, gap)?, &vectors, self.version);
            Ok(blocks.iter().map(|block| to_alignment(block, &units.susp, &units.src)).collect())
        };
        let (normal, summary) = (passages(self.gap)?, passages(self.summary_gap)?);
        if let Some(stages) = stages {
            let (susp_units, src_units, seeds) = (units.susp.len(), units.src.len(), seeds.count());
            stages.push(Stage {
                name: "seeds",
                data: json!({"susp_sentences": susp_units, "source_sentences": src_units, "seeds": seeds}),
                lines: vec![format!("{seeds} among {susp_units} suspicious and {src_units} source sentences")],
            });
            stages.push(explain("passages", &normal, susp, src));
            stages.push(explain("summary_passages", &summary, susp, src));
        }
        Ok(self.choose(normal, summary, susp, src))
    }
}

impl SanchezPerez {
    /// Picks between the passages grown with the normal gap and with the summary gap.
    fn choose(&self, mut normal: Vec<Alignment>, mut summary: Vec<Alignment>, susp: &str, src: &str) -> Vec<Alignment> {
        let is_long = |text: &str, span: ByteSpan| chars(text, span) >= self.min_length;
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

fn to_alignment(block: &Block, susp: &[Unit], src: &[Unit]) -> Alignment {
    let span = |units: &[Unit]| ByteSpan::new(units[0].span.start, units[units.len() - 1].span.end);
    Alignment { susp: span(&susp[block.susp.clone()]), src: span(&src[block.src.clone()]) }
}

fn chars(text: &str, span: ByteSpan) -> usize {
    text[span.range()].chars().count()
}

fn explain(name: &'static str, passages: &[Alignment], susp: &Text, src: &Text) -> Stage {
    let (mut data, mut lines) = (Vec::new(), Vec::new());
    for crate::Passage { susp, src, .. } in crate::span::to_passages(susp, src, passages.to_vec()) {
        lines.push(format!("suspicious {}+{}, source {}+{}", susp.offset, susp.length, src.offset, src.length));
        data.push(json!({
            "this_offset": susp.offset, "this_length": susp.length,
            "source_offset": src.offset, "source_length": src.length,
        }));
    }
    Stage { name, data: data.into(), lines }
}

#[cfg(test)]
mod tests;
