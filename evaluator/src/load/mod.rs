//! Stored detections, read and laid over one set of pairs, so that they can be scored side by side.

mod names;
mod scope;

use std::path::PathBuf;

use plagbench_corpora::detections::Found;
use plagbench_corpora::{Corpus, Detections, Encoding, Repairs, Subset};

pub use self::names::{SystemPath, short_name};
pub use self::scope::{Narrowing, ScopeError};
use crate::System;

/// Why systems cannot be scored together.
#[derive(Debug, thiserror::Error)]
pub enum LoadError {
    #[error(transparent)]
    Read(#[from] plagbench_corpora::Error),
    #[error("{}: {cause}", path.display())]
    Scope { path: PathBuf, cause: Box<ScopeError> },
    #[error(
        "the runs are over different pairs:\n  {0}\n  {1}\n\
         narrow them by category, pairs or limit to pairs that both cover, or run one again"
    )]
    DifferentPairs(String, String),
    #[error("two systems are named `{0}`")]
    SameName(String),
}

/// Systems whose detections are laid over the same subset.
pub struct Systems {
    pub subset: Subset,
    pub systems: Vec<System>,
    /// Whether finding the sources is part of the corpus's task.
    needs_search: bool,
}

impl Systems {
    /// Reads run folders and other detections. They are scored on the runs' pairs, or without runs on the whole corpus.
    pub fn load(
        corpus: &Corpus,
        paths: &[SystemPath],
        narrowing: &Narrowing,
        encoding: Option<Encoding>,
    ) -> Result<Self, LoadError> {
        let names = names::distinct_names(paths)?;
        let outputs = paths.iter().map(|system| Detections::open(&system.path, encoding));
        let outputs: Vec<Detections> = outputs.collect::<Result<_, _>>()?;
        let runs = paths.iter().zip(&outputs).filter_map(|(system, output)| Some((&*system.path, output.manifest()?)));
        let mut subset = scope::common_subset(corpus, runs, narrowing)?;
        if outputs.iter().all(|output| output.manifest().is_none()) {
            outputs.iter().try_for_each(|output| output.add_unlisted_pairs(corpus, &mut subset))?;
        }
        let mut systems = Vec::new();
        for (name, output) in names.into_iter().zip(&outputs) {
            systems.push(System::of(name, &subset, output.resolve(corpus, &subset)?, output.manifest()));
        }
        Ok(Self { subset, systems, needs_search: false })
    }

    /// A system to stand beside these, from what a detector `found` in each entry of the subset.
    pub fn in_memory(&self, name: impl Into<String>, found: Vec<Found>) -> System {
        let mut repairs = Repairs::default();
        for (entry, found) in self.subset.entries.iter().zip(&found) {
            repairs.add_counts(&found.repairs.counts(), &entry.pair);
        }
        let mut system = System::new(name, &self.subset, found.into_iter().map(|found| found.detections).collect());
        system.signature.set_given_sources(self.needs_search);
        System { notes: repairs.notes(), ..system }
    }
}
