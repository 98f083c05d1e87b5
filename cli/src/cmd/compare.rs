//! `plagbench compare`.

use std::path::PathBuf;
use std::process::ExitCode;

use plagbench_evaluator::Comparison;

use crate::cmd::flags::corpus::SelectionArgs;
use crate::cmd::flags::format::{FormatArgs, MeasureArgs};
use crate::systems::Systems;

const EXAMPLES: &str = "\
Examples:
  plagbench compare sample runs/default runs/rival
  plagbench compare pan13-test runs/mine runs/rival theirs.zip --format latex
  plagbench compare pan13-test runs/mine runs/rival --measure normalized --category 05-summary-obfuscation";

/// Compare systems on the same pairs, with intervals and significance tests
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A folder, a zip, or a name such as `sample`
    corpus: PathBuf,
    /// Two or more run folders, or folders or zips of PAN detection XML
    #[arg(required = true)]
    detections: Vec<PathBuf>,
    #[command(flatten)]
    selection: SelectionArgs,
    #[command(flatten)]
    measure: MeasureArgs,
    #[command(flatten)]
    output: FormatArgs,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    if args.detections.len() < 2 {
        return Err(
            crate::cmd::output::Usage("`compare` takes two or more DETECTIONS; `eval` scores one".into()).into()
        );
    }
    let loaded = Systems::load(&args.corpus, &args.detections, &args.selection)?;
    let comparison = Comparison::new(&loaded.subset, &loaded.systems, args.measure.measure)?;
    loaded.print(&comparison.render(args.output.format), args.output.format)
}
