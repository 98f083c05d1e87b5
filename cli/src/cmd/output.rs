//! Standard output for results, standard error for all else, and the exit status.

use std::fmt::Display;
use std::io::{self, Write};
use std::process::ExitCode;

use anyhow::Context;

/// A fault in the command line that clap cannot see. It exits with status 2.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Usage(pub String);

/// Writes a result, as it is. A reader that has left is no error, so the exit status still tells how the work went.
pub fn print(text: &str) -> anyhow::Result<()> {
    let mut stdout = io::stdout().lock();
    match stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        outcome => outcome.context("cannot write to standard output"),
    }
}

/// Writes a line to standard error. Unlike `eprintln!`, it does not panic when the pipe is closed.
pub fn log(message: impl Display) {
    // Messages quote file names and detectors' output, which must not steer the terminal.
    let visible = |c: char| if c.is_control() && !matches!(c, '\n' | '\t') { char::REPLACEMENT_CHARACTER } else { c };
    let line: String = message.to_string().replace("\r\n", "\n").chars().map(visible).chain(['\n']).collect();
    let _ = io::stderr().write_all(line.as_bytes());
}

/// Reports `error` and gives its exit status.
pub fn fail(error: &anyhow::Error) -> ExitCode {
    log(format_args!("error: {error:#}"));
    ExitCode::from(if error.is::<Usage>() { 2 } else { 1 })
}
