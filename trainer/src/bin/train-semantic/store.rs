//! Keeps embeddings on disk, because they take nearly all of the time and a change to the method seldom outdates them.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, RwLock};

use anyhow::Context;
use plagbench_aligner::semantic::Embedder;
use plagbench_embedding::{CachedModel, Embedding, Error, ModelFiles};

pub struct StoredEmbeddings {
    model: Arc<CachedModel>,
    path: PathBuf,
    known: RwLock<BTreeMap<String, Vec<f32>>>,
    has_grown: AtomicBool,
}

impl StoredEmbeddings {
    pub fn open(model: &str, folder: &Path) -> anyhow::Result<Self> {
        let files = ModelFiles::find(model)?;
        let path = folder.join(format!("{}.embeddings", files.digest()));
        let known = if path.exists() { postcard::from_bytes(&std::fs::read(&path)?)? } else { BTreeMap::new() };
        Ok(Self { model: CachedModel::shared(&files)?, path, known: RwLock::new(known), has_grown: false.into() })
    }

    pub fn save(&self) -> anyhow::Result<()> {
        if !self.has_grown.swap(false, Ordering::Relaxed) {
            return Ok(());
        }
        let bytes = postcard::to_stdvec(&*self.known.read().expect("no thread has panicked"))?;
        plagbench_corpora::write_file(&self.path, &bytes)
            .with_context(|| format!("cannot write {}", self.path.display()))
    }
}

impl Embedder for StoredEmbeddings {
    fn embed(&self, sentences: &[&str]) -> Result<Vec<Embedding>, Error> {
        let known = self.known.read().expect("no thread has panicked");
        let new: Vec<&str> = sentences.iter().copied().filter(|&sentence| !known.contains_key(sentence)).collect();
        drop(known);
        self.has_grown.fetch_or(!new.is_empty(), Ordering::Relaxed);
        let embedded = self.model.embed(&new)?;
        let mut known = self.known.write().expect("no thread has panicked");
        known.extend(new.into_iter().zip(embedded).map(|(sentence, embedding)| (sentence.into(), embedding.to_vec())));
        Ok(sentences.iter().map(|&sentence| known[sentence][..].into()).collect())
    }
}
