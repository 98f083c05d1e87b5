//! How alike each suspicious segment and each source segment are, in meaning and in words.
//!
//! The matrix is never stored. Its rows are computed again for each use, which takes little time beside embedding and
//! keeps memory linear in the texts.

use std::ops::Range;

use plagbench_embedding::{Embedding, Error, cosines};

use super::calibration::Calibration;
use super::overlap::Overlap;
use super::{Embedder, PreparedText, dot};

/// The rows of the matrix that are computed at a time.
const BLOCK_ROWS: usize = 128;

/// A segment's usual cosine is its mean over the other text and this many unrelated segments, so that the matches in a
/// short text do not make themselves look usual.
const UNRELATED_SEGMENTS: f32 = 8.0;

/// How many of a segment's next-best matches show what its subject alone achieves.
const RUNNERS_UP: usize = 4;

/// One of the two texts, as this pair sees it.
pub(super) struct Side<'a> {
    pub text: &'a PreparedText,
    /// A settled segment has the zero vector.
    embeddings: Vec<Embedding>,
    is_settled: Vec<bool>,
    /// Each segment's usual cosine with the other text.
    usual: Vec<f32>,
    /// Each segment's highest [`Cell::total`].
    pub best: Vec<f32>,
    /// Each segment's mean similarity in meaning to its runners-up.
    pub runners_up: Vec<f32>,
}

/// The similarities of two segments.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Cell {
    pub meaning: f32,
    pub words: f32,
}

impl Cell {
    pub fn total(self) -> f32 {
        self.meaning + self.words
    }
}

pub(super) struct Similarity<'a> {
    pub susp: Side<'a>,
    pub src: Side<'a>,
    pub overlap: Overlap,
    calibration: Calibration,
}

impl<'a> Side<'a> {
    /// Embeds the segments that are not settled, of which there must be one.
    pub fn new(text: &'a PreparedText, is_settled: Vec<bool>, embedder: &dyn Embedder) -> Result<Self, Error> {
        let open = text.segments.iter().zip(&is_settled).filter(|(_, is_settled)| !**is_settled);
        let sentences: Vec<String> = open
            .map(|(segment, _)| Vec::from_iter(text.text[segment.span.range()].split_whitespace()).join(" "))
            .collect();
        let embedded = embedder.embed(&sentences.iter().map(String::as_str).collect::<Vec<_>>())?;
        let zero = Embedding::from(vec![0.0; embedded[0].len()]);
        let mut embedded = embedded.into_iter();
        let mut next = |is_settled: bool| if is_settled { None } else { embedded.next() };
        let embeddings =
            is_settled.iter().map(|&is_settled| next(is_settled).unwrap_or_else(|| zero.clone())).collect();
        Ok(Self { text, embeddings, is_settled, usual: Vec::new(), best: Vec::new(), runners_up: Vec::new() })
    }

    pub fn len(&self) -> usize {
        self.embeddings.len()
    }

    fn usual_cosines(&self, other: &Side, unrelated: f32) -> Vec<f32> {
        let mut total = vec![0.0; other.embeddings[0].len()];
        for embedding in &other.embeddings {
            total.iter_mut().zip(&**embedding).for_each(|(total, value)| *total += value);
        }
        let count = other.is_settled.iter().filter(|is_settled| !**is_settled).count() as f32 + UNRELATED_SEGMENTS;
        self.embeddings
            .iter()
            .map(|embedding| (dot(embedding, &total) + UNRELATED_SEGMENTS * unrelated) / count)
            .collect()
    }
}

impl<'a> Similarity<'a> {
    pub fn new(mut susp: Side<'a>, mut src: Side<'a>, calibration: Calibration) -> Self {
        susp.usual = susp.usual_cosines(&src, calibration.unrelated);
        src.usual = src.usual_cosines(&susp, calibration.unrelated);
        let overlap = Overlap::new(&susp.text.stems, &src.text.stems);
        let mut similarity = Self { susp, src, overlap, calibration };
        let [mut rows, mut columns] =
            [&similarity.susp, &similarity.src].map(|side| vec![Matches::default(); side.len()]);
        similarity.for_each_row(0..rows.len(), 0..columns.len(), |row, cells| {
            for (column, &cell) in columns.iter_mut().zip(cells) {
                rows[row].add(cell);
                column.add(cell);
            }
        });
        for (side, matches) in [(&mut similarity.susp, rows), (&mut similarity.src, columns)] {
            side.best = matches.iter().map(|matches| matches.best_total).collect();
            side.runners_up = matches.iter().map(Matches::runners_up).collect();
        }
        similarity
    }

    /// Visits a rectangle of the matrix, giving each row's number and cells.
    pub fn for_each_row(&self, rows: Range<usize>, columns: Range<usize>, mut visit: impl FnMut(usize, &[Cell])) {
        let mut cells = Vec::with_capacity(columns.len());
        for start in rows.clone().step_by(BLOCK_ROWS) {
            let block = start..rows.end.min(start + BLOCK_ROWS);
            let products = cosines(&self.susp.embeddings[block.clone()], &self.src.embeddings[columns.clone()]);
            for (row, cosines) in block.zip(products.chunks_exact(columns.len())) {
                let cell = |((column, &cosine), words): ((usize, &f32), f32)| {
                    // The words stand in for the embedding that a settled segment lacks.
                    let is_settled = self.susp.is_settled[row] || self.src.is_settled[column];
                    let usual = (self.susp.usual[row] + self.src.usual[column]) / 2.0;
                    Cell { meaning: if is_settled { words } else { self.calibration.similarity(cosine, usual) }, words }
                };
                cells.clear();
                cells.extend(columns.clone().zip(cosines).zip(self.overlap.row(row, &columns)).map(cell));
                visit(row, &cells);
            }
        }
    }

    /// The similarity in meaning of two segments of one text, from 0 to 1.
    pub fn within(&self, side: &Side, first: usize, second: usize) -> f32 {
        let usual = (side.usual[first] + side.usual[second]) / 2.0;
        self.calibration.similarity(dot(&side.embeddings[first], &side.embeddings[second]), usual).max(0.0)
    }
}

/// A segment's best matches in the other text.
#[derive(Clone, Default)]
struct Matches {
    best_total: f32,
    /// The highest similarities in meaning, in descending order.
    meanings: [f32; RUNNERS_UP + 1],
}

impl Matches {
    fn add(&mut self, cell: Cell) {
        self.best_total = self.best_total.max(cell.total());
        if cell.meaning > self.meanings[RUNNERS_UP] {
            self.meanings[RUNNERS_UP] = cell.meaning;
            self.meanings.sort_unstable_by(|a, b| b.total_cmp(a));
        }
    }

    fn runners_up(&self) -> f32 {
        self.meanings[1..].iter().sum::<f32>() / RUNNERS_UP as f32
    }
}
