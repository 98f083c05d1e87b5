//! What `eval`, `compare` and `report` share: opening CORPUS and DETECTIONS, the notes, and the exit status.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use plagbench_corpora::{Corpus, Subset};
use plagbench_evaluator::{GroupingError, LoadError, System, SystemPath, Systems};

use crate::Benchmark;
use crate::cmd::flags::corpus::{self as corpus_flags, SelectionArgs};
use crate::cmd::output::{self, Usage};

pub struct Loaded {
    pub corpus: Corpus,
    pub subset: Subset,
    pub systems: Vec<System>,
}

impl Loaded {
    /// Each of `detections` is a path, or `NAME=PATH`.
    pub fn open(corpus: &Path, detections: &[PathBuf], flags: &SelectionArgs) -> anyhow::Result<Self> {
        let paths = Vec::from_iter(detections.iter().map(|typed| SystemPath::parse(typed)));
        match Benchmark::load(corpus, &paths, flags.narrowing(), flags.encoding()) {
            Ok(Benchmark { corpus, stored: Systems { subset, systems, .. } }) => Ok(Self { corpus, subset, systems }),
            Err(LoadError::Read(error)) => Err(corpus_flags::selection_error(error)),
            Err(error @ LoadError::SameName(_)) => Err(Usage(error.to_string()).into()),
            Err(error) => Err(error.into()),
        }
    }

    /// Prints `scores`, and the notes too unless the user reads them there.
    pub fn print(&self, scores: &str, shows_notes: bool) -> anyhow::Result<ExitCode> {
        output::print(scores)?;
        if !shows_notes {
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

impl From<GroupingError> for Usage {
    fn from(error: GroupingError) -> Self {
        Self(match error {
            GroupingError::UnknownAttribute { .. } => error.to_string(),
            GroupingError::TooManyValues { .. } => {
                format!("{error}; `eval --rows cases` gives every case with its value")
            }
        })
    }
}
