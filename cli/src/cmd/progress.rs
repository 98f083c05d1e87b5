//! Reports a job's events on standard error: a bar in a terminal, and a line a minute in a log.

use std::collections::HashSet;
use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use indicatif::{HumanDuration, ProgressBar, ProgressFinish, ProgressStyle};
use plagbench_coordinator::scheduler::Departure;
use plagbench_coordinator::{CoordinatorEvent, Stage};

use crate::cmd::output;
use crate::job;

const LOG_INTERVAL: Duration = Duration::from_secs(60);
/// Failures often come by the thousand. Each is told once, and only so many are.
const MOST_FAILURES: usize = 20;

/// A bar that counts the bytes of a download, and disappears when it is dropped.
pub fn download_bar(length: Option<u64>) -> ProgressBar {
    let style = ProgressStyle::with_template("{wide_bar} {bytes} of {total_bytes}, {eta} left");
    let bar = length.map_or_else(ProgressBar::no_length, ProgressBar::new);
    bar.with_style(style.expect("the template is valid")).with_finish(ProgressFinish::AndClear)
}

pub struct Progress {
    /// With a join file, workers come and go by themselves, which is then worth telling.
    join_file: Option<PathBuf>,
    folder: PathBuf,
    /// It counts characters rather than pairs: the largest pairs go first, which would spoil the time left.
    bar: ProgressBar,
    /// What the tasks of the present stage are called.
    unit: &'static str,
    done: usize,
    total: usize,
    told: HashSet<String>,
    last_log: Instant,
}

impl Progress {
    pub fn new(join_file: Option<&Path>) -> Self {
        let style = ProgressStyle::with_template("{wide_bar} {msg}, {elapsed} so far, {eta} left")
            .expect("the template is valid");
        Self {
            join_file: join_file.map(Path::to_owned),
            folder: PathBuf::new(),
            bar: ProgressBar::no_length().with_style(style).with_finish(ProgressFinish::AndClear),
            unit: "pairs",
            done: 0,
            total: 0,
            told: HashSet::new(),
            last_log: Instant::now(),
        }
    }

    pub fn observe(&mut self, event: job::CoordinatorEvent) {
        match event {
            job::CoordinatorEvent::Started { folder, addresses } => {
                self.folder = folder.to_owned();
                if let Some(join_file) = &self.join_file {
                    let (addresses, join_file) = (addresses.join(", "), join_file.display());
                    self.log(format_args!(
                        "listening at {addresses}; start workers with: plagbench worker --join-file {join_file}"
                    ));
                }
            }
            job::CoordinatorEvent::Run(event) => self.observe_run(event),
            job::CoordinatorEvent::Tick => self.refresh(),
            job::CoordinatorEvent::WorkersFailed(error) => self.log(format_args!("error: {error}")),
        }
    }

    fn observe_run(&mut self, event: &CoordinatorEvent) {
        let is_public = self.join_file.is_some();
        match event {
            &CoordinatorEvent::Began { stage, tasks, chars, done_before } => {
                self.begin(stage, tasks, chars, done_before)
            }
            CoordinatorEvent::Note(note) => self.log(format_args!("note: {note}")),
            CoordinatorEvent::Renewed { difference } => {
                self.log(format_args!("searching again, and keeping the alignments that still hold: {difference}"));
            }
            CoordinatorEvent::Recorded { tasks, chars, .. } => {
                self.done = (self.done + tasks).min(self.total);
                self.bar.inc(*chars);
            }
            CoordinatorEvent::Joined { peer, slots } if is_public => {
                self.log(format_args!("{peer} joined; threads: {slots}"))
            }
            CoordinatorEvent::Left { peer, reason: Departure::Goodbye } if is_public => {
                self.log(format_args!("{peer} left"))
            }
            CoordinatorEvent::Left { peer, reason: Departure::Disconnected } => {
                self.log(format_args!("{peer} died or was cut off"))
            }
            CoordinatorEvent::Left { peer, reason: Departure::Silent } => {
                self.log(format_args!("{peer} stopped answering"))
            }
            CoordinatorEvent::Joined { .. } | CoordinatorEvent::Left { .. } => {}
            CoordinatorEvent::Refused { reason } => self.log_once(reason, reason),
            CoordinatorEvent::Retrying { task, attempt, error } => {
                self.log_once(
                    error,
                    format_args!("{task}: attempt {attempt} failed, so it will be tried again: {error}"),
                );
            }
        }
    }

    fn begin(&mut self, stage: Stage, tasks: usize, chars: u64, done_before: usize) {
        (self.done, self.total) = (done_before, done_before + tasks);
        self.unit = if stage == Stage::Retrieval { "parts of the search" } else { "pairs" };
        let (total, unit, folder) = (self.total, self.unit, self.folder.display());
        let message = match stage {
            Stage::Recheck => format!("redoing {total} finished pairs, to see that the detector has not changed"),
            Stage::Retrieval => "searching the sources".to_owned(),
            Stage::Control => format!("running {total} pairs that all shards have in common, for `merge` to compare"),
            Stage::Alignment => format!("running {total} pairs into {folder}"),
        };
        // A search has several steps, which are told once.
        if stage != Stage::Retrieval || self.told.insert(message.clone()) {
            self.log(message);
        }
        if done_before > 0 {
            self.log(format_args!("resuming: {done_before} of {total} {unit} are done already"));
        }
        self.bar.set_length(chars);
        self.bar.reset();
    }

    /// Keeps the display alive between events.
    fn refresh(&mut self) {
        let count = format!("{} of {} {}", self.done, self.total, self.unit);
        if !self.bar.is_hidden() {
            self.bar.set_message(count);
        } else if self.last_log.elapsed() >= LOG_INTERVAL {
            self.last_log = Instant::now();
            let left = (self.bar.position() > 0).then(|| format!(", {} left", HumanDuration(self.bar.eta())));
            output::log(count + &left.unwrap_or_default());
        }
    }

    fn log_once(&mut self, key: &str, message: impl Display) {
        if self.told.len() < MOST_FAILURES && self.told.insert(key.to_owned()) {
            self.log(message);
        }
    }

    fn log(&self, message: impl Display) {
        self.bar.suspend(|| output::log(message));
    }
}
