//! The index of one block of sources, and the scan of suspicious documents against it.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use crate::features::Features;
use crate::partial::{Evidence, Partial, Passage, SourceMatch, worth_keeping};
use crate::passages::{FeaturePostings, Matcher, SOURCE_ALIGNMENT, Term, chunk_of, posting};
use crate::shingles::{ShingleIndex, ShinglePostings, Verbatim, shingles};
use crate::statistics::{Frequencies, Statistics};
use crate::words::{Fingerprint, Tokenizer, Word, fingerprint, letters};

/// About how many bytes of memory an [`Index`] takes for each byte of its sources, at its peak.
pub const MEMORY_PER_BYTE: usize = 6;

/// The similarity of two documents with the same features.
pub(crate) const FULL_SIMILARITY: u64 = 1 << 24;

/// An index of a block of sources. It keeps none of their text.
pub struct Index {
    frequencies: Frequencies,
    /// Every source that has a word, by its number in the collection.
    sources: BTreeMap<u32, Fingerprint>,
    /// The different texts of the block. A source's place is its index here.
    fingerprints: Vec<Fingerprint>,
    masses: Vec<u64>,
    lengths: Vec<u64>,
    chunk_sources: Vec<u32>,
    features: FeaturePostings,
    shingles: ShingleIndex,
}

impl Index {
    /// The most text that a block may hold.
    pub const MAX_BYTES: usize = 384 << 20;
    /// The most sources that a block may hold.
    pub const MAX_DOCUMENTS: usize = 1 << 18;

    /// Indexes sources, each with its number in the collection.
    ///
    /// # Panics
    /// If the block is larger than [`Index::MAX_BYTES`] or [`Index::MAX_DOCUMENTS`] allow.
    pub fn new(statistics: &Statistics, block: impl IntoIterator<Item = (u32, impl AsRef<str>)>) -> Self {
        let (frequencies, mut tokenizer) = (statistics.frequencies(), Tokenizer::new());
        let (mut sources, mut seen) = (BTreeMap::new(), FxHashSet::default());
        let (mut fingerprints, mut masses, mut lengths) = (Vec::new(), Vec::new(), Vec::new());
        let mut chunk_sources = vec![0; SOURCE_ALIGNMENT as usize];
        let (mut feature_entries, mut shingle_entries) = (Vec::new(), Vec::new());
        for (number, text) in block {
            let words = tokenizer.words(text.as_ref());
            if words.is_empty() {
                continue;
            }
            let (fingerprint, place) = (fingerprint(&words), fingerprints.len() as u32);
            sources.insert(number, fingerprint);
            if !seen.insert(fingerprint) {
                continue;
            }
            fingerprints.push(fingerprint);
            lengths.push(letters(&words));
            shingle_entries.extend(shingles(&words).map(|(key, _)| ShinglePostings::entry(key, place)));
            let (features, first_chunk) = (Features::new(words, &frequencies), chunk_sources.len() as u32);
            feature_entries.extend(features.occurrences.iter().map(|&feature| posting(feature, first_chunk)));
            let next_source = (first_chunk + features.chunks()).next_multiple_of(SOURCE_ALIGNMENT) + SOURCE_ALIGNMENT;
            chunk_sources.resize(next_source as usize, place);
            masses.push(features.mass());
        }
        let (features, shingles) =
            (FeaturePostings::new(feature_entries), ShingleIndex::new(shingle_entries, fingerprints.len()));
        Self { frequencies, sources, fingerprints, masses, lengths, chunk_sources, features, shingles }
    }

    /// Compares suspicious documents, each with its number in its collection, with the block. The result holds what is
    /// needed to rank `top` sources for each.
    pub fn scan(&self, documents: impl IntoIterator<Item = (u32, impl AsRef<str>)>, top: usize) -> Partial {
        let (mut tokenizer, mut matcher) = (Tokenizer::new(), Matcher::new(&self.chunk_sources));
        let documents = documents
            .into_iter()
            .map(|(number, text)| (number, self.evidence(tokenizer.words(text.as_ref()), top, &mut matcher)));
        Partial { top, sources: self.sources.clone(), documents: documents.collect() }
    }

    fn evidence(&self, words: Vec<Word>, top: usize, matcher: &mut Matcher) -> Evidence {
        let own = fingerprint(&words);
        let letters = letters(&words);
        let code_points = words.iter().map(|word| u64::from(word.span.len())).sum();
        let verbatim = Verbatim::find(&words, own, &self.shingles, &self.fingerprints, top);
        let features = Features::new(words, &self.frequencies);
        let (terms, similarities) = self.look_up(&features);

        // The document itself and its duplicates are known by their fingerprint, and must not crowd out other sources.
        let mut chains = matcher.chains(&terms, features.chunks());
        chains.retain(|chain| self.fingerprints[chain.source as usize] != own);
        let kept = worth_keeping(
            chains.iter().map(|chain| (self.fingerprints[chain.source as usize], chain.score, chain.chunks.clone())),
            self.fingerprints.iter().copied().zip(similarities.iter().copied()).filter(|&(source, _)| source != own),
            top,
        );

        let mut sources = BTreeMap::new();
        for ((&source, &letters), similarity) in self.fingerprints.iter().zip(&self.lengths).zip(similarities) {
            if kept.contains(&source) {
                sources.insert(source, SourceMatch { similarity, letters, passages: Vec::new() });
            }
        }
        for chain in chains {
            if let Some(source) = sources.get_mut(&self.fingerprints[chain.source as usize]) {
                let segments = chain.segments(&terms, &features);
                source.passages.push(Passage { score: chain.score, chunks: chain.chunks, segments });
            }
        }
        Evidence { fingerprint: own, letters, code_points, verbatim, sources }
    }

    /// The document's features that some source has, sorted by position, and its similarity to each source as a whole,
    /// which is the cosine of their sets of weighted features.
    fn look_up(&self, features: &Features) -> (Vec<Term<'_>>, Vec<u32>) {
        let found = self.features.look_up(features.distinct().map(|occurrences| occurrences[0].key.into()));
        let (mut terms, mut shared) = (Vec::new(), vec![0; self.fingerprints.len()]);
        for (occurrences, postings) in features.distinct().zip(found).filter(|(_, postings)| !postings.is_empty()) {
            terms.extend(occurrences.iter().map(|&feature| Term { feature, postings }));
            let mut previous = u32::MAX;
            for source in postings.iter().map(|&posting| self.chunk_sources[chunk_of(posting) as usize]) {
                shared[source as usize] += u64::from(source != previous) * u64::from(occurrences[0].rarity);
                previous = source;
            }
        }
        terms.sort_unstable_by_key(|term| (term.feature.position, term.feature.key));
        let mass = features.mass();
        let cosine = |(shared, other): (u64, &u64)| (shared * FULL_SIMILARITY / (mass * other).isqrt().max(1)) as u32;
        (terms, shared.into_iter().zip(&self.masses).map(cosine).collect())
    }
}
