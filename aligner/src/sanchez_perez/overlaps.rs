//! Where candidates overlap on the suspicious side, keeps one of them.

use std::ops::Range;

use super::Version;
use super::extension::Block;
use super::vectors::Vectors;

/// Two candidates above this quality are both copies, and length decides.
const NEAR_PERFECT: f64 = 0.99;

pub(super) fn resolve(mut candidates: Vec<Block>, vectors: &Vectors, version: Version) -> Vec<Block> {
    candidates.sort_by_key(|candidate| candidate.susp.start);
    let mut kept = Vec::new();
    let mut rest = &candidates[..];
    while let Some(mut holder) = rest.split_off_first() {
        loop {
            let (rivals, later) = rest.split_at(rest.partition_point(|rival| rival.susp.start < holder.susp.end));
            if rivals.is_empty() {
                break;
            }
            (holder, rest) = (winner(holder, rivals, vectors, version), later);
        }
        kept.push(holder.clone());
    }
    kept
}

fn winner<'a>(holder: &'a Block, rivals: &'a [Block], vectors: &Vectors, version: Version) -> &'a Block {
    let holder_cosines = best_cosines(holder, vectors);
    let (mut winner, mut bar) = (holder, 0.0);
    for rival in rivals {
        let holder_quality = quality(&holder_cosines, &holder.susp, &rival.susp);
        let rival_quality = quality(&best_cosines(rival, vectors), &rival.susp, &holder.susp);
        let both_copies = holder_quality > NEAR_PERFECT && rival_quality > NEAR_PERFECT;
        let qualifies = if both_copies { rival.susp.len() > holder.susp.len() } else { rival_quality > holder_quality };
        if qualifies && rival_quality > bar {
            (winner, bar) = (rival, rival_quality);
        } else if !qualifies && both_copies && version == Version::V2015 && holder_quality > bar {
            (winner, bar) = (holder, holder_quality);
        }
    }
    winner
}

/// For each suspicious unit of the block, its best cosine with a source unit of the block.
fn best_cosines(block: &Block, vectors: &Vectors) -> Vec<f64> {
    let mut row = Vec::new();
    let best = |susp| {
        vectors.compare(susp, block.src.clone(), &mut row);
        block.src.clone().zip(&row).map(|(src, &likeness)| vectors.cosine(susp, src, likeness)).fold(0.0, f64::max)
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
