//! The units as tf-idf vectors, and the cosines between them.

use std::ops::Range;

use super::units::{Unit, Units};

#[derive(Clone, Copy)]
pub(super) struct Term {
    pub stem: u32,
    pub weight: f64,
}

/// The vectors of one text's units, end to end.
pub(super) struct Rows {
    terms: Vec<Term>,
    starts: Vec<usize>,
    norms: Vec<f64>,
}

impl Rows {
    fn new(units: &[Unit], stems: &[u32], idf: &[f64]) -> Self {
        let mut rows = Self { terms: Vec::new(), starts: vec![0], norms: Vec::with_capacity(units.len()) };
        let mut counts = vec![0u32; idf.len()];
        for unit in units {
            let stems = &stems[unit.stems.clone()];
            stems.iter().for_each(|&stem| counts[stem as usize] += 1);
            let mut square = 0.0;
            for &stem in stems {
                let count = std::mem::take(&mut counts[stem as usize]);
                if count > 0 {
                    let weight = f64::from(count) * idf[stem as usize];
                    square += weight * weight;
                    rows.terms.push(Term { stem, weight });
                }
            }
            rows.starts.push(rows.terms.len());
            rows.norms.push(square.sqrt());
        }
        rows
    }

    pub fn len(&self) -> usize {
        self.norms.len()
    }

    /// Each unit has a stem once.
    pub fn terms(&self, units: Range<usize>) -> &[Term] {
        &self.terms[self.starts[units.start]..self.starts[units.end]]
    }

    fn distinct_stems(&self, unit: usize) -> usize {
        self.starts[unit + 1] - self.starts[unit]
    }
}

/// How alike a suspicious unit and a source unit are.
#[derive(Clone, Copy, Default)]
pub(super) struct Likeness {
    dot: f64,
    shared_stems: u32,
}

pub(super) struct Vectors {
    pub susp: Rows,
    pub src: Rows,
    /// The source units that hold each stem, with its weight there: stem after stem, in order of unit.
    postings: Vec<(u32, f64)>,
    posting_starts: Vec<usize>,
}

impl Vectors {
    pub fn new(units: &Units) -> Self {
        let total = (units.susp.len() + units.src.len()) as f64;
        // Most stems are rare, so few logarithms are needed.
        let mut logarithms = vec![None; units.frequencies.iter().max().map_or(0, |&most| most as usize + 1)];
        let idf = |&count: &u32| *logarithms[count as usize].get_or_insert_with(|| libm::log(total / f64::from(count)));
        let idf: Vec<f64> = units.frequencies.iter().map(idf).collect();
        let (susp, src) = (Rows::new(&units.susp, &units.stems, &idf), Rows::new(&units.src, &units.stems, &idf));

        let mut posting_starts = vec![0; idf.len() + 1];
        src.terms.iter().for_each(|term| posting_starts[term.stem as usize] += 1);
        (0..idf.len()).for_each(|stem| posting_starts[stem + 1] += posting_starts[stem]);
        let mut postings = vec![(0, 0.0); src.terms.len()];
        for unit in (0..src.len()).rev() {
            for term in src.terms(unit..unit + 1) {
                posting_starts[term.stem as usize] -= 1;
                postings[posting_starts[term.stem as usize]] = (unit as u32, term.weight);
            }
        }
        Self { susp, src, postings, posting_starts }
    }

    pub fn stem_count(&self) -> usize {
        self.posting_starts.len() - 1
    }

    /// Fills `row` with the likeness of one suspicious unit to each unit of `src`.
    pub fn compare(&self, susp: usize, src: Range<usize>, row: &mut Vec<Likeness>) {
        row.clear();
        row.resize(src.len(), Likeness::default());
        for term in self.susp.terms(susp..susp + 1) {
            let stem = term.stem as usize;
            let all = &self.postings[self.posting_starts[stem]..self.posting_starts[stem + 1]];
            let first = if src.start == 0 { 0 } else { all.partition_point(|&(unit, _)| (unit as usize) < src.start) };
            for &(unit, weight) in &all[first..] {
                let Some(likeness) = row.get_mut(unit as usize - src.start) else { break };
                likeness.dot += term.weight * weight;
                likeness.shared_stems += 1;
            }
        }
    }

    pub fn cosine(&self, susp: usize, src: usize, likeness: Likeness) -> f64 {
        cosine(likeness.dot, self.susp.norms[susp] * self.src.norms[src])
    }

    pub fn dice_exceeds(&self, susp: usize, src: usize, likeness: Likeness, threshold: f64) -> bool {
        let stems = self.susp.distinct_stems(susp) + self.src.distinct_stems(src);
        f64::from(2 * likeness.shared_stems) / stems as f64 > threshold
    }

    /// The cosine of the sums of two ranges of units. `sums` has an entry for each stem, all zero before and after.
    pub fn passage_cosine(&self, susp: Range<usize>, src: Range<usize>, sums: &mut [[f64; 2]]) -> f64 {
        let sides = [self.susp.terms(susp), self.src.terms(src)];
        for (side, terms) in sides.iter().enumerate() {
            terms.iter().for_each(|term| sums[term.stem as usize][side] += term.weight);
        }
        let (mut dot, mut susp_square, mut src_square) = (0.0, 0.0, 0.0);
        for term in sides.into_iter().flatten() {
            let [a, b] = std::mem::take(&mut sums[term.stem as usize]);
            dot += a * b;
            susp_square += a * a;
            src_square += b * b;
        }
        cosine(dot, susp_square.sqrt() * src_square.sqrt())
    }
}

fn cosine(dot: f64, norms: f64) -> f64 {
    if norms == 0.0 { 0.0 } else { dot / norms }
}
