//! Tells when a document's last pair is dealt out, so that the worker that gets it can free the memory.
//!
//! Any other worker that holds the document keeps it until that worker reaches its limit.

use plagbench_proto as proto;
use rustc_hash::FxHashMap;

/// How many tasks still need each document. A retry can end a count early, and the text is then sent again.
#[derive(Default)]
pub(crate) struct RemainingUses(FxHashMap<u32, usize>);

impl RemainingUses {
    pub fn count(documents: impl Iterator<Item = u32>) -> Self {
        let mut uses = FxHashMap::default();
        documents.for_each(|id| *uses.entry(id).or_default() += 1);
        Self(uses)
    }

    /// Counts `tasks` as dealt out, and gives those of their documents that no other task needs.
    pub fn take_last_uses(&mut self, tasks: &[proto::Task]) -> Vec<u32> {
        let is_last_use = |id: &u32| {
            let Some(uses) = self.0.get_mut(id) else { return false };
            *uses -= 1;
            *uses == 0 && self.0.remove(id).is_some()
        };
        tasks.iter().flat_map(proto::Task::documents).filter(is_last_use).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_document_has_one_last_use_however_often_its_pair_is_retried() {
        let task = |susp, src| {
            [proto::Task { id: 0, work: Some(proto::task::Work::Pair(proto::Pair { setting: 0, susp, src })) }]
        };
        let mut uses = RemainingUses::count([0, 1, 0, 2].into_iter());
        assert_eq!(uses.take_last_uses(&task(0, 1)), [1]);
        assert_eq!(uses.take_last_uses(&task(0, 2)), [0, 2]);
        assert!(uses.take_last_uses(&task(0, 2)).is_empty());
    }
}
