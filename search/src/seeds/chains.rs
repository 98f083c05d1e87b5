//! Weighs the hits of each pair. Hits that follow each other in both texts form a chain, and add up.

use std::cmp::Reverse;

use serde::{Deserialize, Serialize};

use super::{Hit, Thresholds, UNITS_PER_BIT};
use crate::roles::TextRole;
use crate::spans::{CharRange, CharRanges};
use crate::{DecodeError, parts};

/// A hit continues a chain if it starts within so many code points of its last hit, in both texts.
const LONGEST_STEP: u32 = 400;
/// What it costs that a chain goes on after other words.
const GAP_BITS: u32 = 8;
/// A hit is compared with so many hits before it.
const LOOK_BACK: usize = 12;
/// A document holds a source whole if their hits cover so many tenths of it.
const WHOLE_TENTHS: u64 = 8;

/// What the seeds say about one document, as far as one part of the hits goes.
#[derive(Serialize, Deserialize)]
pub(crate) struct SharedSeeds {
    pub document: u32,
    pub boilerplate: CharRanges,
    pub sources: Vec<SharedSource>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct SharedSource {
    pub source: u32,
    /// The weight of the best chain, without boilerplate.
    pub weight: u32,
    pub is_duplicate: bool,
    pub is_whole: bool,
    /// The text of the document that is in hits, without boilerplate.
    pub matched: CharRanges,
}

impl SharedSeeds {
    /// Keeps the strong sources, and so many of the best others.
    pub fn keep_best(&mut self, thresholds: Thresholds, weak_sources: usize) {
        let is_strong = |it: &SharedSource| it.is_duplicate || it.is_whole || it.weight >= thresholds.strong;
        self.sources.sort_unstable_by_key(|it| (!is_strong(it), Reverse(it.weight), it.source));
        self.sources.truncate(self.sources.partition_point(is_strong) + weak_sources);
        self.sources.retain(|it| is_strong(it) || it.weight >= thresholds.weak);
    }
}

/// A [`SharedSeeds`] for each document that has hits in `inputs`. `weak_sources` tells how many of those a document keeps.
pub(crate) fn weigh(
    inputs: Vec<Vec<u8>>,
    roles: &[TextRole],
    thresholds: Thresholds,
    weak_sources: impl Fn(TextRole) -> usize,
) -> Result<Vec<u8>, DecodeError> {
    let mut hits = Vec::<Hit>::new();
    inputs.into_iter().try_for_each(|input| parts::for_each(&input, |hit| hits.push(hit)))?;
    hits.sort_unstable_by_key(|hit| u64::from(hit.document) << 32 | u64::from(hit.source));
    let mut part = Vec::new();
    for hits in hits.chunk_by_mut(|a, b| a.document == b.document) {
        let (document, weak_sources) = (hits[0].document, weak_sources(roles[hits[0].document as usize]));
        let boilerplate = hits.iter().filter(|hit| hit.is_boilerplate && hit.length > 0).map(Hit::span).collect();
        let pairs = hits.chunk_by_mut(|a, b| a.source == b.source);
        // Nearly all pairs have one hit, by chance.
        let pairs = pairs.filter(|hits| hits.len() > 1 || hits[0].length == 0);
        let sources = pairs.map(|hits| weigh_pair(hits, roles, thresholds)).collect();
        let mut shared = SharedSeeds { document, boilerplate, sources };
        shared.keep_best(thresholds, weak_sources);
        if !(shared.sources.is_empty() && shared.boilerplate.is_empty()) {
            parts::append(&mut part, &shared);
        }
    }
    Ok(part)
}

fn weigh_pair(hits: &mut [Hit], roles: &[TextRole], thresholds: Thresholds) -> SharedSource {
    hits.sort_unstable();
    let (source, is_duplicate) = (hits[0].source, hits.iter().any(|hit| hit.length == 0));
    let placed = || hits.iter().filter(|hit| hit.length > 0);
    let own = Vec::from_iter(placed().filter(|hit| !hit.is_boilerplate).copied());
    let in_source = CharRanges::from_iter(placed().map(|hit| Hit { start: hit.source_start, ..*hit }.span()));
    let covered: u64 = in_source.iter().map(|span| u64::from(span.len())).sum();
    SharedSource {
        source,
        weight: best_chain(&own, thresholds.seed),
        is_duplicate,
        is_whole: is_duplicate || 10 * covered >= WHOLE_TENTHS * u64::from(roles[source as usize].chars),
        matched: own.iter().map(Hit::span).collect(),
    }
}

/// The weight of the best chain among `hits`, which are sorted. A hit adds the share of a seed's weight that is new.
fn best_chain(hits: &[Hit], seed_weight: u32) -> u32 {
    let mut weights = Vec::<u32>::with_capacity(hits.len());
    for (place, hit) in hits.iter().enumerate() {
        let continued = |(earlier, weight): (&Hit, &u32)| {
            let (step, source_step) = (hit.start - earlier.start, hit.source_start.abs_diff(earlier.source_start));
            let new = hit.span().end.saturating_sub(earlier.span().end).min(hit.length.into()).min(source_step * 2);
            let gap = if step > u32::from(earlier.length) + 2 { UNITS_PER_BIT * GAP_BITS } else { 0 };
            (step > 0 && step.max(source_step) <= LONGEST_STEP)
                .then(|| (weight + seed_weight * new / u32::from(hit.length)).saturating_sub(gap))
        };
        let earlier = hits[..place].iter().zip(&weights).rev().take(LOOK_BACK);
        weights.push(earlier.filter_map(continued).fold(seed_weight, u32::max));
    }
    weights.into_iter().max().unwrap_or(0)
}

impl Hit {
    fn span(&self) -> CharRange {
        CharRange { start: self.start, end: self.start + u32::from(self.length) }
    }
}
