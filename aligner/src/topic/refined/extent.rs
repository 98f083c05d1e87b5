//! Which part of the source a trail stands for.

use std::ops::Range;

use super::borders::{counterpart, cut_cost};
use super::texts::Texts;
use super::trails::Trail;

/// In nats, what each source word between two links costs.
const SPREAD: f32 = 0.025;
/// A trail is a summary if its core is this many times longer, or has less than this gain for each of its words.
const COMPRESSION: f32 = 2.0;
const LEAST_GAIN: f32 = 0.7;
/// In words, how far from its core a summary's source may reach.
const FARTHEST: usize = 3000;
/// The share of a passage's content words that are expected from the summary alone, and from all that is known.
const FROM_SUMMARY: f32 = 0.15;
const FROM_SUBJECT: f32 = 0.3;
/// The frequency that a content word is taken to have off the subject, beside that in the honest suspicious text.
const OFF_SUBJECT: f32 = 0.0005;
/// Keeps a short honest text from making each of its words look frequent.
const HONEST_PADDING: f32 = 200.0;
const SUBJECT_CUT_WEIGHT: f32 = 2.0;

pub(super) fn source_words(texts: &Texts, trail: &Trail) -> Range<usize> {
    let core = core(trail);
    let links: Vec<_> = trail.links.iter().copied().filter(|link| core.contains(&link.src)).collect();
    let (words, gain) = (trail.susp.len() as f32, links.iter().map(|link| link.gain).sum::<f32>());
    if core.len() as f32 > COMPRESSION * words || gain < LEAST_GAIN * words {
        subject(texts, trail, core.start.saturating_sub(FARTHEST)..texts.src.len().min(core.end + FARTHEST))
    } else {
        counterpart(&texts.src, trail, &links)
    }
}

/// The source words between a trail's links, without the stray links that gain less than their distance costs.
pub(super) fn core(trail: &Trail) -> Range<usize> {
    let mut links = trail.links.clone();
    links.sort_by_key(|link| link.src);
    let approach = |link: usize| SPREAD * (links[link].src - links[link.saturating_sub(1)].src) as f32;
    let scores: Vec<f32> = (0..links.len()).map(|link| links[link].gain - approach(link)).collect();
    let best = best_stretch(&scores, |first| -approach(first), |_| 0.0);
    links[best.start].src..links[best.end - 1].src + 1
}

/// The stretch within `bounds` that holds a summary's links and keeps to its subject.
///
/// The subject's vocabulary is at first the summary's. In each further round it takes in the stretch found so far.
fn subject(texts: &Texts, trail: &Trail, bounds: Range<usize>) -> Range<usize> {
    let count = |stems: &[u32]| {
        let mut counts = vec![0.0_f32; texts.stems.len()];
        stems.iter().filter(|&&stem| texts.is_content(stem)).for_each(|&stem| counts[stem as usize] += 1.0);
        let total: f32 = counts.iter().sum();
        (counts, total)
    };
    let (summary, summary_size) = count(&texts.susp.stems[trail.susp.clone()]);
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
        for link in trail.links.iter().filter(|link| bounds.contains(&link.src)) {
            scores[link.src - bounds.start] += link.gain;
        }
        let cut = |at: usize| SUBJECT_CUT_WEIGHT * cut_cost(&texts.src, bounds.start + at);
        let best = best_stretch(&scores, cut, cut);
        found = bounds.start + best.start..bounds.start + best.end;
    }
    found
}

/// The stretch with the highest sum of scores, less the costs of its ends. It is empty only if `scores` is.
fn best_stretch(scores: &[f32], start_cost: impl Fn(usize) -> f32, end_cost: impl Fn(usize) -> f32) -> Range<usize> {
    let (mut start, mut sum) = (0, f32::NEG_INFINITY);
    let (mut best, mut best_sum) = (0..0, f32::NEG_INFINITY);
    for (at, score) in scores.iter().enumerate() {
        if -start_cost(at) > sum {
            (start, sum) = (at, -start_cost(at));
        }
        sum += score;
        if sum - end_cost(at + 1) > best_sum {
            (best, best_sum) = (start..at + 1, sum - end_cost(at + 1));
        }
    }
    best
}
