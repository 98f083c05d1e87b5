//! Drives the scheduler: feeds it what sessions and the clock say, and carries out its actions.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender};
use tokio::task::JoinHandle;
use tokio::time::{Interval, MissedTickBehavior};

use crate::scheduler::{Action, Departure, Failure, Scheduler, Write};
use crate::{Error, Found, LeaseId, Outcome, Peer, RunFolder, TaskId, WorkerId};

/// What happens in a run, for whoever reports on it.
#[derive(Clone, Debug)]
pub enum Event {
    /// Comes first, with the tasks that were done before.
    Started {
        done: Vec<TaskId>,
    },
    Joined {
        peer: Peer,
        slots: usize,
    },
    Left {
        peer: Peer,
        reason: Departure,
    },
    Refused {
        reason: String,
    },
    Retrying {
        task: TaskId,
        attempt: u32,
        error: String,
    },
    /// The task's outcome is on disk. One that was set aside may still get a late result.
    Recorded {
        task: TaskId,
        is_done: bool,
    },
}

/// What a session tells the engine.
pub(crate) enum Input {
    Join {
        worker: WorkerId,
        peer: Peer,
        slots: usize,
        held: Vec<(LeaseId, Vec<TaskId>)>,
        orders: UnboundedSender<Order>,
    },
    Heartbeat {
        worker: WorkerId,
    },
    Report {
        worker: WorkerId,
        lease: LeaseId,
        results: Vec<(TaskId, Result<Found, Failure>)>,
    },
    Leave {
        worker: WorkerId,
        reason: Departure,
    },
    Abort(Error),
}

/// What the engine tells a session. Closing the channel ends the session.
pub(crate) enum Order {
    Grant { lease: LeaseId, tasks: Vec<TaskId> },
    Ack { lease: LeaseId },
    Finished,
}

/// How long the end of a run waits for its workers to hang up.
const FAREWELL: Duration = Duration::from_secs(2);

pub(crate) struct Engine {
    scheduler: Scheduler,
    folder: Arc<RunFolder>,
    events: UnboundedSender<Event>,
    sessions: HashMap<WorkerId, (Peer, UnboundedSender<Order>)>,
    /// Writes gather here while one commit is on its way, and share the next.
    backlog: Vec<Write>,
    commit: Option<JoinHandle<Result<Commit, Error>>>,
    /// Counts ticks, so that workers are not held to have been silent while the coordinator itself was stalled.
    now: Duration,
}

struct Commit {
    outcomes: Vec<(TaskId, Outcome)>,
    receipts: Vec<Option<(WorkerId, LeaseId)>>,
}

impl Engine {
    pub fn new(scheduler: Scheduler, folder: Arc<RunFolder>, events: UnboundedSender<Event>) -> Self {
        Self {
            scheduler,
            folder,
            events,
            sessions: HashMap::new(),
            backlog: Vec::new(),
            commit: None,
            now: Duration::ZERO,
        }
    }

    /// Works until every task has an outcome, or `stop` resolves. No write is in progress when it returns.
    pub async fn run(
        mut self,
        mut inputs: UnboundedReceiver<Input>,
        tick: Duration,
        stop: impl Future<Output = ()>,
    ) -> Result<(), Error> {
        let mut ticks = tokio::time::interval(tick);
        ticks.set_missed_tick_behavior(MissedTickBehavior::Delay);
        let outcome = tokio::select! {
            outcome = self.work(&mut inputs, ticks) => outcome,
            () = stop => Ok(()),
        };
        while self.commit.is_some() {
            let commit = next_commit(&mut self.commit).await?;
            self.on_commit(commit);
            self.start_commit();
        }
        if self.scheduler.is_finished() {
            let _ = tokio::time::timeout(FAREWELL, self.send_home(inputs)).await;
        }
        outcome
    }

    async fn work(&mut self, inputs: &mut UnboundedReceiver<Input>, mut ticks: Interval) -> Result<(), Error> {
        while !self.scheduler.is_finished() {
            tokio::select! {
                Some(input) = inputs.recv() => self.on_input(input)?,
                commit = next_commit(&mut self.commit) => self.on_commit(commit?),
                _ = ticks.tick() => {
                    self.now += ticks.period();
                    self.scheduler.on_tick(self.now);
                }
            }
            for action in self.scheduler.take_actions() {
                self.carry_out(action);
            }
            self.start_commit();
        }
        Ok(())
    }

    fn on_input(&mut self, input: Input) -> Result<(), Error> {
        match input {
            Input::Join { worker, peer, slots, held, orders } => {
                self.sessions.insert(worker, (peer, orders));
                self.emit(Event::Joined { peer, slots });
                self.scheduler.on_join(self.now, worker, slots, held);
            }
            Input::Heartbeat { worker } => self.scheduler.on_heartbeat(self.now, worker),
            Input::Report { worker, lease, results } => self.scheduler.on_report(self.now, worker, lease, results),
            Input::Leave { worker, reason } => self.scheduler.on_leave(worker, reason),
            Input::Abort(error) => return Err(error),
        }
        Ok(())
    }

    fn carry_out(&mut self, action: Action) {
        match action {
            Action::Grant { worker, lease, tasks } => self.order(worker, Order::Grant { lease, tasks }),
            Action::Ack { worker, lease } => self.order(worker, Order::Ack { lease }),
            Action::Store(write) => self.backlog.push(write),
            Action::Retry { task, attempt, error } => self.emit(Event::Retrying { task, attempt, error }),
            Action::Dismiss { worker, reason } => {
                if let Some((peer, _)) = self.sessions.remove(&worker) {
                    self.emit(Event::Left { peer, reason });
                }
            }
        }
    }

    fn start_commit(&mut self) {
        if self.commit.is_some() || self.backlog.is_empty() {
            return;
        }
        let receipts = self.backlog.iter().map(|write| write.receipt).collect();
        let outcomes: Vec<_> = self.backlog.drain(..).flat_map(|write| write.outcomes).collect();
        let folder = Arc::clone(&self.folder);
        self.commit =
            Some(tokio::task::spawn_blocking(move || folder.record(&outcomes).map(|()| Commit { outcomes, receipts })));
    }

    fn on_commit(&mut self, commit: Commit) {
        for (task, outcome) in commit.outcomes {
            self.emit(Event::Recorded { task, is_done: outcome.found().is_some() });
        }
        for receipt in commit.receipts {
            self.scheduler.on_stored(receipt);
        }
    }

    /// Tells every worker that the run is over, and waits until each has heard.
    async fn send_home(&mut self, mut inputs: UnboundedReceiver<Input>) {
        for &worker in self.sessions.keys() {
            self.order(worker, Order::Finished);
        }
        while !self.sessions.is_empty() {
            match inputs.recv().await {
                Some(Input::Join { worker, peer, orders, .. }) => {
                    self.sessions.insert(worker, (peer, orders));
                    self.order(worker, Order::Finished);
                }
                Some(Input::Leave { worker, .. }) => drop(self.sessions.remove(&worker)),
                Some(_) => {}
                None => return,
            }
        }
    }

    fn order(&self, worker: WorkerId, order: Order) {
        // A session that is gone has said so, or is about to.
        if let Some((_, orders)) = self.sessions.get(&worker) {
            let _ = orders.send(order);
        }
    }

    fn emit(&self, event: Event) {
        let _ = self.events.send(event);
    }
}

/// Waits for the commit in progress; for ever, if there is none.
async fn next_commit(commit: &mut Option<JoinHandle<Result<Commit, Error>>>) -> Result<Commit, Error> {
    let Some(handle) = commit else { return std::future::pending().await };
    let outcome = handle.await.expect("a commit does not panic");
    *commit = None;
    outcome
}
