//! The index of one block of sources, and the scan of documents against it.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::features::RankedText;
use super::partial::{FULL_SIMILARITY, Partial, RankedPassage, SourceMatch, SourceScores, worth_keeping};
use super::postings::Postings;
use super::windows::{Matcher, SOURCE_ALIGNMENT, SharedTerm, chunk_of, posting};
use crate::excluded::ExcludedText;
use crate::statistics::Frequencies;
use crate::tokens::{Token, WordsDigest, fingerprint, letters};

/// About how many bytes of memory an [`SourceIndex`] takes for each byte of its sources, at its peak.
pub(crate) const MEMORY_PER_BYTE: usize = 6;

/// An index of a block of sources. It keeps none of their text.
pub(crate) struct SourceIndex {
    frequencies: Frequencies,
    /// The different texts of the block. A text's *place* is its index here.
    texts: Vec<IndexedText>,
    chunk_places: Vec<u32>,
    postings: Postings,
}

struct IndexedText {
    fingerprint: WordsDigest,
    /// The sources that have this text.
    numbers: Vec<u32>,
    mass: u64,
    letters: u64,
}

/// What a scan reuses from one document to the next.
struct ScanBuffers<'a> {
    matcher: Matcher<'a>,
    /// The weight that each text shares with the document. All are zero between documents.
    shared: Vec<u32>,
}

impl SourceIndex {
    /// The most text that a block may hold.
    pub const MAX_BYTES: usize = 384 << 20;
    /// The most sources that a block may hold.
    pub const MAX_DOCUMENTS: usize = 1 << 18;

    /// Indexes sources, each with its number.
    pub fn new(frequencies: Frequencies, block: impl Iterator<Item = (u32, Vec<Token>)>) -> Self {
        let (mut texts, mut places) = (Vec::<IndexedText>::new(), FxHashMap::default());
        let (mut chunk_places, mut entries) = (vec![0; SOURCE_ALIGNMENT as usize], Vec::new());
        for (number, tokens) in block {
            if tokens.is_empty() {
                continue;
            }
            let (fingerprint, letters) = (fingerprint(&tokens), letters(&tokens));
            let place = *places.entry(fingerprint).or_insert(texts.len());
            if place == texts.len() {
                let (features, first_chunk) = (RankedText::new(tokens, &frequencies), chunk_places.len() as u32);
                entries.extend(features.occurrences.iter().map(|&feature| posting(feature, first_chunk)));
                let next = (first_chunk + features.chunks()).next_multiple_of(SOURCE_ALIGNMENT) + SOURCE_ALIGNMENT;
                chunk_places.resize(next as usize, place as u32);
                texts.push(IndexedText { fingerprint, numbers: Vec::new(), mass: features.mass(), letters });
            }
            texts[place].numbers.push(number);
        }
        Self { frequencies, texts, chunk_places, postings: Postings::new(entries) }
    }

    /// Compares documents, each with its number, with the sources that `may_pair` with them. The result holds what is
    /// needed to rank `top` sources for each.
    pub fn scan(
        &self,
        documents: impl Iterator<Item = (u32, Vec<Token>)>,
        excluded: &ExcludedText,
        may_pair: impl Fn(u32, u32) -> bool,
        top: usize,
    ) -> Partial {
        let mut scratch = ScanBuffers { matcher: Matcher::new(&self.chunk_places), shared: vec![0; self.texts.len()] };
        let documents = documents.map(|(number, mut tokens)| {
            let own = fingerprint(&tokens);
            excluded.remove_from(&mut tokens);
            // The document's duplicates are known by their fingerprint, and must not crowd out other sources.
            let is_wanted = |text: &IndexedText| {
                text.fingerprint != own && text.numbers.iter().any(|&source| may_pair(number, source))
            };
            (number, self.evidence(tokens, own, is_wanted, top, &mut scratch))
        });
        let sources = self.texts.iter().flat_map(|text| text.numbers.iter().map(|&number| (text.fingerprint, number)));
        Partial { top, documents: documents.collect(), sources: sources.collect() }
    }

    fn evidence(
        &self,
        tokens: Vec<Token>,
        fingerprint: WordsDigest,
        is_wanted: impl Fn(&IndexedText) -> bool,
        top: usize,
        scratch: &mut ScanBuffers,
    ) -> SourceScores {
        let (letters, text) = (letters(&tokens), |place: u32| &self.texts[place as usize]);
        let features = RankedText::new(tokens, &self.frequencies);
        let (terms, mut similarities) = self.look_up(&features, &mut scratch.shared);
        similarities.retain(|&(place, _)| is_wanted(text(place)));
        let mut chains = scratch.matcher.chains(&terms, features.chunks());
        chains.retain(|chain| is_wanted(text(chain.source)));
        let kept = worth_keeping(
            chains.iter().map(|chain| (text(chain.source).fingerprint, chain.score, chain.chunks.clone())),
            similarities.iter().map(|&(place, similarity)| (text(place).fingerprint, similarity)),
            top,
        );

        let mut sources = BTreeMap::new();
        for (place, similarity) in similarities {
            let IndexedText { fingerprint, letters, .. } = *text(place);
            if kept.contains(&fingerprint) {
                sources.insert(fingerprint, SourceMatch { similarity, letters, passages: Vec::new() });
            }
        }
        for chain in chains {
            if let Some(source) = sources.get_mut(&text(chain.source).fingerprint) {
                let spans = chain.spans(&terms, &features);
                source.passages.push(RankedPassage { score: chain.score, chunks: chain.chunks, spans });
            }
        }
        SourceScores { fingerprint, letters, sources }
    }

    /// The document's features that some source has, sorted by position, and the place of each text that has one, with
    /// the similarity of the two as wholes. That is the cosine of their sets of weighted features.
    fn look_up(&self, features: &RankedText, shared: &mut [u32]) -> (Vec<SharedTerm<'_>>, Vec<(u32, u32)>) {
        let found = self.postings.look_up(features.distinct().map(|occurrences| occurrences[0].key));
        let (mut terms, mut places) = (Vec::new(), Vec::new());
        for (occurrences, postings) in features.distinct().zip(found).filter(|(_, postings)| !postings.is_empty()) {
            terms.extend(occurrences.iter().map(|&feature| SharedTerm { feature, postings }));
            let mut previous = u32::MAX;
            for place in postings.iter().map(|&posting| self.chunk_places[chunk_of(posting) as usize]) {
                places.extend((shared[place as usize] == 0).then_some(place));
                shared[place as usize] += u32::from(place != previous) * u32::from(occurrences[0].rarity);
                previous = place;
            }
        }
        terms.sort_unstable_by_key(|term| (term.feature.position, term.feature.key));
        let mass = features.mass();
        let cosine = |place: u32| {
            let shared = f64::from(std::mem::take(&mut shared[place as usize]));
            let masses = (mass * self.texts[place as usize].mass) as f64;
            (place, (shared * FULL_SIMILARITY as f64 / masses.sqrt()) as u32)
        };
        (terms, places.into_iter().map(cosine).collect())
    }
}
