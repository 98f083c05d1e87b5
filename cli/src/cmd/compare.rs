//! `plagbench compare`.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::ensure;
use plagbench_evaluator::{Comparison, Format};

use crate::cmd::flags::corpus::SelectionArgs;
use crate::cmd::flags::format::ComparisonArgs;
use crate::cmd::output::Usage;
use crate::cmd::scoring::Loaded;

const EXAMPLES: &str = "\
Examples:
  plagbench compare sample runs/default runs/rival
  plagbench compare pan13-test Ours=runs/mine Baseline=runs/rival --format latex --digits 3 --only main
  plagbench compare pan13-test runs/mine runs/rival theirs.zip --by length
  plagbench compare pan13-test runs/mine runs/rival --measure normalized --category 05-summary-obfuscation";

/// Compare systems, with intervals and significance tests
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A folder, a zip, a JSON Lines file, or a name such as `sample`
    corpus: PathBuf,
    /// Two or more run folders, folders or zips of PAN detection XML, or JSON Lines files; NAME=PATH gives one a name
    #[arg(required = true)]
    detections: Vec<PathBuf>,
    #[command(flatten)]
    selection: SelectionArgs,
    #[command(flatten)]
    table: ComparisonArgs,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    ensure!(args.detections.len() > 1, Usage("`compare` takes two or more DETECTIONS; `eval` scores one".into()));
    let (format, layout) = args.table.layout()?;
    let loaded = Loaded::open(&args.corpus, &args.detections, &args.selection)?;
    let (subset, systems) = (&loaded.subset, &loaded.systems);
    let comparison = Comparison::new(subset, systems, args.table.measure.measure)?;
    let comparison = comparison.by(subset, systems, &args.table.by.by).map_err(Usage::from)?;
    loaded.print(&comparison.render_with(format, layout), format == Format::Table && layout.only.is_none())
}
