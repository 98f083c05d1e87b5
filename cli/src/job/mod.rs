//! A job: one coordinator, perhaps with local workers, from a detector and a corpus to a run folder.
//!
//! Every run, search and grid goes through it, on a laptop as on a cluster.

mod conclusion;
mod detector;
mod error;
mod local_workers;
mod options;

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

pub use conclusion::{Conclusion, conclude};
use detector::Checked;
pub use detector::{DetectorSpec, Program, Setting, identity_of};
pub use error::Error;
use local_workers::LocalWorkers;
pub use options::{DEFAULT_BATCH, DEFAULT_SEARCH_MIB, Listen, Options, SearchOptions, WorkerProgram};
pub use plagbench_coordinator::Rules;
use plagbench_coordinator::scheduler::Batching;
use plagbench_coordinator::{self as coordinator, Detectors, Edit, Listener, Plan, RunFolder, SearchScope};
use plagbench_corpora::{Corpus, Selection, Subset};
use tokio::runtime::{Builder, Runtime};
use tokio::sync::{Notify, mpsc};

/// The method whose sentence model a search uses too.
const MEANING_METHOD: &str = "semantic";
const METHOD_TIMEOUT: Duration = Duration::from_hours(1);
const OUTSIDE_TIMEOUT: Duration = Duration::from_mins(10);

/// What happens in a job, for whoever reports on it.
pub enum CoordinatorEvent<'a> {
    /// The run folder is claimed. Workers on other machines can call these `addresses`, if the job listens for them.
    Started {
        folder: &'a Path,
        addresses: &'a [String],
    },
    Run(&'a coordinator::CoordinatorEvent),
    /// This comes many times a second, to keep a display alive.
    Tick,
    /// The job stops early, because its local workers cannot work.
    WorkersFailed(&'a Error),
}

pub struct Job {
    spec: DetectorSpec,
    detector: Checked,
    options: Options,
}

/// The data that a job works on. Unless the true pairs are asked for, a corpus without a list of pairs is searched.
pub fn select(corpus: &Corpus, selection: &Selection) -> Result<Subset, plagbench_corpora::Error> {
    if corpus.is_search(selection) { corpus.select_documents(selection) } else { corpus.select(selection) }
}

/// A runtime for a job or a worker. One thread is enough, since all heavy work is done on others.
pub fn runtime() -> io::Result<Runtime> {
    // This bounds the texts that are being read at once.
    const BLOCKING_THREADS: usize = 8;
    Builder::new_current_thread().enable_all().max_blocking_threads(BLOCKING_THREADS).build()
}

impl Job {
    /// Checks the detector. This is to be called before the corpus is read, which takes a while.
    pub fn new(spec: DetectorSpec, options: Options) -> Result<Self, Error> {
        let detector = spec.check(options.listen.is_none())?;
        if let Some(listen) = &options.listen {
            Listener::clear_finished(&listen.join_file)?;
        }
        Ok(Self { spec, detector, options })
    }

    /// Works on `subset` until it is done or `stop` resolves. Outcomes are missing where the job ended early.
    pub async fn run(
        &self,
        corpus: Arc<Corpus>,
        subset: Subset,
        mut observe: impl FnMut(CoordinatorEvent),
        stop: impl Future<Output = ()>,
    ) -> Result<RunFolder, Error> {
        let by_meaning = matches!(&self.spec.program, Program::Method { name, .. } if name == MEANING_METHOD);
        let rules = Rules { by_meaning, ..self.options.search.rules.clone() };
        let scope = subset.documents.as_ref().map(|listed| SearchScope::new(&corpus, listed, rules)).transpose()?;
        let mut plan = self.plan(subset);
        scope.iter().try_for_each(|scope| plan.describe_search(&corpus, scope))?;
        let path = self.options.out.clone().unwrap_or_else(|| default_folder(&self.options.corpus_path, &plan));
        let mut folder = RunFolder::claim(&path, plan)?;
        let listener = match &self.options.listen {
            Some(listen) => {
                let name = listen.series.as_deref().unwrap_or(folder.run());
                Listener::published(listen.address, listen.advertise.as_deref(), &listen.join_file, name)?
            }
            None => Listener::private(folder.run())?,
        };
        observe(CoordinatorEvent::Started { folder: &path, addresses: &listener.join_file().addresses });
        self.serve(&mut folder, (corpus, scope.as_ref()), listener, observe, stop).await?;
        let results = folder.results();
        let is_over =
            if self.options.search.ranks_only { results.ranked_sources().is_some() } else { results.is_finished() };
        if let Some(listen) = self.options.listen.as_ref().filter(|listen| is_over && listen.series.is_none()) {
            Listener::mark_finished(&listen.join_file, folder.run())?;
        }
        Ok(folder)
    }

    fn plan(&self, subset: Subset) -> Plan {
        let Options { is_grid, shard, search, .. } = &self.options;
        let identities = &self.detector.identities;
        let detectors =
            if *is_grid { Detectors::Grid(identities.clone()) } else { Detectors::Run(identities[0].clone()) };
        Plan { collections: search.collections.clone(), ..Plan::new(detectors, subset, *shard) }
    }

    /// Runs the coordinator, and looks after the local workers meanwhile.
    async fn serve(
        &self,
        folder: &mut RunFolder,
        (corpus, scope): (Arc<Corpus>, Option<&SearchScope>),
        listener: Listener,
        mut observe: impl FnMut(CoordinatorEvent),
        stop: impl Future<Output = ()>,
    ) -> Result<(), Error> {
        let path = folder.path().to_owned();
        let size = self.options.local_workers(self.detector.identities[0].is_outside());
        // The run folder holds the truth too.
        let mut withheld = vec![self.options.corpus_path.as_path(), &path];
        withheld.extend(self.options.withheld.iter().map(PathBuf::as_path));
        let mut workers =
            LocalWorkers::new(self.options.worker_program.as_ref(), listener.join_file(), size, &withheld)?;
        let give_up = Notify::new();
        let stop = async {
            tokio::select! {
                () = stop => {}
                () = give_up.notified() => {}
            }
        };
        let edit = || self.edit();
        let options = self.coordinator_options(size.0 * size.1, scope, &edit);
        let (sender, mut events) = mpsc::unbounded_channel();
        let mut serving = coordinator::serve(folder, corpus, listener, &options, sender, Box::pin(stop));
        let mut rounds = tokio::time::interval(local_workers::ROUND);
        rounds.set_missed_tick_behavior(tokio::time::MissedTickBehavior::Delay);
        let outcome = loop {
            let tended = tokio::select! {
                biased;
                Some(event) = events.recv() => {
                    observe(CoordinatorEvent::Run(&event));
                    workers.observe(&event)
                }
                _ = rounds.tick() => {
                    observe(CoordinatorEvent::Tick);
                    workers.replace_dead()
                }
                outcome = &mut serving => break outcome,
            };
            if let Err(error) = tended {
                observe(CoordinatorEvent::WorkersFailed(&error));
                give_up.notify_one();
                break serving.await;
            }
        };
        workers.dismiss().await;
        std::iter::from_fn(|| events.try_recv().ok()).for_each(|event| observe(CoordinatorEvent::Run(&event)));
        outcome.map_err(|error| match error {
            coordinator::Error::ChangedDetector { .. } | coordinator::Error::EditedDuringRun { .. } => error.into(),
            cause => Error::Interrupted { folder: path.clone(), cause: Box::new(cause) },
        })
    }

    fn coordinator_options<'a>(
        &'a self,
        local_slots: usize,
        scope: Option<&'a SearchScope>,
        edit: &'a dyn Fn() -> Edit,
    ) -> coordinator::RunOptions<'a> {
        let Options { listen, batch, timeout, lease, search, is_nondeterministic, .. } = &self.options;
        let (batching, default_timeout) = match self.spec.program {
            Program::Method { .. } => (Batching::Timed, METHOD_TIMEOUT),
            Program::Stream(_) => (Batching::Timed, OUTSIDE_TIMEOUT),
            Program::Command(_) => {
                (Batching::Fixed { most_tasks: *batch, expected_slots: local_slots }, OUTSIDE_TIMEOUT)
            }
        };
        let mut detector = self.detector.message.clone();
        if listen.is_none() {
            // Local workers have the very same files.
            detector.files.clear();
        }
        coordinator::RunOptions {
            detector,
            series: listen.as_ref().and_then(|listen| listen.series.as_deref()),
            lease: *lease,
            timeout: timeout.unwrap_or(default_timeout),
            batching,
            scope,
            retrieval_mib: search.memory_mib,
            ranks_only: search.ranks_only,
            is_nondeterministic: *is_nondeterministic,
            edit,
        }
    }

    fn edit(&self) -> Edit {
        if !self.detector.identities[0].is_outside() {
            return Edit::None;
        }
        self.spec.check(false).map_or(Edit::Possible, |now| self.detector.edit_since(&now))
    }
}

/// A new folder under `runs/`, or the one in which the same job was interrupted.
fn default_folder(corpus: &Path, plan: &Plan) -> PathBuf {
    let corpus = std::path::absolute(corpus).unwrap_or_default();
    let mut name = format!("{}-{}", corpus.file_stem().unwrap_or("corpus".as_ref()).display(), plan.detector().method);
    name.extend(plan.is_grid().then_some("-grid"));
    name.extend(plan.shard.map(|shard| format!("-shard-{}-of-{}", shard.index(), shard.count())));
    // Whoever edited an imported module wants a new run, and not a refusal to resume the old one.
    let is_resumable = |path: &Path| !plan.detector().is_outside() && RunFolder::is_interrupted(path, plan);
    let candidates =
        (1..).map(|number| Path::new("runs").join(if number == 1 { name.clone() } else { format!("{name}-{number}") }));
    candidates.into_iter().find(|path| !path.exists() || is_resumable(path)).expect("the numbers never end")
}
