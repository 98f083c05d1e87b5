//! The final ranking of each document's sources.

use std::collections::BTreeMap;
use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::assessment::Assessment;
use crate::common::{CommonText, VARIABLE_LETTERS};
use crate::partial::{Evidence, Partial};
use crate::spans::Span;
use crate::words::Fingerprint;

/// How many sources are ranked for each document, unless the user says otherwise.
pub const DEFAULT_TOP: usize = 100;

/// The sources of one suspicious document.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Ranking {
    /// The best source is first. Sources that share nothing with the document are left out.
    pub sources: Vec<Ranked>,
    common: CommonText,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Ranked {
    /// The source's number in its collection.
    pub source: u32,
    pub score: f64,
    /// Whether the source is worth aligning with the document.
    pub candidate: bool,
    /// Whether the source has the same words as the document, in the same order.
    pub duplicate: bool,
}

impl Ranking {
    /// Whether a detection is no finding, because its text is in many sources. `passage` is its range of code points in
    /// the suspicious document. A duplicate of the whole document is always a finding.
    pub fn is_common(&self, source: u32, passage: Range<u64>) -> bool {
        let offset = |offset: u64| u32::try_from(offset).unwrap_or(u32::MAX);
        let span = Span { start: offset(passage.start), end: offset(passage.end.max(passage.start)) };
        self.common.accounts_for(span) && !self.sources.iter().any(|ranked| ranked.source == source && ranked.duplicate)
    }
}

impl Partial {
    /// Ranks the sources of each suspicious document, once its scans of all sources are merged. No ranking depends
    /// on another document's. With `one_collection`, a number means the same document on both sides, and a document is
    /// not its own source.
    pub fn rank(&self, one_collection: bool) -> BTreeMap<u32, Ranking> {
        let mut numbers = BTreeMap::<Fingerprint, Vec<u32>>::new();
        for (&number, &fingerprint) in &self.sources {
            numbers.entry(fingerprint).or_default().push(number);
        }
        let rank = |(&document, evidence): (&u32, &Evidence)| {
            let others = numbers.len() - usize::from(numbers.contains_key(&evidence.fingerprint));
            let common = CommonText::new(&evidence.verbatim, others, evidence.length_of(VARIABLE_LETTERS));
            let sources =
                evidence.assess(&common).into_iter().flat_map(|(fingerprint, Assessment { score, candidate })| {
                    let duplicate = fingerprint == evidence.fingerprint;
                    let copies = numbers.get(&fingerprint).into_iter().flatten();
                    copies.map(move |&source| Ranked { source, score, candidate, duplicate })
                });
            let sources = sources.filter(|ranked| !(one_collection && ranked.source == document));
            (document, Ranking { sources: sources.take(self.top).collect(), common })
        };
        self.documents.iter().map(rank).collect()
    }
}
