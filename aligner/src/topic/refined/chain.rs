//! A chain of shared words, which is what the search finds and the later steps refine.

use std::ops::Range;

use super::kinds::ReuseKind;
use crate::text::densest_stretch;

/// Each source word between two links costs this many nats.
const SPREAD: f32 = 0.025;

/// A suspicious word and the source word that it repeats.
#[derive(Clone, Copy, Debug)]
pub(super) struct RepeatedWord {
    pub susp: usize,
    pub src: usize,
    pub gain: f32,
}

/// A stretch of suspicious words that is better explained as reuse than as honest text.
#[derive(Clone, Debug)]
pub(super) struct WordChain {
    pub kind: ReuseKind,
    pub susp: Range<usize>,
    /// By how many nats it is better explained.
    pub evidence: f32,
    /// The links are in the order of the suspicious text, and there is at least one.
    pub links: Vec<RepeatedWord>,
}

impl WordChain {
    /// The source words between the links, without the stray links that gain less than their distance costs.
    pub fn core(&self) -> Range<usize> {
        let mut links = self.links.clone();
        links.sort_by_key(|link| link.src);
        let gains: Vec<f32> = links.iter().map(|link| link.gain).collect();
        let best = densest_stretch(&gains, |at| SPREAD * (links[at].src - links[at.saturating_sub(1)].src) as f32);
        links[best.start].src..links[best.end - 1].src + 1
    }
}
