//! A type for each kind of identifier.

/// One pair for one detector: its place in the [`Plan`](crate::Plan).
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TaskId(pub u32);

impl TaskId {
    pub fn index(self) -> usize {
        self.0 as usize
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
