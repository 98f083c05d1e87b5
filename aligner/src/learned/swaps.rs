//! Keeps apart paragraphs that were copied in another order. Each is a case of its own, whatever the forests say.

use super::evidence::Evidence;
use super::near_copies::NearCopy;
use super::prepared::PreparedText;
use super::select::Judged;
use std::ops::Range;

/// A paragraph's near-copy needs this much evidence, about 25 words, and this identity.
const EVIDENCE: usize = 100;
const IDENTITY: f32 = 0.85;
/// Its ends may be this many words from the paragraph's, where the neighbours' words agree by chance.
const SLACK: usize = 2;

/// The passage's paragraphs, if it consists of nothing but copied paragraphs in another order, or else the passage.
pub(super) fn separate(evidence: &Evidence, passage: Judged) -> Vec<Judged> {
    let copies = evidence.copies.touching(&passage.found.susp);
    let is_paragraph = |copy: &NearCopy| {
        copy.evidence >= EVIDENCE
            && copy.identity >= IDENTITY
            && has_paragraph_ends(&evidence.pair.susp, &copy.found.susp)
            && has_paragraph_ends(&evidence.pair.src, &copy.found.src)
    };
    let copied: usize = copies.iter().map(|copy| copy.found.susp.len() + SLACK).sum();
    let is_swapped = copies.array_windows().any(|[first, second]| second.found.src.start < first.found.src.start);
    let is_inside = |copy: &NearCopy| {
        passage.found.susp.start <= copy.found.susp.start && copy.found.susp.end <= passage.found.susp.end
    };
    if is_swapped
        && copied >= passage.found.susp.len()
        && copies.iter().all(|copy| is_paragraph(copy) && is_inside(copy))
    {
        copies.iter().map(|copy| Judged { found: copy.found.clone(), ..passage }).collect()
    } else {
        vec![passage]
    }
}

fn has_paragraph_ends(text: &PreparedText, words: &Range<usize>) -> bool {
    let is_near_line_break = |cut: usize| {
        (cut.saturating_sub(SLACK)..=cut + SLACK)
            .any(|cut| text.words.gap(cut).line_breaks > u8::from(text.is_hard_wrapped()))
    };
    is_near_line_break(words.start) && is_near_line_break(words.end)
}
