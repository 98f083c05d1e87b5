//! Seeds: the pairs of a suspicious unit and a source unit that are alike.

use std::ops::Range;

use super::vectors::UnitVectors;
use crate::Refusal;

/// Every suspicious unit is compared with every source unit, and this many comparisons take about a minute.
const MAX_COMPARISONS: usize = 20_000_000_000;
/// Keeps the seeds under 1 GB. Repeats of a sentence count once.
const MAX_SEEDS: usize = 100_000_000;

/// Equal suspicious units share one list, so that a sentence repeated n times in both texts does not cost n squared.
pub(super) struct Seeds {
    /// For each suspicious unit, its list's part of `sources`.
    lists: Vec<Range<usize>>,
    sources: Vec<u32>,
}

impl Seeds {
    pub fn find(vectors: &UnitVectors, cosine: f64, dice: f64) -> Result<Self, Refusal> {
        let first_equal = || vectors.susp.first_equal.iter().map(|&first| first as usize).enumerate();
        let (distinct, sources) = (first_equal().filter(|(susp, first)| susp == first).count(), vectors.src.len());
        if distinct.saturating_mul(sources) > MAX_COMPARISONS {
            return Err(Refusal(format!(
                "the texts have {distinct} and {sources} sentences, and the limit of their product is {MAX_COMPARISONS}"
            )));
        }
        let mut seeds = Self { lists: Vec::with_capacity(vectors.susp.len()), sources: Vec::new() };
        let mut row = Vec::new();
        for (susp, first) in first_equal() {
            if first < susp {
                seeds.lists.push(seeds.lists[first].clone());
                continue;
            }
            vectors.compare(susp, 0..sources, &mut row);
            let start = seeds.sources.len();
            for (src, &overlap) in row.iter().enumerate() {
                if vectors.dice(susp, src, overlap) > dice && vectors.cosine(susp, src, overlap) > cosine {
                    seeds.sources.push(src as u32);
                }
            }
            seeds.lists.push(start..seeds.sources.len());
            if seeds.sources.len() > MAX_SEEDS {
                return Err(Refusal(format!("the texts have more than {MAX_SEEDS} pairs of similar sentences")));
            }
        }
        Ok(seeds)
    }

    pub fn count(&self) -> usize {
        self.lists.iter().map(Range::len).sum()
    }

    /// The source units within `src` that form a seed with `susp`, in order.
    pub fn within(&self, susp: usize, src: &Range<usize>) -> &[u32] {
        let list = &self.sources[self.lists[susp].clone()];
        let before = |end: usize| list.partition_point(|&unit| (unit as usize) < end);
        &list[before(src.start)..before(src.end)]
    }
}
