//! `plagbench eval`.

use std::path::PathBuf;
use std::process::ExitCode;

use crate::cmd::flags::corpus::SelectionArgs;
use crate::cmd::flags::format::FormatArgs;
use crate::systems::Systems;

const EXAMPLES: &str = "\
A run is scored on the pairs that it was made on; the flags narrow them.

Examples:
  plagbench eval sample runs/default
  plagbench eval pan13-test their-detections.zip --format json
  plagbench eval pan13-test runs/topic --category 05-summary-obfuscation --pairs with-cases";

/// Score detections against a corpus's truth
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A folder, a zip, or a name such as `sample`
    corpus: PathBuf,
    /// A run folder, or a folder or zip of PAN detection XML
    detections: PathBuf,
    #[command(flatten)]
    selection: SelectionArgs,
    #[command(flatten)]
    output: FormatArgs,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let loaded = Systems::load(&args.corpus, &[args.detections], &args.selection)?;
    let evaluation = loaded.systems[0].evaluate(&loaded.subset)?;
    loaded.print(&evaluation.render(args.output.format), args.output.format)
}
