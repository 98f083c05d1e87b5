//! `plagbench report`.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, anyhow, ensure};
use plagbench_coordinator::{Changes, RunFolder};
use plagbench_corpora::run::{COLLECTIONS_FILE, Collections, DocumentDetails};
use plagbench_corpora::{Corpus, Selection, write_file};
use plagbench_evaluator::{PLOT_START, REPORT_START, Report, ReportError, SystemPath, Systems, mirror, short_name};

use crate::cmd::flags::corpus::SelectionArgs;
use crate::cmd::flags::format::{ByArgs, MeasureArgs};
use crate::cmd::output::{self, Usage};
use crate::cmd::scoring::Loaded;

const EXAMPLES: &str = "\
The report holds the texts of the selected pairs, so share it only as you may share them.

Examples:
  plagbench report sample runs/default runs/rival --out report.html
  plagbench report pan13-test Ours=runs/default runs/rival --by length --plots figures
  plagbench report runs/essays --out findings.html";

/// Write one HTML file with scores, plots, and every pair's texts side by side
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A folder, a zip, or a name such as `sample`; or, alone, the run folder of a `plagbench search`
    corpus: PathBuf,
    /// Run folders, or folders or zips of PAN detection XML; NAME=PATH names one
    detections: Vec<PathBuf>,
    /// The file to write; only an earlier report is ever replaced
    #[arg(long, value_name = "FILE.html", required_unless_present = "plots")]
    out: Option<PathBuf>,
    /// Write each plot into this folder as an SVG file; only earlier plots are ever replaced
    #[arg(long, value_name = "DIR")]
    plots: Option<PathBuf>,
    #[command(flatten)]
    selection: SelectionArgs,
    #[command(flatten)]
    measure: MeasureArgs,
    #[command(flatten)]
    by: ByArgs,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    args.out.as_deref().map_or(Ok(()), |out| check_replaceable(out, "report", REPORT_START))?;
    let (loaded, details) = if args.detections.is_empty() {
        open_search(&args.corpus, &args.selection)?
    } else {
        (Loaded::open(&args.corpus, &args.detections, &args.selection)?, DocumentDetails::default())
    };
    let mut report =
        Report::new(&loaded.subset, &loaded.systems, args.measure.measure, &args.by.by).map_err(explained)?;
    report.details = details;

    let mut plots = Vec::new();
    if let Some(folder) = &args.plots {
        plots.extend(report.plots().context("there are no plots")?.iter().map(|plot| (folder.join(&plot.file), plot)));
        plots.iter().try_for_each(|(path, _)| check_replaceable(path, "plot", PLOT_START))?;
    }
    loaded.log_notes();
    if let Some(out) = &args.out {
        write(out, &report.html(&short_name(&args.corpus), &loaded.corpus).map_err(explained)?)?;
        output::log(format_args!("wrote {}", out.display()));
    }
    if let Some(folder) = &args.plots {
        plots.iter().try_for_each(|(path, plot)| write(path, &plot.svg))?;
        output::log(format_args!("wrote {} SVG files into {}", plots.len(), folder.display()));
    }
    Ok(loaded.exit_code())
}

/// Opens the run folder of a search, with the collections that it records.
fn open_search(folder: &Path, flags: &SelectionArgs) -> anyhow::Result<(Loaded, DocumentDetails)> {
    let collections = Collections::read(folder)?.ok_or_else(|| {
        Usage(format!(
            "{} is not the run folder of a `plagbench search`; for anything else, `report` takes CORPUS DETECTIONS...",
            folder.display()
        ))
    })?;
    let corpus = collections.open().with_context(|| {
        let record = folder.join(COLLECTIONS_FILE);
        format!(
            "cannot read the texts that were searched; if they have moved, put their paths into {}",
            record.display()
        )
    })?;
    let run = [SystemPath { name: None, path: folder.to_owned() }];
    let loaded = Systems::load(&corpus, &run, &flags.narrowing(), flags.encoding());
    let Systems { mut subset, mut systems, .. } = loaded.map_err(|error| match changes(folder, &corpus) {
        Some(changes) => anyhow!("the documents are not those that were searched: {changes}; repeat the search"),
        None => error.into(),
    })?;
    let documents = subset.documents.as_ref().context("the run did not search")?;
    let pairs = subset.entries.iter().map(|entry| &entry.pair);
    let mut details = DocumentDetails::new(&corpus, documents, pairs, collections.order_by)?;
    details.notes = RunFolder::read(folder).map(|results| results.details().notes.clone()).unwrap_or_default();
    if documents.is_one_collection && details.order_by.is_none() {
        systems = systems.into_iter().map(|system| mirror(&mut subset, system)).collect();
    }
    Ok((Loaded { corpus, subset, systems }, details))
}

/// The documents that differ from those of the search in `folder`, if there are any.
fn changes(folder: &Path, corpus: &Corpus) -> Option<Changes> {
    let documents = corpus.select_documents(&Selection::default()).ok()?.documents?;
    RunFolder::read(folder).ok()?.plan().changes(corpus, &documents).filter(|changes| !changes.is_empty())
}

fn explained(error: ReportError) -> anyhow::Error {
    match error {
        ReportError::TooMuchText(_) | ReportError::TooManyMatches => {
            anyhow!("{error}: select fewer with --category or --limit")
        }
        ReportError::By(error) => Usage::from(error).into(),
        _ => error.into(),
    }
}

fn write(path: &Path, contents: &str) -> anyhow::Result<()> {
    write_file(path, contents.as_bytes()).with_context(|| format!("cannot write {}", path.display()))
}

/// Refuses a file that does not begin with `start`, as every one of ours of this `kind` does.
fn check_replaceable(path: &Path, kind: &str, start: &str) -> anyhow::Result<()> {
    let check = || {
        ensure!(!path.is_dir(), "it is a folder");
        if path.is_file() {
            let mut found = Vec::new();
            File::open(path)?.take(start.len() as u64).read_to_end(&mut found)?;
            ensure!(found.is_empty() || found == start.as_bytes(), "it exists, and is not a plagbench {kind}");
        }
        Ok(())
    };
    check().with_context(|| format!("cannot write {}", path.display()))
}
