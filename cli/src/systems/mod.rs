//! The DETECTIONS of `eval`, `compare` and `report`, read and laid over one set of pairs.

mod names;
mod scope;

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use plagbench_corpora::{Corpus, Detections, Resolved, Subset};
use plagbench_evaluator::{Format, Signature, System};

pub use self::names::short_name;
use crate::cmd::flags::corpus::{self as corpus_flags, SelectionArgs};
use crate::cmd::output;

pub struct Systems {
    pub corpus: Corpus,
    pub subset: Subset,
    pub systems: Vec<System>,
}

impl Systems {
    pub fn load(corpus: &Path, paths: &[PathBuf], flags: &SelectionArgs) -> anyhow::Result<Self> {
        let mut corpus = Corpus::open(corpus, flags.encoding())?;
        // A run on the whole corpus can then be scored on one category's folder.
        let flags = flags.or_category(corpus.take_category());
        let outputs: Vec<Detections> =
            paths.iter().map(|path| Detections::open(path, flags.encoding())).collect::<Result<_, _>>()?;
        let runs = paths.iter().zip(&outputs).filter_map(|(path, output)| Some((path.as_path(), output.manifest()?)));
        let mut subset = scope::common_subset(&corpus, runs, &flags)?;
        // A run was handed its pairs. Charging only the others for the pairs that it never saw would favour it.
        if outputs.iter().all(|output| output.manifest().is_none()) {
            let listed = subset.entries.len();
            outputs.iter().try_for_each(|output| output.add_unlisted_pairs(&corpus, &mut subset))?;
            let added = subset.entries.len() - listed;
            let note = format!("pairs outside the truth that a system named, scored as clean pairs: {added}");
            subset.notes.extend((added > 0).then_some(note));
        }

        let mut systems = Vec::new();
        for (name, output) in names::distinct_names(paths).into_iter().zip(&outputs) {
            let Resolved { per_entry, statuses, repairs, .. } = output.resolve(&corpus, &subset)?;
            let signature = match output.manifest() {
                Some(run) => Signature::of_run(&subset, run, statuses.into_iter().collect()),
                None => Signature::of_external(&subset),
            };
            systems.push(System { name, detections: per_entry, signature, notes: repairs.notes() });
        }
        Ok(Self { corpus, subset, systems })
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
        corpus_flags::log_notes(&self.subset.notes);
        for system in &self.systems {
            system.all_notes().for_each(|note| output::log(format_args!("note: {}: {note}", system.name)));
        }
    }

    pub fn exit_code(&self) -> ExitCode {
        let is_complete = self.systems.iter().all(|system| system.signature.is_complete());
        if is_complete { ExitCode::SUCCESS } else { ExitCode::FAILURE }
    }
}
