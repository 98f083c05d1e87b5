//! `plagbench tune`.

mod grid;
mod ranking;

use std::path::PathBuf;
use std::process::ExitCode;

use plagbench_coordinator::{Detectors, Plan};
use plagbench_corpora::Corpus;
use plagbench_evaluator::{Format, NoTruth};

use crate::cmd::flags::corpus::{self as corpus_flags, SelectionArgs};
use crate::cmd::flags::format::FormatArgs;
use crate::cmd::flags::method::MethodArgs;
use crate::cmd::output::{self, Usage};
use crate::job::{self, Job, JobArgs, ListenArgs};
use grid::{Axis, Grid};

/// The coordinator holds every outcome in memory to rank the settings.
const MOST_TASKS: usize = 2_000_000;
const RANKING_FILE: &str = "ranking.csv";

const EXAMPLES: &str = "\
Examples:
  plagbench tune sample --method topic --set sweeps=200 --grid topics=5,10,20 --grid minsup=2,3
  plagbench tune pan13-train --method topic --grid seed=1,2,3,4,5 --limit 200";

/// Score every combination of some parameters' values, and rank them
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A folder, a zip, or a name such as `sample`
    corpus: PathBuf,
    /// A parameter, or `seed`, and the values to try; may be repeated
    #[arg(long, required = true, value_name = "KEY=V1,V2,...", value_parser = grid::axis)]
    grid: Vec<Axis>,
    #[command(flatten)]
    selection: SelectionArgs,
    #[command(flatten)]
    format: FormatArgs,
    #[command(flatten)]
    method: MethodArgs,
    #[command(flatten)]
    job: JobArgs,
    #[command(flatten)]
    listen: ListenArgs,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let grid = Grid::new(&args.method, &args.grid)?;
    let job = Job { args: &args.job, listen: Some(&args.listen), batch: None };
    job.announce()?;
    let corpus = Corpus::open(&args.corpus, args.selection.encoding())?;
    let plan = Plan::new(
        Detectors::Grid(grid.detectors.clone()),
        corpus_flags::select(&corpus, &args.selection.selection())?,
        None,
    );
    anyhow::ensure!(plan.subset.has_truth(), NoTruth);
    if plan.task_count() > MOST_TASKS {
        let count = plan.task_count();
        return Err(Usage(format!(
            "settings times pairs is {count}, above the limit of {MOST_TASKS}: use --limit or a smaller grid"
        ))
        .into());
    }
    let (folder, outcomes) = job.run(corpus, &args.corpus, plan)?;
    // A grid that was stopped has only its largest pairs, which would rank the settings wrongly.
    if !outcomes.contains(&None) {
        let ranking = ranking::rank(&grid, folder.plan(), &outcomes)?;
        folder.write(RANKING_FILE, ranking.render(Format::Csv).as_bytes())?;
        output::print(&ranking.render(args.format.format))?;
        if args.format.format == Format::Csv {
            ranking.notes().iter().for_each(output::log);
        }
    }
    Ok(job::exit_status(&folder, &outcomes))
}
