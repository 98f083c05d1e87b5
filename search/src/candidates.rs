//! The sources that are worth aligning with a document, and what is taken out of their detections.

use serde::{Deserialize, Serialize};

use crate::boilerplate::Boilerplate;
use crate::spans::{CharRange, CharRanges};

/// A shorter rest of a detection, beside excluded text, is taken for a numbering or a name.
const SHORTEST_REST: u32 = 30;

/// What a search proposes for one document. Run folders store it, so a change to its fields changes their format.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Candidates {
    /// Sorted by number.
    pub sources: Vec<CandidatePair>,
    pub(crate) boilerplate: Boilerplate,
    pub(crate) excluded: CharRanges,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct CandidatePair {
    /// The source's number.
    pub source: u32,
    /// Whether the source has the document's words in their order, and so is not aligned.
    pub is_duplicate: bool,
    /// Whether the document holds nearly all of the source. That is reuse, however many other sources hold the text.
    pub(crate) is_whole: bool,
    /// The text of the document that the search matched with the source. It is kept only where something is cut.
    pub(crate) matched: Option<CharRanges>,
}

impl Candidates {
    /// The sources that someone else has proposed.
    pub fn given(sources: impl IntoIterator<Item = u32>) -> Self {
        let mut sources =
            Vec::from_iter(sources.into_iter().map(|source| CandidatePair { source, ..CandidatePair::default() }));
        sources.sort_by_key(|candidate| candidate.source);
        Self { sources, ..Self::default() }
    }

    /// Sorts the sources, and makes one of those that were proposed for several reasons.
    pub(crate) fn join_repeated_sources(&mut self) {
        self.sources.sort_by_key(|candidate| candidate.source);
        self.sources.dedup_by(|later, kept| {
            if later.source == kept.source {
                kept.is_duplicate |= later.is_duplicate;
                kept.is_whole |= later.is_whole;
                let both = kept.matched.take().zip(later.matched.take());
                kept.matched = both.map(|(one, other)| one.iter().chain(other.iter()).collect());
            }
            later.source == kept.source
        });
        let is_cut = !(self.boilerplate.spans.is_empty() && self.excluded.is_empty());
        for candidate in self.sources.iter_mut().filter(|candidate| !is_cut || candidate.is_duplicate) {
            candidate.matched = None;
        }
    }

    pub fn get(&self, source: u32) -> Option<&CandidatePair> {
        self.sources.binary_search_by_key(&source, |candidate| candidate.source).ok().map(|at| &self.sources[at])
    }

    /// Whether the document has a passage that is left out as boilerplate.
    pub fn has_boilerplate(&self) -> bool {
        self.boilerplate.has_passage()
    }

    /// What is left of a detection, in the document and in `source`, without boilerplate and excluded text.
    pub fn findings(&self, source: u32, [in_document, in_source]: [CharRange; 2]) -> Vec<[CharRange; 2]> {
        let (candidate, nothing) = (self.get(source), CharRanges::default());
        let matched = candidate.and_then(|candidate| candidate.matched.as_ref());
        let kept = match candidate.is_some_and(|candidate| candidate.is_whole) {
            true => Some(in_document),
            false => self.boilerplate.trim(in_document, matched.unwrap_or(&nothing)),
        };
        let Some(kept) = kept else { return Vec::new() };
        // Boilerplate is shared word for word, so it is about as long in the source, if that side has room for it.
        let (before, after) = (kept.start - in_document.start, in_document.end - kept.end);
        let there = match before + after < in_source.len() {
            true => CharRange { start: in_source.start + before, end: in_source.end - after },
            false => in_source,
        };
        if self.excluded.length_outside(kept) == kept.len() {
            return vec![[kept, there]];
        }
        // A method may bridge an honest answer between two questions, so the search must have matched some of such a
        // rest. Where the detection itself starts or ends in a rest, the method has found reuse there.
        let is_reuse = |rest: &CharRange| {
            let is_bridged = kept.start < rest.start && rest.end < kept.end;
            let is_matched = matched.is_none_or(|matched| matched.length_outside(*rest) < rest.len());
            rest.len() >= SHORTEST_REST && (is_matched || !is_bridged)
        };
        let rests = self.excluded.outside(kept).filter(is_reuse);
        rests.map(|rest| [rest, rest.project(kept, there)]).filter(|[_, there]| !there.is_empty()).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_unmatched_rest_is_dropped_only_between_two_excluded_texts() {
        let span = |start, end| CharRange { start, end };
        let unmatched = CandidatePair { matched: Some(CharRanges::default()), ..CandidatePair::default() };
        let excluded = [span(0, 100), span(200, 300)].into_iter().collect();
        let candidates = Candidates { sources: vec![unmatched], excluded, ..Candidates::default() };
        assert_eq!(candidates.findings(0, [span(0, 400); 2]), [[span(300, 400); 2]]);
    }
}
