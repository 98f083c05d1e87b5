//! Where a passage starts and ends: between words, and then inside them.

use std::ops::Range;

use super::chain::{RepeatedWord, WordChain};
use super::kinds::ReuseKind;
use super::texts::{NumberedText, NumberedTexts};
use crate::Alignment;
use crate::text::Region;
use crate::text::refine_to_characters;
use plagbench_text::Stop;

/// Each word between a border in the source and where the chain points costs this many nats, in a copy and otherwise.
const COPY_SLIP: f32 = 2.0;
const SLIP: f32 = 0.4;
/// No cut is good enough to pay for a slip of more words than this.
const LONGEST_SLIP: usize = 15;

/// How unlikely a passage is to start or end just before word `cut`, in nats.
pub(super) fn cut_cost(text: &NumberedText, cut: usize) -> f32 {
    let Some(word) = text.words.get(cut) else { return 0.0 };
    match (word.gap.stop, word.gap.line_breaks) {
        (_, 2..) => 0.0,
        // Text that was pasted into the middle of a word.
        (Stop::Sentence, _) if word.gap.glued => 0.5,
        (Stop::None, _) if word.gap.glued && word.capital => 0.5,
        (Stop::Sentence, 1) => 0.7,
        (Stop::Sentence, _) => 1.5,
        (stop, _) if stop == Stop::Clause || word.capital => 4.0,
        _ => 6.0,
    }
}

/// The source words of a chain that keeps to one place: `links`, and as many more as it left unlinked at each end.
pub(super) fn counterpart(src: &NumberedText, chain: &WordChain, links: &[RepeatedWord]) -> Range<usize> {
    let [first, middle, last] = [0, links.len() / 2, links.len() - 1].map(|link| links[link]);
    let places = links.iter().map(|link| link.src);
    let start = places.clone().fold(first.src.saturating_sub(first.susp - chain.susp.start), usize::min);
    let end = places.map(|place| place + 1).fold(last.src + (chain.susp.end - last.susp), usize::max).min(src.len());
    let slip = if chain.kind == ReuseKind::Copy { COPY_SLIP } else { SLIP };
    let snap = |aim: usize, lowest: usize, highest: usize| {
        let cost = |cut: usize| cut_cost(src, cut) + slip * cut.abs_diff(aim) as f32;
        let cuts = aim.saturating_sub(LONGEST_SLIP).max(lowest)..=highest.min(aim + LONGEST_SLIP);
        cuts.min_by(|&a, &b| cost(a).total_cmp(&cost(b))).expect("the aim itself is allowed")
    };
    snap(start, 0, middle.src)..snap(end, middle.src + 1, src.len())
}

/// The passage in bytes. Only a copy's borders can lie inside words.
pub(super) fn to_bytes(raw: [&str; 2], texts: &NumberedTexts, chain: &WordChain, src: Range<usize>) -> Alignment {
    let (words, susp) = ([texts.susp.words, texts.src.words], chain.susp.clone());
    match chain.kind {
        ReuseKind::Copy => refine_to_characters(raw, words, &Region { susp, src }),
        _ => Alignment { susp: words[0].bytes(&susp), src: words[1].bytes(&src) },
    }
}
