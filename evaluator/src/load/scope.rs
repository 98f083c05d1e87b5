//! Which pairs to score: those that the runs were made on, perhaps narrowed, and never any that a run skipped.

use std::collections::BTreeSet;
use std::fmt;
use std::path::Path;

use plagbench_corpora::run::Manifest;
use plagbench_corpora::{Corpus, Error, Pair, PairFilter, Selection, Side, Subset};

use super::LoadError;
use crate::statistics::unit_name;

/// The parts of a [`Selection`] that the user asked for. A run's own selection supplies the others.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Narrowing {
    pub categories: Vec<String>,
    pub pairs: Option<PairFilter>,
    pub limit: Option<usize>,
    /// Whether to score a truth that has shifted against its texts.
    pub as_published: bool,
}

impl Narrowing {
    /// The categories and pairs of `base` stand in for those that were not asked for.
    pub fn over(&self, base: &Selection) -> Selection {
        let categories = if self.categories.is_empty() { &base.categories } else { &self.categories };
        let (pairs, as_published) = (self.pairs.unwrap_or(base.pairs), self.as_published || base.as_published);
        Selection { categories: categories.clone(), pairs, limit: self.limit, as_published }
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
    #[error("this run ({run}) did not cover {skipped} of the {count} {unit} asked for ({asked}), such as {example}")]
    NotCovered { run: Selection, asked: Selection, skipped: usize, count: usize, unit: &'static str, example: String },
    #[error("this run ({run}) has no pair of {asked}")]
    NothingLeft { run: String, asked: Selection },
}

/// Selects from a corpus. Selecting reads every text, and the runs of a comparison mostly share their selection.
pub(super) struct Selector<'a> {
    corpus: &'a Corpus,
    made: Vec<(Selection, Subset)>,
}

impl<'a> Selector<'a> {
    pub fn new(corpus: &'a Corpus) -> Self {
        Self { corpus, made: Vec::new() }
    }

    /// For a system that `chooses_sources`, documents are selected, unless the selection asks for the true pairs.
    pub fn select(&mut self, selection: &Selection, chooses_sources: bool) -> Result<Subset, Error> {
        let is_search = chooses_sources && self.corpus.is_search(selection);
        let made = self.made.iter().find(|(made, subset)| made == selection && subset.documents.is_some() == is_search);
        if let Some((_, subset)) = made {
            return Ok(subset.clone());
        }
        let subset =
            if is_search { self.corpus.select_documents(selection)? } else { self.corpus.select(selection)? };
        self.made.push((selection.clone(), subset.clone()));
        Ok(subset)
    }

    /// What to score of the run at `path`.
    pub fn scope_of(&mut self, path: &Path, run: &Manifest, narrowing: &Narrowing) -> Result<Subset, LoadError> {
        let refuse = |cause| LoadError::Scope { path: path.to_owned(), cause: Box::new(cause) };
        let as_published = run.selection.as_published || narrowing.as_published;
        let (selection, searched) = (Selection { as_published, ..run.selection.clone() }, run.search.is_some());
        let whole = match self.select(&selection, searched) {
            Ok(whole) if whole.digest.texts == run.corpus_digest.texts => whole,
            Ok(other) => {
                let (recorded, found) = (run.corpus_digest.texts.clone(), other.digest.texts);
                return Err(refuse(ScopeError::OtherTexts { selection, recorded, found }));
            }
            Err(cause) => return Err(refuse(ScopeError::Selection { selection, cause: Box::new(cause) })),
        };
        let own = run.shard.map_or_else(|| whole.clone(), |shard| shard.narrow(whole.clone()));
        if (Narrowing { as_published: false, ..narrowing.clone() }) == Narrowing::default() {
            return Ok(own);
        }

        let mut asked = self.select(&narrowing.over(&selection), searched)?;
        // Without a limit of its own, the narrowing applies to the run's sample, so it may name all that was drawn from.
        let pool = match narrowing.limit {
            Some(_) => whole,
            None => self.select(&Selection { limit: None, ..selection.clone() }, searched)?,
        };
        let (unit, wanted) = (unit_name(&asked), items(&asked));
        let skipped = Vec::from_iter(wanted.iter().filter(|item| !item.is_covered_by(&pool)));
        if let Some(example) = skipped.first().map(ToString::to_string) {
            let (skipped, count, asked) = (skipped.len(), wanted.len(), asked.selection.clone());
            return Err(refuse(ScopeError::NotCovered { run: selection, asked, skipped, count, unit, example }));
        }
        if asked.selection == own.selection || asked.selection == pool.selection {
            return Ok(own);
        }
        asked.entries.retain(|entry| Item::Pair(&entry.pair).is_covered_by(&own));
        if let Some(documents) = &mut asked.documents {
            documents.suspicious.retain(|document| Item::Document(&document.name).is_covered_by(&own));
        }
        if items(&asked).is_empty() {
            return Err(refuse(ScopeError::NothingLeft { run: describe(run), asked: asked.selection }));
        }
        Ok(asked)
    }
}

/// A run with what is to be scored of it.
pub(super) struct ScoredRun<'a> {
    pub path: &'a Path,
    pub run: &'a Manifest,
    pub subset: Subset,
}

impl ScoredRun<'_> {
    /// Refuses two runs that were set different tasks. Those that searched may have chosen different pairs.
    pub fn check_same_as(&self, other: &Self) -> Result<(), LoadError> {
        let is_mixed = self.subset.documents.is_some() != other.subset.documents.is_some();
        let [own, theirs] =
            [self, other].map(|scope| if is_mixed { true_pairs(&scope.subset) } else { items(&scope.subset) });
        if own == theirs {
            return Ok(());
        }
        let unit = if is_mixed { "true pairs" } else { unit_name(&self.subset) };
        let difference = |scope: &Self, own: &BTreeSet<Item>, theirs: &BTreeSet<Item>| {
            let extra = Vec::from_iter(own.difference(theirs));
            let example = extra.first().map_or_else(String::new, |item| format!(", such as {item}"));
            let (path, selection, count) = (scope.path.display(), describe(scope.run), own.len());
            format!("{path} ({selection}) has {count} {unit}, {} of them not in the other{example}", extra.len())
        };
        Err(LoadError::DifferentPairs(difference(self, &own, &theirs), difference(other, &theirs, &own)))
    }
}

/// What a selection chooses: a pair, or for a search a suspicious document.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Item<'a> {
    Pair(&'a Pair),
    Document(&'a str),
}

impl Item<'_> {
    /// A search covers every pair of its suspicious documents, whether it chose the pair or not.
    fn is_covered_by(&self, subset: &Subset) -> bool {
        let has_document = |susp| subset.documents.as_ref().is_some_and(|all| all.get(Side::Susp, susp).is_some());
        match *self {
            Self::Pair(pair) => {
                has_document(&pair.susp) || subset.entries.binary_search_by(|entry| entry.pair.cmp(pair)).is_ok()
            }
            Self::Document(name) => has_document(name),
        }
    }
}

impl fmt::Display for Item<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Pair(pair) => pair.fmt(f),
            Self::Document(name) => name.fmt(f),
        }
    }
}

fn items(subset: &Subset) -> BTreeSet<Item<'_>> {
    match &subset.documents {
        Some(documents) => documents.suspicious.iter().map(|document| Item::Document(&document.name)).collect(),
        None => subset.entries.iter().map(|entry| Item::Pair(&entry.pair)).collect(),
    }
}

fn true_pairs(subset: &Subset) -> BTreeSet<Item<'_>> {
    subset.entries.iter().filter(|entry| !entry.cases.is_empty()).map(|entry| Item::Pair(&entry.pair)).collect()
}

fn describe(run: &Manifest) -> String {
    run.shard.map_or_else(|| run.selection.to_string(), |shard| format!("{}, shard {shard}", run.selection))
}
