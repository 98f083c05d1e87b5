//! Which documents one worker holds. The coordinator decides what it forgets, so that the two never disagree.

use lru::LruCache;

/// A worker keeps this many characters of text between leases.
const KEPT_CHARS: u64 = 128 << 20;

pub(crate) struct SentDocuments {
    /// The length of each document that the worker holds, by its id.
    lengths: LruCache<u32, u64>,
    chars: u64,
}

impl SentDocuments {
    pub fn new() -> Self {
        Self { lengths: LruCache::unbounded(), chars: 0 }
    }

    /// Notes that a lease needs the document, and says whether it has to be sent.
    pub fn require(&mut self, id: u32, chars: u64) -> bool {
        let is_new = self.lengths.put(id, chars).is_none();
        self.chars += if is_new { chars } else { 0 };
        is_new
    }

    /// The documents that the worker is to forget once it has taken the lease: the `last_used`, and any beyond its limit.
    pub fn evict(&mut self, last_used: Vec<u32>) -> Vec<u32> {
        self.chars -= last_used.iter().filter_map(|id| self.lengths.pop(id)).sum::<u64>();
        let mut forgotten = last_used;
        while self.chars > KEPT_CHARS
            && let Some((id, chars)) = self.lengths.pop_lru()
        {
            self.chars -= chars;
            forgotten.push(id);
        }
        forgotten
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_document_is_sent_once_until_it_is_the_least_recently_used_of_too_many() {
        let (mut sent, half) = (SentDocuments::new(), KEPT_CHARS / 2);
        assert_eq!([0, 1, 0].map(|id| sent.require(id, half)), [true, true, false]);
        assert!(sent.evict(Vec::new()).is_empty());
        assert!(sent.require(2, half));
        assert_eq!(sent.evict(Vec::new()), [1]);
        assert_eq!([0, 1].map(|id| sent.require(id, half)), [false, true]);
    }

    #[test]
    fn a_document_makes_room_after_its_last_use_and_is_sent_again_for_a_retry() {
        let (mut sent, half) = (SentDocuments::new(), KEPT_CHARS / 2);
        assert_eq!([0, 1, 2].map(|id| sent.require(id, half)), [true; 3]);
        assert_eq!(sent.evict(vec![2]), [2]);
        assert_eq!([0, 2].map(|id| sent.require(id, half)), [false, true]);
    }
}
