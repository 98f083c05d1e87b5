//! Stored detections, read and laid over one set of pairs, so that they can be scored side by side.

mod names;
mod scope;

use std::path::PathBuf;

use plagbench_corpora::detections::PairOutput;
use plagbench_corpora::{Corpus, Detections, Encoding, Pair, Repairs, Selection, Subset};

pub use self::names::{SystemPath, short_name};
pub use self::scope::{Narrowing, ScopeError};
use self::scope::{ScoredRun, Selector};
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
    #[error(
        "{} was given a part of the true pairs, and cannot stand beside detections that chose their own sources; \
         narrow all to the pairs with cases",
        .0.display()
    )]
    PartOfTruePairs(PathBuf),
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
    ///
    /// Where systems chose their own sources, the subset has the true pairs and every pair that any of them chose.
    pub fn load(
        corpus: &Corpus,
        paths: &[SystemPath],
        narrowing: &Narrowing,
        encoding: Option<Encoding>,
    ) -> Result<Self, LoadError> {
        let names = names::distinct_names(paths)?;
        let outputs = paths.iter().map(|system| Detections::open(&system.path, encoding));
        let outputs: Vec<Detections> = outputs.collect::<Result<_, _>>()?;
        let mut selector = Selector::new(corpus);
        let mut scopes = Vec::new();
        for (SystemPath { path, .. }, output) in paths.iter().zip(&outputs) {
            let scope =
                |run| Ok::<_, LoadError>(ScoredRun { path, run, subset: selector.scope_of(path, run, narrowing)? });
            scopes.push(output.manifest().map(scope).transpose()?);
        }
        // A run that searched sets the widest task, so it is the one that the others are held to.
        let base = match scopes.iter().flatten().min_by_key(|scope| scope.subset.documents.is_none()) {
            Some(widest) => {
                scopes.iter().flatten().try_for_each(|scope| widest.check_same_as(scope))?;
                let task =
                    Selection { pairs: narrowing.pairs.unwrap_or_default(), ..narrowing.over(&widest.run.selection) };
                // Outside detections chose their own sources too, whatever the runs beside them were given.
                if widest.subset.documents.is_none() && scopes.iter().any(Option::is_none) && corpus.is_search(&task) {
                    let whole = selector.select(&task, true)?;
                    if !true_pairs(&whole).eq(true_pairs(&widest.subset)) {
                        return Err(LoadError::PartOfTruePairs(widest.path.to_owned()));
                    }
                    whole
                } else {
                    widest.subset.clone()
                }
            }
            None => selector.select(&narrowing.over(&Selection::default()), !paths.is_empty())?,
        };
        drop(selector);

        let needs_search = !corpus.lists_pairs();
        let read = |name: String, output: &Detections, subset: &Subset| {
            let mut system = System::of(name, subset, output.resolve(corpus, subset)?, output.manifest());
            system
                .signature
                .set_given_sources(needs_search && output.manifest().is_some_and(|run| run.search.is_none()));
            Ok::<_, LoadError>(system)
        };
        let named = names.into_iter().zip(&outputs);
        if base.documents.is_none() {
            let systems = named.map(|(name, output)| read(name, output, &base)).collect::<Result<_, _>>()?;
            return Ok(Self { subset: base, systems, needs_search });
        }

        // Each system is read on the pairs that it chose, so that its scores do not depend on the systems beside it.
        let (mut subset, mut chosen) = (base.clone(), Vec::new());
        for ((name, output), scope) in named.zip(scopes) {
            let mut own = scope.map_or_else(|| base.clone(), |scope| scope.subset);
            output.add_unlisted_pairs(corpus, &mut own)?;
            let system = read(name, output, &own)?;
            let pairs = Vec::from_iter(own.entries.into_iter().map(|entry| entry.pair));
            subset.add_clean_pairs(pairs.iter().cloned());
            chosen.push((system, pairs));
        }
        let systems = chosen.into_iter().map(|(system, pairs)| system.widened(&pairs, &subset)).collect();
        Ok(Self { subset, systems, needs_search })
    }

    /// A system to stand beside these, from what a detector `found` in each listed entry, and the time that it took.
    pub fn in_memory(&self, name: impl Into<String>, found: Vec<PairOutput>, seconds: Vec<f64>) -> System {
        let mut repairs = Repairs::default();
        for (entry, found) in self.subset.listed_entries().zip(&found) {
            repairs.add_counts(&found.repairs.counts(), &entry.pair);
        }
        let pairs = Vec::from_iter(self.subset.listed_entries().map(|entry| entry.pair.clone()));
        let detections = found.into_iter().map(|found| found.detections).collect();
        let mut system =
            System { seconds, ..System::new(name, &self.subset, detections) }.widened(&pairs, &self.subset);
        system.signature.set_given_sources(self.needs_search);
        System { notes: repairs.notes(), ..system }
    }
}

fn true_pairs(subset: &Subset) -> impl Iterator<Item = &Pair> {
    subset.entries.iter().filter(|entry| !entry.cases.is_empty()).map(|entry| &entry.pair)
}
