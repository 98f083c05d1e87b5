//! Reports a job's events on standard error: a bar in a terminal, and a line a minute in a log.

use std::collections::HashSet;
use std::fmt::Display;
use std::time::{Duration, Instant};

use indicatif::{HumanDuration, ProgressBar, ProgressFinish, ProgressStyle};
use plagbench_coordinator::scheduler::Departure;
use plagbench_coordinator::{Event, Plan, TaskId};

use crate::cmd::output;

const LOG_INTERVAL: Duration = Duration::from_secs(60);
/// Mishaps often come by the thousand. Each is told once, and only so many are.
const MOST_MISHAPS: usize = 20;

pub struct Progress<'a> {
    plan: &'a Plan,
    /// Counts characters rather than pairs: the largest pairs go first, which would spoil the time left.
    bar: ProgressBar,
    settled: Vec<bool>,
    settled_count: usize,
    /// Whether workers come and go by themselves, which is then worth telling.
    is_public: bool,
    told: HashSet<String>,
    last_log: Instant,
}

impl<'a> Progress<'a> {
    pub fn new(plan: &'a Plan, is_public: bool) -> Self {
        let style = ProgressStyle::with_template("{wide_bar} {msg}, {elapsed} so far, {eta} left")
            .expect("the template is valid");
        let bar = ProgressBar::no_length().with_style(style).with_finish(ProgressFinish::AndClear);
        Self {
            plan,
            bar,
            settled: vec![false; plan.task_count()],
            settled_count: 0,
            is_public,
            told: HashSet::new(),
            last_log: Instant::now(),
        }
    }

    pub fn observe(&mut self, event: &Event) {
        match event {
            Event::Started { done } => self.start(done),
            Event::Joined { peer, slots } if self.is_public => {
                self.log(format_args!("{peer} joined; threads: {slots}"))
            }
            Event::Left { peer, reason: Departure::Goodbye } if self.is_public => self.log(format_args!("{peer} left")),
            Event::Left { peer, reason: Departure::Disconnected } => {
                self.log(format_args!("{peer} died or was cut off"))
            }
            Event::Left { peer, reason: Departure::Silent } => self.log(format_args!("{peer} stopped answering")),
            Event::Joined { .. } | Event::Left { .. } => {}
            Event::Refused { reason } => self.log_once(reason, reason),
            Event::Retrying { task, attempt, error } => {
                self.log_once(
                    error,
                    format_args!(
                        "{}: attempt {attempt} failed, so it will run alone: {error}",
                        self.plan.entry(*task).pair
                    ),
                );
            }
            Event::Recorded { task, .. } => {
                if self.settle(*task) {
                    self.bar.inc(self.plan.size(*task));
                }
            }
        }
    }

    /// Keeps the display alive between events.
    pub fn refresh(&mut self) {
        let count = format!("{} of {} pairs", self.settled_count, self.settled.len());
        if !self.bar.is_hidden() {
            self.bar.set_message(count);
        } else if self.last_log.elapsed() >= LOG_INTERVAL {
            self.last_log = Instant::now();
            let left = (self.bar.position() > 0).then(|| format!(", {} left", HumanDuration(self.bar.eta())));
            output::log(count + &left.unwrap_or_default());
        }
    }

    fn start(&mut self, done: &[TaskId]) {
        for &task in done {
            self.settle(task);
        }
        self.bar.set_length(
            self.plan.tasks().filter(|task| !self.settled[task.index()]).map(|task| self.plan.size(task)).sum(),
        );
        if !done.is_empty() {
            self.log(format_args!("resuming: {} of {} pairs are done already", done.len(), self.settled.len()));
        }
    }

    /// Whether this is news.
    fn settle(&mut self, task: TaskId) -> bool {
        let is_news = !std::mem::replace(&mut self.settled[task.index()], true);
        self.settled_count += usize::from(is_news);
        is_news
    }

    fn log_once(&mut self, key: &str, message: impl Display) {
        if self.told.len() < MOST_MISHAPS && self.told.insert(key.to_owned()) {
            self.log(message);
        }
    }

    fn log(&self, message: impl Display) {
        self.bar.suspend(|| output::log(message));
    }
}
