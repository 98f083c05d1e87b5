//! Where candidates overlap on the suspicious side, keeps one of them.

use std::ops::Range;

use super::Version;
use super::extension::UnitRanges;
use super::vectors::UnitVectors;

/// Two candidates above this quality are both copies, and length decides.
const NEAR_PERFECT: f64 = 0.99;

pub(super) fn resolve(mut candidates: Vec<UnitRanges>, vectors: &UnitVectors, version: Version) -> Vec<UnitRanges> {
    candidates.sort_by_key(|candidate| candidate.susp.start);
    let mut kept = Vec::new();
    let mut rest = &candidates[..];
    while let Some(mut current) = rest.split_off_first() {
        loop {
            let (others, later) = rest.split_at(rest.partition_point(|other| other.susp.start < current.susp.end));
            if others.is_empty() {
                break;
            }
            (current, rest) = (winner(current, others, vectors, version), later);
        }
        kept.push(current.clone());
    }
    kept
}

/// The candidate that stays, of `current` and the `others` that overlap it.
fn winner<'a>(
    current: &'a UnitRanges,
    others: &'a [UnitRanges],
    vectors: &UnitVectors,
    version: Version,
) -> &'a UnitRanges {
    let current_cosines = best_cosines(current, vectors);
    let (mut winner, mut best_quality) = (current, 0.0);
    for other in others {
        let current_quality = quality(&current_cosines, &current.susp, &other.susp);
        let other_quality = quality(&best_cosines(other, vectors), &other.susp, &current.susp);
        let both_copies = current_quality > NEAR_PERFECT && other_quality > NEAR_PERFECT;
        let qualifies =
            if both_copies { other.susp.len() > current.susp.len() } else { other_quality > current_quality };
        if qualifies && other_quality > best_quality {
            (winner, best_quality) = (other, other_quality);
        } else if !qualifies && both_copies && version == Version::V2015 && current_quality > best_quality {
            (winner, best_quality) = (current, current_quality);
        }
    }
    winner
}

/// For each suspicious unit of the block, its best cosine with a source unit of the block.
fn best_cosines(block: &UnitRanges, vectors: &UnitVectors) -> Vec<f64> {
    let mut row = Vec::new();
    let best = |susp| {
        vectors.compare(susp, block.src.clone(), &mut row);
        block.src.clone().zip(&row).map(|(src, &overlap)| vectors.cosine(susp, src, overlap)).fold(0.0, f64::max)
    };
    block.susp.clone().map(best).collect()
}

/// O + (1 - O) M, where O is the mean over the units that `other` has too, and M the mean over the rest.
fn quality(cosines: &[f64], units: &Range<usize>, other: &Range<usize>) -> f64 {
    let mean = |shared: bool| {
        let chosen = units.clone().zip(cosines).filter(|(unit, _)| other.contains(unit) == shared);
        let (sum, count) = chosen.fold((0.0, 0), |(sum, count), (_, cosine)| (sum + cosine, count + 1));
        sum / f64::from(count.max(1))
    };
    let shared = mean(true);
    shared + (1.0 - shared) * mean(false)
}
