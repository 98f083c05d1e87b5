//! What a search found, without any truth: documents by the share of their text that is reused, each with its sources.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use plagbench_corpora::{Detection, Entry};
use serde::Serialize;
use serde_json::json;

use crate::measures::union_size;
use crate::{Cell, Format, Table};

#[derive(Clone, Debug, PartialEq)]
pub struct Findings {
    /// The suspicious documents that have a detection. The one with the largest share of reused text is first.
    pub documents: Vec<DocumentFinding>,
    /// False where some pairs have no result.
    pub is_complete: bool,
    /// Lines for below the table.
    pub notes: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct DocumentFinding {
    pub name: String,
    pub chars: u64,
    /// The characters that are in at least one detection.
    pub reused_chars: u64,
    pub share: f64,
    /// The source of the most text is first. Their shares can overlap.
    pub sources: Vec<SourceFinding>,
}

/// What a suspicious document has from one source.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct SourceFinding {
    pub name: String,
    /// Counted in the suspicious document, as is the share.
    pub reused_chars: u64,
    pub share: f64,
    pub passages: usize,
}

impl Findings {
    /// `detections` has one list for each of `entries`.
    pub fn new(entries: &[Entry], detections: &[Vec<Detection>]) -> Self {
        let mut pairs = BTreeMap::<&str, Vec<(&Entry, &[Detection])>>::new();
        for (entry, found) in entries.iter().zip(detections).filter(|(_, found)| !found.is_empty()) {
            pairs.entry(&entry.pair.susp).or_default().push((entry, found));
        }
        let mut documents = Vec::from_iter(pairs.values().map(|pairs| DocumentFinding::new(pairs)));
        documents.sort_by(|a, b| b.share.total_cmp(&a.share));
        Self { documents, is_complete: true, notes: Vec::new() }
    }

    pub fn render(&self, format: Format) -> String {
        match format {
            Format::Json => format!("{:#}\n", json!({ "documents": self.documents, "notes": self.notes })),
            Format::Csv => self.wide_table().render(format),
            Format::Table | Format::Markdown | Format::Latex => self.table().render(format),
        }
    }

    /// For a person: a document is named on the row of its first source only.
    fn table(&self) -> Table {
        let mut table = Table::new(["document", "reused", "source", "from this source", "passages"]);
        for document in &self.documents {
            let mut head = [document.name.as_str().into(), Cell::Share(document.share)];
            for source in &document.sources {
                let tail = [source.name.as_str().into(), Cell::Share(source.share), source.passages.into()];
                table.row(std::mem::replace(&mut head, [Cell::Empty, Cell::Empty]).into_iter().chain(tail));
            }
        }
        self.notes.iter().for_each(|note| table.note(note));
        table
    }

    /// For a spreadsheet: every row stands by itself.
    fn wide_table(&self) -> Table {
        let of_document = ["document", "chars", "reused_chars", "share"];
        let of_source = ["source", "source_reused_chars", "source_share", "passages"];
        let mut table = Table::new(of_document.into_iter().chain(of_source).chain(["status"]));
        let status = Cell::from(if self.is_complete { "complete" } else { "incomplete" });
        if self.documents.is_empty() && !self.is_complete {
            table.row(std::iter::repeat_n(Cell::Empty, of_document.len() + of_source.len()).chain([status.clone()]));
        }
        for DocumentFinding { name, chars, reused_chars, share, sources } in &self.documents {
            let head = [name.as_str().into(), (*chars).into(), (*reused_chars).into(), Cell::Share(*share)];
            for SourceFinding { name, reused_chars, share, passages } in sources {
                let tail = [name.as_str().into(), (*reused_chars).into(), Cell::Share(*share), (*passages).into()];
                table.row(head.iter().cloned().chain(tail).chain([status.clone()]));
            }
        }
        table
    }
}

impl DocumentFinding {
    /// `pairs` are those of one suspicious document, and there is at least one.
    fn new(pairs: &[(&Entry, &[Detection])]) -> Self {
        let (name, chars) = (pairs[0].0.pair.susp.to_string(), pairs[0].0.susp_chars);
        let share = |reused_chars: u64| reused_chars as f64 / chars.max(1) as f64;
        let source = |&(entry, found): &(&Entry, &[Detection])| {
            let reused_chars = union_size(found.iter().map(|detection| detection.passage.susp));
            let name = entry.pair.src.to_string();
            SourceFinding { name, reused_chars, share: share(reused_chars), passages: found.len() }
        };
        let mut sources = Vec::from_iter(pairs.iter().map(source));
        sources.sort_by_key(|source| (Reverse(source.reused_chars), source.name.clone()));
        let found = pairs.iter().flat_map(|&(_, found)| found);
        let reused_chars = union_size(found.map(|detection| detection.passage.susp));
        Self { name, chars, reused_chars, share: share(reused_chars), sources }
    }
}
