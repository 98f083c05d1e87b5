//! What a search's findings say about its documents, besides their passages.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::{Corpus, Documents, Error, Pair, Side};

/// The journal holds it, so that shards can be merged without the collections.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct DocumentDetails {
    /// The keys of the metadata.
    pub keys: Vec<String>,
    /// The key by which only earlier documents are sources.
    pub order_by: Option<String>,
    /// A value for each key, for each suspicious document and each source that is in a pair.
    pub metadata: [BTreeMap<Arc<str>, Vec<String>>; 2],
    /// The suspicious documents without a word, and the sources if they are another collection.
    pub wordless: [Vec<Arc<str>>; 2],
    /// Each file that could not be read, with the cause.
    pub skipped: Vec<(String, String)>,
    /// What the search has to say about the documents as a whole.
    pub notes: Vec<String>,
}

impl DocumentDetails {
    pub fn new<'a>(
        corpus: &Corpus,
        documents: &Documents,
        pairs: impl Iterator<Item = &'a Pair>,
        order_by: Option<String>,
    ) -> Result<Self, Error> {
        let mut details = Self { keys: corpus.metadata_keys().to_vec(), order_by, ..Self::default() };
        let source_side = if documents.is_one_collection { Side::Susp } else { Side::Src };
        for Pair { susp, src } in pairs.take_while(|_| !corpus.metadata_keys().is_empty()) {
            for (side, name) in [(Side::Susp, susp), (source_side, src)] {
                if !details.metadata[side as usize].contains_key(name) {
                    details.metadata[side as usize].insert(name.clone(), corpus.metadata(side, name)?);
                }
            }
        }
        details.wordless[0] = corpus.wordless(Side::Susp);
        details.wordless[0].retain(|name| documents.get(Side::Susp, name).is_some());
        if !documents.is_one_collection {
            details.wordless[1] = corpus.wordless(Side::Src);
        }
        let skipped = corpus.skipped().iter().map(|fault| (fault.path.display().to_string(), fault.kind.to_string()));
        details.skipped = skipped.collect();
        Ok(details)
    }

    /// Adds those of another shard.
    pub fn merge(&mut self, other: Self) {
        self.metadata.iter_mut().zip(other.metadata).for_each(|(own, other)| own.extend(other));
        for (own, other) in self.wordless.iter_mut().zip(other.wordless) {
            own.extend(other);
            own.sort();
            own.dedup();
        }
    }
}
