//! Keeps prepared texts, so that a document that is in many pairs is prepared about once.

use std::sync::{Arc, Mutex, MutexGuard, OnceLock, Weak};

use lru::LruCache;
use plagbench_aligner::{Aligner, PreparationKey, Prepared, Refusal};

use crate::pair::NamedText;

/// Beyond the texts that are being aligned, a worker keeps this much.
const KEPT_BYTES: usize = 256 << 20;

/// The first thread to need a text prepares it, and others wait for that.
type PreparedOnce = Arc<OnceLock<Result<Prepared, Refusal>>>;

#[derive(Default)]
struct CachedText {
    slot: PreparedOnce,
    /// This is 0 until the slot is filled.
    bytes: usize,
    /// This is gone once the worker has forgotten the document, and no lease holds it.
    document: Weak<NamedText>,
}

struct CachedTexts {
    entries: LruCache<(PreparationKey, u32), CachedText>,
    bytes: usize,
    /// How much was added since the entries of forgotten documents were last dropped.
    added_bytes: usize,
}

pub(crate) struct PreparedCache(Mutex<CachedTexts>);

impl PreparedCache {
    pub fn new() -> Self {
        Self(Mutex::new(CachedTexts { entries: LruCache::unbounded(), bytes: 0, added_bytes: 0 }))
    }

    pub fn get(&self, aligner: &Aligner, document: &Arc<NamedText>) -> Result<Prepared, Refusal> {
        let key = (aligner.preparation_key().clone(), document.id);
        let slot = {
            let entries = &mut self.contents().entries;
            let entry = entries.get_or_insert_mut(key.clone(), CachedText::default);
            // A document that was sent again has the same id, and a new address.
            entry.document = Arc::downgrade(document);
            Arc::clone(&entry.slot)
        };
        let prepared = slot.get_or_init(|| aligner.prepare(Arc::clone(&document.text))).clone()?;

        let CachedTexts { entries, bytes, added_bytes } = &mut *self.contents();
        if let Some(CachedText { bytes: counted @ 0, .. }) = entries.get_mut(&key) {
            *counted = prepared.size_in_bytes();
            *bytes += *counted;
            *added_bytes += *counted;
        }
        // This reads every entry, so it waits until a fifth of the cache is new.
        if *added_bytes > *bytes / 5 {
            entries.retain(|_, entry| entry.document.strong_count() > 0);
            *bytes = entries.iter().map(|(_, entry)| entry.bytes).sum();
            *added_bytes = 0;
        }
        // The latest pair stays whatever its size, since the next is likely to share a document with it.
        while *bytes > KEPT_BYTES && entries.len() > 2 {
            *bytes -= entries.pop_lru().map_or(0, |(_, entry)| entry.bytes);
        }
        Ok(prepared)
    }

    fn contents(&self) -> MutexGuard<'_, CachedTexts> {
        self.0.lock().expect("no holder panics")
    }
}

#[cfg(test)]
mod tests {
    use plagbench_aligner::Setup;

    use super::*;

    #[test]
    fn prepared_texts_of_forgotten_documents_make_room_for_new_ones() {
        let aligner = Setup::new("pan-baseline", None, &[], 1).unwrap().load().unwrap();
        let document = |id| Arc::new(NamedText { id, name: "a.txt".into(), text: "Barn owls hunt by ear.".into() });
        let (cache, kept) = (PreparedCache::new(), document(0));
        // This is an earlier copy of the kept document, as before a reconnection.
        cache.get(&aligner, &document(0)).unwrap();
        let bytes = cache.get(&aligner, &kept).unwrap().size_in_bytes();
        for id in 1..10 {
            cache.get(&aligner, &document(id)).unwrap();
        }
        let contents = cache.contents();
        assert_eq!(Vec::from_iter(contents.entries.iter().map(|((_, id), _)| *id)), [9, 0]);
        assert_eq!(contents.bytes, 2 * bytes);
    }
}
