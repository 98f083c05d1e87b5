//! Watches what goes into the scheduler and what comes out, and checks each promise at each step.

use std::collections::{BTreeMap, BTreeSet};

use plagbench_coordinator::scheduler::Action;
use plagbench_coordinator::{LeaseId, Outcome, TaskId, WorkerId};

/// How often each hard case came up.
#[derive(Clone, Copy, Debug, Default)]
pub struct Seen {
    pub restarts: u32,
    pub lost_writes: u32,
    pub duplicates: u32,
    pub expiries: u32,
    pub late_results: u32,
    pub set_aside: u32,
}

impl Seen {
    pub fn counts(&self) -> [u32; 6] {
        [self.restarts, self.lost_writes, self.duplicates, self.expiries, self.late_results, self.set_aside]
    }

    pub fn add(&mut self, other: Self) {
        self.restarts += other.restarts;
        self.lost_writes += other.lost_writes;
        self.duplicates += other.duplicates;
        self.expiries += other.expiries;
        self.late_results += other.late_results;
        self.set_aside += other.set_aside;
    }
}

#[derive(Default)]
pub struct Referee {
    /// What survives a restart.
    pub disk: BTreeMap<TaskId, Outcome>,
    pub seen: Seen,
    every_lease: BTreeSet<LeaseId>,
    /// The results in each report that was ever sent.
    reported: BTreeMap<LeaseId, Vec<TaskId>>,
    /// The rest is about the present coordinator.
    slots: BTreeMap<WorkerId, usize>,
    open: BTreeMap<LeaseId, Open>,
    retries: BTreeSet<TaskId>,
    lone_attempts: BTreeMap<TaskId, u32>,
}

struct Open {
    worker: WorkerId,
    /// Empty for a lease that a worker brought along: the scheduler may have given its tasks to another.
    tasks: Vec<TaskId>,
    alone: bool,
}

impl Referee {
    pub fn is_done(&self, task: TaskId) -> bool {
        matches!(self.disk.get(&task), Some(Outcome::Done(_)))
    }

    pub fn lone_attempts(&self, task: TaskId) -> u32 {
        self.lone_attempts.get(&task).copied().unwrap_or(0)
    }

    pub fn on_restart(&mut self) {
        self.seen.restarts += 1;
        (self.slots, self.open, self.retries, self.lone_attempts) = Default::default();
    }

    pub fn on_join(&mut self, worker: WorkerId, slots: usize, held: &[(LeaseId, Vec<TaskId>)]) {
        if self.slots.insert(worker, slots).is_none() {
            for (lease, _) in held {
                let tasks = self.open.remove(lease).map_or(Vec::new(), |open| open.tasks);
                self.open.insert(*lease, Open { worker, tasks, alone: false });
            }
        }
    }

    pub fn on_report(&mut self, lease: LeaseId, results: Vec<TaskId>) {
        let was_open = self.open.remove(&lease).is_some();
        self.seen.late_results += u32::from(!was_open && results.iter().any(|&task| !self.is_done(task)));
        self.reported.insert(lease, results);
    }

    pub fn on_write(&mut self, outcomes: Vec<(TaskId, Outcome)>) {
        for (task, outcome) in outcomes {
            assert!(!self.is_done(task), "a second outcome for {task:?}");
            self.seen.set_aside += u32::from(outcome.error().is_some());
            self.disk.insert(task, outcome);
        }
    }

    pub fn on_action(&mut self, action: &Action) {
        match action {
            Action::Grant { worker, lease, tasks } => self.on_grant(*worker, *lease, tasks),
            Action::Ack { lease, .. } => {
                assert!(
                    self.reported[lease].iter().all(|&task| self.is_done(task)),
                    "acknowledged before it is durable"
                );
            }
            Action::Dismiss { worker, .. } => {
                self.slots.remove(worker);
                self.open.retain(|_, open| open.worker != *worker);
            }
            Action::Retry { task, .. } => drop(self.retries.insert(*task)),
            Action::Store(_) => {}
        }
    }

    fn on_grant(&mut self, worker: WorkerId, lease: LeaseId, tasks: &[TaskId]) {
        assert!(self.every_lease.insert(lease), "{lease:?} is used twice");
        assert!(!tasks.is_empty() && !tasks.iter().any(|&task| self.is_done(task)), "a recorded task is dealt out");
        assert!(
            !self.open.values().flat_map(|open| &open.tasks).any(|task| tasks.contains(task)),
            "two leases on one task"
        );
        let beside: Vec<&Open> = self.open.values().filter(|open| open.worker == worker).collect();
        assert!(beside.len() <= self.slots[&worker], "more than one lease ahead");
        assert!(!beside.iter().any(|open| open.alone), "a lone retry is given company");
        let retried = tasks.iter().filter(|task| self.retries.contains(task)).count();
        assert!(retried == 0 || (retried == tasks.len() && beside.is_empty()), "a retry endangers fresh tasks");
        let alone = retried == 1;
        if alone {
            *self.lone_attempts.entry(tasks[0]).or_default() += 1;
        }
        self.open.insert(lease, Open { worker, tasks: tasks.to_vec(), alone });
    }
}
