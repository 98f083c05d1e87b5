//! A job: one coordinator, perhaps with local workers, from a plan to its outcomes. `run`, `coordinator` and `tune` share it.

mod args;
mod crew;
mod progress;
mod scores;

use std::num::NonZeroU16;
use std::path::{Path, PathBuf};
use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use plagbench_coordinator::scheduler::Batching;
use plagbench_coordinator::{Event, Limits, Listener, Outcome, Plan, RunFolder, serve};
use plagbench_corpora::Corpus;
use tokio::sync::{Notify, mpsc};

pub use args::{JobArgs, ListenArgs, cores, seconds};
use crew::Crew;
use progress::Progress;
pub use scores::{conclude, exit_status};

use crate::cmd::output;
use crate::signals;

pub struct Job<'a> {
    pub args: &'a JobArgs,
    pub listen: Option<&'a ListenArgs>,
    /// The most pairs in one run of a command. `None` for a built-in method.
    pub batch: Option<NonZeroU16>,
}

impl Job<'_> {
    /// To be called before the corpus is read, which takes a while.
    pub fn announce(&self) -> anyhow::Result<()> {
        Ok(self.published().map_or(Ok(()), |(_, join_path)| Listener::clear_finished(join_path))?)
    }

    /// Computes `plan`. Some outcomes are missing where the job was stopped, or its workers gave out.
    pub fn run(
        &self,
        corpus: Corpus,
        corpus_name: &Path,
        plan: Plan,
    ) -> anyhow::Result<(Arc<RunFolder>, Vec<Option<Outcome>>)> {
        let path = self.args.out.clone().unwrap_or_else(|| default_folder(corpus_name, &plan));
        let folder = Arc::new(RunFolder::claim(&path, &plan)?);
        drop(plan);
        let run = folder.journal().run();
        let listener = match self.published() {
            Some((listen, join_path)) => {
                let listener = Listener::published(listen.listen, listen.advertise.as_deref(), join_path, run)?;
                let addresses = listener.join_file().addresses.join(", ");
                output::log(format_args!(
                    "listening at {addresses}; start workers with: plagbench worker --join-file {}",
                    join_path.display()
                ));
                listener
            }
            None => Listener::private(run)?,
        };
        output::log(format_args!("running {} pairs into {}", folder.plan().task_count(), path.display()));
        let outcomes = signals::runtime()?.block_on(self.supervise(&folder, corpus, listener));
        let outcomes = outcomes
            .map_err(|error| error.context(format!("the run in {} stopped, and can be resumed", path.display())))?;
        if let Some((_, join_path)) = self.published().filter(|_| !outcomes.contains(&None)) {
            Listener::mark_finished(join_path, run)?;
        }
        Ok((folder, outcomes))
    }

    async fn supervise(
        &self,
        folder: &Arc<RunFolder>,
        corpus: Corpus,
        listener: Listener,
    ) -> anyhow::Result<Vec<Option<Outcome>>> {
        let is_public = self.published().is_some();
        let (workers, threads) = self.args.crew(is_public);
        let mut crew = Crew::new(listener.join_file(), workers, threads)?;
        let mut progress = Progress::new(folder.plan(), is_public);
        let (signal, give_up) = (signals::stop_requested()?, Notify::new());
        let stop = async {
            tokio::select! {
                () = signal => {}
                () = give_up.notified() => {}
            }
        };
        let (sender, mut events) = mpsc::unbounded_channel();
        let mut serving = pin!(serve(Arc::clone(folder), Arc::new(corpus), listener, self.limits(), sender, stop));
        let mut rounds = tokio::time::interval(crew::ROUND);
        rounds.set_missed_tick_behavior(tokio::time::MissedTickBehavior::Delay);
        loop {
            let tended = tokio::select! {
                biased;
                Some(event) = events.recv() => {
                    progress.observe(&event);
                    crew.observe(&event);
                    match event {
                        Event::Started { done } => crew.start(folder.plan().task_count() - done.len()),
                        _ => Ok(()),
                    }
                }
                _ = rounds.tick() => {
                    progress.refresh();
                    crew.tend()
                }
                outcomes = &mut serving => {
                    std::iter::from_fn(|| events.try_recv().ok()).for_each(|event| progress.observe(&event));
                    return Ok(outcomes?);
                }
            };
            if let Err(error) = tended {
                drop(progress);
                output::log(format_args!("error: {error:#}"));
                give_up.notify_one();
                return Ok(serving.await?);
            }
        }
    }

    fn published(&self) -> Option<(&ListenArgs, &Path)> {
        Some((self.listen?, self.listen?.join_file.as_deref()?))
    }

    fn limits(&self) -> Limits {
        let (batching, minutes) =
            self.batch.map_or((Batching::Timed, 60), |pairs| (Batching::Fixed(pairs.get().into()), 10));
        Limits { lease: self.args.lease, timeout: self.args.timeout.unwrap_or(Duration::from_mins(minutes)), batching }
    }
}

/// A new folder under `runs/`, or the one in which the same job was interrupted.
fn default_folder(corpus: &Path, plan: &Plan) -> PathBuf {
    let corpus = std::path::absolute(corpus).unwrap_or_default();
    let detector = &plan.detectors.as_slice()[0];
    let mut name = format!("{}-{}", corpus.file_stem().unwrap_or("corpus".as_ref()).display(), detector.method);
    name.extend(plan.is_grid().then_some("-grid"));
    name.extend(plan.shard.map(|shard| format!("-shard-{}-of-{}", shard.index(), shard.count())));
    // A command's program may have been edited since, so only its user can say that its run goes on.
    let is_resumable = |path: &Path| detector.command.is_none() && RunFolder::is_interrupted(path, plan);
    let candidates =
        (1..).map(|number| Path::new("runs").join(if number == 1 { name.clone() } else { format!("{name}-{number}") }));
    candidates.into_iter().find(|path| !path.exists() || is_resumable(path)).expect("the numbers never end")
}
