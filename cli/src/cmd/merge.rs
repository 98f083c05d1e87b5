//! `plagbench merge`.

use std::path::PathBuf;
use std::process::ExitCode;

use crate::cmd::flags::format::FormatArgs;
use crate::job;

const EXAMPLES: &str = "\
Examples:
  plagbench merge runs/shard-* --out runs/whole";

/// Join the shards of a run, and score the whole
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The folders that `run --shard` wrote, in any order
    #[arg(required = true, value_name = "RUN")]
    runs: Vec<PathBuf>,
    /// The folder for the whole run
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    #[command(flatten)]
    format: FormatArgs,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let (folder, outcomes) = plagbench_coordinator::merge(&args.runs, &args.out)?;
    job::conclude(&folder, &outcomes, args.format.format)
}
