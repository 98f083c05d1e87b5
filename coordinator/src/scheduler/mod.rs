//! The coordinator's bookkeeping: who holds which pairs, and what follows from each event.
//!
//! It is handed the time and answers with [`Action`]s, so it knows no clock, socket or disk.

mod batching;
mod tasks;

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use batching::Batcher;
pub use batching::Batching;
use tasks::{State, Tasks, Verdict};

use crate::{Found, LeaseId, Outcome, TaskId, WorkerId};

/// What the scheduler wants done, in order.
#[derive(Clone, Debug, PartialEq)]
pub enum Action {
    Grant {
        worker: WorkerId,
        lease: LeaseId,
        tasks: Vec<TaskId>,
    },
    /// To be made durable after all earlier writes, and then handed to [`Scheduler::on_stored`].
    Store(Write),
    Ack {
        worker: WorkerId,
        lease: LeaseId,
    },
    /// The worker's session is over.
    Dismiss {
        worker: WorkerId,
        reason: Departure,
    },
    /// Attempt number `attempt` ended badly; the task will run again, alone.
    Retry {
        task: TaskId,
        attempt: u32,
        error: String,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub struct Write {
    pub outcomes: Vec<(TaskId, Outcome)>,
    /// The report to acknowledge afterwards.
    pub receipt: Option<(WorkerId, LeaseId)>,
}

/// Why a worker's session ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Departure {
    Goodbye,
    Disconnected,
    /// It sent nothing for as long as a lease lasts.
    Silent,
}

/// A worker's word that a task gave no result.
#[derive(Clone, Debug, PartialEq)]
pub struct Failure {
    pub error: String,
    /// False where the cause may lie outside the detector.
    pub conclusive: bool,
}

struct Worker {
    slots: usize,
    last_heard: Duration,
    leases: BTreeSet<LeaseId>,
}

struct Lease {
    worker: WorkerId,
    /// A lease from an earlier session may list tasks that have since gone to another.
    tasks: Vec<TaskId>,
    /// It holds one suspect, and its worker holds nothing else.
    alone: bool,
}

pub struct Scheduler {
    tasks: Tasks,
    batcher: Batcher,
    lease_time: Duration,
    workers: BTreeMap<WorkerId, Worker>,
    /// The workers that can take another lease.
    hungry: BTreeSet<WorkerId>,
    total_slots: usize,
    leases: BTreeMap<LeaseId, Lease>,
    next_lease: LeaseId,
    writes_in_flight: usize,
    actions: Vec<Action>,
}

impl Scheduler {
    /// Takes each task's size and whether it is done. `start` must be higher at each start on one run.
    pub fn new(
        tasks: impl IntoIterator<Item = (u64, bool)>,
        start: u32,
        batching: Batching,
        lease_time: Duration,
    ) -> Self {
        Self {
            tasks: Tasks::new(tasks),
            batcher: Batcher::new(batching),
            lease_time,
            workers: BTreeMap::new(),
            hungry: BTreeSet::new(),
            total_slots: 0,
            leases: BTreeMap::new(),
            next_lease: LeaseId::first_of(start),
            writes_in_flight: 0,
            actions: Vec::new(),
        }
    }

    /// Whether every task has its outcome on disk.
    pub fn is_finished(&self) -> bool {
        self.tasks.all_settled() && self.writes_in_flight == 0
    }

    /// Deals out what can be dealt out, and gives all that the events since the last call ask for.
    pub fn take_actions(&mut self) -> Vec<Action> {
        self.deal_fresh();
        self.deal_suspects();
        std::mem::take(&mut self.actions)
    }

    /// A worker joins. It keeps those tasks of its `held` leases that nobody else has taken.
    pub fn on_join(&mut self, now: Duration, worker: WorkerId, slots: usize, held: Vec<(LeaseId, Vec<TaskId>)>) {
        if self.workers.contains_key(&worker) {
            return;
        }
        self.workers.insert(worker, Worker { slots, last_heard: now, leases: BTreeSet::new() });
        self.total_slots += slots;
        for (lease, tasks) in held {
            // Its last session may not have expired yet.
            self.close_lease(lease);
            for &task in &tasks {
                if self.tasks.state(task) == Some(State::Waiting) {
                    self.tasks.set(task, State::Leased(lease));
                }
            }
            self.open_lease(lease, Lease { worker, tasks, alone: false });
        }
        self.update_hunger(worker);
    }

    /// Renews all of the worker's leases.
    pub fn on_heartbeat(&mut self, now: Duration, worker: WorkerId) {
        if let Some(worker) = self.workers.get_mut(&worker) {
            worker.last_heard = now;
        }
    }

    /// A task's first result counts, whichever attempt gave it. A failure counts only for the attempt in progress.
    pub fn on_report(
        &mut self,
        now: Duration,
        worker: WorkerId,
        lease: LeaseId,
        results: Vec<(TaskId, Result<Found, Failure>)>,
    ) {
        self.on_heartbeat(now, worker);
        let closed = self.close_lease(lease);
        let alone = closed.as_ref().is_some_and(|lease| lease.alone);
        let mut outcomes = Vec::new();
        for (task, result) in results {
            match (self.tasks.state(task), result) {
                (None | Some(State::Answered), _) => {}
                (Some(_), Ok(found)) => {
                    self.batcher.observe(self.tasks.size(task), found.seconds);
                    self.tasks.set(task, State::Answered);
                    outcomes.push((task, Outcome::Done(found)));
                }
                (Some(state), Err(failure)) if state == State::Leased(lease) => {
                    outcomes.extend(self.fail(task, alone, failure))
                }
                (Some(_), Err(_)) => {}
            }
        }
        if let Some(closed) = closed {
            let failure = Failure { error: "its worker left it out of a report".to_owned(), conclusive: false };
            outcomes.extend(self.fail_rest(lease, &closed, &failure));
        }
        // Even with nothing new: a repeated report must wait for the write that holds its results.
        self.store(Write { outcomes, receipt: Some((worker, lease)) });
    }

    pub fn on_stored(&mut self, receipt: Option<(WorkerId, LeaseId)>) {
        self.writes_in_flight -= 1;
        if let Some((worker, lease)) = receipt.filter(|(worker, _)| self.workers.contains_key(worker)) {
            self.actions.push(Action::Ack { worker, lease });
        }
    }

    pub fn on_leave(&mut self, worker: WorkerId, reason: Departure) {
        let Some(Worker { slots, leases, .. }) = self.workers.remove(&worker) else { return };
        self.total_slots -= slots;
        self.hungry.remove(&worker);
        self.actions.push(Action::Dismiss { worker, reason });
        for id in leases {
            let lease = self.close_lease(id).expect("a worker's leases are open");
            let error = match reason {
                Departure::Goodbye => {
                    self.still_leased(id, &lease).into_iter().for_each(|task| self.tasks.set(task, State::Waiting));
                    continue;
                }
                Departure::Disconnected => "its worker died or was cut off",
                Departure::Silent => "its worker stopped answering",
            };
            let outcomes = self.fail_rest(id, &lease, &Failure { error: error.to_owned(), conclusive: false });
            if !outcomes.is_empty() {
                self.store(Write { outcomes, receipt: None });
            }
        }
    }

    /// Ends the leases of the workers that have fallen silent.
    pub fn on_tick(&mut self, now: Duration) {
        let is_silent = |worker: &Worker| now > worker.last_heard + self.lease_time;
        let silent: Vec<WorkerId> =
            self.workers.iter().filter(|(_, worker)| is_silent(worker)).map(|(&id, _)| id).collect();
        for worker in silent {
            self.on_leave(worker, Departure::Silent);
        }
    }

    fn deal_fresh(&mut self) {
        while let (Some(&worker), Some(first)) = (self.hungry.first(), self.tasks.next_fresh()) {
            let share = self.tasks.fresh_count() / self.total_slots;
            let (mut batch, mut chars) = (Vec::new(), 0);
            let mut next = Some(first);
            while let Some(task) = next {
                self.tasks.set(task, State::Leased(self.next_lease));
                batch.push(task);
                chars += self.tasks.size(task);
                next = self
                    .tasks
                    .next_fresh()
                    .filter(|&task| self.batcher.admits(batch.len() + 1, chars + self.tasks.size(task), share));
            }
            self.grant(Lease { worker, tasks: batch, alone: false });
        }
    }

    /// Suspects come last, so that a pair that kills every worker cannot hold up the rest.
    fn deal_suspects(&mut self) {
        while let Some(task) = self.tasks.next_suspect() {
            let Some(&worker) = self.hungry.iter().find(|id| self.workers[id].leases.is_empty()) else { return };
            self.tasks.set(task, State::Leased(self.next_lease));
            self.grant(Lease { worker, tasks: vec![task], alone: true });
        }
    }

    fn grant(&mut self, lease: Lease) {
        let id = self.next_lease;
        self.next_lease = id.next();
        self.actions.push(Action::Grant { worker: lease.worker, lease: id, tasks: lease.tasks.clone() });
        self.open_lease(id, lease);
    }

    fn open_lease(&mut self, id: LeaseId, lease: Lease) {
        let worker = lease.worker;
        self.workers.get_mut(&worker).expect("leases go to present workers").leases.insert(id);
        self.leases.insert(id, lease);
        self.update_hunger(worker);
    }

    /// Frees the lease's slot. Its tasks are the caller's to deal with.
    fn close_lease(&mut self, id: LeaseId) -> Option<Lease> {
        let lease = self.leases.remove(&id)?;
        if let Some(worker) = self.workers.get_mut(&lease.worker) {
            worker.leases.remove(&id);
            self.update_hunger(lease.worker);
        }
        Some(lease)
    }

    fn update_hunger(&mut self, id: WorkerId) {
        let worker = &self.workers[&id];
        let is_reserved = worker.leases.first().is_some_and(|lease| self.leases[lease].alone);
        if worker.leases.len() < worker.slots && !is_reserved {
            self.hungry.insert(id);
        } else {
            self.hungry.remove(&id);
        }
    }

    fn still_leased(&self, id: LeaseId, lease: &Lease) -> Vec<TaskId> {
        lease.tasks.iter().copied().filter(|&task| self.tasks.state(task) == Some(State::Leased(id))).collect()
    }

    fn fail_rest(&mut self, id: LeaseId, lease: &Lease, failure: &Failure) -> Vec<(TaskId, Outcome)> {
        self.still_leased(id, lease)
            .into_iter()
            .filter_map(|task| self.fail(task, lease.alone, failure.clone()))
            .collect()
    }

    /// Gives an outcome to record if the task is set aside.
    fn fail(&mut self, task: TaskId, alone: bool, Failure { error, conclusive }: Failure) -> Option<(TaskId, Outcome)> {
        match self.tasks.judge(task, alone, conclusive) {
            Verdict::SetAside => Some((task, Outcome::SetAside(error))),
            Verdict::Retry => {
                self.actions.push(Action::Retry { task, attempt: self.tasks.attempts(task), error });
                None
            }
        }
    }

    fn store(&mut self, write: Write) {
        self.writes_in_flight += 1;
        self.actions.push(Action::Store(write));
    }
}
