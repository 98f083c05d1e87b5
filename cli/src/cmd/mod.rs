//! The `plagbench` command: a file for each subcommand, with its `Args` and a `run`. Only this folder prints.

mod align;
mod bench;
mod compare;
mod completions;
mod coordinator;
mod corpus;
mod credentials;
mod download_progress;
mod eval;
pub(crate) mod flags;
mod merge;
mod methods;
pub(crate) mod output;
mod progress;
mod report;
mod run;
mod running;
mod scoring;
mod search;
mod signals;
mod train;
mod tune;
mod worker;

use std::ffi::OsString;
use std::process::ExitCode;
use std::sync::OnceLock;

use clap::{Parser, Subcommand};

use crate::WorkerProgram;

const EXAMPLES: &str = "\
Examples:
  plagbench run sample --out runs/default
  plagbench run sample --method sanchez-perez-2015 --out runs/rival
  plagbench compare sample runs/default runs/rival
  plagbench search essays/ sources/
  plagbench align essay.txt article.txt

Exit status: 0 done, 1 failed or incomplete, 2 wrong usage.";

/// Run, score and compare text-reuse detectors, and search collections for reused text.
#[derive(Parser)]
#[command(version, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Run(run::Args),
    Search(search::Args),
    Eval(eval::Args),
    Compare(compare::Args),
    Bench(bench::Args),
    Report(report::Args),
    Align(align::Args),
    Tune(tune::Args),
    Train(train::Args),
    Corpus(corpus::Args),
    Coordinator(coordinator::Args),
    Worker(worker::Args),
    Merge(merge::Args),
    Credentials(credentials::Args),
    Methods(methods::Args),
    Completions(completions::Args),
}

/// How this command is started again as a worker, where the process's own program is an interpreter.
static LAUNCHER: OnceLock<WorkerProgram> = OnceLock::new();

/// Like [`main`], for a command that `launcher` starts.
pub fn main_as(launcher: WorkerProgram, args: impl IntoIterator<Item = OsString>) -> u8 {
    LAUNCHER.get_or_init(|| launcher);
    let code = main(args);
    // An `ExitCode` does not tell its number.
    (0..=u8::MAX).find(|&number| ExitCode::from(number) == code).unwrap_or(1)
}

/// Runs the command line `args`, which begins with the program's name.
pub fn main(args: impl IntoIterator<Item = OsString>) -> ExitCode {
    plagbench_download::watch(download_progress::show);
    let outcome = match Cli::parse_from(args).command {
        Command::Eval(args) => eval::run(args),
        Command::Compare(args) => compare::run(args),
        Command::Bench(args) => bench::run(args),
        Command::Report(args) => report::run(args),
        Command::Align(args) => align::run(args),
        Command::Run(args) => run::run(args),
        Command::Search(args) => search::run(args),
        Command::Tune(args) => tune::run(args),
        Command::Train(args) => train::run(args),
        Command::Corpus(args) => corpus::run(args),
        Command::Coordinator(args) => coordinator::run(args),
        Command::Worker(args) => worker::run(args),
        Command::Merge(args) => merge::run(args),
        Command::Credentials(args) => credentials::run(args),
        Command::Methods(args) => methods::run(args),
        Command::Completions(args) => completions::run(args),
    };
    outcome.unwrap_or_else(|error| output::fail(&error))
}
