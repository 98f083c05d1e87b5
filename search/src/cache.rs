//! What the threads of one worker keep between the tasks of a search. It never changes a result.

use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError, Weak};

use rustc_hash::FxHashMap;

use crate::ranking::SourceIndex;
use crate::tokens::{Token, tokens};

/// The numbers of a block's sources, and its index once some thread has built that.
pub(crate) type SharedIndex = (Vec<u32>, OnceLock<SourceIndex>);

#[derive(Default)]
pub(crate) struct TaskCache(Mutex<CachedItems>);

#[derive(Default)]
struct CachedItems {
    tokens: FxHashMap<u32, Vec<Token>>,
    latest_index: Weak<SharedIndex>,
}

impl TaskCache {
    /// The tokens of the text with this `number`. With `keep`, a later task will find them here.
    pub fn tokens(&self, number: u32, text: &str, keep: bool) -> Vec<Token> {
        let known = self.contents().tokens.get(&number).cloned();
        let tokens = known.unwrap_or_else(|| tokens(text));
        if keep {
            self.contents().tokens.insert(number, tokens.clone());
        }
        tokens
    }

    /// The place for the index of these sources, which is that of another thread if it works on the same block.
    pub fn index(&self, sources: Vec<u32>) -> Arc<SharedIndex> {
        let latest = &mut self.contents().latest_index;
        let index = latest.upgrade().filter(|index| index.0 == sources);
        let index = index.unwrap_or_else(|| Arc::new((sources, OnceLock::new())));
        *latest = Arc::downgrade(&index);
        index
    }

    pub fn clear(&self) {
        *self.contents() = CachedItems::default();
    }

    fn contents(&self) -> MutexGuard<'_, CachedItems> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
