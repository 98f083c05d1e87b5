//! `plagbench coordinator`.

use std::process::ExitCode;

use super::flags::job::ListenArgs;
use super::run;

const EXAMPLES: &str = "\
Examples:
  plagbench coordinator sample --out runs/sample --join-file join.json
  plagbench coordinator pan13-test --method topic --out runs/topic --listen 0.0.0.0:0 --join-file ~/join.json";

#[derive(clap::Args)]
#[group(skip)]
#[command(
    about = "Deal a run's pairs out to workers that you start, here or on other machines",
    after_help = EXAMPLES,
    mut_arg("join_file", |arg| arg.required(true))
)]
pub struct Args {
    #[command(flatten)]
    run: run::Args,
    #[command(flatten)]
    listen: ListenArgs,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    run::coordinate(&args.run, Some(&args.listen))
}
