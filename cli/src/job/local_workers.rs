//! The worker processes that a job starts on this machine, and replaces when they die or freeze.

use std::env;
use std::io::Write;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use plagbench_coordinator::CoordinatorEvent;
use plagbench_coordinator::scheduler::Departure;
use plagbench_proto::JoinFile;
use plagbench_worker::WITHHELD_VARIABLE;

use super::{Error, WorkerProgram};

/// How often [`LocalWorkers::replace_dead`] is to be called.
pub const ROUND: Duration = Duration::from_millis(50);
/// A worker that is without a session for this many rounds is frozen.
const MOST_ROUNDS_ABSENT: u32 = 600;
/// Workers that keep dying before they touch a pair cannot work here.
const MOST_IDLE_DEATHS_EACH: usize = 5;
/// Pairs may kill workers, but not this many in a row without one result.
const MOST_DEATHS_WITHOUT_RESULT: usize = 200;

struct LocalWorker {
    process: Child,
    /// This is `None` while it has a session.
    rounds_absent: Option<u32>,
}

pub struct LocalWorkers {
    command: Command,
    join_line: String,
    most: usize,
    workers: Vec<LocalWorker>,
    idle_deaths: usize,
    deaths_without_result: usize,
}

impl LocalWorkers {
    /// Prepares for up to `most` workers. An outside detector will not find the `withheld` paths in its working folder.
    pub fn new(
        program: Option<&WorkerProgram>,
        join: &JoinFile,
        (most, threads): (usize, usize),
        withheld: &[&Path],
    ) -> Result<Self, Error> {
        let own = || env::current_exe().map(|program| WorkerProgram { program, arguments: Vec::new() });
        let WorkerProgram { program, arguments } = program.cloned().map_or_else(own, Ok).map_err(Error::StartWorker)?;
        let mut command = Command::new(program);
        command.args(arguments).args(["worker", "--join-file", "-", "--threads", &threads.to_string()]);
        command.envs(env::join_paths(withheld).map(|paths| (WITHHELD_VARIABLE, paths)));
        // The pipe keeps the secret off the disk, and closes however this process ends, which ends the worker.
        // A group of its own leaves Ctrl-C to this process, and has the kernel hang up on a stopped orphan.
        command.stdin(Stdio::piped()).stdout(Stdio::null()).process_group(0);
        Ok(Self {
            command,
            join_line: join.to_line(),
            most,
            workers: Vec::new(),
            idle_deaths: 0,
            deaths_without_result: 0,
        })
    }

    /// Starts workers as stages need them, and notes signs of life.
    pub fn observe(&mut self, event: &CoordinatorEvent) -> Result<(), Error> {
        match event {
            CoordinatorEvent::Began { tasks, .. } => {
                return (self.workers.len()..self.most.min(*tasks)).try_for_each(|_| self.start());
            }
            CoordinatorEvent::Joined { peer, .. } => self.set_absence(peer.pid, None),
            CoordinatorEvent::Left { peer, reason: Departure::Silent } => {
                self.set_absence(peer.pid, Some(MOST_ROUNDS_ABSENT))
            }
            CoordinatorEvent::Left { peer, .. } => self.set_absence(peer.pid, Some(0)),
            CoordinatorEvent::Recorded { has_result: true, .. } => {
                (self.idle_deaths, self.deaths_without_result) = (0, 0)
            }
            CoordinatorEvent::Recorded { .. } | CoordinatorEvent::Retrying { .. } => self.idle_deaths = 0,
            CoordinatorEvent::Refused { .. } | CoordinatorEvent::Renewed { .. } | CoordinatorEvent::Note(_) => {}
        }
        Ok(())
    }

    /// Replaces the dead and the frozen, or gives up where that leads nowhere.
    pub fn replace_dead(&mut self) -> Result<(), Error> {
        let mut deaths = Vec::new();
        self.workers.retain_mut(|worker| {
            worker.rounds_absent = worker.rounds_absent.map(|rounds| rounds + 1);
            if worker.rounds_absent > Some(MOST_ROUNDS_ABSENT) {
                let _ = worker.process.kill();
            }
            let status = worker.process.try_wait().ok().flatten();
            deaths.extend(status.filter(|status| !status.success()));
            status.is_none()
        });
        for status in deaths {
            self.idle_deaths += 1;
            self.deaths_without_result += 1;
            let patience = MOST_IDLE_DEATHS_EACH * self.most;
            if self.idle_deaths > patience || self.deaths_without_result > MOST_DEATHS_WITHOUT_RESULT + patience {
                return Err(Error::WorkersKeepDying(status));
            }
            self.start()?;
        }
        Ok(())
    }

    /// Gives the workers a moment to stop their detectors and to remove their scratch folders, and then kills them.
    pub async fn dismiss(mut self) {
        self.workers.iter_mut().for_each(|worker| drop(worker.process.stdin.take()));
        let all_ended = async {
            while self.workers.iter_mut().any(|worker| matches!(worker.process.try_wait(), Ok(None))) {
                tokio::time::sleep(Duration::from_millis(1)).await;
            }
        };
        let _ = tokio::time::timeout(Duration::from_secs(3), all_ended).await;
    }

    fn start(&mut self) -> Result<(), Error> {
        let mut process = self.command.spawn().map_err(Error::StartWorker)?;
        // A worker that is dead already is found in the next round.
        let _ = process.stdin.as_mut().expect("its input is piped").write_all(self.join_line.as_bytes());
        self.workers.push(LocalWorker { process, rounds_absent: Some(0) });
        Ok(())
    }

    fn set_absence(&mut self, pid: u32, rounds: Option<u32>) {
        if let Some(worker) = self.workers.iter_mut().find(|worker| worker.process.id() == pid) {
            worker.rounds_absent = rounds;
        }
    }
}

impl Drop for LocalWorkers {
    fn drop(&mut self) {
        for worker in &mut self.workers {
            let _ = worker.process.kill();
            let _ = worker.process.wait();
        }
    }
}
