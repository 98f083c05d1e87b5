//! Finds the nearest sources of each document window within one cell.

use super::{Encoder, NEIGHBOURS, Neighbour, Neighbourhood, Window, keep_nearest, nearest_first};
use crate::{DecodeError, parts};

/// So many cosines are tested at once, which vectorises. Nearly all are too low to matter.
const CHUNK: usize = 32;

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
        let ((document, position, language), mut neighbours, mut floor) = (places[row], Vec::new(), f32::MIN_POSITIVE);
        for (cosines, places) in cosines.chunks(CHUNK).zip(source_places.chunks(CHUNK)) {
            if !cosines.iter().fold(false, |any, &cosine| any | (cosine >= floor)) {
                continue;
            }
            for (&cosine, &(source, position, other)) in cosines.iter().zip(places) {
                if cosine >= floor && may_pair(document, source) {
                    let neighbour = Neighbour { source, position, cosine, is_in_other_language: other != language };
                    // A source's windows mostly follow each other, and only its best one counts.
                    match neighbours.last_mut().filter(|last: &&mut Neighbour| last.source == source) {
                        Some(last) if nearest_first(&neighbour, last).is_lt() => *last = neighbour,
                        Some(_) => {}
                        None => neighbours.push(neighbour),
                    }
                }
            }
            if neighbours.len() >= 2 * NEIGHBOURS {
                keep_nearest(&mut neighbours);
                floor = neighbours.get(NEIGHBOURS - 1).map_or(floor, |last| last.cosine);
            }
        }
        keep_nearest(&mut neighbours);
        parts::append(&mut part, &(document, position, neighbours) as &Neighbourhood);
    });
    Ok(part)
}

/// A window's text, its position there, and the text's language.
type WindowPlace = (u32, u32, u8);

fn read(inputs: &[Vec<u8>]) -> Result<(Vec<WindowPlace>, Vec<Vec<f32>>), DecodeError> {
    let (mut places, mut vectors) = (Vec::new(), Vec::new());
    for input in inputs {
        parts::for_each(input, |Window { text, position, language, vector }| {
            places.push((text, position, language));
            vectors.push(vector.into_iter().map(f32::from).collect());
        })?;
    }
    Ok((places, vectors))
}
