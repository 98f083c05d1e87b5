//! The vectors of a text's segments, and the cosines between two sets of them.

use std::ops::Range;

use crate::kernels::{add_scaled, dot, on_one_thread, set_length};
use crate::network::{Linear, QuantisedRows};

/// Vectors of one width. Each has the length 1, or is zero if its segment has nothing to go by.
#[derive(Clone, Debug, PartialEq)]
pub struct Vectors {
    width: usize,
    values: Vec<f32>,
    /// The lengths that the vectors had when they were given.
    lengths: Vec<f32>,
}

impl Vectors {
    /// Scales each of `rows`, which have `width` values, to the length 1.
    pub fn new(width: usize, rows: impl IntoIterator<Item = impl AsRef<[f32]>>) -> Self {
        let rows = rows.into_iter();
        let (mut values, mut lengths) = (Vec::with_capacity(rows.size_hint().0 * width), Vec::new());
        for row in rows {
            let row = row.as_ref();
            assert_eq!(row.len(), width, "the vectors differ in width");
            values.extend_from_slice(row);
            set_length(&mut values[lengths.len() * width..], 1.0);
            lengths.push(dot(row, row).sqrt());
        }
        Self { width, values, lengths }
    }

    pub fn len(&self) -> usize {
        self.lengths.len()
    }

    pub fn is_empty(&self) -> bool {
        self.lengths.is_empty()
    }

    pub fn width(&self) -> usize {
        self.width
    }

    pub fn row(&self, index: usize) -> &[f32] {
        &self.values[index * self.width..][..self.width]
    }

    /// The cosine of one vector with one of `other`.
    pub fn cosine(&self, index: usize, other: &Self, other_index: usize) -> f32 {
        dot(self.row(index), other.row(other_index))
    }

    /// A vector for each run of vectors: their sum at the lengths that they were given with. For token vectors, that is
    /// the vector of the segments together.
    pub fn joined(&self, runs: impl IntoIterator<Item = Range<usize>>) -> Self {
        let sum = |run: Range<usize>| {
            let mut sum = vec![0.0; self.width];
            run.for_each(|index| add_scaled(&mut sum, self.row(index), self.lengths[index]));
            sum
        };
        Self::new(self.width, runs.into_iter().map(sum))
    }

    pub fn size_in_bytes(&self) -> usize {
        size_of_val(&self.values[..]) + size_of_val(&self.lengths[..])
    }
}

/// Vectors in 8 bits, packed to be compared with many others.
pub struct PackedVectors {
    /// There is none without vectors.
    layer: Option<Linear>,
    width: usize,
    len: usize,
}

impl PackedVectors {
    pub fn new(vectors: &Vectors) -> Self {
        let layer = (!vectors.is_empty()).then(|| Linear::new(&vectors.values, vec![0.0; vectors.len()]));
        Self { layer, width: vectors.width, len: vectors.len() }
    }

    pub fn len(&self) -> usize {
        self.len
    }

    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// The cosine of each of the `rows` of `vectors` with each column, row by row, to within about 0.005.
    ///
    /// A cosine depends only on its two vectors, and is the same on every processor.
    pub fn cosines(&self, vectors: &Vectors, rows: Range<usize>) -> Vec<f32> {
        assert_eq!(vectors.width, self.width, "the vectors differ in width");
        let (mut cosines, mut quantised) = (Vec::with_capacity(rows.len() * self.len), QuantisedRows::default());
        if let Some(layer) = &self.layer {
            rows.for_each(|index| quantised.push(vectors.row(index)));
            on_one_thread(|| layer.apply(&quantised, |_, row| cosines.extend_from_slice(row)));
        }
        cosines
    }
}
