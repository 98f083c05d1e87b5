//! What `run`, `search`, `tune` and `merge` share: a job under a progress bar, and the report of how it ended.

use std::cell::Cell;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;

use anyhow::anyhow;
use plagbench_coordinator::{Error as RunError, RunFolder, detector_log};
use plagbench_corpora::run::DETECTIONS_FOLDER;
use plagbench_corpora::{Corpus, Subset};
use plagbench_evaluator::{Findings, Format};
use tokio::signal::unix::SignalKind;

use super::flags::corpus::log_notes;
use super::output::{self, Usage};
use super::progress::Progress;
use super::signals;
use crate::job::{self, Conclusion, DetectorSpec, Job, Options};

/// So many pairs that were set aside are named. The rest are in `pairs.csv`.
const MOST_NAMED: usize = 20;
/// The status by which a shell reports a process that SIGTERM ended.
pub const TERMINATED: u8 = 143;

/// A job, with what the command line adds to it.
pub struct Running {
    job: Job,
    join_file: Option<PathBuf>,
}

/// A run folder whose job has ended.
pub struct Ended {
    pub folder: RunFolder,
    /// A scheduler stopped the coordinator, and should start it again rather than take the run for failed.
    pub was_preempted: bool,
}

impl Running {
    pub fn new(detector: DetectorSpec, options: Options) -> anyhow::Result<Self> {
        let join_file = options.listen.as_ref().map(|listen| listen.join_file.clone());
        Ok(Self { job: Job::new(detector, options).map_err(advise)?, join_file })
    }

    pub fn run(&self, corpus: impl Into<Arc<Corpus>>, subset: Subset) -> anyhow::Result<Ended> {
        log_notes(&subset.notes);
        let (mut progress, received) = (Progress::new(self.join_file.as_deref()), Cell::new(None));
        let outcome = job::runtime()?.block_on(async {
            let signal = signals::stop_requested()?;
            let stop = async { received.set(Some(signal.await)) };
            anyhow::Ok(self.job.run(corpus.into(), subset, |event| progress.observe(event), stop).await)
        })?;
        drop(progress);
        let was_preempted = self.join_file.is_some() && received.get() == Some(SignalKind::terminate());
        match outcome {
            Ok(folder) => Ok(Ended { folder, was_preempted }),
            Err(error) if was_preempted => {
                output::log(error);
                std::process::exit(TERMINATED.into())
            }
            Err(error) => Err(advise(error)),
        }
    }
}

impl Ended {
    /// Prints the scores or the findings, and gives the exit status.
    pub fn conclude(self, format: Format) -> anyhow::Result<ExitCode> {
        self.conclude_with(format, |findings| Ok(findings.render(format)))
    }

    /// Like [`Self::conclude`], where `render` gives what is printed of the findings.
    pub fn conclude_with(
        mut self,
        format: Format,
        render: impl FnOnce(&Findings) -> anyhow::Result<String>,
    ) -> anyhow::Result<ExitCode> {
        match job::conclude(&mut self.folder).map_err(advise)? {
            Conclusion::Scores(evaluation) if format == Format::Table => {
                output::print(&evaluation.summary().render(format))?
            }
            Conclusion::Scores(evaluation) => output::print(&evaluation.render(format))?,
            Conclusion::Findings(findings) => {
                output::print(&render(&findings)?)?;
                log_notes(if format == Format::Csv { &findings.notes } else { &[] });
            }
            Conclusion::Detections => {
                let detections = self.folder.path().join(DETECTIONS_FOLDER);
                output::log(format_args!(
                    "the corpus has no truth, so there are no scores; the detections are in {}",
                    detections.display()
                ));
            }
            Conclusion::Nothing if self.folder.results().has_pairs() => output::log("this shard has no pairs"),
            Conclusion::Nothing => {}
        }
        Ok(self.exit_status())
    }

    /// Names the pairs that were set aside, and counts those not reached. Either makes the job a failure.
    pub fn exit_status(&self) -> ExitCode {
        let results = self.folder.results();
        let set_aside = results.tasks().filter_map(|(pair, outcome)| Some((pair, outcome?.error()?)));
        for (pair, error) in set_aside.clone().take(MOST_NAMED) {
            output::log(format_args!("set aside {pair}: {error}"));
        }
        let log = detector_log(self.folder.path());
        if set_aside.clone().next().is_some() && log.exists() {
            output::log(format_args!("the detector's output is in {}, which only you can read", log.display()));
        }
        let (failed, pending) = (set_aside.count(), results.tasks().filter(|(_, outcome)| outcome.is_none()).count());
        let lack = match results.tasks().len() {
            _ if !results.has_pairs() => "the search was stopped".to_owned(),
            _ if failed + pending == 0 => return ExitCode::SUCCESS,
            total => format!("of {total} pairs, {failed} were set aside and {pending} not reached"),
        };
        output::log(format_args!(
            "incomplete: {lack}; to go on, repeat the run with --out {}",
            self.folder.path().display()
        ));
        self.failure()
    }

    pub fn failure(&self) -> ExitCode {
        if self.was_preempted { ExitCode::from(TERMINATED) } else { ExitCode::FAILURE }
    }
}

/// Adds to an error the flags that lead out of it.
pub fn advise(error: job::Error) -> anyhow::Error {
    const IF_RANDOM: &str = "If the detector finds something else each time, add --nondeterministic";
    let advice = match &error {
        _ if error.is_wrong_usage() => return Usage(error.to_string()).into(),
        job::Error::Run(RunError::Occupied { .. }) => "Choose another --out.".to_owned(),
        job::Error::Run(RunError::OtherRun { differences, .. })
            if differences.iter().any(|it| it.contains("did not search")) =>
        {
            "Choose another --out, or go on with the true pairs by --pairs with-cases.".to_owned()
        }
        job::Error::Run(RunError::OtherRun { .. }) => "Choose another --out, or give that run's settings.".to_owned(),
        job::Error::Run(RunError::EditedDuringRun { .. }) => {
            "Run again with another --out. If the edit cannot have mattered, --nondeterministic restores the results."
                .to_owned()
        }
        job::Error::Run(RunError::EditedFiles { .. }) => {
            "Choose another --out. If the detector itself writes that file, name it with --ignore-file.".to_owned()
        }
        job::Error::Run(RunError::ChangedDetector { .. }) => format!("Choose another --out. {IF_RANDOM}."),
        job::Error::Run(RunError::ShardsDisagree { .. } | RunError::NoControls(_)) => {
            format!("Run the shards again. {IF_RANDOM}.")
        }
        job::Error::Interrupted { cause, .. } if matches!(**cause, RunError::Retrieval(_)) => {
            "If its worker ran out of memory, lower --search-memory.".to_owned()
        }
        _ => return error.into(),
    };
    anyhow!("{error}\n{advice}")
}
