//! Starts someone's program, keeps the end of what it prints, and leaves none of its processes behind.

use std::collections::VecDeque;
use std::ffi::OsString;
use std::io::{self, PipeWriter};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::Stdio;
use std::time::Duration;

use plagbench_corpora::run::Failure;
use tokio::io::AsyncReadExt;
use tokio::net::unix::pipe;
use tokio::process::{Child, Command};
use tokio::sync::watch;
use tokio::task::JoinHandle;

use super::{ScratchFolder, Secrets, WITHHELD_VARIABLE};
use crate::Error;

/// How much of the end of a program's output is kept for its error message.
const TAIL_BYTES: usize = 2000;
/// SIGHUP, SIGINT, SIGKILL and SIGTERM come from outside a program.
const OUTSIDE_SIGNALS: [i32; 4] = [1, 2, 9, 15];
/// The variable by which `guard.sh` knows the detector's processes.
const SCRATCH_VARIABLE: &str = "PLAGBENCH_SCRATCH";

/// A running detector. Dropping it kills all its processes.
pub(crate) struct Process {
    pub child: Child,
    guard: Guard,
    tail: watch::Receiver<VecDeque<u8>>,
    reader: JoinHandle<()>,
}

impl Process {
    /// Starts `words` in the working folder of `scratch`. Standard input is empty and standard output joins standard
    /// error, unless `adjust` changes that.
    pub fn start(
        words: &[OsString],
        scratch: &ScratchFolder,
        adjust: impl FnOnce(&mut Command),
    ) -> Result<Self, Error> {
        let start = || {
            let (output, writer) = io::pipe()?;
            let output = pipe::Receiver::from_owned_fd(output.into())?;
            let guard = Guard::start(scratch, writer.try_clone()?)?;
            let mut command = Command::new(&words[0]);
            command.args(&words[1..]).current_dir(scratch.working_folder()).env("PWD", scratch.working_folder());
            command.env(SCRATCH_VARIABLE, scratch.path()).env_remove(WITHHELD_VARIABLE);
            command.stdin(Stdio::null()).stdout(writer.try_clone()?).stderr(writer);
            adjust(&mut command);
            let child = command.process_group(guard.0.id() as i32).kill_on_drop(true).spawn()?;
            let (sender, tail) = watch::channel(VecDeque::new());
            Ok(Self { child, guard, tail, reader: tokio::spawn(keep_tail(output, sender)) })
        };
        start().map_err(|cause| Error::Start { program: words[0].to_string_lossy().into_owned(), cause })
    }

    /// Waits for the program to end, and says what is wrong with the way that it did.
    pub async fn wait(&mut self) -> Result<(), Failure> {
        let status = self.child.wait().await.map_err(Failure::conclusive)?;
        if status.success() {
            return Ok(());
        }
        // A wrapper script passes a signal on as 128 plus its number.
        let signal = status.signal().or(status.code().map(|code| code - 128));
        let conclusive = !signal.is_some_and(|signal| OUTSIDE_SIGNALS.contains(&signal));
        Err(Failure { error: format!("the detector ended with {status}"), conclusive })
    }

    /// Kills what is left of the detector.
    pub async fn finish(mut self, secrets: &Secrets) -> OutputTail {
        drop(self.guard);
        // A daemon that the guard did not find could hold the pipe open for ever.
        let _ = tokio::time::timeout(Duration::from_millis(200), &mut self.reader).await;
        self.reader.abort();
        let tail = Vec::from(self.tail.borrow().clone());
        let text = String::from_utf8_lossy(&tail);
        // A word that was cut could be the end of a secret, which would no longer be recognised.
        let cut_word = |c: char| tail.len() == TAIL_BYTES && !c.is_whitespace();
        OutputTail(secrets.mask(text.trim_start_matches(cut_word).trim_end()))
    }
}

async fn keep_tail(mut output: pipe::Receiver, tail: watch::Sender<VecDeque<u8>>) {
    let mut buffer = vec![0; 1 << 14];
    while let Ok(count @ 1..) = output.read(&mut buffer).await {
        tail.send_modify(|tail| {
            tail.extend(&buffer[..count]);
            tail.drain(..tail.len().saturating_sub(TAIL_BYTES));
        });
    }
}

/// The end of what a program printed.
pub(crate) struct OutputTail(pub String);

impl OutputTail {
    /// Adds the output to the failure's message, since it usually names the cause.
    pub fn explain(&self, mut failure: Failure) -> Failure {
        if !self.0.is_empty() {
            failure.error += &format!("; its output ends:\n{}", self.0);
        }
        failure
    }
}

/// The shell that runs `guard.sh`.
struct Guard(std::process::Child);

impl Guard {
    fn start(scratch: &ScratchFolder, output: PipeWriter) -> io::Result<Self> {
        let mut command = std::process::Command::new("/bin/sh");
        command.args(["-c", include_str!("guard.sh"), "plagbench-guard"]);
        command.args([scratch.path(), scratch.working_folder()]);
        command.stdin(Stdio::piped()).stdout(scratch.hold()?).stderr(output).process_group(0).spawn().map(Self)
    }
}

impl Drop for Guard {
    /// Waiting closes the guard's input. It blocks for a moment, so that nothing is left when the worker ends.
    fn drop(&mut self) {
        let _ = self.0.wait();
    }
}
