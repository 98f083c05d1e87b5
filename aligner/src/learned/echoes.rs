//! How much of each suspicious unit is found again at its lead, and in the whole source.

use std::ops::Range;

use super::index::Index;
use super::leads::{Lead, leads};
use super::pair::{CONTENT, Match, Pair};
use super::sums::{overlap, share, shares};
use super::terms::{Bag, LAYERS, STEM, Terms};

/// All shares are of the suspicious unit's weight.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Echo {
    pub lead: Lead,
    pub in_unit: [f32; LAYERS],
    /// In the lead and its neighbours.
    pub in_window: [f32; LAYERS],
    pub in_source: [f32; LAYERS],
    /// The shares of the unit's words, and of its content words, that the window has in the same order.
    pub in_order: [f32; 2],
    /// The share of the lead's stems that the suspicious unit holds.
    pub returned: f32,
    /// In words, the longest copy that reaches into the unit.
    pub longest_copy: usize,
    /// The share of the unit's words that lie in that copy.
    pub copied: f32,
}

pub(super) fn echoes(pair: &Pair, index: &Index, copies: &[Match], bag: &mut Bag) -> Vec<Echo> {
    let mut masks = vec![0; pair.term_count];
    let echo = |(unit, mut lead): (usize, Lead)| {
        let words = pair.susp.around(unit, 0);
        let (terms, weights) = (&pair.susp.terms[words.clone()], pair.susp.weights(words.clone()));
        let in_source = std::array::from_fn(|layer| {
            terms.iter().map(|word| word.weights[layer] * f32::from(index.holds(word.numbers[layer]))).sum()
        });
        let reaching = copies[copies.partition_point(|copy| copy.susp.end <= words.start)..].iter();
        let copy = reaching.take_while(|copy| copy.susp.start < words.end).max_by_key(|copy| copy.susp.len());
        let copied = copy.map_or(0, |copy| overlap(&copy.susp, &words)) as f32 / words.len() as f32;
        // Where the source repeats a sentence, only the copy knows which occurrence is meant.
        if let Some(copy) = copy.filter(|_| copied > 0.8) {
            lead.src_unit = pair.src.unit_of[copy.src.start + words.start.midpoint(words.end) - copy.susp.start];
        }
        let (best, window) = (pair.src.around(lead.src_unit, 0), &pair.src.terms[pair.src.around(lead.src_unit, 1)]);
        let shared = bag.shared(terms, &pair.src.terms[best.clone()]);
        Echo {
            lead,
            in_unit: shares(shared, weights),
            in_window: shares(bag.shared(terms, window), weights),
            in_source: shares(in_source, weights),
            in_order: in_order(terms, window, &mut masks),
            returned: share(shared[STEM], pair.src.weights(best)[STEM]),
            longest_copy: copy.map_or(0, |copy| copy.susp.len()),
            copied,
        }
    };
    leads(pair, index).into_iter().enumerate().map(echo).collect()
}

/// Longest common subsequences of stems, with a bit for each word of the unit (Crochemore et al., 2001).
///
/// `masks` is by stem, and is left as zeros.
fn in_order(unit: &[Terms], window: &[Terms], masks: &mut [u64]) -> [f32; 2] {
    let stem = |word: &Terms| word.numbers[STEM] as usize;
    let mut counted = [0u64; 2];
    for (at, word) in unit.iter().enumerate() {
        masks[stem(word)] |= 1 << at;
        counted = [counted[0] | 1 << at, counted[1] | u64::from(word.weights[STEM] >= CONTENT) << at];
    }
    let shares = counted.map(|counted| {
        let unmatched = window.iter().fold(u64::MAX, |row, word| {
            let matches = row & masks[stem(word)] & counted;
            row.wrapping_add(matches) | (row & !matches)
        });
        share(unmatched.count_zeros() as f32, counted.count_ones() as f32)
    });
    unit.iter().for_each(|word| masks[stem(word)] = 0);
    shares
}

/// The stretch of the source that most of these units point to, each with the say that `trust` gives it.
pub(super) fn locate(pair: &Pair, echoes: &[Echo], units: Range<usize>, trust: impl Fn(usize) -> f32) -> Match {
    let susp = pair.susp.words_of(units.clone());
    let vote = |unit: usize| {
        let Echo { lead, copied, .. } = &echoes[unit];
        (pair.src.around(lead.src_unit, 0), trust(unit) * (lead.votes + 10.0 * copied))
    };
    let mut votes: Vec<_> = units.map(vote).collect();
    votes.sort_by_key(|(words, _)| words.start);
    // Each source word must be paid for, so that a stray vote cannot stretch a long passage.
    let price = 0.25 * votes.iter().map(|&(_, weight)| f64::from(weight)).sum::<f64>() / susp.len() as f64;
    let (mut best, mut most, mut sum, mut first) = (0..=0, -1.0, 0.0, 0);
    for (last, (words, weight)) in votes.iter().enumerate() {
        sum -= price * words.start.saturating_sub(votes[last.saturating_sub(1)].0.end) as f64;
        if sum < 0.0 {
            (sum, first) = (0.0, last);
        }
        sum += f64::from(*weight);
        if sum > most {
            (best, most) = (first..=last, sum);
        }
    }
    Match { susp, src: votes[*best.start()].0.start..votes[*best.end()].0.end }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn order_is_the_longest_common_subsequence() {
        // Stems 1 and 2 are no content words.
        let terms = |stems: &[u32]| -> Vec<Terms> {
            stems.iter().map(|&stem| Terms { numbers: [stem; LAYERS], weights: [(stem > 2).into(); LAYERS] }).collect()
        };
        let mut masks = [0; 9];
        let unit = terms(&[1, 3, 4, 2, 5, 1, 6, 1]);
        assert_eq!(in_order(&unit, &terms(&[6, 1, 8, 4, 3, 2, 1, 7, 5, 1]), &mut masks), [5.0 / 8.0, 2.0 / 4.0]);
        assert_eq!(masks, [0; 9]);
    }
}
