//! A type for each kind of identifier.

/// One piece of work. Its number means the same whenever the run is resumed, because workers outlive coordinators.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TaskId(pub u64);

/// The stages of a run, in the order in which they come.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    /// A few finished pairs are done again, to see that the detector has not changed.
    Recheck,
    /// A search ranks the sources.
    Retrieval,
    /// A shard aligns the few pairs that all shards have in common, so that merging can compare their detectors.
    Control,
    /// The run's own pairs are aligned.
    Alignment,
}

impl TaskId {
    const STAGE_SHIFT: u32 = 62;

    /// The task with this number among those of `stage`.
    pub(crate) fn new(stage: Stage, number: usize) -> Self {
        Self((stage as u64) << Self::STAGE_SHIFT | number as u64)
    }

    pub(crate) fn number(self) -> usize {
        (self.0 & ((1 << Self::STAGE_SHIFT) - 1)) as usize
    }
}

/// One session of a worker. A worker that reconnects gets a new one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct WorkerId(pub u64);

/// One grant of tasks to a worker. The upper half counts the coordinator's starts, so none is used twice in a run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct LeaseId(pub u64);

impl LeaseId {
    pub(crate) fn first_of(start: u32) -> Self {
        Self(u64::from(start) << 32)
    }

    pub(crate) fn next(self) -> Self {
        Self(self.0 + 1)
    }
}
