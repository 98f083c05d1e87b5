//! Drives the scheduler: feeds it what sessions and the clock say, and carries out its actions.

use std::collections::HashMap;
use std::pin::Pin;
use std::sync::Arc;
use std::time::Duration;

use plagbench_corpora::run::Failure;
use plagbench_proto::{self as proto, task::Work};
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender};
use tokio::task::JoinHandle;
use tokio::time::{Interval, MissedTickBehavior};

use crate::documents::RunDocuments;
use crate::journal::Journal;
use crate::remaining_uses::RemainingUses;
use crate::scheduler::{Action, Departure, Scheduler, Write};
use crate::workload::Workload;
use crate::{CoordinatorEvent, Error, LeaseId, Outcome, Peer, Stage, TaskId, WorkerId};

/// What a session tells the engine.
pub(crate) enum SessionInput {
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
        results: Vec<(TaskId, Result<Outcome, Failure>)>,
    },
    Leave {
        worker: WorkerId,
        reason: Departure,
    },
    Abort(Error),
}

/// What the engine tells a session. Closing the channel ends the session.
pub(crate) enum Order {
    /// The tasks are the last of this stage to need the `last_used` documents, retries aside.
    Grant {
        lease: LeaseId,
        tasks: Vec<proto::Task>,
        last_used: Vec<u32>,
    },
    Ack {
        lease: LeaseId,
    },
    Finished,
}

/// How long the end of a run waits for its workers to hang up.
const FAREWELL: Duration = Duration::from_secs(2);

pub(crate) struct Engine<'a> {
    scheduler: Scheduler,
    documents: Arc<RunDocuments>,
    inputs: UnboundedReceiver<SessionInput>,
    events: UnboundedSender<CoordinatorEvent>,
    /// This is `None` once it has resolved.
    stop: Option<Pin<&'a mut dyn Future<Output = ()>>>,
    sessions: HashMap<WorkerId, (Peer, UnboundedSender<Order>)>,
    ticks: Interval,
    /// This counts ticks, so that workers are not held to have been silent while the coordinator itself was stalled.
    now: Duration,
}

/// The writes of one stage. They gather while one commit is on its way, and share the next.
struct Commits {
    journal: Arc<Journal>,
    stage: Stage,
    backlog: Vec<Write>,
    running: Option<JoinHandle<Result<Commit, Error>>>,
}

struct Commit {
    outcomes: Vec<(TaskId, Outcome)>,
    receipts: Vec<Option<(WorkerId, LeaseId)>>,
}

impl<'a> Engine<'a> {
    pub fn new(
        scheduler: Scheduler,
        documents: Arc<RunDocuments>,
        inputs: UnboundedReceiver<SessionInput>,
        events: UnboundedSender<CoordinatorEvent>,
        tick: Duration,
        stop: Pin<&'a mut dyn Future<Output = ()>>,
    ) -> Self {
        let mut ticks = tokio::time::interval(tick);
        ticks.set_missed_tick_behavior(MissedTickBehavior::Delay);
        Self {
            scheduler,
            documents,
            inputs,
            events,
            stop: Some(stop),
            sessions: HashMap::new(),
            ticks,
            now: Duration::ZERO,
        }
    }

    /// Whether the run was asked to stop. No stage does any work after that.
    pub fn is_stopped(&self) -> bool {
        self.stop.is_none()
    }

    /// Works until every task has an outcome, or the run is stopped. `on_recorded` gets the outcomes once they are on disk.
    pub async fn run(
        &mut self,
        workload: Workload,
        journal: Arc<Journal>,
        mut on_recorded: impl FnMut(Vec<(TaskId, Outcome)>),
    ) -> Result<(), Error> {
        let Workload { stage, tasks, done_before, batching, may_give_up, mut uses, work } = workload;
        if self.is_stopped() {
            return Ok(());
        }
        let chars = tasks.iter().map(|task| task.size).sum();
        self.emit(CoordinatorEvent::Began { stage, tasks: tasks.len(), chars, done_before });
        self.scheduler.begin(tasks, batching, may_give_up);
        let mut commits = Commits { journal, stage, backlog: Vec::new(), running: None };
        let mut outcome = Ok(());
        loop {
            for action in self.scheduler.take_actions() {
                self.carry_out(action, &work, &mut uses, &mut commits);
            }
            commits.start();
            let is_ending = self.scheduler.is_finished() || outcome.is_err();
            let Some(stop) = self.stop.as_mut().filter(|_| !is_ending) else { break };
            tokio::select! {
                Some(input) = self.inputs.recv() => outcome = self.on_input(input),
                commit = commits.next() => self.on_commit(commit?, &mut on_recorded),
                _ = self.ticks.tick() => {
                    self.now += self.ticks.period();
                    self.scheduler.on_tick(self.now);
                }
                () = stop => self.stop = None,
            }
        }
        while commits.running.is_some() {
            self.on_commit(commits.next().await?, &mut on_recorded);
            commits.start();
        }
        outcome
    }

    /// Tells every worker that the run is over, and waits a moment until each has heard.
    pub async fn dismiss_workers(&mut self) {
        self.sessions.keys().for_each(|&worker| self.order(worker, Order::Finished));
        let farewell = async {
            while !self.sessions.is_empty() {
                match self.inputs.recv().await {
                    Some(SessionInput::Join { worker, peer, orders, .. }) => {
                        self.sessions.insert(worker, (peer, orders));
                        self.order(worker, Order::Finished);
                    }
                    Some(SessionInput::Leave { worker, .. }) => drop(self.sessions.remove(&worker)),
                    Some(_) => {}
                    None => return,
                }
            }
        };
        let _ = tokio::time::timeout(FAREWELL, farewell).await;
    }

    fn on_input(&mut self, input: SessionInput) -> Result<(), Error> {
        match input {
            SessionInput::Join { worker, peer, slots, held, orders } => {
                self.sessions.insert(worker, (peer, orders));
                self.emit(CoordinatorEvent::Joined { peer, slots });
                self.scheduler.on_join(self.now, worker, slots, held);
            }
            SessionInput::Heartbeat { worker } => self.scheduler.on_heartbeat(self.now, worker),
            SessionInput::Report { worker, lease, results } => {
                self.scheduler.on_report(self.now, worker, lease, results)
            }
            SessionInput::Leave { worker, reason } => self.scheduler.on_leave(worker, reason),
            SessionInput::Abort(error) => return Err(error),
        }
        Ok(())
    }

    fn carry_out(
        &mut self,
        action: Action,
        work: &dyn Fn(TaskId) -> Work,
        uses: &mut RemainingUses,
        commits: &mut Commits,
    ) {
        match action {
            Action::Grant { worker, lease, tasks } => {
                let tasks: Vec<_> =
                    tasks.into_iter().map(|task| proto::Task { id: task.0, work: Some(work(task)) }).collect();
                self.order(worker, Order::Grant { lease, last_used: uses.take_last_uses(&tasks), tasks });
            }
            Action::Ack { worker, lease } => self.order(worker, Order::Ack { lease }),
            Action::Store(write) => commits.backlog.push(write),
            Action::Retry { task, attempt, error } => {
                let task = match work(task) {
                    Work::Pair(pair) => format!("{} {}", self.documents.name(pair.susp), self.documents.name(pair.src)),
                    Work::Retrieval(_) => "a part of the search".to_owned(),
                };
                self.emit(CoordinatorEvent::Retrying { task, attempt, error });
            }
            Action::Dismiss { worker, reason } => {
                if let Some((peer, _)) = self.sessions.remove(&worker) {
                    self.emit(CoordinatorEvent::Left { peer, reason });
                }
            }
        }
    }

    fn on_commit(
        &mut self,
        Commit { outcomes, receipts }: Commit,
        on_recorded: &mut impl FnMut(Vec<(TaskId, Outcome)>),
    ) {
        self.emit(CoordinatorEvent::Recorded {
            tasks: outcomes.len(),
            chars: outcomes.iter().map(|&(task, _)| self.scheduler.size(task)).sum(),
            has_result: outcomes.iter().any(|(_, outcome)| outcome.error().is_none()),
        });
        on_recorded(outcomes);
        receipts.into_iter().for_each(|receipt| self.scheduler.on_stored(receipt));
    }

    fn order(&self, worker: WorkerId, order: Order) {
        // A session that is gone has said so, or is about to.
        if let Some((_, orders)) = self.sessions.get(&worker) {
            let _ = orders.send(order);
        }
    }

    pub fn emit(&self, event: CoordinatorEvent) {
        let _ = self.events.send(event);
    }
}

impl Commits {
    fn start(&mut self) {
        if self.running.is_some() || self.backlog.is_empty() {
            return;
        }
        let receipts = self.backlog.iter().map(|write| write.receipt).collect();
        let outcomes: Vec<_> = self.backlog.drain(..).flat_map(|write| write.outcomes).collect();
        let (journal, stage) = (Arc::clone(&self.journal), self.stage);
        let commit = move || journal.record(stage, &outcomes).map(|()| Commit { outcomes, receipts });
        self.running = Some(tokio::task::spawn_blocking(commit));
    }

    /// Waits for the commit in progress, or for ever if there is none.
    async fn next(&mut self) -> Result<Commit, Error> {
        let Some(handle) = &mut self.running else { return std::future::pending().await };
        let outcome = handle.await.expect("a commit does not panic");
        self.running = None;
        outcome
    }
}
