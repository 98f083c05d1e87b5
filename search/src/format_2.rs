//! Reads the rankings that run folders of format 2 hold. They served as the candidates too.

use std::collections::BTreeMap;

use serde::Deserialize;

use crate::boilerplate::Boilerplate;
use crate::spans::CharRanges;
use crate::{CandidatePair, Candidates, DecodeError, Ranked};

#[derive(Deserialize)]
struct StoredRanking {
    sources: Vec<StoredSource>,
    boilerplate: Boilerplate,
    matched: BTreeMap<u32, CharRanges>,
}

#[derive(Deserialize)]
struct StoredSource {
    source: u32,
    score: f64,
    is_candidate: bool,
    is_duplicate: bool,
}

/// Each document's candidates, and each document's ranked sources.
pub fn read(bytes: &[u8]) -> Result<(Vec<Candidates>, Vec<Vec<Ranked>>), DecodeError> {
    let convert = |StoredRanking { sources, boilerplate, mut matched }| {
        let ranked = Vec::from_iter(sources.iter().map(|it| Ranked { source: it.source, score: it.score }));
        let candidate = |StoredSource { source, is_duplicate, .. }| {
            // Duplicates were aligned like any other pair.
            CandidatePair { source, is_duplicate: false, is_whole: is_duplicate, matched: matched.remove(&source) }
        };
        let mut sources = Vec::from_iter(sources.into_iter().filter(|it| it.is_candidate).map(candidate));
        sources.sort_by_key(|candidate| candidate.source);
        (Candidates { sources, boilerplate, excluded: CharRanges::default() }, ranked)
    };
    Ok(postcard::from_bytes::<Vec<StoredRanking>>(bytes)?.into_iter().map(convert).unzip())
}
