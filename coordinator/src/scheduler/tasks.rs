//! Where each task of a stage stands, and which is next.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use crate::{LeaseId, TaskId};

/// A pair is set aside after taking this many workers with it while it ran alone. One is too few,
/// because machines are also lost through no fault of the pair.
const MOST_LONE_LOSSES: u32 = 4;

/// What the scheduler knows of a task.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Task {
    pub id: TaskId,
    /// The characters of its texts, which stand for its cost. This is never 0.
    pub size: u64,
    /// Neighbours of one group are better leased together. With [`super::Batching::Fixed`], no others may be.
    pub group: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum TaskState {
    Waiting,
    Leased(LeaseId),
    /// It has a result, on disk or on its way there.
    Answered,
    SetAside,
}

struct TaskRecord {
    task: Task,
    state: TaskState,
    attempts: u32,
    failures: u32,
    lone_losses: u32,
    /// The most tasks of a lease in which this one is retried.
    retry_size: usize,
}

#[derive(Default)]
pub(super) struct Tasks {
    /// The tasks in the order in which they are to be dealt out. The queues hold places in this list.
    records: Vec<TaskRecord>,
    places: FxHashMap<TaskId, usize>,
    fresh: BTreeSet<usize>,
    /// Tasks with fewer failures come first, so that the sound ones finish before a bad one takes another worker.
    retries: BTreeSet<(u32, usize)>,
    /// How many are waiting or leased.
    open: usize,
}

impl Tasks {
    pub fn new(tasks: Vec<Task>) -> Self {
        let record = |task| TaskRecord {
            task,
            state: TaskState::Waiting,
            attempts: 0,
            failures: 0,
            lone_losses: 0,
            retry_size: 1,
        };
        Self {
            places: tasks.iter().map(|task| task.id).zip(0..).collect(),
            fresh: (0..tasks.len()).collect(),
            retries: BTreeSet::new(),
            open: tasks.len(),
            records: tasks.into_iter().map(record).collect(),
        }
    }

    /// This is `None` for a task that is not in the stage.
    pub fn state(&self, id: TaskId) -> Option<TaskState> {
        self.places.get(&id).map(|&place| self.records[place].state)
    }

    pub fn size(&self, id: TaskId) -> u64 {
        self.records[self.places[&id]].task.size
    }

    pub fn attempts(&self, id: TaskId) -> u32 {
        self.records[self.places[&id]].attempts
    }

    pub fn all_settled(&self) -> bool {
        self.open == 0
    }

    pub fn fresh_count(&self) -> usize {
        self.fresh.len()
    }

    /// The waiting tasks that have not failed, in their order.
    pub fn fresh(&self) -> impl Iterator<Item = Task> {
        self.fresh.iter().map(|&place| self.records[place].task)
    }

    /// The next tasks that can be retried in one lease.
    pub fn next_retries(&self) -> Vec<TaskId> {
        let mut queue = self.retries.iter().map(|&(_, place)| &self.records[place]).peekable();
        let Some(&first) = queue.peek() else { return Vec::new() };
        let is_alike =
            |record: &&TaskRecord| (record.task.group, record.retry_size) == (first.task.group, first.retry_size);
        queue.take_while(is_alike).take(first.retry_size).map(|record| record.task.id).collect()
    }

    /// The waiting tasks, from a share of the way through the stage's order and round to the beginning.
    pub fn waiting_from(&self, share: f64) -> impl Iterator<Item = TaskId> {
        let (before, after) = self.records.split_at((share * self.records.len() as f64) as usize);
        after.iter().chain(before).filter(|record| record.state == TaskState::Waiting).map(|record| record.task.id)
    }

    /// This is the one place where a state changes, so that the queues always agree with it.
    pub fn set(&mut self, id: TaskId, state: TaskState) {
        let place = self.places[&id];
        let record = &mut self.records[place];
        let is_open = |state| usize::from(matches!(state, TaskState::Waiting | TaskState::Leased(_)));
        self.open = self.open + is_open(state) - is_open(record.state);
        match (record.state, state, record.failures) {
            (_, TaskState::Waiting, 0) => self.fresh.insert(place),
            (_, TaskState::Waiting, failures) => self.retries.insert((failures, place)),
            (TaskState::Waiting, _, 0) => self.fresh.remove(&place),
            (TaskState::Waiting, _, failures) => self.retries.remove(&(failures, place)),
            _ => false,
        };
        record.attempts += u32::from(matches!(state, TaskState::Leased(_)));
        record.state = state;
    }

    /// Ends the attempt of a leased task badly, and gives its new state. Only a task that ran alone can be blamed.
    pub fn fail(&mut self, id: TaskId, alone: bool, conclusive: bool, retry_size: usize) -> TaskState {
        let record = &mut self.records[self.places[&id]];
        record.failures += 1;
        record.lone_losses += u32::from(alone);
        record.retry_size = retry_size;
        let is_to_blame = alone && (conclusive || record.lone_losses == MOST_LONE_LOSSES);
        let state = if is_to_blame { TaskState::SetAside } else { TaskState::Waiting };
        self.set(id, state);
        state
    }
}
