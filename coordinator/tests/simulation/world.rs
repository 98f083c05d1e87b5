//! Workers, links and a disk that take their steps in a random order, and fail at random.

use std::collections::{BTreeMap, VecDeque};
use std::time::Duration;

use plagbench_coordinator::scheduler::{Action, Batching, Departure, Scheduler, Task, Write};
use plagbench_coordinator::{LeaseId, Outcome, TaskId, WorkerId};
use plagbench_corpora::run::{Failure, Found};
use rand::rngs::ChaCha8Rng;
use rand::seq::{IndexedRandom, IteratorRandom};
use rand::{RngExt, SeedableRng};

use crate::fixed;
use crate::referee::{Referee, Seen};

const LEASE_TICKS: u64 = 3;
const STORMY_STEPS: usize = 500;
const MOST_STEPS: usize = 50_000;

type Results = Vec<(TaskId, Result<Outcome, Failure>)>;

#[derive(Clone, Copy, PartialEq)]
enum Nature {
    Sound,
    /// Fails its whole batch, as a command does.
    Fails,
    KillsItsWorker,
}

#[derive(Clone)]
enum Up {
    Hello(Vec<(LeaseId, Vec<TaskId>)>),
    Report(LeaseId, Results),
    Leave(Departure),
}

#[derive(PartialEq)]
enum Down {
    Grant(LeaseId, Vec<TaskId>),
    Ack(LeaseId),
    HangUp,
}

/// One gRPC stream. It keeps order; once cut, it loses all that is or will be on it, and neither end is told.
#[derive(Default)]
struct Link {
    slots: usize,
    up: VecDeque<Up>,
    down: VecDeque<Down>,
    is_cut: bool,
}

#[derive(Default)]
struct Worker {
    slots: usize,
    session: Option<WorkerId>,
    leases: BTreeMap<LeaseId, (Vec<TaskId>, Option<Results>)>,
    is_frozen: bool,
}

pub struct World {
    rng: ChaCha8Rng,
    tasks: Vec<(u64, Nature)>,
    batching: Batching,
    scheduler: Scheduler,
    ticks: u64,
    writes: VecDeque<Write>,
    workers: Vec<Worker>,
    links: Vec<Link>,
    /// Copies of reports, which may turn up at any later time.
    duplicates: Vec<(WorkerId, Up)>,
    referee: Referee,
}

impl World {
    pub fn new(seed: u64) -> Self {
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        let natures = [[Nature::Sound; 18].as_slice(), &[Nature::Fails, Nature::KillsItsWorker]].concat();
        let tasks: Vec<_> = (0..rng.random_range(1..40))
            .map(|_| (rng.random_range(1..100), *natures.choose(&mut rng).unwrap()))
            .collect();
        let batching = *[Batching::Timed, fixed(1), fixed(5), fixed(20)].choose(&mut rng).unwrap();
        let workers = (0..rng.random_range(1..5))
            .map(|_| Worker { slots: rng.random_range(1..4), ..Worker::default() })
            .collect();
        let referee = Referee::default();
        let scheduler = start(&tasks, batching, &referee);
        Self {
            rng,
            tasks,
            batching,
            scheduler,
            ticks: 0,
            writes: VecDeque::new(),
            workers,
            links: Vec::new(),
            duplicates: Vec::new(),
            referee,
        }
    }

    pub fn play(mut self) -> Seen {
        for step in 0.. {
            assert!(step < MOST_STEPS, "the run hangs");
            if self.scheduler.is_finished() {
                break;
            }
            let worker = self.rng.random_range(0..self.workers.len());
            match self.rng.random_range(0..100) {
                0..8 if step < STORMY_STEPS => self.fault(worker),
                0..10 => self.workers[worker].is_frozen = false,
                10..16 => self.tick(),
                16..28 => self.write(),
                28..60 => self.deliver_up(),
                _ => self.work(worker),
            }
            self.carry_out();
        }
        for (task, &(_, nature)) in (0..).map(TaskId).zip(&self.tasks) {
            match &self.referee.disk[&task] {
                Outcome::SetAside(_) if nature == Nature::Fails => assert!(self.referee.lone_attempts(task) >= 1),
                Outcome::SetAside(_) => assert!(self.referee.lone_attempts(task) >= 4, "{task:?} was blamed too soon"),
                outcome => assert!(nature == Nature::Sound && *outcome == answer(task)),
            }
        }
        self.referee.seen
    }

    fn fault(&mut self, worker: usize) {
        match self.rng.random_range(0..12) {
            0 => self.restart(),
            1 => self.end(worker, Departure::Goodbye),
            2 | 3 => self.end(worker, Departure::Disconnected),
            4 | 5 => self.workers[worker].is_frozen = true,
            6..9 => self.workers[worker].session.into_iter().for_each(|session| self.link(session).is_cut = true),
            _ => {
                if let Some((session, duplicate)) = self.duplicates.choose(&mut self.rng).cloned() {
                    self.referee.seen.duplicates += 1;
                    self.receive(session, duplicate);
                }
            }
        }
    }

    fn restart(&mut self) {
        // The write in progress may or may not have reached the disk.
        if let Some(write) = self.writes.pop_front().filter(|_| self.rng.random()) {
            self.referee.on_write(write.outcomes);
        }
        self.referee.seen.lost_writes += self.writes.drain(..).count() as u32;
        self.links.iter_mut().for_each(|link| link.is_cut = true);
        self.referee.on_restart();
        self.scheduler = start(&self.tasks, self.batching, &self.referee);
    }

    /// The process ends, and a new one takes its place.
    fn end(&mut self, worker: usize, reason: Departure) {
        let fresh = Worker { slots: self.workers[worker].slots, ..Worker::default() };
        if let Some(session) = std::mem::replace(&mut self.workers[worker], fresh).session {
            self.link(session).up.push_back(Up::Leave(reason));
        }
    }

    fn tick(&mut self) {
        self.ticks += 1;
        let now = Duration::from_secs(self.ticks);
        let awake = self.workers.iter().filter(|worker| !worker.is_frozen).filter_map(|worker| worker.session);
        for session in awake.filter(|session| !self.links[session.0 as usize].is_cut) {
            self.scheduler.on_heartbeat(now, session);
        }
        self.scheduler.on_tick(now);
    }

    fn write(&mut self) {
        if let Some(write) = self.writes.pop_front() {
            self.referee.on_write(write.outcomes);
            self.scheduler.on_stored(write.receipt);
        }
    }

    fn deliver_up(&mut self) {
        let busy = self.links.iter_mut().enumerate().filter(|(_, link)| !link.is_cut && !link.up.is_empty());
        if let Some((session, link)) = busy.choose(&mut self.rng) {
            let message = link.up.pop_front().unwrap();
            self.receive(WorkerId(session as u64), message);
        }
    }

    fn receive(&mut self, session: WorkerId, message: Up) {
        let now = Duration::from_secs(self.ticks);
        match message {
            Up::Hello(held) => {
                let slots = self.link(session).slots;
                self.referee.on_join(session, slots, &held);
                self.scheduler.on_join(now, session, slots, held);
            }
            Up::Report(lease, results) => {
                self.referee.on_report(
                    lease,
                    results.iter().filter(|(_, result)| result.is_ok()).map(|&(task, _)| task).collect(),
                );
                self.scheduler.on_report(now, session, lease, results);
            }
            Up::Leave(reason) => self.scheduler.on_leave(session, reason),
        }
    }

    fn carry_out(&mut self) {
        for action in self.scheduler.take_actions() {
            self.referee.on_action(&action);
            match action {
                Action::Grant { worker, lease, tasks } => self.link(worker).down.push_back(Down::Grant(lease, tasks)),
                Action::Ack { worker, lease } => self.link(worker).down.push_back(Down::Ack(lease)),
                Action::Dismiss { worker, reason } => {
                    self.referee.seen.expiries += u32::from(reason == Departure::Silent);
                    self.link(worker).down.push_back(Down::HangUp);
                }
                Action::Store(write) => self.writes.push_back(write),
                Action::Retry { .. } => {}
            }
        }
    }

    fn work(&mut self, index: usize) {
        if self.workers[index].is_frozen {
            return;
        }
        let Some(session) = self.workers[index].session else { return self.connect(index) };
        let (worker, link) = (&mut self.workers[index], &mut self.links[session.0 as usize]);
        if self.rng.random() {
            self.compute(index, session);
        } else if link.is_cut {
            worker.session = worker.session.filter(|_| self.rng.random_bool(0.7));
        } else {
            match link.down.pop_front() {
                Some(Down::Grant(lease, tasks)) => drop(worker.leases.insert(lease, (tasks, None))),
                Some(Down::Ack(lease)) => drop(worker.leases.remove(&lease)),
                Some(Down::HangUp) => worker.session = None,
                None => {}
            }
        }
    }

    fn connect(&mut self, index: usize) {
        let worker = &mut self.workers[index];
        worker.session = Some(WorkerId(self.links.len() as u64));
        let hello = Up::Hello(worker.leases.iter().map(|(&lease, (tasks, _))| (lease, tasks.clone())).collect());
        let reports = worker.leases.iter().filter_map(|(&lease, (_, report))| Some(Up::Report(lease, report.clone()?)));
        self.links.push(Link {
            slots: worker.slots,
            up: [hello].into_iter().chain(reports).collect(),
            ..Link::default()
        });
    }

    fn compute(&mut self, index: usize, session: WorkerId) {
        let running = self.workers[index].leases.iter_mut().filter(|(_, (_, report))| report.is_none());
        let Some((&lease, (tasks, report))) = running.choose(&mut self.rng) else { return };
        let has = |nature| tasks.iter().any(|task| self.tasks[task.0 as usize].1 == nature);
        if has(Nature::KillsItsWorker) {
            return self.end(index, Departure::Disconnected);
        }
        let result = |task| {
            if has(Nature::Fails) {
                Err(Failure { error: "crash".to_owned(), conclusive: true })
            } else {
                Ok(answer(task))
            }
        };
        let results: Results = tasks.iter().map(|&task| (task, result(task))).collect();
        *report = Some(results.clone());
        self.duplicates.push((session, Up::Report(lease, results.clone())));
        self.link(session).up.push_back(Up::Report(lease, results));
    }

    fn link(&mut self, session: WorkerId) -> &mut Link {
        &mut self.links[session.0 as usize]
    }
}

fn start(tasks: &[(u64, Nature)], batching: Batching, referee: &Referee) -> Scheduler {
    let tasks = (0..).zip(tasks).map(|(id, &(size, _))| Task { id: TaskId(id), size, group: id as u32 / 8 });
    let mut scheduler = Scheduler::new(referee.seen.restarts + 1, Duration::from_secs(LEASE_TICKS));
    scheduler.begin(tasks.filter(|task| !referee.is_done(task.id)).collect(), batching, false);
    scheduler
}

/// Differs from task to task, so that a result under the wrong task would show.
fn answer(task: TaskId) -> Outcome {
    Outcome::Done(Found { seconds: 0.01 + task.0 as f64 / 1000.0, ..Found::default() })
}
