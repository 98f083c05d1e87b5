//! Runs an experiment's cells, each as the job that `run` would start. A failure ends only its own cell.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::pin::Pin;
use std::sync::Arc;

use anyhow::{anyhow, bail};
use plagbench_coordinator::{Error as RunError, RunFolder};
use plagbench_corpora::run::Detector;
use plagbench_corpora::{Corpus, Subset, trec};
use plagbench_evaluator::SystemPath;
use tokio::signal::unix::SignalKind;
use tokio::sync::Notify;

use super::experiment::{CellPlan, DetectorKeys, Experiment, ExperimentCorpus};
use super::out_folder::OutFolder;
use super::refusals::Refusals;
use crate::cmd::flags::job::{JobArgs, ListenArgs};
use crate::cmd::output;
use crate::cmd::progress::Progress;
use crate::job::{self, DetectorSpec, Job, Listen, Options, Program};

/// A cell's detections, one for each seed and none if it is not run, or why it has none.
pub type Stored = Result<Vec<SystemPath>, String>;

/// What all jobs of an experiment share.
pub struct CellRunner<'a> {
    flags: &'a JobArgs,
    pub out: PathBuf,
    pub listen: Option<Listen>,
    withheld: Vec<PathBuf>,
}

/// One run of a cell.
struct CellRun<'a> {
    name: String,
    column: &'a ExperimentCorpus,
    corpus: &'a (Arc<Corpus>, Subset),
    spec: DetectorSpec,
    options: Options,
}

/// Waits for a signal, and remembers the one that came.
struct StopSignal<'a, F> {
    signal: Pin<&'a mut F>,
    received: Option<SignalKind>,
}

impl<'a> CellRunner<'a> {
    /// The paths in the flags are relative to `start`.
    pub fn new(
        experiment: &Experiment,
        flags: &'a JobArgs,
        listen: &ListenArgs,
        start: &Path,
        default_out: PathBuf,
    ) -> Self {
        let out = flags.out().map_or(default_out, |out| start.join(out));
        // The name stays the same when the experiment is resumed, so that its workers stay too.
        let series = Some(Detector::digest_of(&out.to_string_lossy()));
        let listen = listen.listen().map(|listen| Listen { join_file: start.join(listen.join_file), series, ..listen });
        Self { flags, withheld: [&experiment.data_paths[..], std::slice::from_ref(&out)].concat(), out, listen }
    }

    pub fn options(&self, column: &ExperimentCorpus, keys: &DetectorKeys) -> anyhow::Result<Options> {
        let mut options = self.flags.options(&column.path, &keys.detector, None);
        (options.listen, options.withheld) = (self.listen.clone(), self.withheld.clone());
        if self.listen.is_none() {
            options.workers = keys.workers.map(|count| count.get().into()).or(options.workers);
            options.threads = keys.threads.map(|count| count.get().into()).or(options.threads);
        }
        options.timeout = keys.timeout.or(options.timeout);
        options.search.rules.top = keys.top.map(|top| top.get() as usize).or(options.search.rules.top);
        let candidates = keys.candidates.as_deref().map(|path| trec::Run::read(path, column.selection.encoding()));
        options.search.rules.candidates = candidates.transpose()?;
        Ok(options)
    }

    /// Gives each corpus's cells, or the signal that stopped the work.
    pub async fn run_all(
        &self,
        experiment: &Experiment,
        out: &OutFolder,
        signal: Pin<&mut impl Future<Output = SignalKind>>,
    ) -> Result<Vec<Vec<Stored>>, SignalKind> {
        let (mut stop, mut columns) = (StopSignal { signal, received: None }, Vec::new());
        for column in &experiment.corpora {
            let corpus = column.open().map(|(corpus, subset)| (Arc::new(corpus), subset));
            let mut cells = Vec::new();
            for (system, cell) in experiment.systems.iter().zip(&column.cells) {
                let stored = match (cell, &corpus) {
                    (CellPlan::NotRun, _) => Ok(Vec::new()),
                    (_, Err(error)) => Err(anyhow!("{error:#}")),
                    (CellPlan::Detections { path, .. }, _) => {
                        Ok(vec![SystemPath { name: Some(system.clone()), path: path.clone() }])
                    }
                    (CellPlan::Runs { keys, seeds, .. }, Ok(corpus)) => {
                        let tasks = seeds.iter().map(|&seed| {
                            let mut spec = keys.detector.spec();
                            spec.settings[0].seed = seed;
                            let name = if seeds.len() > 1 { format!("{system}-seed-{seed}") } else { system.clone() };
                            Ok(CellRun { name, column, corpus, spec, options: self.options(column, keys)? })
                        });
                        run_in_turn(tasks, out, &mut stop).await
                    }
                };
                if let Some(signal) = stop.received {
                    return Err(signal);
                }
                cells.push(stored.map_err(|error| failure(system, column, &error)));
            }
            columns.push(cells);
        }
        Ok(columns)
    }
}

/// Logs why a cell failed, and gives the line that the table shows. Later lines may quote a detector's output.
pub fn failure(system: &str, column: &ExperimentCorpus, error: &anyhow::Error) -> String {
    let error = format!("{error:#}");
    output::log(format_args!("{system} failed on {}: {error}", column.name));
    error.lines().next().unwrap_or_default().trim_end_matches("; its output ends:").to_owned()
}

async fn run_in_turn(
    tasks: impl Iterator<Item = anyhow::Result<CellRun<'_>>>,
    out: &OutFolder,
    stop: &mut StopSignal<'_, impl Future<Output = SignalKind>>,
) -> anyhow::Result<Vec<SystemPath>> {
    let mut runs = Vec::new();
    for task in tasks {
        let task = task?;
        output::log(format_args!("{} on {}", task.name, task.column.name));
        let (earlier, fresh) = out.run_folders(&task.key());
        let mut outcome = task.run(earlier.as_ref().unwrap_or(&fresh), out, stop).await;
        if let (Some(_), None, Err(error)) = (&earlier, stop.received, &outcome)
            && error.downcast_ref().is_some_and(is_outdated)
        {
            output::log(format_args!("starting anew: {error}"));
            outcome = task.run(&fresh, out, stop).await;
        }
        let mut folder = outcome?;
        if stop.received.is_some() {
            break;
        }
        job::conclude(&mut folder)?;
        check_results(&folder)?;
        runs.push(SystemPath { name: Some(task.name), path: folder.path().to_owned() });
    }
    Ok(runs)
}

impl CellRun<'_> {
    /// The name of the run's folder. It follows from the data and the settings, so renaming or copying a system costs no work.
    ///
    /// The code of a detector and its model are left out, because the run folder notices when they change.
    fn key(&self) -> String {
        let (subset, setting) = (&self.corpus.1, &self.spec.settings[0]);
        let (kind, choice) = match &self.spec.program {
            Program::Method { name, preset } => (name.as_str(), preset.as_ref()),
            Program::Command(line) => ("command", Some(line)),
            Program::Stream(line) => ("stream", Some(line)),
        };
        let (rules, values) = (&self.options.search.rules, BTreeMap::from_iter(setting.values.clone()));
        let given = rules.candidates.as_ref().map(|run| (run.render(""), rules.top));
        let all =
            serde_json::json!([subset.digest, subset.selection.to_string(), given, kind, choice, values, setting.seed]);
        format!("{kind}-{:.12}", Detector::digest_of(&all.to_string()))
    }

    async fn run(
        &self,
        folder: &Path,
        out: &OutFolder,
        stop: &mut StopSignal<'_, impl Future<Output = SignalKind>>,
    ) -> anyhow::Result<RunFolder> {
        out.link(&self.column.name, &self.name, folder)?;
        let job = Job::new(self.spec.clone(), Options { out: Some(folder.to_owned()), ..self.options.clone() })?;
        let mut progress = Progress::new(self.options.listen.as_ref().map(|listen| listen.join_file.as_path()));
        let (corpus, subset) = self.corpus.clone();
        let (mut refusals, mut refusal, give_up) = (Refusals::new(self.options.lease), None, Notify::new());
        let observe = |event: job::CoordinatorEvent| {
            if let job::CoordinatorEvent::Run(event) = event
                && let Some(reason) = refusals.observe(event)
            {
                refusal = Some(reason.to_owned());
                give_up.notify_one();
            }
            progress.observe(event);
        };
        let stop = async {
            tokio::select! {
                signal = stop.signal.as_mut() => stop.received = Some(signal),
                () = give_up.notified() => {}
            }
        };
        let outcome = job.run(corpus, subset, observe, stop).await;
        refusal.map_or_else(|| Ok(outcome?), |reason| Err(anyhow!("no worker can run it: {reason}")))
    }
}

/// Whether a folder's results are those of another version of the detector.
fn is_outdated(error: &job::Error) -> bool {
    use RunError::{ChangedDetector, EditedDuringRun, EditedFiles, OtherRun};
    matches!(
        error,
        job::Error::Run(OtherRun { .. } | EditedFiles { .. } | ChangedDetector { .. } | EditedDuringRun { .. })
    )
}

/// A run with some results is scored as incomplete. One without any has failed.
fn check_results(folder: &RunFolder) -> anyhow::Result<()> {
    let results = folder.results();
    let error = results.tasks().find_map(|(pair, outcome)| Some(format!("`{pair}`: {}", outcome?.error()?)));
    let has_some = results.tasks().any(|(_, outcome)| outcome.is_some_and(|outcome| outcome.found().is_some()));
    match error {
        Some(error) if has_some => output::log(format_args!("some pairs were set aside, such as {error}")),
        Some(error) => bail!("no pair has a result, such as {error}"),
        None if !has_some && !results.is_finished() => bail!("its workers stopped before any pair had a result"),
        None => {}
    }
    Ok(())
}
