//! The run's detectors, built-in or external, behind one call.

use std::time::Duration;

use plagbench_proto::task_report::Outcome;
use plagbench_proto::{Detector, Failure, Task, TaskReport};

use crate::method::Methods;
use crate::{Error, Template, command};

pub(crate) enum Detectors {
    Methods(Methods),
    Command(Template),
}

/// What became of one lease.
pub(crate) struct Batch {
    pub reports: Vec<TaskReport>,
    /// A method is still running past its time limit.
    pub thread_is_lost: bool,
}

impl Batch {
    pub fn new(ids: &[u32], outcomes: impl IntoIterator<Item = Outcome>) -> Self {
        let reports = std::iter::zip(ids, outcomes).map(|(&id, outcome)| TaskReport { id, outcome: Some(outcome) });
        Self { reports: reports.collect(), thread_is_lost: false }
    }

    /// Every task fails alike; the coordinator finds the culprit by retrying each alone.
    pub fn failed(ids: &[u32], failure: Failure) -> Self {
        Self::new(ids, std::iter::repeat(Outcome::Failure(failure)))
    }
}

impl Detectors {
    pub fn new(detectors: &[Detector], threads: usize) -> Result<Self, Error> {
        Ok(match detectors {
            [Detector { command: Some(command), .. }] => Self::Command(command.parse()?),
            _ => Self::Methods(Methods::new(detectors, threads)?),
        })
    }

    /// An error is this worker's fault, and no pair's.
    pub async fn run(&self, tasks: Vec<Task>, timeout: Duration) -> Result<Batch, Error> {
        let ids: Vec<u32> = tasks.iter().map(|task| task.id).collect();
        match self {
            Self::Methods(methods) => Ok(methods.run(&ids, tasks, timeout).await),
            Self::Command(template) => command::run(template, &ids, tasks, timeout).await,
        }
    }
}

pub(crate) fn conclusive(error: impl ToString) -> Failure {
    Failure { error: error.to_string(), conclusive: true }
}

pub(crate) fn overdue(timeout: Duration) -> String {
    format!("it ran past the time limit of {} s (--timeout)", timeout.as_secs_f64())
}
