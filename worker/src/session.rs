//! A worker's life: it works on its leases, keeps each report until that is acknowledged, and reconnects.

use std::collections::BTreeMap;
use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use plagbench_proto::from_worker::Message;
use plagbench_proto::{Goodbye, Grant, Heartbeat, Held, Hello, Report, Task, Welcome, to_worker};
use tokio::task::JoinSet;
use tokio::time::MissedTickBehavior;

use crate::connection::Connection;
use crate::detectors::{Batch, Detectors};
use crate::{Error, Join};

pub struct Config {
    pub join: Join,
    pub threads: usize,
    /// How long to wait for a coordinator, at the start and whenever it is lost.
    pub patience: Duration,
}

/// What happens to a worker, for whoever reports on it.
#[derive(Clone, Debug)]
pub enum Event {
    Waiting { reason: String },
    Joined,
    Disconnected,
}

/// Works until the run is over, or `stop` resolves.
pub async fn work(config: Config, report: impl Fn(Event), stop: impl Future<Output = ()>) -> Result<(), Error> {
    let mut stop = pin!(stop);
    let mut joined: Option<Worker> = None;
    loop {
        let run = joined.as_ref().map(|worker| worker.run.as_str());
        let session = tokio::select! {
            session = config.join.connect(run, config.patience, &report) => session?,
            () = &mut stop => return Err(Error::Stopped),
        };
        let Some((mut connection, welcome)) = session else { return Ok(()) };
        let worker = match &mut joined {
            Some(worker) => worker,
            None => joined.insert(Worker::new(&welcome, config.threads)?),
        };
        report(Event::Joined);
        let end = tokio::select! {
            // A scheduler signals the detectors too, and their deaths must not be blamed on the pairs.
            biased;
            () = &mut stop => Some(Err(Error::Stopped)),
            end = worker.attend(&mut connection, &welcome) => end,
        };
        if let Some(outcome) = end {
            connection.send(Message::Goodbye(Goodbye {}));
            connection.close().await;
            return outcome;
        }
        report(Event::Disconnected);
    }
}

struct Lease {
    tasks: Vec<u32>,
    report: Option<Report>,
}

/// What outlasts a session.
struct Worker {
    run: String,
    slots: usize,
    detectors: Arc<Detectors>,
    leases: BTreeMap<u64, Lease>,
    running: JoinSet<(u64, Result<Batch, Error>)>,
}

impl Worker {
    fn new(welcome: &Welcome, slots: usize) -> Result<Self, Error> {
        let detectors = Arc::new(Detectors::new(&welcome.detectors, slots)?);
        Ok(Self { run: welcome.run.clone(), slots, detectors, leases: BTreeMap::new(), running: JoinSet::new() })
    }

    /// Gives the way in which the worker is to end, or `None` where only the connection has.
    async fn attend(&mut self, connection: &mut Connection, welcome: &Welcome) -> Option<Result<(), Error>> {
        self.greet(connection);
        let mut heartbeats = tokio::time::interval(Duration::from_millis(welcome.heartbeat_millis));
        heartbeats.set_missed_tick_behavior(MissedTickBehavior::Delay);
        let mut arriving = Vec::new();
        loop {
            tokio::select! {
                message = connection.receive() => match message? {
                    to_worker::Message::Grant(Grant { lease, tasks, last_part }) => {
                        arriving.extend(tasks);
                        if last_part {
                            self.start(lease, std::mem::take(&mut arriving), Duration::from_millis(welcome.timeout_millis));
                        }
                    }
                    to_worker::Message::Ack(ack) => drop(self.leases.remove(&ack.lease)),
                    to_worker::Message::Finished(_) => return Some(Ok(())),
                    to_worker::Message::Welcome(_) => return None,
                },
                Some(joined) = self.running.join_next() => {
                    let (lease, batch) = joined.expect("a detector's panic is caught where it runs");
                    if let Err(error) = batch.and_then(|batch| self.report(connection, lease, batch)) {
                        return Some(Err(error));
                    }
                }
                _ = heartbeats.tick() => connection.send(Message::Heartbeat(Heartbeat {})),
            }
        }
    }

    fn greet(&self, connection: &Connection) {
        let held =
            self.leases.iter().map(|(&lease, Lease { tasks, .. })| Held { lease, tasks: tasks.clone() }).collect();
        connection.send(Message::Hello(Hello { pid: std::process::id(), slots: self.slots as u32, held }));
        for report in self.leases.values().filter_map(|lease| lease.report.clone()) {
            connection.send(Message::Report(report));
        }
    }

    fn start(&mut self, lease: u64, tasks: Vec<Task>, timeout: Duration) {
        self.leases.insert(lease, Lease { tasks: tasks.iter().map(|task| task.id).collect(), report: None });
        let detectors = Arc::clone(&self.detectors);
        self.running.spawn(async move { (lease, detectors.run(tasks, timeout).await) });
    }

    fn report(&mut self, connection: &Connection, lease: u64, batch: Batch) -> Result<(), Error> {
        let report = Report { lease, tasks: batch.reports };
        connection.send(Message::Report(report.clone()));
        self.leases.entry(lease).and_modify(|lease| lease.report = Some(report));
        if batch.thread_is_lost { Err(Error::Hung) } else { Ok(()) }
    }
}
