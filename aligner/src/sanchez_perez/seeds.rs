//! Seeds: the pairs of a suspicious unit and a source unit that are alike.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::vectors::{Term, Vectors};
use crate::Refusal;

/// Keeps the seeds under 1 GB. Repeats of a sentence count once.
const MAX_SEEDS: usize = 100_000_000;

/// Equal suspicious units share one list, so that a sentence repeated n times in both texts does not cost n squared.
pub(super) struct Seeds {
    /// For each suspicious unit, its list's part of `sources`.
    lists: Vec<Range<usize>>,
    sources: Vec<u32>,
}

impl Seeds {
    pub fn find(vectors: &Vectors, cosine: f64, dice: f64) -> Result<Self, Refusal> {
        let mut seeds = Self { lists: Vec::with_capacity(vectors.susp.len()), sources: Vec::new() };
        let mut by_vector = FxHashMap::default();
        let mut row = Vec::new();
        for susp in 0..vectors.susp.len() {
            let list = by_vector.entry(Key(vectors.susp.terms(susp..susp + 1))).or_insert_with(|| {
                vectors.compare(susp, 0..vectors.src.len(), &mut row);
                let first = seeds.sources.len();
                for (src, &likeness) in row.iter().enumerate() {
                    if vectors.dice_exceeds(susp, src, likeness, dice) && vectors.cosine(susp, src, likeness) > cosine {
                        seeds.sources.push(src as u32);
                    }
                }
                first..seeds.sources.len()
            });
            seeds.lists.push(list.clone());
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

/// A vector as the key of a map.
struct Key<'a>(&'a [Term]);

impl Key<'_> {
    fn bits(&self) -> impl Iterator<Item = (u32, u64)> {
        self.0.iter().map(|term| (term.stem, term.weight.to_bits()))
    }
}

impl PartialEq for Key<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.bits().eq(other.bits())
    }
}

impl Eq for Key<'_> {}

impl std::hash::Hash for Key<'_> {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        self.bits().for_each(|term| term.hash(state));
    }
}
