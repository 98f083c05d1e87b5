//! Joins neighbouring trails that are pieces of one passage.

use super::extent::core;
use super::manners::Manner;
use super::texts::Text;
use super::trails::Trail;

/// The honest words allowed between two pieces: this many, plus a share of the pieces' words, up to a limit.
const GAP: f32 = 35.0;
const GAP_SHARE: f32 = 0.4;
const WIDEST_GAP: f32 = 120.0;
/// The source words allowed between two pieces, for each word of theirs.
const SOURCE_GAP_SHARE: f32 = 2.0;
/// Within a paragraph, a piece of up to this many words may come from as far as [`FAR`] words away, as in a digest.
const SHORT: f32 = 100.0;
const FAR: f32 = 1500.0;

/// `trails` are in the order of the suspicious text.
pub(super) fn join(susp: &Text, trails: &[Trail]) -> Vec<Trail> {
    let mut joined: Vec<Trail> = Vec::from_iter(trails.first().cloned());
    for [before, trail] in trails.array_windows() {
        let passage = joined.last_mut().expect("it holds the trail before");
        if belong_together(susp, before, trail, passage.susp.len() + trail.susp.len()) {
            passage.manner = passage.manner.max(trail.manner).max(Manner::Paraphrase);
            passage.susp.end = trail.susp.end;
            passage.evidence += trail.evidence;
            passage.links.extend(&trail.links);
        } else {
            joined.push(trail.clone());
        }
    }
    joined
}

fn belong_together(susp: &Text, first: &Trail, second: &Trail, words: usize) -> bool {
    let between = &susp.words[first.susp.end..=second.susp.start];
    if (between.len() - 1) as f32 > WIDEST_GAP.min(GAP + GAP_SHARE * words as f32) {
        return false;
    }
    let (a, b) = (core(first), core(second));
    let apart = a.start.max(b.start).saturating_sub(a.end.min(b.end)) as f32;
    let is_digest =
        first.susp.len().min(second.susp.len()) as f32 <= SHORT && between.iter().all(|word| word.gap.line_breaks < 2);
    apart <= FAR && (is_digest || apart <= SOURCE_GAP_SHARE * words as f32)
}
