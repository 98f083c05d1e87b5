//! Runs someone's program with a time limit, and leaves none of its processes behind.

use std::collections::VecDeque;
use std::ffi::OsString;
use std::io;
use std::os::unix::process::ExitStatusExt;
use std::path::Path;
use std::process::{ExitStatus, Stdio};
use std::time::Duration;

use plagbench_corpora::run::Failure;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::unix::pipe;
use tokio::process::{Child, Command};

use crate::Error;
use crate::pair::overdue;

/// How much of the end of a program's output is kept for its error message.
const TAIL_BYTES: usize = 2000;
/// SIGHUP, SIGINT, SIGKILL and SIGTERM come from outside a program.
const OUTSIDE_SIGNALS: [i32; 4] = [1, 2, 9, 15];

/// Leads the detector's process group. Its input closes however the worker ends, SIGKILL included;
/// it then removes the scratch folder, unless a line told it not to, and kills the group.
const GUARD: &str = r#"trap '' HUP INT TERM; read -r line || rm -rf -- "$1"; kill -s KILL 0"#;

/// How a program ended.
pub(super) struct Ending {
    pub failure: Option<Failure>,
    /// The end of what it printed.
    pub output: String,
}

/// Runs `words` in `scratch`.
pub(super) async fn run(words: &[OsString], scratch: &Path, timeout: Duration) -> Result<Ending, Error> {
    let cannot_start = |program: &str| {
        let program = program.to_owned();
        move |cause| Error::Start { program, cause }
    };
    let guard = Guard::start(scratch).map_err(cannot_start("/bin/sh"))?;
    let (mut child, mut output) = start(words, scratch, &guard).map_err(cannot_start(&words[0].to_string_lossy()))?;

    let mut tail = VecDeque::new();
    let watch = async {
        tokio::select! {
            status = child.wait() => status,
            () = keep_tail(&mut output, &mut tail) => child.wait().await,
        }
    };
    let status = tokio::time::timeout(timeout, watch).await;
    guard.kill_group().await;
    // A process that left the group could hold the pipe open for ever.
    let _ = tokio::time::timeout(Duration::from_millis(200), keep_tail(&mut output, &mut tail)).await;

    let failure = match status {
        Ok(Ok(status)) => (!status.success()).then(|| ended_badly(status)),
        Ok(Err(error)) => Some(Failure::conclusive(error)),
        Err(_) => Some(overdue(timeout)),
    };
    Ok(Ending { failure, output: String::from_utf8_lossy(tail.make_contiguous()).trim_end().to_owned() })
}

fn start(words: &[OsString], scratch: &Path, guard: &Guard) -> io::Result<(Child, pipe::Receiver)> {
    let (reader, writer) = io::pipe()?;
    let mut command = Command::new(&words[0]);
    command.args(&words[1..]).current_dir(scratch).stdin(Stdio::null()).stdout(writer.try_clone()?).stderr(writer);
    let child = command.process_group(guard.group()).kill_on_drop(true).spawn()?;
    Ok((child, pipe::Receiver::from_owned_fd(reader.into())?))
}

async fn keep_tail(output: &mut pipe::Receiver, tail: &mut VecDeque<u8>) {
    let mut buffer = vec![0; 1 << 14];
    while let Ok(count @ 1..) = output.read(&mut buffer).await {
        tail.extend(&buffer[..count]);
        tail.drain(..tail.len().saturating_sub(TAIL_BYTES));
    }
}

fn ended_badly(status: ExitStatus) -> Failure {
    // A wrapper script passes a signal on as 128 plus its number.
    let signal = status.signal().or(status.code().map(|code| code - 128));
    Failure {
        error: format!("the detector ended with {status}"),
        conclusive: !signal.is_some_and(|signal| OUTSIDE_SIGNALS.contains(&signal)),
    }
}

struct Guard(Child);

impl Guard {
    fn start(scratch: &Path) -> io::Result<Self> {
        let mut command = Command::new("/bin/sh");
        command
            .args(["-c", GUARD, "plagbench-guard"])
            .arg(scratch)
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null());
        command.process_group(0).spawn().map(Self)
    }

    fn group(&self) -> i32 {
        self.0.id().expect("the guard has not been waited for") as i32
    }

    /// Kills what is left of the detector, and keeps its files.
    async fn kill_group(mut self) {
        if let Some(mut input) = self.0.stdin.take() {
            let _ = input.write_all(b"\n").await;
        }
        let _ = self.0.wait().await;
    }
}
