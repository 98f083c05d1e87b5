//! What a report says of a search. A document is given by its place among the report's texts.

use plagbench_corpora::Side;
use serde::Serialize;

use super::texts::ReportTexts;
use super::wording::percent;
use crate::{ClusterFinding, DocumentFinding, Findings, SourceFinding};

#[derive(Serialize)]
pub(super) struct FindingsView {
    documents: Vec<DocumentView>,
    clusters: Vec<ClusterView>,
}

#[derive(Serialize)]
struct DocumentView {
    document: usize,
    chars: u64,
    share: f64,
    percent: String,
    widely_shared_percent: String,
    sources: Vec<SourceView>,
}

#[derive(Serialize)]
struct SourceView {
    document: usize,
    percent: String,
    passages: usize,
}

#[derive(Serialize)]
struct ClusterView {
    size: usize,
    occurrences: Vec<OccurrenceView>,
}

#[derive(Serialize)]
struct OccurrenceView {
    document: usize,
    is_source: bool,
    range: [u64; 2],
}

impl FindingsView {
    /// `texts` holds every document of `findings`, and the sources on `src_side`.
    pub fn new(findings: &Findings, texts: &ReportTexts, src_side: Side) -> Self {
        let source = |source: &SourceFinding| SourceView {
            document: texts.place(src_side, &source.name),
            percent: percent(source.share),
            passages: source.passages,
        };
        let document = |document: &DocumentFinding| DocumentView {
            document: texts.place(Side::Susp, &document.name),
            chars: document.chars,
            share: document.share,
            percent: percent(document.share),
            widely_shared_percent: percent(document.widely_shared_share),
            sources: document.sources.iter().map(source).collect(),
        };
        let cluster = |cluster: &ClusterFinding| {
            let occurrences = cluster.occurrences.iter().map(|occurrence| OccurrenceView {
                document: texts.place(occurrence.side, &occurrence.name),
                is_source: occurrence.side == Side::Src,
                range: [occurrence.span.offset, occurrence.span.end()],
            });
            ClusterView { size: cluster.size, occurrences: occurrences.collect() }
        };
        Self {
            documents: findings.documents.iter().map(document).collect(),
            clusters: findings.clusters.iter().map(cluster).collect(),
        }
    }
}
