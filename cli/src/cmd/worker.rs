//! `plagbench worker`.

use std::io;
use std::num::NonZeroU16;
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use plagbench_proto::JoinFile;
use plagbench_worker::{Join, WorkerConfig, WorkerEvent, work};
use tokio::sync::oneshot;

use super::flags::job::seconds;
use super::{output, signals};
use crate::job;

const EXAMPLES: &str = "\
Examples:
  plagbench worker --join-file join.json
  plagbench worker --join-file ~/join.json --threads 16 --wait 3600";

/// Work for a coordinator until its run is over
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The coordinator's join file. With `-`, it is read from standard input, and the worker ends when that closes
    #[arg(long, value_name = "FILE")]
    join_file: PathBuf,
    /// How many pairs to work on at once [default: one per core for a method; one for your own detector]
    #[arg(long, value_name = "N")]
    threads: Option<NonZeroU16>,
    /// How long to wait for the coordinator, at the start and whenever it is lost
    #[arg(long, value_name = "SECONDS", value_parser = seconds, default_value = "900")]
    wait: Duration,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let is_child = args.join_file.as_os_str() == "-";
    let (input_open, input_closed) = oneshot::channel::<()>();
    let join = if is_child {
        let mut line = String::new();
        io::stdin().read_line(&mut line)?;
        std::thread::spawn(move || {
            let _ = io::copy(&mut io::stdin(), &mut io::sink());
            drop(input_open);
        });
        Join::Given(JoinFile::parse("standard input".as_ref(), line.as_bytes())?)
    } else {
        Join::File(args.join_file)
    };
    let config = WorkerConfig { join, threads: args.threads.map(|threads| threads.get().into()), patience: args.wait };
    // A child shares its terminal with a coordinator, which tells all this.
    let tell = |message: &str| {
        if !is_child {
            output::log(message);
        }
    };
    let report = |event| match event {
        WorkerEvent::Waiting { reason } => tell(&format!("waiting for the coordinator: {reason}")),
        WorkerEvent::Joined => tell("joined the coordinator"),
        WorkerEvent::Disconnected => tell("lost the coordinator"),
    };
    let outcome = job::runtime()?.block_on(async {
        let signal = signals::stop_requested()?;
        let stop = async {
            tokio::select! {
                _ = signal => {}
                _ = input_closed, if is_child => {}
            }
        };
        io::Result::Ok(work(config, &report, Box::pin(stop)).await)
    })?;
    match outcome {
        Err(error) if is_child && !error.is_about_joining() => return Ok(ExitCode::FAILURE),
        outcome => outcome?,
    }
    tell("the run is over");
    Ok(ExitCode::SUCCESS)
}
