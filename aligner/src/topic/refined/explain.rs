//! The stage that `align --explain` shows after the paper's.

use serde_json::json;

use super::candidate::RefinedCandidate;
use crate::topic::explain::or_else;
use crate::{ExplainedStep, Text};

pub(super) fn candidates(susp: &Text, src: &Text, candidates: &[RefinedCandidate]) -> ExplainedStep {
    let susp = candidates.iter().map(|candidate| susp.char_span(candidate.alignment.susp));
    let src = candidates.iter().map(|candidate| src.char_span(candidate.alignment.src));
    let (mut data, mut lines) = (Vec::new(), Vec::new());
    for ((candidate, susp), src) in candidates.iter().zip(susp).zip(src) {
        let mut row = json!(candidate);
        (row["this_offset"], row["this_length"]) = (susp.offset.into(), susp.length.into());
        (row["source_offset"], row["source_length"]) = (src.offset.into(), src.length.into());
        lines.push(format!(
            "{}: suspicious offset {}, source offset {}; {} of {} words, evidence {:.1}, {} by the topics",
            if candidate.kept { "kept" } else { "rejected" },
            susp.offset,
            src.offset,
            row["kind"].as_str().unwrap_or_default(),
            candidate.words,
            candidate.evidence,
            if candidate.aligned_by_topics { "aligned" } else { "not aligned" },
        ));
        data.push(row);
    }
    let lines = or_else(lines, "the texts share too few words in any one place".to_owned());
    ExplainedStep { name: "chains", data: data.into(), lines }
}
