//! `plagbench report`.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, ensure};
use plagbench_evaluator::{REPORT_START, corpus_report, short_name};

use crate::cmd::flags::corpus::SelectionArgs;
use crate::cmd::flags::format::MeasureArgs;
use crate::cmd::output;
use crate::cmd::scoring::Loaded;

const EXAMPLES: &str = "\
The report holds the texts of the selected pairs, so share it only as you may share them.

Examples:
  plagbench report sample runs/default runs/rival --out report.html
  plagbench report pan13-test runs/topic --category 05-summary-obfuscation --out summaries.html";

/// Write one HTML file with scores, plots, and every pair's texts side by side
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A folder, a zip, or a name such as `sample`
    corpus: PathBuf,
    /// Run folders, or folders or zips of PAN detection XML
    #[arg(required = true)]
    detections: Vec<PathBuf>,
    /// The file to write; only an earlier report is ever replaced
    #[arg(long, value_name = "FILE.html")]
    out: PathBuf,
    #[command(flatten)]
    selection: SelectionArgs,
    #[command(flatten)]
    measure: MeasureArgs,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let cannot_write = || format!("cannot write {}", args.out.display());
    check_replaceable(&args.out).with_context(cannot_write)?;
    let loaded = Loaded::open(&args.corpus, &args.detections, &args.selection)?;
    let page = corpus_report(
        &short_name(&args.corpus),
        &loaded.corpus,
        &loaded.subset,
        &loaded.systems,
        args.measure.measure,
    )?;
    args.out.parent().map_or(Ok(()), fs::create_dir_all).with_context(cannot_write)?;
    fs::write(&args.out, page).with_context(cannot_write)?;
    loaded.log_notes();
    output::log(format_args!("wrote {}", args.out.display()));
    Ok(loaded.exit_code())
}

fn check_replaceable(path: &Path) -> anyhow::Result<()> {
    ensure!(!path.is_dir(), "it is a folder");
    if path.is_file() {
        let start = io::BufReader::new(File::open(path)?).bytes().take(REPORT_START.len());
        let start: Vec<u8> = start.collect::<Result<_, _>>()?;
        ensure!(start.is_empty() || start == REPORT_START.as_bytes(), "it exists, and is not a plagbench report");
    }
    Ok(())
}
