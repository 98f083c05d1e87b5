//! Finds sources by meaning, as those of a translation, from the vectors of windows of a few sentences.
//!
//! [`embed`] sorts the windows into *cells* by their directions. [`compare`] finds each document window's nearest
//! sources within one cell, and [`score`] weighs them. A document's window goes into a fixed number of cells and a cell
//! has a fixed size, so the time is linear in the texts. Up to that number of cells, no pair of windows is left out.

pub(crate) mod compare;
pub(crate) mod embed;
pub(crate) mod score;

use std::cmp::Ordering;
use std::ops::Range;

use serde::{Deserialize, Serialize};

/// A cell has the windows of about this much of the sources' text.
pub(crate) const CELL_BYTES: u64 = 16 << 20;
/// A document's window is compared with the sources in so many cells.
pub(crate) const CELLS_PER_WINDOW: usize = 8;
/// So many of the nearest sources are kept for each window of a document.
const NEIGHBOURS: usize = 10;

/// A model that gives vectors for text. What it gives for a text or a pair of vectors must depend on nothing else.
pub trait Encoder {
    /// A vector of length 1 for each of `windows`, which are runs of one text's `sentences`.
    fn vectors(&self, sentences: &[&str], windows: &[Range<usize>]) -> Result<Vec<Vec<f32>>, String>;

    /// A number for the language of most of a text.
    fn language(&self, text: &str) -> u8;

    /// Hands `take` the place of each of `rows` in turn, and its cosine with each of `columns`.
    fn cosines(&self, rows: &[Vec<f32>], columns: &[Vec<f32>], take: &mut dyn FnMut(usize, &[f32]));
}

#[derive(Serialize, Deserialize)]
struct Window {
    text: u32,
    /// Its place among the windows of its text.
    position: u32,
    language: u8,
    /// Only its direction counts.
    vector: Vec<i8>,
}

/// The window of one source that is nearest to a window of a document.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Neighbour {
    source: u32,
    position: u32,
    cosine: f32,
    is_in_other_language: bool,
}

/// The document, the position of its window, and that window's neighbours.
pub(crate) type Neighbourhood = (u32, u32, Vec<Neighbour>);

/// Orders the windows of one source.
fn nearest_first(a: &Neighbour, b: &Neighbour) -> Ordering {
    b.cosine.total_cmp(&a.cosine).then(a.position.cmp(&b.position))
}

/// Keeps the best window of each of the nearest sources, the nearest first.
fn keep_nearest(neighbours: &mut Vec<Neighbour>) {
    neighbours.sort_unstable_by(|a, b| a.source.cmp(&b.source).then(nearest_first(a, b)));
    neighbours.dedup_by_key(|neighbour| neighbour.source);
    neighbours.sort_by(|a, b| b.cosine.total_cmp(&a.cosine));
    neighbours.truncate(NEIGHBOURS);
}
