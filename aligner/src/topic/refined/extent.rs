//! Which part of the source a chain stands for.

use std::ops::Range;

use super::borders::{counterpart, cut_cost};
use super::chain::WordChain;
use super::texts::NumberedTexts;
use crate::text::best_stretch;

/// A chain is a summary if its core is this many times longer, or has less than this gain for each of its words.
const COMPRESSION: f32 = 2.0;
const LEAST_GAIN: f32 = 0.7;
/// A summary's source may reach this many words from its core.
const FARTHEST: usize = 3000;
/// The share of a passage's content words that are expected from the summary alone, and from all that is known.
const FROM_SUMMARY: f32 = 0.15;
const FROM_SUBJECT: f32 = 0.3;
/// The frequency that a content word is taken to have off the subject, beside that in the honest suspicious text.
const OFF_SUBJECT: f32 = 0.0005;
/// Keeps a short honest text from making each of its words look frequent.
const HONEST_PADDING: f32 = 200.0;
const SUBJECT_CUT_WEIGHT: f32 = 2.0;

pub(super) fn source_words(texts: &NumberedTexts, chain: &WordChain) -> Range<usize> {
    let core = chain.core();
    let links: Vec<_> = chain.links.iter().copied().filter(|link| core.contains(&link.src)).collect();
    let (words, gain) = (chain.susp.len() as f32, links.iter().map(|link| link.gain).sum::<f32>());
    if core.len() as f32 > COMPRESSION * words || gain < LEAST_GAIN * words {
        subject(texts, chain, core.start.saturating_sub(FARTHEST)..texts.src.len().min(core.end + FARTHEST))
    } else {
        counterpart(&texts.src, chain, &links)
    }
}

/// The stretch within `bounds` that holds a summary's links and keeps to its subject.
///
/// The subject's vocabulary is at first the summary's. In each further round it takes in the stretch found so far.
fn subject(texts: &NumberedTexts, chain: &WordChain, bounds: Range<usize>) -> Range<usize> {
    let count = |stems: &[u32]| {
        let mut counts = vec![0.0_f32; texts.stems.len()];
        stems.iter().filter(|&&stem| texts.is_content(stem)).for_each(|&stem| counts[stem as usize] += 1.0);
        let total: f32 = counts.iter().sum();
        (counts, total)
    };
    let (summary, summary_size) = count(&texts.susp.stems[chain.susp.clone()]);
    let susp_size: f32 = texts.stems.iter().filter(|stem| stem.is_content).map(|stem| stem.counts[0]).sum();
    let honest_size = susp_size - summary_size + HONEST_PADDING;
    let mut found = 0..0;
    for share in [FROM_SUMMARY, FROM_SUBJECT, FROM_SUBJECT] {
        let (known, known_size) = count(&texts.src.stems[found.clone()]);
        let score = |word: usize| {
            let stem = texts.src.stems[word] as usize;
            let others = summary[stem] + known[stem] - f32::from(found.contains(&word));
            let on_subject = others / (summary_size + known_size + 1.0);
            let off_subject = OFF_SUBJECT + (texts.stems[stem].counts[0] - summary[stem]) / honest_size;
            if texts.stems[stem].is_content { libm::logf(1.0 - share + share * on_subject / off_subject) } else { 0.0 }
        };
        let mut scores: Vec<f32> = bounds.clone().map(score).collect();
        for link in chain.links.iter().filter(|link| bounds.contains(&link.src)) {
            scores[link.src - bounds.start] += link.gain;
        }
        let cut = |at: usize| SUBJECT_CUT_WEIGHT * cut_cost(&texts.src, bounds.start + at);
        let best = best_stretch(&scores, cut, cut);
        found = bounds.start + best.start..bounds.start + best.end;
    }
    found
}
