//! `plagbench bench`: checks an experiment, runs its cells one after the other, and scores them as `compare` does.

mod cells;
mod check;
mod experiment;
mod faults;
mod keys;
mod out_folder;
mod refusals;
mod scoring;

use std::env;
use std::path::{self, PathBuf};
use std::pin::pin;
use std::process::ExitCode;

use anyhow::Context;
use plagbench_coordinator::Listener;
use plagbench_evaluator::{Format, Layout, Overview};
use tokio::signal::unix::SignalKind;

use self::cells::CellRunner;
use self::experiment::Experiment;
use self::out_folder::OutFolder;
use super::flags::format::ComparisonArgs;
use super::flags::job::{JobArgs, ListenArgs};
use super::output;
use super::running::TERMINATED;
use super::signals;
use crate::job;

const EXAMPLES: &str = "\
An experiment is a TOML file. Its keys are the flags of `run`, and its paths are relative to the file:

  [corpora]
  pan13 = \"pan13-test\"
  books = { path = \"pan09.zip\", pairs = \"with-cases\" }

  [systems]
  Ours = { stream = \"python3 served.py\", set = { window = 50 } }
  Rival = { method = \"sanchez-perez-2015\" }

Examples:
  plagbench bench paper.toml
  plagbench bench paper.toml --format latex --digits 3 --only main > table.tex
  plagbench bench noise.toml --by ocr
  plagbench bench paper.toml --listen 0.0.0.0:0 --join-file join.json";

/// Run every system of an experiment on every corpus, and print one table
#[derive(clap::Args)]
#[command(after_help = EXAMPLES, mut_arg("out", |arg| arg.help(
    "The folder for the runs, tables and plots; only what has changed is redone [default: runs/NAME beside NAME.toml]"
)))]
pub struct Args {
    /// A TOML file with the tables [corpora] and [systems]
    experiment: PathBuf,
    /// Take only this corpus of the experiment; may be repeated
    #[arg(long, value_name = "NAME")]
    corpus: Vec<String>,
    /// Take only this system of the experiment; may be repeated
    #[arg(long, value_name = "NAME")]
    system: Vec<String>,
    #[command(flatten)]
    table: ComparisonArgs,
    #[command(flatten)]
    job: JobArgs,
    #[command(flatten)]
    listen: ListenArgs,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let ((format, layout), measure, by) = (args.table.layout()?, args.table.measure.measure, args.table.by.by);
    let (file, start) = (path::absolute(&args.experiment)?, env::current_dir()?);
    let mut experiment = Experiment::read(&args.experiment)?;
    experiment.keep_only(&args.corpus, &args.system)?;
    // A detector's command line has paths too, and a job looks for those in the current folder.
    let folder = file.parent().context("the experiment is not a file")?;
    env::set_current_dir(folder)?;

    let default_out = folder.join("runs").join(file.file_stem().unwrap_or_default());
    let runner = CellRunner::new(&experiment, &args.job, &args.listen, &start, default_out);
    check::check(&experiment, &runner, &by)?;
    let out = OutFolder::claim(&runner.out)?;
    let runtime = job::runtime()?;
    let outcome = runtime.block_on(async {
        let mut signal = pin!(signals::stop_requested()?);
        let stored = match runner.run_all(&experiment, &out, signal.as_mut()).await {
            Ok(stored) => stored,
            Err(signal) => return anyhow::Ok(Err(signal)),
        };
        if let Some(listen) = &runner.listen {
            Listener::mark_finished(&listen.join_file, listen.series.as_deref().unwrap_or_default())?;
        }
        tokio::select! {
            overview = tokio::task::spawn_blocking(move || scoring::score(&experiment, stored, measure, &by)) => Ok(Ok(overview?)),
            signal = signal => Ok(Err(signal)),
        }
    });
    runtime.shutdown_background();
    match outcome? {
        Ok(overview) => conclude(&overview, &out, format, layout),
        Err(signal) => {
            output::log("stopped; the same command goes on from here");
            let was_preempted = runner.listen.is_some() && signal == SignalKind::terminate();
            Ok(if was_preempted { ExitCode::from(TERMINATED) } else { ExitCode::FAILURE })
        }
    }
}

fn conclude(overview: &Overview, out: &OutFolder, format: Format, layout: Layout) -> anyhow::Result<ExitCode> {
    out.save(overview, layout)?;
    output::print(&overview.render_with(format, layout))?;
    if format.is_for_programs() || layout.only.is_some() {
        overview.warnings().iter().for_each(|warning| output::log(format_args!("note: {warning}")));
    }
    output::log(format_args!("the tables, plots and runs are in {}", out.path().display()));
    if overview.is_complete() {
        return Ok(ExitCode::SUCCESS);
    }
    output::log("incomplete: some cells failed; the same command tries them again");
    Ok(ExitCode::FAILURE)
}
