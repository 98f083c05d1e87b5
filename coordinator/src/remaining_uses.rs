//! Tells when a document's last pair is dealt out, so that its worker can free the memory for the next documents.

use plagbench_proto as proto;
use rustc_hash::FxHashMap;

/// How many tasks still need each document. A retry makes a count end early, which costs only sending a text again.
#[derive(Default)]
pub(crate) struct RemainingUses(FxHashMap<u32, usize>);

impl RemainingUses {
    pub fn count(documents: impl Iterator<Item = u32>) -> Self {
        let mut uses = FxHashMap::default();
        documents.for_each(|id| *uses.entry(id).or_default() += 1);
        Self(uses)
    }

    /// Counts `tasks` as dealt out, and gives those of their documents that no other task needs.
    pub fn deal(&mut self, tasks: &[proto::Task]) -> Vec<u32> {
        let is_last_use = |id: &u32| {
            self.0.get_mut(id).is_some_and(|uses| {
                *uses = uses.saturating_sub(1);
                *uses == 0
            })
        };
        tasks.iter().flat_map(proto::Task::documents).filter(is_last_use).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_document_is_finished_by_its_last_pair_and_one_that_was_not_counted_never_is() {
        let task = |susp, src| {
            [proto::Task { id: 0, work: Some(proto::task::Work::Pair(proto::Pair { setting: 0, susp, src })) }]
        };
        let mut uses = RemainingUses::count([0, 1, 0, 2].into_iter());
        assert_eq!(uses.deal(&task(0, 1)), [1]);
        assert_eq!(uses.deal(&task(0, 2)), [0, 2]);
        assert!(uses.deal(&task(7, 8)).is_empty());
    }
}
