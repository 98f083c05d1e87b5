//! `plagbench run`.

use std::path::PathBuf;
use std::process::ExitCode;

use plagbench_corpora::run::Shard;
use plagbench_corpora::{Corpus, trec};

use super::flags::corpus::{SelectionArgs, selection_error};
use super::flags::detector::DetectorArgs;
use super::flags::format::FormatArgs;
use super::flags::job::{JobArgs, ListenArgs};
use super::output::Usage;
use super::running::Running;
use crate::job::{self, Options};

const EXAMPLES: &str = "\
Examples:
  plagbench run sample
  plagbench run pan13-test --method sanchez-perez-2015 --out runs/rival
  plagbench run pan13-test --method topic --preset summary --category 05-summary-obfuscation --pairs with-cases
  plagbench run corpus.zip --command 'python3 detect.py {pairs} {src} {susp} {out}'
  plagbench run pan09.zip --candidates bm25.trec --top 10
  plagbench run pan13-test --shard 2/8 --out runs/shard-2";

/// Run a detector over a corpus on this machine, and score it; a corpus without a `pairs` file is searched
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A folder, a zip, a JSON Lines file, or a name such as `sample`
    corpus: PathBuf,
    #[command(flatten)]
    selection: SelectionArgs,
    /// Run part I of N, for `plagbench merge` to join
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// Align the sources that this TREC run ranks for each suspicious document, in place of a search
    #[arg(long, value_name = "RUN.trec", help_heading = "Searching")]
    candidates: Option<PathBuf>,
    #[command(flatten)]
    format: FormatArgs,
    #[command(flatten)]
    detector: DetectorArgs,
    #[command(flatten)]
    job: JobArgs,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    coordinate(&args, None)
}

/// With `listen`, the workers are the user's to start.
pub fn coordinate(args: &Args, listen: Option<&ListenArgs>) -> anyhow::Result<ExitCode> {
    let mut options = Options { shard: args.shard, ..args.job.options(&args.corpus, &args.detector, listen) };
    let candidates = args.candidates.as_deref().map(|path| trec::Run::read(path, args.selection.encoding()));
    options.search.rules.candidates = candidates.transpose()?;
    let running = Running::new(args.detector.spec(), options)?;
    let corpus = Corpus::open(&args.corpus, args.selection.encoding())?;
    let subset = job::select(&corpus, &args.selection.selection()).map_err(selection_error)?;
    if args.candidates.is_some() && subset.documents.is_none() {
        let cause =
            "--candidates takes the place of a search, so it goes with neither a list of pairs nor --pairs with-cases";
        return Err(Usage(cause.to_owned()).into());
    }
    running.run(corpus, subset)?.conclude(args.format.format)
}
