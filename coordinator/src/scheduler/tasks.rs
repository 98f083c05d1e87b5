//! Where each task stands, and which is next.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use crate::{LeaseId, TaskId};

/// A pair is set aside after taking this many workers with it while it ran alone. One is too few,
/// because machines are also lost through no fault of the pair.
const MOST_LONE_LOSSES: u32 = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum State {
    Waiting,
    Leased(LeaseId),
    /// Has a result, on disk or on its way there.
    Answered,
    SetAside,
}

struct Task {
    size: u64,
    state: State,
    attempts: u32,
    /// Attempts that ended badly. A task that has one is a suspect, and runs alone.
    mishaps: u32,
    lone_losses: u32,
}

/// What to do with a task whose attempt ended badly.
pub(super) enum Verdict {
    Retry,
    SetAside,
}

pub(super) struct Tasks {
    tasks: Vec<Task>,
    /// Largest first, so that no long pair is left for the end.
    fresh: BTreeSet<(Reverse<u64>, TaskId)>,
    /// Fewest mishaps first, so that bystanders are cleared before the culprit takes another worker.
    suspects: BTreeSet<(u32, TaskId)>,
    /// How many are waiting or leased.
    open: usize,
}

impl Tasks {
    /// Takes each task's size, and whether it has a result already.
    pub fn new(tasks: impl IntoIterator<Item = (u64, bool)>) -> Self {
        let task = |(size, _)| Task { size, state: State::Answered, attempts: 0, mishaps: 0, lone_losses: 0 };
        let given: Vec<(u64, bool)> = tasks.into_iter().collect();
        let mut this = Self {
            tasks: given.iter().copied().map(task).collect(),
            fresh: BTreeSet::new(),
            suspects: BTreeSet::new(),
            open: 0,
        };
        for (id, _) in (0..).zip(given).filter(|(_, (_, done))| !done) {
            this.set(TaskId(id), State::Waiting);
        }
        this
    }

    /// `None` for a task that is not in the run.
    pub fn state(&self, id: TaskId) -> Option<State> {
        self.tasks.get(id.index()).map(|task| task.state)
    }

    pub fn size(&self, id: TaskId) -> u64 {
        self.tasks[id.index()].size
    }

    pub fn attempts(&self, id: TaskId) -> u32 {
        self.tasks[id.index()].attempts
    }

    pub fn all_settled(&self) -> bool {
        self.open == 0
    }

    pub fn fresh_count(&self) -> usize {
        self.fresh.len()
    }

    pub fn next_fresh(&self) -> Option<TaskId> {
        self.fresh.first().map(|&(_, id)| id)
    }

    pub fn next_suspect(&self) -> Option<TaskId> {
        self.suspects.first().map(|&(_, id)| id)
    }

    /// The one place where a state changes, so that the queues always agree with it.
    pub fn set(&mut self, id: TaskId, state: State) {
        let task = &mut self.tasks[id.index()];
        let is_open = |state| usize::from(matches!(state, State::Waiting | State::Leased(_)));
        self.open = self.open + is_open(state) - is_open(task.state);
        let (fresh_key, suspect_key) = ((Reverse(task.size), id), (task.mishaps, id));
        match (task.state, state, task.mishaps) {
            (_, State::Waiting, 0) => self.fresh.insert(fresh_key),
            (_, State::Waiting, _) => self.suspects.insert(suspect_key),
            (State::Waiting, _, 0) => self.fresh.remove(&fresh_key),
            (State::Waiting, _, _) => self.suspects.remove(&suspect_key),
            _ => false,
        };
        task.attempts += u32::from(matches!(state, State::Leased(_)));
        task.state = state;
    }

    /// Ends the attempt of a leased task badly. Only a task that ran alone can be blamed.
    pub fn judge(&mut self, id: TaskId, alone: bool, conclusive: bool) -> Verdict {
        let task = &mut self.tasks[id.index()];
        task.mishaps += 1;
        task.lone_losses += u32::from(alone);
        if alone && (conclusive || task.lone_losses == MOST_LONE_LOSSES) {
            self.set(id, State::SetAside);
            Verdict::SetAside
        } else {
            self.set(id, State::Waiting);
            Verdict::Retry
        }
    }
}
