//! Which pairs to score: those that the runs were made on, narrowed by the flags, and never any that a run skipped.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::{Context, bail, ensure};
use plagbench_corpora::run::Manifest;
use plagbench_corpora::{Corpus, Entry, Pair, Selection, Subset};

use crate::cmd::flags::corpus::{self as corpus_flags, SelectionArgs};

/// The pairs of every one of `runs`. Without any run, the flags alone decide.
pub(super) fn common_subset<'a>(
    corpus: &Corpus,
    runs: impl Iterator<Item = (&'a Path, &'a Manifest)>,
    flags: &SelectionArgs,
) -> anyhow::Result<Subset> {
    let mut selector = Selector { corpus, made: Vec::new() };
    let mut first: Option<(&Path, &Manifest, Subset)> = None;
    for (path, run) in runs {
        let subset = scope_of(&mut selector, run, flags).with_context(|| path.display().to_string())?;
        match &first {
            None => first = Some((path, run, subset)),
            Some((_, _, agreed)) if pairs(&agreed.entries) == pairs(&subset.entries) => {}
            Some((other_path, other_run, agreed)) => bail!(
                "the runs are over different pairs:\n  {}\n  {}\n\
                 narrow them to pairs that both cover with --category, --pairs or --limit, or run one again",
                difference(other_path, other_run, agreed, &subset),
                difference(path, run, &subset, agreed),
            ),
        }
    }
    first.map_or_else(|| selector.select(&flags.selection()), |(_, _, subset)| Ok(subset))
}

/// Selecting reads every text, and the runs of a comparison mostly share their selection.
struct Selector<'a> {
    corpus: &'a Corpus,
    made: Vec<(Selection, Subset)>,
}

impl Selector<'_> {
    fn select(&mut self, selection: &Selection) -> anyhow::Result<Subset> {
        if let Some((_, subset)) = self.made.iter().find(|(made, _)| made == selection) {
            return Ok(subset.clone());
        }
        let subset = corpus_flags::select_quietly(self.corpus, selection)?;
        self.made.push((selection.clone(), subset.clone()));
        Ok(subset)
    }
}

fn scope_of(selector: &mut Selector, run: &Manifest, flags: &SelectionArgs) -> anyhow::Result<Subset> {
    let own = selector.select(&run.selection);
    // Flattened to a message, because a category that the run names wrongly is no fault of the command line.
    let mut own =
        own.map_err(|error| anyhow::anyhow!("cannot select this run's pairs ({}): {error:#}", run.selection))?;
    ensure!(
        own.digest.texts == run.corpus_digest.texts,
        "this run was made on other texts: its digest is {:.8}, and that of {} in this corpus is {:.8}; \
         name the corpus that the run was made on, or run again if its pairs or their truth have changed",
        run.corpus_digest.texts,
        run.selection,
        own.digest.texts,
    );
    let whole = own.clone();
    if let Some(shard) = run.shard {
        own.entries = shard.take(own.entries);
    }
    if !flags.is_given() {
        return Ok(own);
    }

    let wanted = flags.selection_over(&run.selection);
    let mut asked = selector.select(&wanted)?;
    // Without a --limit of their own, the flags narrow the run's sample, so they may name all that it was drawn from.
    let pool = if wanted.limit.is_some() {
        whole
    } else {
        selector.select(&Selection { limit: None, ..run.selection.clone() })?
    };
    let skipped = &pairs(&asked.entries) - &pairs(&pool.entries);
    if let Some(example) = skipped.first() {
        bail!(
            "this run ({}) did not cover {} of the {} pairs asked for ({}), such as {example}",
            run.selection,
            skipped.len(),
            asked.entries.len(),
            asked.selection,
        );
    }
    if asked.selection == own.selection || asked.selection == pool.selection {
        return Ok(own);
    }
    let covered = pairs(&own.entries);
    asked.entries.retain(|entry| covered.contains(&entry.pair));
    ensure!(!asked.entries.is_empty(), "this run ({}) has no pair of {}", describe(run), asked.selection);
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
