//! The final ranking of each document's sources.

use std::collections::BTreeMap;
use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::assessment::Assessment;
use crate::common::{CommonText, VARIABLE_LETTERS};
use crate::partial::{Evidence, Partial};
use crate::spans::{Span, SpanSet};
use crate::words::Fingerprint;

/// How many sources are ranked for each document, unless the user says otherwise.
pub const DEFAULT_TOP: usize = 100;

/// The sources of one suspicious document. Run folders store it, so a change to its fields changes their format.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Ranking {
    /// The best source is first. Sources that share nothing with the document are left out.
    pub sources: Vec<Ranked>,
    common: CommonText,
    /// The text that was matched with each candidate. It is needed only where some text is common.
    matched: BTreeMap<u32, SpanSet>,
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
    /// Whether the document has a passage that so many sources hold that it is no finding.
    pub fn has_common_text(&self) -> bool {
        self.common.has_passage()
    }

    /// A detection in `source`, without the text at its ends that many sources hold, or nothing if it rests on such
    /// text alone. A duplicate of the whole document is always a finding. The ranges count code points.
    pub fn finding(&self, source: u32, in_document: Range<u64>, in_source: Range<u64>) -> Option<[Range<u64>; 2]> {
        if self.sources.iter().any(|ranked| ranked.source == source && ranked.duplicate) {
            return Some([in_document, in_source]);
        }
        let offset = |offset: u64| u32::try_from(offset).unwrap_or(u32::MAX);
        let whole = Span { start: offset(in_document.start), end: offset(in_document.end.max(in_document.start)) };
        let kept = self.common.trim(whole, self.matched.get(&source).unwrap_or(&SpanSet::default()))?;
        // Common text is shared word for word, so it is about as long in the source, if the source's side has room for it.
        let (before, after) = (u64::from(kept.start - whole.start), u64::from(whole.end - kept.end));
        let cut = |range: Range<u64>| match range.start + before + after < range.end {
            true => range.start + before..range.end - after,
            false => range,
        };
        Some([cut(in_document), cut(in_source)])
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
            let (mut sources, mut matched) = (Vec::new(), BTreeMap::new());
            for (fingerprint, Assessment { score, candidate, matched: spans }) in evidence.assess(&common) {
                let copies = numbers.get(&fingerprint).into_iter().flatten();
                let copies = copies.filter(|&&source| !(one_collection && source == document));
                for &source in copies.take(self.top - sources.len()) {
                    sources.push(Ranked { source, score, candidate, duplicate: fingerprint == evidence.fingerprint });
                    if candidate && !common.spans.is_empty() {
                        matched.insert(source, spans.clone());
                    }
                }
            }
            (document, Ranking { sources, common, matched })
        };
        self.documents.iter().map(rank).collect()
    }
}
