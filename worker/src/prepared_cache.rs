//! Keeps prepared texts, so that a document that is in many pairs is prepared about once.

use std::sync::{Arc, Mutex, MutexGuard, OnceLock};

use lru::LruCache;
use plagbench_aligner::{Aligner, PreparationKey, Prepared, Refusal};

use crate::pair::Document;

/// Beyond the texts that are being aligned, a worker keeps this much.
const KEPT_BYTES: usize = 256 << 20;

/// The first thread to need a text prepares it, and others wait for that.
type Slot = Arc<OnceLock<Result<Prepared, Refusal>>>;

struct Contents {
    /// Each slot has the size that was counted for it, which is 0 until it is filled.
    slots: LruCache<(PreparationKey, u32), (Slot, usize)>,
    bytes: usize,
}

pub(crate) struct PreparedCache(Mutex<Contents>);

impl PreparedCache {
    pub fn new() -> Self {
        Self(Mutex::new(Contents { slots: LruCache::unbounded(), bytes: 0 }))
    }

    pub fn get(&self, aligner: &Aligner, document: &Document) -> Result<Prepared, Refusal> {
        let key = (aligner.preparation_key().clone(), document.id);
        let slot = Arc::clone(&self.contents().slots.get_or_insert(key.clone(), Default::default).0);
        let prepared = slot.get_or_init(|| aligner.prepare(Arc::clone(&document.text))).clone()?;

        let Contents { slots, bytes } = &mut *self.contents();
        if let Some((_, counted @ 0)) = slots.get_mut(&key) {
            *counted = prepared.size_in_bytes();
            *bytes += *counted;
        }
        // The latest pair stays whatever its size, since the next is likely to share a document with it.
        while *bytes > KEPT_BYTES && slots.len() > 2 {
            *bytes -= slots.pop_lru().map_or(0, |(_, (_, counted))| counted);
        }
        Ok(prepared)
    }

    fn contents(&self) -> MutexGuard<'_, Contents> {
        self.0.lock().expect("no holder panics")
    }
}
