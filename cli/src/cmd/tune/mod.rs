//! `plagbench tune`.

mod grid;
mod ranking;

use std::path::PathBuf;
use std::process::ExitCode;

use plagbench_corpora::Corpus;
use plagbench_evaluator::{Format, NoTruth};

use crate::cmd::flags::corpus::{SelectionArgs, selection_error};
use crate::cmd::flags::detector::DetectorArgs;
use crate::cmd::flags::format::FormatArgs;
use crate::cmd::flags::job::{JobArgs, ListenArgs};
use crate::cmd::output::{self, Usage};
use crate::cmd::running::Running;
use crate::job::{self, DetectorSpec, Options};
use grid::{Grid, GridAxis};

/// The coordinator holds every outcome in memory to rank the settings.
const MAX_TASKS: usize = 2_000_000;
const RANKING_FILE: &str = "ranking.csv";

const EXAMPLES: &str = "\
Examples:
  plagbench tune sample --method topic --set sweeps=200 --grid topics=5,10,20 --grid minsup=2,3
  plagbench tune pan13-train --method topic --grid seed=1,2,3,4,5 --limit 200
  plagbench tune sample --command 'detect {input} {out} --n {n}' --grid n=3,4,5
  plagbench tune sample --stream 'python3 detect.py' --grid n=3,4,5";

/// Score every combination of some parameters' values, and rank them
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A folder, a zip, or a name such as `sample`
    corpus: PathBuf,
    /// A parameter, or `seed`, and the values to try; may be repeated
    #[arg(long, required = true, value_name = "KEY=V1,V2,...", value_parser = grid::axis)]
    grid: Vec<GridAxis>,
    #[command(flatten)]
    selection: SelectionArgs,
    #[command(flatten)]
    format: FormatArgs,
    #[command(flatten)]
    detector: DetectorArgs,
    #[command(flatten)]
    job: JobArgs,
    #[command(flatten)]
    listen: ListenArgs,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let grid = Grid::new(&args.detector.spec(), &args.grid)?;
    let detector = DetectorSpec { settings: grid.seeded_settings(), ..args.detector.spec() };
    let settings = detector.settings.len();
    let options = Options { is_grid: true, ..args.job.options(&args.corpus, &args.detector, Some(&args.listen)) };
    let running = Running::new(detector, options)?;
    let corpus = Corpus::open(&args.corpus, args.selection.encoding())?;
    let subset = job::select(&corpus, &args.selection.selection()).map_err(selection_error)?;
    anyhow::ensure!(subset.has_truth(), NoTruth);
    let count = settings * subset.entries.len();
    if count > MAX_TASKS {
        return Err(Usage(format!(
            "settings times pairs is {count}, above the limit of {MAX_TASKS}: use --limit or a smaller grid"
        ))
        .into());
    }
    let ended = running.run(corpus, subset)?;
    // A grid that was stopped has only its largest pairs, which would rank the settings wrongly.
    if ended.folder.results().is_finished() {
        let ranking = ranking::rank(&grid, ended.folder.results())?;
        ended.folder.write(RANKING_FILE, ranking.render(Format::Csv).as_bytes())?;
        output::print(&ranking.render(args.format.format))?;
        if args.format.format == Format::Csv {
            ranking.notes().iter().for_each(output::log);
        }
    }
    Ok(ended.exit_status())
}
