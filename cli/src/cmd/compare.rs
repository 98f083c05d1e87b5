//! `plagbench compare`.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::ensure;
use plagbench_evaluator::{Comparison, Format, Part};

use crate::cmd::flags::corpus::SelectionArgs;
use crate::cmd::flags::format::{ByArgs, DigitsArgs, FormatArgs, MeasureArgs, one_of};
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
    measure: MeasureArgs,
    #[command(flatten)]
    by: ByArgs,
    #[command(flatten)]
    output: FormatArgs,
    #[command(flatten)]
    digits: DigitsArgs,
    /// Print this table alone, without notes
    #[arg(long, value_name = "TABLE", value_parser = one_of(Part::ALL, Part::name), requires_if("by", "by"))]
    only: Option<Part>,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let (format, only) = (args.output.format, args.only);
    ensure!(args.detections.len() > 1, Usage("`compare` takes two or more DETECTIONS; `eval` scores one".into()));
    let layout = args.digits.layout(format, only)?;
    let loaded = Loaded::open(&args.corpus, &args.detections, &args.selection)?;
    let (subset, systems) = (&loaded.subset, &loaded.systems);
    let comparison = Comparison::new(subset, systems, args.measure.measure)?;
    let comparison = comparison.by(subset, systems, &args.by.by).map_err(Usage::from)?;
    loaded.print(&comparison.render_with(format, layout), format == Format::Table && only.is_none())
}
