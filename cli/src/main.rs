//! The `plagbench` command: one file per subcommand under `cmd/`.

mod cmd;
mod corpus_arg;
mod format_arg;
mod job;
mod method_arg;
mod output;
mod signals;
mod systems;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

const EXAMPLES: &str = "\
Examples:
  plagbench run sample --out runs/default
  plagbench run sample --method sanchez-perez-2015 --out runs/rival
  plagbench compare sample runs/default runs/rival
  plagbench align essay.txt article.txt

Exit status: 0 done, 1 failed or incomplete, 2 wrong usage.";

/// Run, score and compare text-reuse detectors on PAN corpora.
#[derive(Parser)]
#[command(version, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Run(cmd::run::Args),
    Eval(cmd::eval::Args),
    Compare(cmd::compare::Args),
    Report(cmd::report::Args),
    Align(cmd::align::Args),
    Tune(cmd::tune::Args),
    Corpus(cmd::corpus::Args),
    Coordinator(cmd::coordinator::Args),
    Worker(cmd::worker::Args),
    Merge(cmd::merge::Args),
    Credentials(cmd::credentials::Args),
    Methods(cmd::methods::Args),
    Completions(cmd::completions::Args),
}

fn main() -> ExitCode {
    let outcome = match Cli::parse().command {
        Command::Eval(args) => cmd::eval::run(args),
        Command::Compare(args) => cmd::compare::run(args),
        Command::Report(args) => cmd::report::run(args),
        Command::Align(args) => cmd::align::run(args),
        Command::Run(args) => cmd::run::run(args),
        Command::Tune(args) => cmd::tune::run(args),
        Command::Corpus(args) => cmd::corpus::run(args),
        Command::Coordinator(args) => cmd::coordinator::run(args),
        Command::Worker(args) => cmd::worker::run(args),
        Command::Merge(args) => cmd::merge::run(args),
        Command::Credentials(args) => cmd::credentials::run(args),
        Command::Methods(args) => cmd::methods::run(args),
        Command::Completions(args) => cmd::completions::run(args),
    };
    outcome.unwrap_or_else(|error| output::fail(&error))
}
