//! The documents of a search by how much of their text is reused, each with its sources.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::iter::repeat_n;

use plagbench_corpora::{Detection, Entry, Side, Span, Subset};
use serde::Serialize;
use serde_json::{Map, Value, json};

use super::{Findings, WIDELY_SHARED};
use crate::measures::union_size;
use crate::{Cell, Format, System, Table};

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct DocumentFinding {
    pub name: String,
    pub chars: u64,
    /// The characters that are in at least one passage.
    pub reused_chars: u64,
    pub share: f64,
    /// Those of the reused characters that are in a widely shared passage.
    pub widely_shared_chars: u64,
    pub widely_shared_share: f64,
    #[serde(skip_serializing_if = "Map::is_empty")]
    pub metadata: Map<String, Value>,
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
    #[serde(skip_serializing_if = "Map::is_empty")]
    pub metadata: Map<String, Value>,
}

/// The documents that have a detection, given the clusters in `findings`.
pub(super) fn list(subset: &Subset, system: &System, findings: &Findings) -> Vec<DocumentFinding> {
    let mut widely_shared = BTreeMap::<&str, Vec<Span>>::new();
    let wide = findings.clusters.iter().take_while(|cluster| cluster.size >= WIDELY_SHARED);
    for occurrence in wide.flat_map(|cluster| &cluster.occurrences).filter(|it| it.side == Side::Susp) {
        widely_shared.entry(&occurrence.name).or_default().push(occurrence.span);
    }
    let pairs = Vec::from_iter(subset.entries.iter().zip(&system.detections).filter(|(_, found)| !found.is_empty()));
    let document = |pairs: &[(&Entry, &Vec<Detection>)]| {
        let (name, chars) = (&*pairs[0].0.pair.susp, pairs[0].0.susp_chars);
        let share = |part: u64| part as f64 / chars.max(1) as f64;
        let metadata = |side, name: &str| {
            findings
                .details
                .keys
                .iter()
                .cloned()
                .zip(findings.metadata(side, name).iter().map(|it| json!(it)))
                .collect()
        };
        let source = |&(entry, found): &(&Entry, &Vec<Detection>)| {
            let reused_chars = union_size(found.iter().map(|detection| detection.passage.susp));
            let (name, metadata) = (entry.pair.src.to_string(), metadata(Side::Src, &entry.pair.src));
            SourceFinding { name, reused_chars, share: share(reused_chars), passages: found.len(), metadata }
        };
        let mut sources = Vec::from_iter(pairs.iter().map(source));
        sources.sort_by_key(|source| Reverse(source.reused_chars));
        let reused = || pairs.iter().flat_map(|&(_, found)| found).map(|detection| detection.passage.susp);
        let wide = || widely_shared.get(name).into_iter().flatten().copied();
        let reused_chars = union_size(reused());
        let widely_shared_chars = reused_chars + union_size(wide()) - union_size(reused().chain(wide()));
        DocumentFinding {
            name: name.to_owned(),
            chars,
            reused_chars,
            share: share(reused_chars),
            widely_shared_chars,
            widely_shared_share: share(widely_shared_chars),
            metadata: metadata(Side::Susp, name),
            sources,
        }
    };
    let mut documents = Vec::from_iter(pairs.chunk_by(|a, b| a.0.pair.susp == b.0.pair.susp).map(document));
    let own_share = |document: &DocumentFinding| document.share - document.widely_shared_share;
    documents.sort_by(|a, b| own_share(b).total_cmp(&own_share(a)).then(b.share.total_cmp(&a.share)));
    documents
}

impl Findings {
    /// The documents, each with its sources.
    pub fn render(&self, format: Format) -> String {
        match format {
            Format::Json => {
                let unchecked =
                    Vec::from_iter(self.unchecked().map(|(name, cause)| json!({ "name": name, "cause": cause })));
                let object = json!({ "documents": self.documents, "unchecked": unchecked, "status": self.status(), "notes": self.notes });
                format!("{object:#}\n")
            }
            Format::Csv => self.table_for_programs().render(format),
            Format::Table | Format::Markdown | Format::Latex => self.table_for_people().render(format),
        }
    }

    /// A document is named on the row of its first source only.
    fn table_for_people(&self) -> Table {
        let own = ["document", "reused", "widely shared", "source", "from this source", "passages"];
        let mut table = Table::new(self.with_metadata_of_pairs(&own));
        for document in &self.documents {
            let shares = [document.share, document.widely_shared_share].map(Cell::Share);
            let mut head = Vec::from_iter([document.name.as_str().into()].into_iter().chain(shares));
            for source in &document.sources {
                let tail = [source.name.as_str().into(), Cell::Share(source.share), source.passages.into()];
                let metadata = self.metadata_of_pair(&document.name, &source.name);
                table.row(std::mem::replace(&mut head, vec![Cell::Empty; 3]).into_iter().chain(tail).chain(metadata));
            }
        }
        self.notes.iter().for_each(|note| table.note(note));
        table
    }

    /// Every row stands by itself. A document that could not be checked has a row too, so that it does not pass for clean.
    pub fn table_for_programs(&self) -> Table {
        let own = "document chars reused_chars share source source_reused_chars source_share passages \
                   widely_shared_chars widely_shared_share status";
        let own = Vec::from_iter(own.split(' '));
        let mut table = Table::new(self.with_metadata_of_pairs(&own));
        for document in &self.documents {
            let DocumentFinding { name, chars, reused_chars, share, .. } = document;
            let head = [name.as_str().into(), (*chars).into(), (*reused_chars).into(), Cell::Share(*share)];
            let end =
                [document.widely_shared_chars.into(), Cell::Share(document.widely_shared_share), self.status().into()];
            for SourceFinding { name: source, reused_chars, share, passages, .. } in &document.sources {
                let middle = [source.as_str().into(), (*reused_chars).into(), Cell::Share(*share), (*passages).into()];
                table.row(
                    head.iter().cloned().chain(middle).chain(end.clone()).chain(self.metadata_of_pair(name, source)),
                );
            }
        }
        let without_figures = self.unchecked().map(|(name, cause)| (name.into(), format!("not checked: {cause}")));
        let without_rows =
            (self.documents.is_empty() && !self.is_complete).then(|| (Cell::Empty, self.status().to_owned()));
        for (name, status) in without_figures.chain(without_rows) {
            let cells = [name].into_iter().chain(repeat_n(Cell::Empty, own.len() - 2)).chain([status.into()]);
            table.row(cells.chain(repeat_n(Cell::Empty, 2 * self.details.keys.len())));
        }
        table
    }

    pub(super) fn status(&self) -> &'static str {
        if self.is_complete { "complete" } else { "incomplete" }
    }

    /// The name of each document that could not be checked, with the cause.
    fn unchecked(&self) -> impl Iterator<Item = (&str, &str)> {
        let wordless = self.details.wordless[0].iter().map(|name| (&**name, "it holds no word"));
        wordless.chain(self.details.skipped.iter().map(|(path, cause)| (path.as_str(), cause.as_str())))
    }
}
