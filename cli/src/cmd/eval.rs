//! `plagbench eval`.

mod trec;

use std::path::PathBuf;
use std::process::ExitCode;

use plagbench_evaluator::{Format, Rows};

use crate::cmd::flags::corpus::SelectionArgs;
use crate::cmd::flags::format::{ByArgs, DigitsArgs, FormatArgs, one_of};
use crate::cmd::output::Usage;
use crate::cmd::scoring::Loaded;

const EXAMPLES: &str = "\
A run is scored on the pairs that it was made on; the flags narrow them.

Examples:
  plagbench eval sample runs/default
  plagbench eval pan13-test their-detections.zip --format json
  plagbench eval pan13-test runs/topic --category 05-summary-obfuscation --pairs with-cases
  plagbench eval pan13-test runs/mine --by obfuscation --by length
  plagbench eval pan13-train runs/mine --rows thresholds --format csv
  plagbench eval qrels.txt ranking.txt";

/// Score detections against a corpus's truth, or a ranking against qrels
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A folder, a zip, a JSON Lines file, or a name such as `sample`; for a ranking, its qrels
    corpus: PathBuf,
    /// A run folder, a folder or zip of PAN detection XML, a JSON Lines file, or a ranking as a TREC run
    detections: PathBuf,
    #[command(flatten)]
    selection: SelectionArgs,
    #[command(flatten)]
    by: ByArgs,
    /// Print a row for each case, pair or confidence threshold, in place of the scores
    #[arg(long, value_parser = one_of(Rows::ALL, Rows::name), conflicts_with = "by")]
    rows: Option<Rows>,
    #[command(flatten)]
    output: FormatArgs,
    #[command(flatten)]
    digits: DigitsArgs,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let format = args.output.format;
    let digits = args.digits.for_format(format)?;
    if trec::is_meant(&args) {
        return trec::run(&args, digits);
    }
    let loaded = Loaded::open(&args.corpus, &[args.detections], &args.selection)?;
    let (subset, system) = (&loaded.subset, &loaded.systems[0]);
    let text = match args.rows {
        Some(rows) => rows.table(subset, system, format)?.render_with(format, digits),
        None => {
            system.evaluate(subset)?.by(subset, system, &args.by.by).map_err(Usage::from)?.render_with(format, digits)
        }
    };
    loaded.print(&text, format == Format::Table)
}
