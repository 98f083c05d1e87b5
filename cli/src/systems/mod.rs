//! The DETECTIONS of `eval`, `compare` and `report`, read and laid over one set of pairs.

mod names;
mod scope;

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use plagbench_corpora::detections::Repair;
use plagbench_corpora::run::{DETECTIONS_FOLDER, MANIFEST_FILE, PairRow, Status};
use plagbench_corpora::spreadsheet::text_cell;
use plagbench_corpora::{Corpus, Detections, Entry, Repairs, Resolved, Subset};
use plagbench_evaluator::{Format, Signature, System, Unfinished};

pub use self::names::short_name;
use crate::corpus_arg::SelectionArgs;
use crate::output;

pub struct Systems {
    pub subset: Subset,
    pub systems: Vec<System>,
}

impl Systems {
    pub fn load(corpus: &Corpus, paths: &[PathBuf], flags: &SelectionArgs) -> anyhow::Result<Self> {
        let outputs: Vec<Detections> =
            paths.iter().map(|path| Detections::open(&whole_run(path))).collect::<Result<_, _>>()?;
        let runs = paths.iter().zip(&outputs).filter_map(|(path, output)| Some((path.as_path(), output.manifest()?)));
        let selected = scope::common_subset(corpus, runs, flags)?;
        let mut subset = selected.clone();
        for output in &outputs {
            output.add_unlisted_pairs(corpus, &mut subset)?;
        }

        let mut systems = Vec::new();
        for (name, output) in names::distinct_names(paths).into_iter().zip(&outputs) {
            let Resolved { per_entry, repairs } = output.resolve(corpus, &subset)?;
            let signature = match output.manifest() {
                Some(run) => {
                    Signature::of_run(&subset, run, unfinished(output.pair_rows(), &selected.entries, &repairs))
                }
                None => Signature::of_external(&subset),
            };
            systems.push(System { name, detections: per_entry, signature, notes: repairs.notes() });
        }
        Ok(Self { subset, systems })
    }

    /// Prints scores. Where `format` is for a program or a document, the notes go to the user as well.
    pub fn print(&self, scores: &str, format: Format) -> anyhow::Result<ExitCode> {
        output::print(scores)?;
        if format != Format::Table {
            self.log_notes();
        }
        Ok(self.exit_code())
    }

    pub fn log_notes(&self) {
        for system in &self.systems {
            system.all_notes().for_each(|note| output::log(format_args!("note: {}: {note}", system.name)));
        }
    }

    pub fn exit_code(&self) -> ExitCode {
        let is_complete = self.systems.iter().all(|system| system.signature.is_complete());
        if is_complete { ExitCode::SUCCESS } else { ExitCode::FAILURE }
    }
}

/// A run's `detections` folder stands for the run, so that its selection and its checks still hold.
fn whole_run(path: &Path) -> PathBuf {
    let real = path.canonicalize().ok().filter(|real| real.ends_with(DETECTIONS_FOLDER));
    let run = real.as_deref().and_then(Path::parent).filter(|run| run.join(MANIFEST_FILE).is_file());
    run.unwrap_or(path).to_owned()
}

fn unfinished(rows: Option<&[PairRow]>, entries: &[Entry], repairs: &Repairs) -> Unfinished {
    let recorded = rows.map_or_else(Unfinished::default, |rows| {
        let statuses: HashMap<(&str, &str), Status> =
            rows.iter().map(|row| ((&*row.susp, &*row.src), row.status)).collect();
        let status =
            |Entry { pair, .. }: &Entry| statuses.get(&(&*text_cell(&pair.susp), &*text_cell(&pair.src))).copied();
        entries.iter().map(|entry| status(entry).unwrap_or(Status::Pending)).collect()
    });
    // A run writes a file for each finished pair, so a lost one leaves the run incomplete whatever its rows say.
    let lost = repairs.count(Repair::MissingFile).max(repairs.count(Repair::EmptyFile));
    Unfinished { pending: recorded.pending.max(lost.saturating_sub(recorded.failed)), ..recorded }
}
