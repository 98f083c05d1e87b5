//! A worker's life: it works on its leases, keeps each report until that is acknowledged, and reconnects.

use std::collections::{BTreeMap, HashMap};
use std::pin::{Pin, pin};
use std::sync::Arc;
use std::time::Duration;

use plagbench_proto::from_worker::Message;
use plagbench_proto::{Goodbye, Grant, Heartbeat, Held, Hello, Report, TaskReport, Welcome, to_worker};
use tokio::task::JoinSet;
use tokio::time::MissedTickBehavior;

use crate::connection::{Connection, engagement};
use crate::lease::LeasedWork;
use crate::pair::NamedText;
use crate::slots::{Finished, Slots};
use crate::{Error, Join, WorkerEvent};

/// A coordinator that has dismissed its workers needs a moment to close. One that calls back at once would delay that.
const PAUSE_BETWEEN_RUNS: Duration = Duration::from_millis(100);
const PAUSE_AFTER_REFUSAL: Duration = Duration::from_secs(1);

pub struct WorkerConfig {
    pub join: Join,
    /// How many leases to work on at once. Without it, a method uses every core, and an outside detector runs once.
    pub threads: Option<usize>,
    /// How long to wait for a coordinator, at the start and whenever it is lost.
    pub patience: Duration,
}

/// Works until the run, or the series of runs, is over, or `stop` resolves.
///
/// The future is boxed so that it is compiled in this crate, with this crate's optimisation.
pub fn work<'a>(
    config: WorkerConfig,
    report: &'a dyn Fn(WorkerEvent),
    stop: Pin<Box<dyn Future<Output = ()> + 'a>>,
) -> Pin<Box<dyn Future<Output = Result<(), Error>> + 'a>> {
    Box::pin(work_until(config, report, stop))
}

async fn work_until(
    config: WorkerConfig,
    report: impl Fn(WorkerEvent),
    stop: impl Future<Output = ()>,
) -> Result<(), Error> {
    let mut stop = pin!(stop);
    let mut joined: Option<Worker> = None;
    loop {
        let run = joined.as_ref().map(|worker| worker.engagement.as_str());
        let session = tokio::select! {
            session = config.join.connect(run, config.patience, &report) => session?,
            () = &mut stop => return Err(Error::Stopped),
        };
        let Some((mut connection, welcome)) = session else { return Ok(()) };
        let same_run = joined.take().filter(|worker| worker.run == welcome.run);
        let end = match same_run.map_or_else(|| Worker::new(&welcome, &config), Ok) {
            Ok(worker) => {
                report(WorkerEvent::Joined);
                let worker = joined.insert(worker);
                tokio::select! {
                    // A scheduler signals the detectors too, and their deaths must not be blamed on the pairs.
                    biased;
                    () = &mut stop => Some(Err(Error::Stopped)),
                    end = worker.serve(&mut connection, &welcome) => end,
                }
            }
            Err(error) => Some(Err(error)),
        };
        if let Some(outcome) = end {
            let fault = outcome.as_ref().err().filter(|error| !matches!(error, Error::Stopped));
            connection.send(Message::Goodbye(Goodbye { error: fault.map(Error::to_string).unwrap_or_default() }));
            connection.close().await;
            let pause = match outcome {
                _ if welcome.series.is_empty() => return outcome,
                Ok(()) => PAUSE_BETWEEN_RUNS,
                // The next run of the series has another detector, which this machine may well have.
                Err(
                    Error::Method(_) | Error::Model(_) | Error::Template(_) | Error::Start { .. } | Error::OtherFile(_),
                ) => {
                    joined = None;
                    PAUSE_AFTER_REFUSAL
                }
                Err(_) => return outcome,
            };
            tokio::time::sleep(pause).await;
        } else {
            report(WorkerEvent::Disconnected);
        }
    }
}

struct HeldLease {
    tasks: Vec<u64>,
    report: Option<Report>,
}

/// What outlasts a session.
struct Worker {
    run: String,
    engagement: String,
    slots: Arc<Slots>,
    leases: BTreeMap<u64, HeldLease>,
    running: JoinSet<(u64, Result<Finished, Error>)>,
}

impl Worker {
    fn new(welcome: &Welcome, config: &WorkerConfig) -> Result<Self, Error> {
        let slots = Arc::new(Slots::new(welcome.detector.as_ref().ok_or(Error::Protocol)?, config.threads)?);
        let (run, engagement) = (welcome.run.clone(), engagement(welcome).to_owned());
        Ok(Self { run, engagement, slots, leases: BTreeMap::new(), running: JoinSet::new() })
    }

    /// Gives the way in which the worker is to end, or `None` where only the connection has.
    async fn serve(&mut self, connection: &mut Connection, welcome: &Welcome) -> Option<Result<(), Error>> {
        self.greet(connection);
        let mut heartbeats = tokio::time::interval(Duration::from_millis(welcome.heartbeat_millis));
        heartbeats.set_missed_tick_behavior(MissedTickBehavior::Delay);
        let timeout = Duration::from_millis(welcome.timeout_millis);
        let mut documents = HashMap::new();
        loop {
            let step = tokio::select! {
                message = connection.receive() => match message? {
                    to_worker::Message::Documents(sent) => {
                        documents.extend(sent.documents.into_iter().map(|sent| (sent.id, Arc::new(sent.into()))));
                        continue;
                    }
                    to_worker::Message::Grant(grant) => self.start(grant, &mut documents, timeout),
                    to_worker::Message::Ack(ack) => {
                        self.leases.remove(&ack.lease);
                        continue;
                    }
                    to_worker::Message::Finished(_) => return Some(Ok(())),
                    to_worker::Message::Welcome(_) => return None,
                },
                Some(joined) = self.running.join_next() => {
                    let (lease, finished) = joined.expect("a detector's panic is caught where it runs");
                    finished.and_then(|finished| self.report(connection, lease, finished))
                }
                _ = heartbeats.tick() => {
                    connection.send(Message::Heartbeat(Heartbeat {}));
                    continue;
                }
            };
            if step.is_err() {
                return Some(step);
            }
        }
    }

    fn greet(&self, connection: &Connection) {
        let held = self.leases.iter().map(|(&lease, held)| Held { lease, tasks: held.tasks.clone() }).collect();
        connection.send(Message::Hello(Hello { pid: std::process::id(), slots: self.slots.count() as u32, held }));
        for report in self.leases.values().filter_map(|lease| lease.report.clone()) {
            connection.send(Message::Report(report));
        }
    }

    fn start(
        &mut self,
        grant: Grant,
        documents: &mut HashMap<u32, Arc<NamedText>>,
        timeout: Duration,
    ) -> Result<(), Error> {
        let Grant { lease: id, tasks, forget } = grant;
        self.leases.insert(id, HeldLease { tasks: tasks.iter().map(|task| task.id).collect(), report: None });
        let lease = LeasedWork::new(tasks, documents).ok_or(Error::Protocol)?;
        forget.iter().for_each(|document| drop(documents.remove(document)));
        let slots = Arc::clone(&self.slots);
        self.running.spawn(async move { (id, slots.run(lease, timeout).await) });
        Ok(())
    }

    fn report(&mut self, connection: &Connection, lease: u64, finished: Finished) -> Result<(), Error> {
        let held = self.leases.get_mut(&lease).ok_or(Error::Protocol)?;
        let tasks =
            held.tasks.iter().zip(finished.outcomes).map(|(&id, outcome)| TaskReport { id, outcome: Some(outcome) });
        let report = held.report.insert(Report { lease, tasks: tasks.collect() });
        connection.send(Message::Report(report.clone()));
        if finished.thread_is_lost { Err(Error::Hung) } else { Ok(()) }
    }
}
