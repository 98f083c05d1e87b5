//! Which pairs to score: those that the runs were made on, perhaps narrowed, and never any that a run skipped.

use std::collections::BTreeSet;
use std::path::Path;

use plagbench_corpora::run::Manifest;
use plagbench_corpora::{Corpus, Entry, Error, Pair, PairFilter, Selection, Subset};

use super::LoadError;

/// The parts of a [`Selection`] that the user asked for. A run's own selection supplies the others.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Narrowing {
    pub categories: Vec<String>,
    pub pairs: Option<PairFilter>,
    pub limit: Option<usize>,
}

impl Narrowing {
    /// The categories and pairs of `base` stand in for those that were not asked for.
    pub fn over(&self, base: &Selection) -> Selection {
        let categories = if self.categories.is_empty() { &base.categories } else { &self.categories };
        Selection { categories: categories.clone(), pairs: self.pairs.unwrap_or(base.pairs), limit: self.limit }
    }
}

/// Why a run cannot be scored on the pairs that were asked for.
#[derive(Debug, thiserror::Error)]
pub enum ScopeError {
    #[error("cannot select this run's pairs ({selection}): {cause}")]
    Selection { selection: Selection, cause: Box<Error> },
    #[error(
        "this run was made on other texts: its digest is {recorded:.8}, and that of {selection} in this corpus is \
         {found:.8}; name the corpus that the run was made on, or run again if its pairs or their truth have changed"
    )]
    OtherTexts { selection: Selection, recorded: String, found: String },
    #[error("this run ({run}) did not cover {skipped} of the {count} pairs asked for ({asked}), such as {example}")]
    NotCovered { run: Selection, asked: Selection, skipped: usize, count: usize, example: String },
    #[error("this run ({run}) has no pair of {asked}")]
    NothingLeft { run: String, asked: Selection },
}

/// The pairs of every one of `runs`. Without any run, `narrowing` alone decides.
pub(super) fn common_subset<'a>(
    corpus: &Corpus,
    runs: impl Iterator<Item = (&'a Path, &'a Manifest)>,
    narrowing: &Narrowing,
) -> Result<Subset, LoadError> {
    let mut selector = Selector { corpus, made: Vec::new() };
    let mut first: Option<(&Path, &Manifest, Subset)> = None;
    for (path, run) in runs {
        let subset = scope_of(&mut selector, path, run, narrowing)?;
        match &first {
            None => first = Some((path, run, subset)),
            Some((_, _, agreed)) if pairs(&agreed.entries) == pairs(&subset.entries) => {}
            Some((other_path, other_run, agreed)) => {
                return Err(LoadError::DifferentPairs(
                    difference(other_path, other_run, agreed, &subset),
                    difference(path, run, &subset, agreed),
                ));
            }
        }
    }
    first.map_or_else(|| Ok(selector.select(&narrowing.over(&Selection::default()))?), |(_, _, subset)| Ok(subset))
}

/// Selecting reads every text, and the runs of a comparison mostly share their selection.
struct Selector<'a> {
    corpus: &'a Corpus,
    made: Vec<(Selection, Subset)>,
}

impl Selector<'_> {
    fn select(&mut self, selection: &Selection) -> Result<Subset, Error> {
        if let Some((_, subset)) = self.made.iter().find(|(made, _)| made == selection) {
            return Ok(subset.clone());
        }
        let subset = self.corpus.select(selection)?;
        self.made.push((selection.clone(), subset.clone()));
        Ok(subset)
    }
}

fn scope_of(selector: &mut Selector, path: &Path, run: &Manifest, narrowing: &Narrowing) -> Result<Subset, LoadError> {
    let refuse = |cause| LoadError::Scope { path: path.to_owned(), cause: Box::new(cause) };
    let selection = run.selection.clone();
    let mut own = match selector.select(&selection) {
        Ok(own) if own.digest.texts == run.corpus_digest.texts => own,
        Ok(other) => {
            let (recorded, found) = (run.corpus_digest.texts.clone(), other.digest.texts);
            return Err(refuse(ScopeError::OtherTexts { selection, recorded, found }));
        }
        Err(cause) => return Err(refuse(ScopeError::Selection { selection, cause: Box::new(cause) })),
    };
    let whole = own.clone();
    if let Some(shard) = run.shard {
        own = shard.narrow(own);
    }
    if *narrowing == Narrowing::default() {
        return Ok(own);
    }

    let mut asked = selector.select(&narrowing.over(&selection))?;
    // Without a limit of its own, the narrowing applies to the run's sample, so it may name all that was drawn from.
    let pool = match narrowing.limit {
        Some(_) => whole,
        None => selector.select(&Selection { limit: None, ..selection.clone() })?,
    };
    let skipped = &pairs(&asked.entries) - &pairs(&pool.entries);
    if let Some(example) = skipped.first().map(ToString::to_string) {
        let (skipped, count) = (skipped.len(), asked.entries.len());
        return Err(refuse(ScopeError::NotCovered { run: selection, asked: asked.selection, skipped, count, example }));
    }
    if asked.selection == own.selection || asked.selection == pool.selection {
        return Ok(own);
    }
    let covered = pairs(&own.entries);
    asked.entries.retain(|entry| covered.contains(&entry.pair));
    if asked.entries.is_empty() {
        return Err(refuse(ScopeError::NothingLeft { run: describe(run), asked: asked.selection }));
    }
    Ok(asked)
}

fn pairs(entries: &[Entry]) -> BTreeSet<&Pair> {
    entries.iter().map(|entry| &entry.pair).collect()
}

fn describe(run: &Manifest) -> String {
    run.shard.map_or_else(|| run.selection.to_string(), |shard| format!("{}, shard {shard}", run.selection))
}

fn difference(path: &Path, run: &Manifest, own: &Subset, other: &Subset) -> String {
    let extra = &pairs(&own.entries) - &pairs(&other.entries);
    let example = extra.first().map_or_else(String::new, |pair| format!(", such as {pair}"));
    let (path, selection, count) = (path.display(), describe(run), own.entries.len());
    format!("{path} ({selection}) has {count} pairs, {} of them not in the other{example}", extra.len())
}
