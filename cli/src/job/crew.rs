//! The worker processes that a job starts on this machine, and replaces when they die or freeze.

use std::io::Write;
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use anyhow::{Context, bail};
use plagbench_coordinator::Event;
use plagbench_coordinator::scheduler::Departure;
use plagbench_proto::JoinFile;

/// How often [`Crew::tend`] is to be called.
pub const ROUND: Duration = Duration::from_millis(50);
/// A worker that is without a session for this many rounds is frozen.
const MOST_ROUNDS_ABSENT: u32 = 600;
/// Workers that keep dying before they touch a pair cannot work here.
const MOST_IDLE_DEATHS_EACH: usize = 5;
/// Pairs may kill workers, but not this many in a row without one result.
const MOST_FRUITLESS_DEATHS: usize = 200;

struct Member {
    process: Child,
    /// `None` while it has a session.
    rounds_absent: Option<u32>,
}

pub struct Crew {
    program: PathBuf,
    join_line: String,
    size: usize,
    threads: usize,
    members: Vec<Member>,
    idle_deaths: usize,
    fruitless_deaths: usize,
}

impl Crew {
    pub fn new(join: &JoinFile, size: usize, threads: usize) -> anyhow::Result<Self> {
        let program = std::env::current_exe().context("cannot find this program's own file, to start workers")?;
        Ok(Self {
            program,
            join_line: join.to_line(),
            size,
            threads,
            members: Vec::new(),
            idle_deaths: 0,
            fruitless_deaths: 0,
        })
    }

    /// Starts no more workers than there are tasks.
    pub fn start(&mut self, tasks: usize) -> anyhow::Result<()> {
        (0..self.size.min(tasks)).try_for_each(|_| self.hire())
    }

    pub fn observe(&mut self, event: &Event) {
        match event {
            Event::Joined { peer, .. } => self.set_absence(peer.pid, None),
            Event::Left { peer, reason: Departure::Silent } => self.set_absence(peer.pid, Some(MOST_ROUNDS_ABSENT)),
            Event::Left { peer, .. } => self.set_absence(peer.pid, Some(0)),
            Event::Recorded { is_done: true, .. } => (self.idle_deaths, self.fruitless_deaths) = (0, 0),
            Event::Recorded { .. } | Event::Retrying { .. } => self.idle_deaths = 0,
            Event::Started { .. } | Event::Refused { .. } => {}
        }
    }

    /// Replaces the dead and the frozen, or gives up where that leads nowhere.
    pub fn tend(&mut self) -> anyhow::Result<()> {
        let mut deaths = Vec::new();
        self.members.retain_mut(|member| {
            member.rounds_absent = member.rounds_absent.map(|rounds| rounds + 1);
            if member.rounds_absent > Some(MOST_ROUNDS_ABSENT) {
                let _ = member.process.kill();
            }
            let status = member.process.try_wait().ok().flatten();
            deaths.extend(status.filter(|status| !status.success()));
            status.is_none()
        });
        for status in deaths {
            self.idle_deaths += 1;
            self.fruitless_deaths += 1;
            let patience = MOST_IDLE_DEATHS_EACH * self.size;
            if self.idle_deaths > patience || self.fruitless_deaths > MOST_FRUITLESS_DEATHS + patience {
                bail!("the workers keep dying; the last one ended with {status}");
            }
            self.hire()?;
        }
        Ok(())
    }

    fn hire(&mut self) -> anyhow::Result<()> {
        let mut command = Command::new(&self.program);
        command.args(["worker", "--join-file", "-", "--threads", &self.threads.to_string()]);
        // The pipe keeps the secret off the disk, and closes however this process ends, which ends the worker.
        // A group of its own leaves Ctrl-C to this process, and has the kernel hang up on a stopped orphan.
        command.stdin(Stdio::piped()).stdout(Stdio::null()).process_group(0);
        let mut process = command.spawn().context("cannot start a worker")?;
        // A worker that is dead already is found in the next round.
        let _ = process.stdin.as_mut().expect("its input is piped").write_all(self.join_line.as_bytes());
        self.members.push(Member { process, rounds_absent: Some(0) });
        Ok(())
    }

    fn set_absence(&mut self, pid: u32, rounds: Option<u32>) {
        if let Some(member) = self.members.iter_mut().find(|member| member.process.id() == pid) {
            member.rounds_absent = rounds;
        }
    }
}

impl Drop for Crew {
    fn drop(&mut self) {
        for member in &mut self.members {
            let _ = member.process.kill();
            let _ = member.process.wait();
        }
    }
}
