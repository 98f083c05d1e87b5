//! What a search found, without any truth: its passages, their clusters, and the documents that hold them.

mod documents;
mod rows;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

pub use documents::{DocumentFinding, SourceFinding};
use plagbench_corpora::run::{DocumentDetails, Status};
use plagbench_corpora::{Annotation, Detection, Pair, Side, Span, Subset};
use plagbench_search::{self as search, cluster, ranks};
pub use rows::FindingRows;
use serde::Serialize;

use crate::System;

/// A passage is widely shared if its cluster has so many documents.
const WIDELY_SHARED: usize = 10;
/// The search pairs all documents of a passage if there are at most so many.
const ALL_PAIRS_UP_TO: usize = 20;

#[derive(Clone, Debug, PartialEq)]
pub struct Findings {
    /// The suspicious documents that have a passage. Those with the most reused text that is not widely shared are first.
    pub documents: Vec<DocumentFinding>,
    /// Sorted by document, source and offset.
    pub passages: Vec<PassageFinding>,
    /// The largest is first. A cluster's number is its place here, counted from 1.
    pub clusters: Vec<ClusterFinding>,
    pub details: DocumentDetails,
    /// False where some pairs have no result.
    pub is_complete: bool,
    /// Lines for below the table.
    pub notes: Vec<String>,
    /// The side on which the sources are looked up.
    source_side: Side,
}

#[derive(Clone, Debug, PartialEq)]
pub struct PassageFinding {
    pub pair: Pair,
    pub detection: Detection,
    /// The number of its cluster.
    pub cluster: usize,
}

/// All occurrences of one passage.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct ClusterFinding {
    /// How many documents hold the passage.
    pub size: usize,
    /// In the order of their dates, if they have any. Otherwise the sources come first, and each side is sorted by name.
    pub occurrences: Vec<Occurrence>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Occurrence {
    #[serde(rename = "is_source", serialize_with = "is_source")]
    pub side: Side,
    pub name: Arc<str>,
    #[serde(flatten)]
    pub span: Span,
}

fn is_source<S: serde::Serializer>(side: &Side, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_bool(*side == Side::Src)
}

impl Findings {
    /// The findings of `system`, which is laid over the `subset` of a search.
    pub fn new(subset: &Subset, system: &System, details: DocumentDetails) -> Self {
        let is_one_collection = subset.documents.as_ref().is_some_and(|documents| documents.is_one_collection);
        let mut passages = Vec::new();
        for (entry, found) in subset.entries.iter().zip(&system.detections) {
            passages.extend(found.iter().map(|&detection| PassageFinding {
                pair: entry.pair.clone(),
                detection,
                cluster: 0,
            }));
        }
        let mut findings = Self {
            documents: Vec::new(),
            passages,
            clusters: Vec::new(),
            details,
            is_complete: system.signature.is_complete(),
            notes: Vec::new(),
            source_side: if is_one_collection { Side::Susp } else { Side::Src },
        };
        findings.add_clusters();
        findings.documents = documents::list(subset, system, &findings);
        findings.notes = findings.notes_on_documents(subset);
        findings
    }

    /// A document's value for each key of the metadata. The list is empty if there are no keys.
    pub fn metadata(&self, side: Side, name: &str) -> &[String] {
        let side = if side == Side::Src { self.source_side } else { side };
        self.details.metadata[side as usize].get(name).map_or(&[], Vec::as_slice)
    }

    fn add_clusters(&mut self) {
        let sides_of = |passage: &PassageFinding| {
            let (Pair { susp, src }, Annotation { susp: here, src: there }) =
                (&passage.pair, passage.detection.passage);
            [((Side::Susp, susp.clone()), here), ((self.source_side, src.clone()), there)]
        };
        let names = BTreeSet::from_iter(self.passages.iter().flat_map(sides_of).map(|(document, _)| document));
        let names = Vec::from_iter(names);
        let numbered = |passage| {
            let mut sides = sides_of(passage).map(|(document, span)| search::DocumentSpan {
                document: names.binary_search(&document).expect("every document is listed") as u32,
                span: search::CharRange { start: span.offset as u32, end: span.end() as u32 },
            });
            // A passage that is listed under both of its documents counts once.
            sides.sort();
            sides
        };
        let of_passages = Vec::from_iter(self.passages.iter().map(numbered));
        let detections = Vec::from_iter(BTreeSet::from_iter(of_passages.iter().copied()));
        let clusters = cluster(&detections);
        for (passage, sides) in self.passages.iter_mut().zip(&of_passages) {
            passage.cluster = 1 + clusters.of_detections[detections.binary_search(sides).expect("it is listed")];
        }

        let column = self.details.keys.iter().position(|key| Some(key) == self.details.order_by.as_ref());
        let date = |(side, name): &(Side, Arc<str>)| Some(self.metadata(*side, name).get(column?)?.as_str());
        let dates = names.iter().map(date).collect::<Option<Vec<_>>>().and_then(|dates| ranks(&dates).ok());
        let finding = |(place, members): (usize, &Vec<search::DocumentSpan>)| {
            let mut members = members.clone();
            members.sort_by_key(|member| {
                let document = member.document as usize;
                (dates.as_ref().map(|dates| dates[document]), names[document].0 == Side::Susp)
            });
            let occurrence = |search::DocumentSpan { document, span }| {
                let (side, name) = names[document as usize].clone();
                Occurrence { side, name, span: Span { offset: span.start.into(), length: span.len().into() } }
            };
            ClusterFinding { size: clusters.size(place), occurrences: members.into_iter().map(occurrence).collect() }
        };
        self.clusters = clusters.occurrences.iter().enumerate().map(finding).collect();
    }

    fn notes_on_documents(&self, subset: &Subset) -> Vec<String> {
        const MOST_NAMED: usize = 20;
        let DocumentDetails { wordless: [documents, sources], skipped, .. } = &self.details;
        let listed = subset.documents.as_ref().map_or(0, |listed| listed.suspicious.len());
        let count = listed.saturating_sub(documents.len());
        let mut notes = vec![format!("{} of {count} documents share text with a source", self.documents.len())];
        let wide = self.clusters.iter().take_while(|cluster| cluster.size >= WIDELY_SHARED).count();
        if wide > 0 {
            let largest = self.clusters[0].size;
            notes.push(format!(
                "widely shared passages, which stand in {WIDELY_SHARED} documents or more: {wide}; the largest is in {largest}"
            ));
        }
        if self.clusters.first().is_some_and(|largest| largest.size > ALL_PAIRS_UP_TO) {
            notes.push(format!(
                "of the holders of a passage that over {ALL_PAIRS_UP_TO} documents have, a row may name only a few; its cluster names all"
            ));
        }
        let names = |names: &[Arc<str>]| Vec::from_iter(names.iter().map(|name| name.to_string()));
        for (what, names) in [
            ("not checked, as they hold no word", names(documents)),
            ("sources that hold no word", names(sources)),
            ("not checked, as they cannot be read", skipped.iter().map(|(path, _)| path.clone()).collect()),
        ] {
            let more = names.len().saturating_sub(MOST_NAMED);
            let more = if more > 0 { format!(" and {more} more") } else { String::new() };
            let named = names[..names.len().min(MOST_NAMED)].join(", ");
            notes.extend((!names.is_empty()).then(|| format!("{what}: {named}{more}")));
        }
        notes.extend(self.details.notes.iter().cloned());
        notes
    }
}

/// Lists each passage of one collection under both of its documents, though the pair was aligned only once.
pub fn mirror(subset: &mut Subset, system: System) -> System {
    let reverse = |found: &Detection| Detection {
        passage: Annotation { susp: found.passage.src, src: found.passage.susp },
        ..*found
    };
    let with_passages = subset.entries.iter().zip(&system.detections).filter(|(_, found)| !found.is_empty());
    let mut reversed = BTreeMap::from_iter(with_passages.map(|(entry, found)| {
        (Pair { susp: entry.pair.src.clone(), src: entry.pair.susp.clone() }, Vec::from_iter(found.iter().map(reverse)))
    }));
    let aligned = Vec::from_iter(subset.entries.iter().map(|entry| entry.pair.clone()));
    subset.add_clean_pairs(reversed.keys().cloned());
    let mut system = system.widened(&aligned, subset);
    for (place, entry) in subset.entries.iter().enumerate() {
        if let Some(mut found) = reversed.remove(&entry.pair).filter(|_| system.detections[place].is_empty()) {
            found.sort_by_key(|found| found.passage);
            (system.detections[place], system.statuses[place]) = (found, Status::Done);
        }
    }
    system
}
