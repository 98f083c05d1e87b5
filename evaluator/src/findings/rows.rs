//! A row for each passage of a search, or for each occurrence in a cluster, with its text.

use std::iter::repeat_n;

use plagbench_corpora::{Corpus, Error, Side, Span};

use super::Findings;
use crate::table::distinct_column;
use crate::{Cell, Format, Table};

/// A terminal shows so many characters of a passage.
const SHOWN_CHARS: usize = 60;

/// What a row of a search's findings stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FindingRows {
    Documents,
    Passages,
    Clusters,
}

impl FindingRows {
    pub const ALL: [Self; 3] = [Self::Documents, Self::Passages, Self::Clusters];

    pub fn name(self) -> &'static str {
        match self {
            Self::Documents => "documents",
            Self::Passages => "passages",
            Self::Clusters => "clusters",
        }
    }
}

impl Findings {
    /// The findings as these `rows`, with the passages' texts from `corpus`.
    pub fn render_rows(&self, rows: FindingRows, corpus: &Corpus, format: Format) -> Result<String, Error> {
        let (mut columns, mut cells) = match rows {
            FindingRows::Documents => return Ok(self.render(format)),
            FindingRows::Passages => self.passage_rows(corpus, format)?,
            FindingRows::Clusters => self.cluster_rows(corpus, format)?,
        };
        // CSV has no place for the note that says so.
        if format == Format::Csv && !self.is_complete {
            cells.resize(cells.len().max(1), vec![Cell::Empty; columns.len()]);
            cells.iter_mut().for_each(|row| row.push(self.status().into()));
            columns.push(distinct_column("status", "search", &columns));
        }
        let mut table = Table::new(columns);
        cells.into_iter().for_each(|row| table.row(row));
        self.notes.iter().for_each(|note| table.note(note));
        Ok(table.render(format))
    }

    fn passage_rows(&self, corpus: &Corpus, format: Format) -> Result<(Vec<String>, Vec<Vec<Cell>>), Error> {
        let own = "document source this_offset this_length source_offset source_length confidence cluster this_text source_text";
        let places = self.passages.iter().flat_map(|it| {
            [
                (Side::Susp, &*it.pair.susp, it.detection.passage.susp),
                (Side::Src, &it.pair.src, it.detection.passage.src),
            ]
        });
        let mut texts = texts(corpus, places, format)?.into_iter();
        let rows = self.passages.iter().map(|it| {
            let (here, there) = (it.detection.passage.susp, it.detection.passage.src);
            let mut row = vec![(*it.pair.susp).into(), (*it.pair.src).into()];
            row.extend([here.offset, here.length, there.offset, there.length].map(Cell::from));
            row.extend([it.detection.confidence.into(), it.cluster.into()]);
            row.extend(texts.by_ref().take(2).chain(self.metadata_of_pair(&it.pair.susp, &it.pair.src)));
            row
        });
        Ok((self.with_metadata_of_pairs(&Vec::from_iter(own.split(' '))), rows.collect()))
    }

    fn cluster_rows(&self, corpus: &Corpus, format: Format) -> Result<(Vec<String>, Vec<Vec<Cell>>), Error> {
        let mut columns = Vec::from(["cluster", "size", "id", "begin", "end", "text"].map(str::to_owned));
        self.details.keys.iter().for_each(|key| columns.push(distinct_column(key, "metadata", &columns)));
        let numbered = (1_usize..).zip(&self.clusters);
        let occurrences =
            numbered.flat_map(|(number, it)| it.occurrences.iter().map(move |one| (number, it.size, one)));
        let texts = texts(corpus, occurrences.clone().map(|(.., it)| (it.side, &*it.name, it.span)), format)?;
        let rows = occurrences.zip(texts).map(|((number, size, it), text)| {
            let own =
                [number.into(), size.into(), (*it.name).into(), it.span.offset.into(), it.span.end().into(), text];
            own.into_iter().chain(self.metadata_cells(it.side, &it.name)).collect()
        });
        Ok((columns, rows.collect()))
    }

    /// The `own` columns, and then those for the metadata of a document and of its source.
    pub(super) fn with_metadata_of_pairs(&self, own: &[&str]) -> Vec<String> {
        let mut columns = Vec::from_iter(own.iter().map(|&column| column.to_owned()));
        for key in &self.details.keys {
            for side in ["document", "source"] {
                columns.push(distinct_column(&format!("{side}_{key}"), "metadata", &columns));
            }
        }
        columns
    }

    pub(super) fn metadata_of_pair(&self, document: &str, source: &str) -> impl Iterator<Item = Cell> {
        let both = self.metadata_cells(Side::Susp, document).zip(self.metadata_cells(Side::Src, source));
        Vec::from_iter(both.flat_map(<[Cell; 2]>::from)).into_iter()
    }

    fn metadata_cells(&self, side: Side, name: &str) -> impl Iterator<Item = Cell> {
        let values =
            self.metadata(side, name).iter().map(|value| Some(value.as_str()).filter(|it| !it.is_empty()).into());
        let count = self.details.keys.len();
        values.chain(repeat_n(Cell::Empty, count)).take(count)
    }
}

/// The text at each of `places`. Each document is read once.
fn texts<'a>(
    corpus: &Corpus,
    places: impl Iterator<Item = (Side, &'a str, Span)>,
    format: Format,
) -> Result<Vec<Cell>, Error> {
    let mut places = Vec::from_iter(places.zip(0..));
    places.sort_unstable();
    let mut cells = vec![Cell::Empty; places.len()];
    for places in places.chunk_by(|(a, _), (b, _)| (a.0, a.1) == (b.0, b.1)) {
        let ((side, name, _), _) = places[0];
        let chars = Vec::from_iter(corpus.text(side, name)?.chars());
        for &((.., span), place) in places {
            let passage = String::from_iter(chars.iter().take(span.end() as usize).skip(span.offset as usize));
            cells[place] =
                if format.is_for_programs() { Cell::Passage(passage) } else { on_one_line(&passage, format).into() };
        }
    }
    Ok(cells)
}

fn on_one_line(passage: &str, format: Format) -> String {
    let line = Vec::from_iter(passage.split_whitespace()).join(" ");
    match line.char_indices().nth(SHOWN_CHARS) {
        Some((end, _)) if format == Format::Table => format!("{}…", &line[..end]),
        _ => line,
    }
}
