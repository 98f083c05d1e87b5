//! The coordinator's bookkeeping: who holds which pairs, and what follows from each event.
//!
//! It is handed the time and answers with [`Action`]s, so it knows no clock, socket or disk.

mod batching;
mod leases;
mod probation;
mod tasks;

use std::time::Duration;

pub use batching::Batching;
use batching::{Batcher, Proposal};
use leases::{Lease, Leases};
use plagbench_corpora::run::Failure;
use probation::Probation;
pub use tasks::Task;
use tasks::{TaskState, Tasks};

use crate::{LeaseId, Outcome, TaskId, WorkerId};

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
    /// Attempt number `attempt` ended badly; the task will run again, in a smaller lease or alone.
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

pub struct Scheduler {
    tasks: Tasks,
    batcher: Batcher,
    probation: Option<Probation>,
    lease_time: Duration,
    leases: Leases,
    next_lease: LeaseId,
    writes_in_flight: usize,
    actions: Vec<Action>,
}

impl Scheduler {
    /// `start` must be higher at each start of a coordinator on one run.
    pub fn new(start: u32, lease_time: Duration) -> Self {
        Self {
            tasks: Tasks::default(),
            batcher: Batcher::new(Batching::Timed, 0),
            probation: None,
            lease_time,
            leases: Leases::default(),
            next_lease: LeaseId::first_of(start),
            writes_in_flight: 0,
            actions: Vec::new(),
        }
    }

    /// Begins a stage, whose `tasks` are dealt out in their order. The workers stay, and reports on other tasks are dropped.
    ///
    /// With `may_give_up`, all tasks are set aside if the first ones fail and none succeeds.
    pub fn begin(&mut self, tasks: Vec<Task>, batching: Batching, may_give_up: bool) {
        self.batcher = Batcher::new(batching, tasks.len());
        self.tasks = Tasks::new(tasks);
        self.probation = may_give_up.then(Probation::default);
    }

    /// Whether every task of the stage has its outcome on disk.
    pub fn is_finished(&self) -> bool {
        self.tasks.all_settled() && self.writes_in_flight == 0
    }

    /// The size of a task of the stage.
    pub fn size(&self, task: TaskId) -> u64 {
        self.tasks.size(task)
    }

    /// Deals out what can be dealt out, and gives all that the events since the last call ask for.
    pub fn take_actions(&mut self) -> Vec<Action> {
        if self.probation.as_ref().is_some_and(Probation::tries_single_pairs) {
            self.deal_single_pairs();
            self.give_up_if_hopeless();
        } else {
            self.deal_fresh();
            self.deal_retries();
        }
        std::mem::take(&mut self.actions)
    }

    /// A worker joins. It keeps those tasks of its `held` leases that nobody else has taken.
    pub fn on_join(&mut self, now: Duration, worker: WorkerId, slots: usize, held: Vec<(LeaseId, Vec<TaskId>)>) {
        if self.leases.has_worker(worker) {
            return;
        }
        self.leases.add_worker(worker, slots, now);
        for (lease, tasks) in held {
            // Its last session may not have expired yet.
            self.leases.close(lease);
            for &task in &tasks {
                if self.tasks.state(task) == Some(TaskState::Waiting) {
                    self.tasks.set(task, TaskState::Leased(lease));
                }
            }
            self.leases.open(lease, Lease { worker, tasks, alone: false });
        }
    }

    /// Renews all of the worker's leases.
    pub fn on_heartbeat(&mut self, now: Duration, worker: WorkerId) {
        self.leases.hear_from(worker, now);
    }

    /// A task's first result counts, whichever attempt gave it. A failure counts only for the attempt in progress.
    pub fn on_report(
        &mut self,
        now: Duration,
        worker: WorkerId,
        lease: LeaseId,
        results: Vec<(TaskId, Result<Outcome, Failure>)>,
    ) {
        self.on_heartbeat(now, worker);
        let (mut outcomes, mut failures) = (Vec::new(), Vec::new());
        for (task, result) in results {
            match (self.tasks.state(task), result) {
                (None | Some(TaskState::Answered), _) => {}
                (Some(_), Ok(outcome)) => {
                    if let Some(found) = outcome.found() {
                        self.batcher.observe(self.tasks.size(task), found.seconds);
                    }
                    self.tasks.set(task, TaskState::Answered);
                    self.probation = None;
                    outcomes.push((task, outcome));
                }
                (Some(_), Err(failure)) => failures.push((task, failure)),
            }
        }
        if let Some(probation) = self.probation.as_mut().filter(|_| !failures.is_empty()) {
            probation.on_failed_lease();
        }
        if let Some(closed) = self.leases.close(lease) {
            outcomes.extend(self.fail(lease, closed.alone, failures));
            outcomes.extend(self.fail_rest(lease, &closed, "its worker left it out of a report"));
        }
        // Even a report with nothing new must wait for the write that holds its results.
        self.store(Write { outcomes, receipt: Some((worker, lease)) });
    }

    pub fn on_stored(&mut self, receipt: Option<(WorkerId, LeaseId)>) {
        self.writes_in_flight -= 1;
        if let Some((worker, lease)) = receipt.filter(|&(worker, _)| self.leases.has_worker(worker)) {
            self.actions.push(Action::Ack { worker, lease });
        }
    }

    pub fn on_leave(&mut self, worker: WorkerId, reason: Departure) {
        let Some(leases) = self.leases.remove_worker(worker) else { return };
        self.actions.push(Action::Dismiss { worker, reason });
        for (id, lease) in leases {
            let error = match reason {
                Departure::Goodbye => {
                    self.still_leased(id, &lease).into_iter().for_each(|task| self.tasks.set(task, TaskState::Waiting));
                    continue;
                }
                Departure::Disconnected => "its worker died or was cut off",
                Departure::Silent => "its worker stopped answering",
            };
            let outcomes = self.fail_rest(id, &lease, error);
            if !outcomes.is_empty() {
                self.store(Write { outcomes, receipt: None });
            }
        }
    }

    /// Ends the leases of the workers that have fallen silent.
    pub fn on_tick(&mut self, now: Duration) {
        for worker in self.leases.silent_for(self.lease_time, now) {
            self.on_leave(worker, Departure::Silent);
        }
    }

    fn deal_fresh(&mut self) {
        loop {
            let (waiting, slots) = (self.tasks.fresh_count(), self.leases.total_slots());
            let Some(first) = self.tasks.fresh().next() else { return };
            // The last tasks wait for a free slot, so that none is queued on one worker while another has nothing.
            let may_send_ahead = waiting > slots && self.batcher.is_worth_sending_ahead(first.size);
            let ahead = self.leases.worker_with_room_ahead().filter(|_| may_send_ahead);
            let Some(worker) = self.leases.worker_with_free_slot().or(ahead) else { return };
            let (mut tasks, mut chars, mut group) = (vec![first.id], first.size, first.group);
            for next in self.tasks.fresh().skip(1) {
                chars += next.size;
                let proposal = Proposal { tasks: tasks.len() + 1, chars, is_same_group: next.group == group };
                if !self.batcher.admits(proposal, waiting, slots) {
                    break;
                }
                tasks.push(next.id);
                group = next.group;
            }
            self.grant(Lease { worker, tasks, alone: false });
        }
    }

    /// Retries come last, so that a pair that kills every worker cannot hold up the rest.
    fn deal_retries(&mut self) {
        loop {
            let tasks = self.tasks.next_retries();
            if tasks.is_empty() {
                return;
            }
            let Some(worker) = self.leases.idle_worker() else { return };
            self.grant(Lease { worker, alone: tasks.len() == 1, tasks });
        }
    }

    fn deal_single_pairs(&mut self) {
        while let Some(worker) = self.leases.idle_worker()
            && let Some(probation) = &mut self.probation
            && let Some(place) = probation.next_place(self.leases.open_count())
            && let Some(task) = { self.tasks.waiting_from(place).next() }
        {
            self.grant(Lease { worker, tasks: vec![task], alone: true });
        }
    }

    fn give_up_if_hopeless(&mut self) {
        let verdict = self.probation.as_ref().and_then(Probation::verdict);
        let Some(error) = verdict.filter(|_| self.leases.open_count() == 0) else { return };
        let waiting: Vec<TaskId> = self.tasks.waiting_from(0.0).collect();
        waiting.iter().for_each(|&task| self.tasks.set(task, TaskState::SetAside));
        self.probation = None;
        let outcomes = waiting.into_iter().map(|task| (task, Outcome::SetAside(error.clone()))).collect();
        self.store(Write { outcomes, receipt: None });
    }

    fn grant(&mut self, lease: Lease) {
        let id = self.next_lease;
        self.next_lease = id.next();
        lease.tasks.iter().for_each(|&task| self.tasks.set(task, TaskState::Leased(id)));
        self.actions.push(Action::Grant { worker: lease.worker, lease: id, tasks: lease.tasks.clone() });
        self.leases.open(id, lease);
    }

    fn still_leased(&self, id: LeaseId, lease: &Lease) -> Vec<TaskId> {
        lease.tasks.iter().copied().filter(|&task| self.tasks.state(task) == Some(TaskState::Leased(id))).collect()
    }

    fn fail_rest(&mut self, id: LeaseId, lease: &Lease, error: &str) -> Vec<(TaskId, Outcome)> {
        let failures = self.still_leased(id, lease).into_iter().map(|task| (task, Failure::inconclusive(error)));
        self.fail(id, lease.alone, failures.collect())
    }

    /// Gives an outcome to record for each task that is set aside.
    fn fail(&mut self, lease: LeaseId, alone: bool, failures: Vec<(TaskId, Failure)>) -> Vec<(TaskId, Outcome)> {
        let (retry_size, mut outcomes) = (self.batcher.retry_size(failures.len()), Vec::new());
        for (task, Failure { error, conclusive }) in failures {
            if self.tasks.state(task) != Some(TaskState::Leased(lease)) {
                continue;
            }
            if self.tasks.fail(task, alone, conclusive, retry_size) == TaskState::SetAside {
                self.probation.iter_mut().for_each(|probation| probation.on_set_aside(&error));
                outcomes.push((task, Outcome::SetAside(error)));
            } else {
                self.actions.push(Action::Retry { task, attempt: self.tasks.attempts(task), error });
            }
        }
        outcomes
    }

    fn store(&mut self, write: Write) {
        self.writes_in_flight += 1;
        self.actions.push(Action::Store(write));
    }
}
