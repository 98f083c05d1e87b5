//! `plagbench merge`.

use std::path::PathBuf;
use std::process::ExitCode;

use crate::cmd::flags::format::FormatArgs;
use crate::cmd::running::{Ended, advise};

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
    /// The detector finds something else each time, so merge without comparing the pairs that all shards ran
    #[arg(long)]
    nondeterministic: bool,
    #[command(flatten)]
    format: FormatArgs,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let folder = plagbench_coordinator::merge(&args.runs, &args.out, args.nondeterministic);
    Ended { folder: folder.map_err(|error| advise(error.into()))?, was_preempted: false }.conclude(args.format.format)
}
