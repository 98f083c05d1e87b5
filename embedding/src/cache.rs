//! One copy of a model for the whole process, which embeds a sentence once however many threads ask for it.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, OnceLock, PoisonError, Weak};

use plagbench_text::readable;
use rayon::prelude::*;

use crate::token_vectors::TokenVectors;
use crate::{Embedding, Error, Model, ModelFiles, Vectors};

/// The sentences that one thread embeds at a time.
const BATCH_SENTENCES: usize = 32;

/// The cache holds between one and two generations of this many sentences.
const GENERATION_SENTENCES: usize = 100_000;

/// A model with its token vectors, and a bounded cache of its latest embeddings.
pub struct CachedModel {
    model: Model,
    digest: String,
    cache: Mutex<EmbeddingCache>,
    folder: Option<PathBuf>,
    token_vectors: OnceLock<Result<TokenVectors, Error>>,
}

impl CachedModel {
    /// Loads a copy of the model that keeps its token vectors within `folder`, or else only in memory.
    pub fn load(files: &ModelFiles, folder: Option<PathBuf>) -> Result<Self, Error> {
        let (digest, cache) = (files.digest().to_owned(), Mutex::new(EmbeddingCache::new(GENERATION_SENTENCES)));
        Ok(Self { model: Model::load(files)?, digest, cache, folder, token_vectors: OnceLock::new() })
    }

    /// Loads the model, unless this process already holds one with the same digest.
    pub fn shared(files: &ModelFiles) -> Result<Arc<Self>, Error> {
        static LOADED: Mutex<BTreeMap<String, Weak<CachedModel>>> = Mutex::new(BTreeMap::new());

        let mut loaded = LOADED.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(model) = loaded.get(files.digest()).and_then(Weak::upgrade) {
            return Ok(model);
        }
        let model = Arc::new(Self::load(files, plagbench_download::cache::folder())?);
        loaded.insert(files.digest().to_owned(), Arc::downgrade(&model));
        Ok(model)
    }

    /// A vector for each of one text's segments, summed from token vectors on the calling thread.
    ///
    /// Give all the segments at once, since they tell which tokens are rare and what the language contributes.
    pub fn by_token_vectors(&self, segments: impl IntoIterator<Item = impl AsRef<str>>) -> Result<Vectors, Error> {
        let open = || TokenVectors::open(&self.model, &self.digest, self.folder.as_deref());
        let token_vectors = self.token_vectors.get_or_init(open).as_ref().map_err(Error::clone)?;
        let tokens = segments.into_iter().map(|segment| self.model.tokenizer.tokens(&readable(segment.as_ref())));
        token_vectors.of_segments(&self.model, &tokens.collect::<Result<Vec<_>, _>>()?)
    }

    /// What [`Self::embed`] gives for the [`readable`] segments, as one set of vectors.
    pub fn by_whole_model<'a>(&self, segments: impl IntoIterator<Item = &'a str>) -> Result<Vectors, Error> {
        let segments = Vec::from_iter(segments.into_iter().map(readable));
        Ok(Vectors::new(self.model.width(), self.embed(&Vec::from_iter(segments.iter().map(AsRef::as_ref)))?))
    }

    /// What [`Model::embed`] gives. New sentences are shared out among the threads of the current rayon pool.
    pub fn embed(&self, sentences: &[&str]) -> Result<Vec<Embedding>, Error> {
        let slots = self.cache.lock().unwrap_or_else(PoisonError::into_inner).slots(sentences);
        // A thread first does the batches that no other has started, and only then waits for the rest.
        slots.par_iter().filter(|slot| !slot.batch.is_started.swap(true, Ordering::Relaxed)).for_each(|slot| {
            self.embeddings(&slot.batch);
        });
        let embedding =
            |slot: &BatchPlace| Ok(self.embeddings(&slot.batch).as_ref().map_err(Error::clone)?[slot.index].clone());
        slots.iter().map(embedding).collect()
    }

    fn embeddings<'a>(&self, batch: &'a SentenceBatch) -> &'a Result<Vec<Embedding>, Error> {
        batch.embeddings.get_or_init(|| self.model.embed(&batch.sentences))
    }
}

/// Sentences that are embedded together by the first thread that comes to them.
struct SentenceBatch {
    sentences: Vec<Arc<str>>,
    is_started: AtomicBool,
    embeddings: OnceLock<Result<Vec<Embedding>, Error>>,
}

/// Where a sentence's embedding is, or will be.
#[derive(Clone)]
struct BatchPlace {
    batch: Arc<SentenceBatch>,
    index: usize,
}

/// When the recent generation is full, it replaces the older one.
struct EmbeddingCache {
    generation: usize,
    recent: HashMap<Arc<str>, BatchPlace>,
    older: HashMap<Arc<str>, BatchPlace>,
}

impl EmbeddingCache {
    fn new(generation: usize) -> Self {
        Self { generation, recent: HashMap::new(), older: HashMap::new() }
    }

    fn slots(&mut self, sentences: &[&str]) -> Vec<BatchPlace> {
        if self.recent.len() >= self.generation {
            self.older = std::mem::take(&mut self.recent);
        }
        let mut seen = HashSet::new();
        let new = sentences.iter().filter(|&&sentence| self.get(sentence).is_none() && seen.insert(sentence));
        let new: Vec<Arc<str>> = new.map(|&sentence| sentence.into()).collect();
        for sentences in new.chunks(BATCH_SENTENCES) {
            let batch =
                SentenceBatch { sentences: sentences.to_vec(), is_started: false.into(), embeddings: OnceLock::new() };
            let batch = Arc::new(batch);
            for (index, sentence) in sentences.iter().enumerate() {
                self.recent.insert(sentence.clone(), BatchPlace { batch: batch.clone(), index });
            }
        }
        sentences.iter().map(|&sentence| self.get(sentence).expect("it has a slot now").clone()).collect()
    }

    fn get(&self, sentence: &str) -> Option<&BatchPlace> {
        self.recent.get(sentence).or_else(|| self.older.get(sentence))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sentence_keeps_its_slot_for_two_generations() {
        let mut cache = EmbeddingCache::new(2);
        let first = cache.slots(&["a", "b", "a"]);
        assert_eq!(first[0].batch.sentences, ["a".into(), "b".into()]);
        assert_eq!(first.iter().map(|slot| slot.index).collect::<Vec<_>>(), [0, 1, 0]);
        assert!(Arc::ptr_eq(&cache.slots(&["a", "c", "d"])[0].batch, &first[0].batch));
        assert!(!Arc::ptr_eq(&cache.slots(&["a"])[0].batch, &first[0].batch));
    }
}
