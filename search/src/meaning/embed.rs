//! Gives each window of a text its vector, and sorts the windows into cells.

use std::ops::Range;

use plagbench_text::Document;

use super::{CELLS_PER_WINDOW, Encoder, Window};
use crate::excluded::ExcludedText;
use crate::parts;
use crate::spans::CharRange;
use crate::tokens::{combine, tokens};

/// A window has so many sentences.
const WINDOW_SENTENCES: usize = 3;
/// A document's mean is taken with so many further windows of zeros, so that a short one keeps its meaning.
const PRIOR_WINDOWS: usize = 4;

/// A part for the sources' windows in each cell, and then one for the documents'. `sides` says whether a text is
/// wanted as a source, and whether as a document.
pub(crate) fn embed(
    texts: impl Iterator<Item = (u32, impl AsRef<str>)>,
    sides: impl Fn(u32) -> [bool; 2],
    excluded: &ExcludedText,
    cell_count: usize,
    encoder: &dyn Encoder,
) -> Result<Vec<Vec<u8>>, String> {
    let (mut parts, mut directions) = (vec![Vec::new(); 2 * cell_count], Vec::new());
    for (text, content) in texts {
        let document = Document::new(content.as_ref());
        let given = excluded.remove_from(&mut if excluded.is_empty() { Vec::new() } else { tokens(&document.text) });
        let is_own = |span: &plagbench_text::ByteSpan| {
            let chars = document.text.char_span(*span);
            let chars = CharRange { start: chars.offset as u32, end: (chars.offset + chars.length) as u32 };
            2 * given.length_outside(chars) > chars.len()
        };
        let sentences =
            Vec::from_iter(document.sentence_spans().filter(is_own).map(|span| &document.text[span.range()]));
        if sentences.is_empty() {
            continue;
        }
        let mut vectors = encoder.vectors(&sentences, &windows(sentences.len()))?;
        if directions.is_empty() {
            directions = Vec::from_iter((0..cell_count).map(|cell| direction(cell as u32, vectors[0].len())));
        }
        let language = encoder.language(&document.text);
        let mut add = |vectors: &[Vec<f32>], first_part: usize, cells_per_window: usize| {
            encoder.cosines(vectors, &directions, &mut |position, cosines| {
                let mut cells = Vec::from_iter(0..cell_count);
                cells.sort_by(|&a, &b| cosines[b].total_cmp(&cosines[a]));
                let window =
                    Window { text, position: position as u32, language, vector: quantised(&vectors[position]) };
                cells
                    .into_iter()
                    .take(cells_per_window)
                    .for_each(|cell| parts::append(&mut parts[first_part + cell], &window));
            });
        };
        let [is_source, is_document] = sides(text);
        if is_source {
            add(&vectors, 0, 1);
        }
        if is_document {
            subtract_mean(&mut vectors);
            add(&vectors, cell_count, CELLS_PER_WINDOW);
        }
    }
    Ok(parts)
}

fn windows(sentences: usize) -> Vec<Range<usize>> {
    (0..=sentences.saturating_sub(WINDOW_SENTENCES))
        .map(|first| first..sentences.min(first + WINDOW_SENTENCES))
        .collect()
}

/// A source on the document's subject is near all of its windows, and a reused one only near a few.
fn subtract_mean(vectors: &mut [Vec<f32>]) {
    let count = (vectors.len() + PRIOR_WINDOWS) as f32;
    for dimension in 0..vectors[0].len() {
        let mean = vectors.iter().map(|vector| vector[dimension]).sum::<f32>() / count;
        vectors.iter_mut().for_each(|vector| vector[dimension] -= mean);
    }
}

/// A cell's direction is a fixed random one, which divides whitened vectors about evenly.
fn direction(cell: u32, width: usize) -> Vec<f32> {
    let sign = |dimension: usize| combine(combine(combine(0, cell), dimension as u32), 0) >> 63;
    (0..width).map(|dimension| if sign(dimension) == 0 { 1.0 } else { -1.0 }).collect()
}

fn quantised(vector: &[f32]) -> Vec<i8> {
    let largest = vector.iter().fold(f32::MIN_POSITIVE, |largest, value| largest.max(value.abs()));
    vector.iter().map(|value| (value / largest * f32::from(i8::MAX)).round() as i8).collect()
}
