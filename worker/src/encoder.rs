//! Lets a search use a model's token vectors.

use std::ops::Range;
use std::sync::Arc;

use plagbench_aligner::Language;
use plagbench_embedding::{CachedModel, PackedVectors, Vectors};

/// So many rows of cosines are computed at a time.
const ROWS: usize = 128;

pub(crate) struct TokenEncoder(pub Arc<CachedModel>);

impl plagbench_search::Encoder for TokenEncoder {
    fn vectors(&self, sentences: &[&str], windows: &[Range<usize>]) -> Result<Vec<Vec<f32>>, String> {
        let vectors = self.0.by_token_vectors(sentences).map_err(|error| error.to_string())?.joined(windows.to_vec());
        Ok((0..vectors.len()).map(|window| vectors.row(window).to_vec()).collect())
    }

    fn language(&self, text: &str) -> u8 {
        Language::of(text).number()
    }

    fn cosines(&self, rows: &[Vec<f32>], columns: &[Vec<f32>], take: &mut dyn FnMut(usize, &[f32])) {
        let width = columns.first().map_or(0, Vec::len);
        let columns = PackedVectors::new(&Vectors::new(width, columns));
        for (first, rows) in (0..).step_by(ROWS).zip(rows.chunks(ROWS)) {
            let cosines = columns.cosines(&Vectors::new(width, rows), 0..rows.len());
            (first..).zip(cosines.chunks(columns.len())).for_each(|(row, cosines)| take(row, cosines));
        }
    }
}
