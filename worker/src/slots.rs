//! A worker's slots. Each works on one lease at a time, with a thread and perhaps a copy of an outside detector.

use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use plagbench_corpora::run::Failure;
use plagbench_proto::task_report::Outcome;
use plagbench_proto::{self as proto, detector::Program};
use rayon::{ThreadPool, ThreadPoolBuilder};
use tokio::sync::{Semaphore, oneshot};

use crate::lease::LeasedWork;
use crate::method::LoadedMethod;
use crate::pair::{OutsideSetting, PairTask, overdue};
use crate::{Error, Template, command, stream};

/// What became of one lease.
pub(crate) struct Finished {
    /// There is one for each task, in their order.
    pub outcomes: Vec<Outcome>,
    /// A method is still running past its time limit.
    pub thread_is_lost: bool,
}

enum SlotDetector {
    Method(Arc<LoadedMethod>),
    Command(command::CommandRunner),
    Stream(Box<stream::StreamRunner>),
}

struct Slot {
    /// Heavy work stays off the thread that talks to the coordinator. In a pool of one, a library's parallel loops stay here too.
    thread: ThreadPool,
    detector: SlotDetector,
    search: plagbench_search::TaskRunner,
}

pub(crate) struct Slots {
    count: usize,
    free: Mutex<Vec<Slot>>,
    /// Leases that were sent ahead wait here, in their order.
    turns: Semaphore,
}

impl Slots {
    /// Unless `count` is given, a method has a slot for each core, and an outside detector has one.
    pub fn new(detector: &proto::Detector, count: Option<usize>) -> Result<Self, Error> {
        let setting =
            |setting: &proto::Setting| OutsideSetting { parameters: setting.parameters.clone(), seed: setting.seed };
        let settings: Vec<OutsideSetting> = detector.settings.iter().map(setting).collect();
        let copies = 0..count.unwrap_or(1);
        let detectors: Vec<SlotDetector> = match detector.program.as_ref().ok_or(Error::Protocol)? {
            Program::Method(name) => {
                let method = Arc::new(LoadedMethod::new(name, &detector.settings)?);
                (0..count.unwrap_or_else(cores)).map(|_| SlotDetector::Method(Arc::clone(&method))).collect()
            }
            Program::Command(line) => {
                let template = Template::command(line)?;
                check_files(&template, &settings, &detector.files)?;
                copies
                    .map(|_| SlotDetector::Command(command::CommandRunner::new(template.clone(), settings.clone())))
                    .collect()
            }
            Program::Stream(line) => {
                let template = Template::stream(line)?;
                check_files(&template, &settings, &detector.files)?;
                let runner = || Box::new(stream::StreamRunner::new(template.clone(), settings.clone()));
                copies.map(|_| SlotDetector::Stream(runner())).collect()
            }
        };
        let search = plagbench_search::TaskRunner::default();
        let slot = |detector| {
            ThreadPoolBuilder::new().num_threads(1).build().map(|thread| Slot {
                thread,
                detector,
                search: search.clone(),
            })
        };
        let slots: Vec<Slot> = detectors.into_iter().map(slot).collect::<Result<_, _>>()?;
        Ok(Self { count: slots.len(), turns: Semaphore::new(slots.len()), free: Mutex::new(slots) })
    }

    pub fn count(&self) -> usize {
        self.count
    }

    /// Waits for a free slot, and works on `lease` there. An error is this worker's fault, and no pair's.
    pub async fn run(&self, lease: LeasedWork, timeout: Duration) -> Result<Finished, Error> {
        const NO_PANIC: &str = "no holder panics";
        let turn = self.turns.acquire().await.expect("the semaphore is never closed");
        let mut slot = self.free.lock().expect(NO_PANIC).pop().expect("there is a slot for each turn");
        let finished = slot.run(lease, timeout).await;
        if finished.as_ref().is_ok_and(|finished| !finished.thread_is_lost) {
            self.free.lock().expect(NO_PANIC).push(slot);
        } else {
            // The worker is about to end, and no lease may start here meanwhile.
            turn.forget();
        }
        finished
    }
}

impl Slot {
    async fn run(&mut self, lease: LeasedWork, timeout: Duration) -> Result<Finished, Error> {
        if matches!(lease, LeasedWork::Pairs(_)) {
            self.search.clear();
        }
        let outcomes = match (lease, &mut self.detector) {
            // The time limit is for detectors. A retrieval task's size is bounded by its blocks.
            (LeasedWork::Retrieval(task), detector) => {
                let method = if let SlotDetector::Method(method) = detector { Some(Arc::clone(method)) } else { None };
                let retrieved;
                let mut search = std::mem::take(&mut self.search);
                (retrieved, self.search) =
                    on(&self.thread, move || (without_panic(|| task.run(&mut search, method.as_deref())), search))
                        .await;
                vec![retrieved.map_or_else(|failure| Err(failure).into(), Outcome::Retrieved)]
            }
            (LeasedWork::Pairs(pairs), SlotDetector::Method(method)) => {
                return align(&self.thread, method, pairs, timeout).await;
            }
            (LeasedWork::Pairs(pairs), SlotDetector::Stream(runner)) => {
                runner.run(&pairs, timeout).await?.into_iter().map(Outcome::from).collect()
            }
            (LeasedWork::Pairs(pairs), SlotDetector::Command(runner)) => {
                runner.run(&pairs, timeout).await?.into_iter().map(Outcome::from).collect()
            }
        };
        Ok(Finished { outcomes, thread_is_lost: false })
    }
}

/// Refuses a copy of one of the detector's files that is not the coordinator's.
fn check_files(
    template: &Template,
    settings: &[OutsideSetting],
    expected: &BTreeMap<String, String>,
) -> Result<(), Error> {
    let mut identities =
        Vec::from_iter(settings.iter().filter(|_| !expected.is_empty()).map(|setting| template.identity(setting)));
    identities.dedup();
    let mut own =
        identities.into_iter().flat_map(|identity| template.modules(&identity).into_iter().chain(identity.files));
    let other = own.find(|(path, digest)| expected.get(path).is_some_and(|expected| expected != digest));
    other.map_or(Ok(()), |(path, _)| Err(Error::OtherFile(path)))
}

async fn align(
    thread: &ThreadPool,
    method: &Arc<LoadedMethod>,
    pairs: Vec<PairTask>,
    timeout: Duration,
) -> Result<Finished, Error> {
    // Loading a model does not count towards the time limit.
    let loading = Arc::clone(method);
    on(thread, move || loading.load().map(drop)).await?;
    let (method, count) = (Arc::clone(method), pairs.len());
    let align_all = move || pairs.iter().map(|pair| without_panic(|| method.align(pair)).into()).collect();
    Ok(match tokio::time::timeout(timeout, on(thread, align_all)).await {
        Ok(outcomes) => Finished { outcomes, thread_is_lost: false },
        // Every pair fails alike, and the coordinator finds the slow one by retrying each alone.
        Err(_) => Finished { outcomes: vec![Err(overdue(timeout)).into(); count], thread_is_lost: true },
    })
}

async fn on<T: Send + 'static>(thread: &ThreadPool, work: impl FnOnce() -> T + Send + 'static) -> T {
    let (sender, receiver) = oneshot::channel();
    thread.spawn(move || drop(sender.send(work())));
    receiver.await.expect("a panic on the pool ends the process")
}

fn without_panic<T>(work: impl FnOnce() -> Result<T, Failure>) -> Result<T, Failure> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| {
        let message = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
        Err(Failure::conclusive(format_args!("the method panicked: {}", message.unwrap_or_default())))
    })
}

/// The cores that this process may use, which a scheduler's allocation or a container's limit narrows.
pub fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}
