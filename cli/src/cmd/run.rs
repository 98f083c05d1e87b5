//! `plagbench run`.

use std::collections::BTreeMap;
use std::num::NonZeroU16;
use std::path::PathBuf;
use std::process::ExitCode;

use plagbench_coordinator::{Detectors, Plan};
use plagbench_corpora::Corpus;
use plagbench_corpora::run::{Detector, Shard};
use plagbench_worker::Template;

use crate::cmd::flags::corpus::{self as corpus_flags, SelectionArgs};
use crate::cmd::flags::format::FormatArgs;
use crate::cmd::flags::method::MethodArgs;
use crate::cmd::output::Usage;
use crate::job::{self, Job, JobArgs, ListenArgs};

const EXAMPLES: &str = "\
Examples:
  plagbench run sample
  plagbench run pan13-test --method sanchez-perez-2015 --out runs/rival
  plagbench run pan13-test --method topic --preset summary --category 05-summary-obfuscation --pairs with-cases
  plagbench run corpus.zip --command 'python3 detect.py {pairs} {src} {susp} {out}'
  plagbench run pan13-test --shard 2/8 --out runs/shard-2";

/// Run a detector over a corpus on this machine, and score it
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A folder, a zip, or a name such as `sample`
    corpus: PathBuf,
    #[command(flatten)]
    selection: SelectionArgs,
    /// Run part I of N, for `plagbench merge` to join
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    #[command(flatten)]
    format: FormatArgs,
    #[command(flatten)]
    method: MethodArgs,
    /// Your own detector, run without a shell: give it {pairs} {src} {susp} {out}, or {input} {out}
    #[arg(long, value_name = "TEMPLATE", conflicts_with_all = ["method", "preset", "set"])]
    command: Option<String>,
    /// The most pairs in one run of the command
    #[arg(long, value_name = "N", default_value = "64", requires = "command")]
    batch: NonZeroU16,
    #[command(flatten)]
    job: JobArgs,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    coordinate(&args, None)
}

/// With `listen`, the workers are the user's to start.
pub fn coordinate(args: &Args, listen: Option<&ListenArgs>) -> anyhow::Result<ExitCode> {
    let detector = match &args.command {
        None => args.method.detector()?,
        Some(command) => {
            let check = |template: Template| if listen.is_none() { template.find_program() } else { Ok(()) };
            command.parse().and_then(check).map_err(|error| Usage(error.to_string()))?;
            Detector {
                method: "command".to_owned(),
                command: Some(command.clone()),
                parameters: BTreeMap::new(),
                seed: args.method.seed,
            }
        }
    };
    let job = Job { args: &args.job, listen, batch: args.command.is_some().then_some(args.batch) };
    job.announce()?;
    let corpus = Corpus::open(&args.corpus, args.selection.encoding())?;
    let subset = corpus_flags::select(&corpus, &args.selection.selection())?;
    let (folder, outcomes) = job.run(corpus, &args.corpus, Plan::new(Detectors::Run(detector), subset, args.shard))?;
    job::conclude(&folder, &outcomes, args.format.format)
}
