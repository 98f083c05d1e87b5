//! Finds the nearest sources of each document window within one cell.

use super::{Encoder, NEIGHBOURS, Neighbour, Neighbourhood, Window, keep_nearest};
use crate::{DecodeError, parts};

/// A [`Neighbourhood`] for each window in `documents`, among the `sources` that `may_pair` with its document.
pub(crate) fn compare(
    sources: &[Vec<u8>],
    documents: &[Vec<u8>],
    may_pair: impl Fn(u32, u32) -> bool,
    encoder: &dyn Encoder,
) -> Result<Vec<u8>, DecodeError> {
    let ((source_places, columns), (places, rows)) = (read(sources)?, read(documents)?);
    let mut part = Vec::new();
    if rows.is_empty() || columns.is_empty() {
        return Ok(part);
    }
    encoder.cosines(&rows, &columns, &mut |row, cosines| {
        let ((document, position), mut neighbours, mut floor) = (places[row], Vec::new(), 0.0);
        for (column, &cosine) in cosines.iter().enumerate() {
            if cosine > 0.0 && cosine >= floor && may_pair(document, source_places[column].0) {
                let (source, position) = source_places[column];
                neighbours.push(Neighbour { source, position, cosine });
                if neighbours.len() == 4 * NEIGHBOURS {
                    keep_nearest(&mut neighbours);
                    floor = neighbours.get(NEIGHBOURS - 1).map_or(0.0, |last| last.cosine);
                }
            }
        }
        keep_nearest(&mut neighbours);
        parts::append(&mut part, &(document, position, neighbours) as &Neighbourhood);
    });
    Ok(part)
}

/// A window's text, and its position there.
type WindowPlace = (u32, u32);

fn read(inputs: &[Vec<u8>]) -> Result<(Vec<WindowPlace>, Vec<Vec<f32>>), DecodeError> {
    let (mut places, mut vectors) = (Vec::new(), Vec::new());
    for input in inputs {
        parts::for_each(input, |Window { text, position, vector }| {
            places.push((text, position));
            vectors.push(vector.into_iter().map(f32::from).collect());
        })?;
    }
    Ok((places, vectors))
}
