//! Joins neighbouring chains that are pieces of one passage.

use super::chain::WordChain;
use super::kinds::ReuseKind;
use super::texts::NumberedText;

/// The honest words allowed between two pieces: this many, plus a share of the pieces' words, up to a limit.
const GAP: f32 = 35.0;
const GAP_SHARE: f32 = 0.4;
const WIDEST_GAP: f32 = 120.0;
/// The source words allowed between two pieces, for each word of theirs.
const SOURCE_GAP_SHARE: f32 = 2.0;
/// Within a paragraph, a piece of up to this many words may come from as far as [`FAR`] words away, as in a digest.
const SHORT: f32 = 100.0;
const FAR: f32 = 1500.0;

/// `chains` are in the order of the suspicious text.
pub(super) fn join(susp: &NumberedText, chains: &[WordChain]) -> Vec<WordChain> {
    let mut joined: Vec<WordChain> = Vec::from_iter(chains.first().cloned());
    for [before, chain] in chains.array_windows() {
        let passage = joined.last_mut().expect("it holds the chain before");
        if belong_together(susp, before, chain, passage.susp.len() + chain.susp.len()) {
            passage.kind = passage.kind.max(chain.kind).max(ReuseKind::Paraphrase);
            passage.susp.end = chain.susp.end;
            passage.evidence += chain.evidence;
            passage.links.extend(&chain.links);
        } else {
            joined.push(chain.clone());
        }
    }
    joined
}

fn belong_together(susp: &NumberedText, first: &WordChain, second: &WordChain, words: usize) -> bool {
    let between = &susp.words[first.susp.end..=second.susp.start];
    if (between.len() - 1) as f32 > WIDEST_GAP.min(GAP + GAP_SHARE * words as f32) {
        return false;
    }
    let (a, b) = (first.core(), second.core());
    let apart = a.start.max(b.start).saturating_sub(a.end.min(b.end)) as f32;
    let is_digest = first.susp.len().min(second.susp.len()) as f32 <= SHORT
        && between.iter().all(|word| !word.gap.has_blank_line());
    apart <= FAR && (is_digest || apart <= SOURCE_GAP_SHARE * words as f32)
}
