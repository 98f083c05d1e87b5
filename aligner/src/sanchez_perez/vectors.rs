//! The units of a pair as tf-idf vectors, and the cosines between them.

use std::ops::Range;

use super::units::{CountedStem, Units};

/// What a suspicious unit and a source unit have in common.
#[derive(Clone, Copy, Default)]
pub(super) struct UnitOverlap {
    dot: f64,
    shared_stems: u32,
}

/// The pair numbers its stems as the source does, and puts those that only the suspicious text has after them.
pub(super) struct UnitVectors<'a> {
    pub susp: &'a Units,
    pub src: &'a Units,
    /// The pair's number for each stem of the suspicious text.
    renumbered: Vec<u32>,
    idf: Vec<f64>,
    susp_norms: Vec<f64>,
    src_norms: Vec<f64>,
}

impl<'a> UnitVectors<'a> {
    pub fn new(susp: &'a Units, src: &'a Units) -> Self {
        let mut frequencies = [&src.frequencies[..], &susp.frequencies].concat();
        let mut renumbered: Vec<u32> = (src.frequencies.len() as u32..frequencies.len() as u32).collect();
        for (stem, &in_susp) in &susp.numbers {
            if let Some(&in_src) = src.numbers.get(stem) {
                renumbered[in_susp as usize] = in_src;
                frequencies[in_src as usize] += susp.frequencies[in_susp as usize];
            }
        }
        let total = (susp.len() + src.len()) as f64;
        // Most stems are rare, so few logarithms are needed.
        let mut logarithms = vec![None; frequencies.iter().max().map_or(0, |&most| most as usize + 1)];
        let idf = |&count: &u32| *logarithms[count as usize].get_or_insert_with(|| libm::log(total / f64::from(count)));
        let idf = frequencies.iter().map(idf).collect();

        let mut vectors = Self { susp, src, renumbered, idf, susp_norms: Vec::new(), src_norms: Vec::new() };
        vectors.susp_norms = (0..susp.len()).map(|unit| norm(vectors.susp_weights(unit..unit + 1))).collect();
        vectors.src_norms = (0..src.len()).map(|unit| norm(vectors.src_weights(unit..unit + 1))).collect();
        vectors
    }

    /// The stem and the weight of each term of these suspicious units.
    fn susp_weights(&self, units: Range<usize>) -> impl Iterator<Item = (usize, f64)> {
        self.susp.terms(units).iter().map(|term| self.weigh(self.renumbered[term.stem as usize], term.count))
    }

    /// The stem and the weight of each term of these source units.
    fn src_weights(&self, units: Range<usize>) -> impl Iterator<Item = (usize, f64)> {
        self.src.terms(units).iter().map(|&CountedStem { stem, count }| self.weigh(stem, count))
    }

    fn weigh(&self, stem: u32, count: u32) -> (usize, f64) {
        (stem as usize, f64::from(count) * self.idf[stem as usize])
    }

    pub fn stem_count(&self) -> usize {
        self.idf.len()
    }

    /// Fills `row` with the overlap of one suspicious unit with each unit of `src`.
    pub fn compare(&self, susp: usize, src: Range<usize>, row: &mut Vec<UnitOverlap>) {
        row.clear();
        row.resize(src.len(), UnitOverlap::default());
        for (stem, weight) in self.susp_weights(susp..susp + 1) {
            let (all, idf) = (self.src.postings(stem), self.idf[stem]);
            let first = if src.start == 0 { 0 } else { all.partition_point(|one| (one.unit as usize) < src.start) };
            for posting in &all[first..] {
                let Some(overlap) = row.get_mut(posting.unit as usize - src.start) else { break };
                overlap.dot += weight * (f64::from(posting.count) * idf);
                overlap.shared_stems += 1;
            }
        }
    }

    pub fn cosine(&self, susp: usize, src: usize, overlap: UnitOverlap) -> f64 {
        cosine(overlap.dot, self.susp_norms[susp] * self.src_norms[src])
    }

    pub fn dice(&self, susp: usize, src: usize, overlap: UnitOverlap) -> f64 {
        f64::from(2 * overlap.shared_stems) / f64::from(self.susp.distinct_stems(susp) + self.src.distinct_stems(src))
    }

    /// The cosine of the sums of two ranges of units. `sums` has an entry for each stem, all zero before and after.
    pub fn passage_cosine(&self, susp: Range<usize>, src: Range<usize>, sums: &mut [[f64; 2]]) -> f64 {
        self.susp_weights(susp.clone()).for_each(|(stem, weight)| sums[stem][0] += weight);
        self.src_weights(src.clone()).for_each(|(stem, weight)| sums[stem][1] += weight);
        let (mut dot, mut susp_square, mut src_square) = (0.0, 0.0, 0.0);
        self.susp_weights(susp).chain(self.src_weights(src)).for_each(|(stem, _)| {
            let [a, b] = std::mem::take(&mut sums[stem]);
            dot += a * b;
            susp_square += a * a;
            src_square += b * b;
        });
        cosine(dot, susp_square.sqrt() * src_square.sqrt())
    }
}

fn norm(weights: impl Iterator<Item = (usize, f64)>) -> f64 {
    weights.fold(0.0, |square, (_, weight)| square + weight * weight).sqrt()
}

fn cosine(dot: f64, norms: f64) -> f64 {
    if norms == 0.0 { 0.0 } else { dot / norms }
}
