//! The one line that says what a score is a score of.

use std::fmt;

use plagbench_corpora::run::{Manifest, Status};
use plagbench_corpora::{Digest, PairFilter, Selection, Subset};

pub(crate) const VERSION: &str = env!("CARGO_PKG_VERSION");

/// The scored pairs for which a run has no result. They are scored as pairs without detections.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Unfinished {
    pub failed: usize,
    pub pending: usize,
}

impl FromIterator<Status> for Unfinished {
    fn from_iter<I: IntoIterator<Item = Status>>(statuses: I) -> Self {
        statuses.into_iter().fold(Self::default(), |so_far, status| Self {
            failed: so_far.failed + usize::from(status == Status::Failed),
            pending: so_far.pending + usize::from(status == Status::Pending),
        })
    }
}

/// The data, the detector and the program behind a score.
#[derive(Clone, Debug, PartialEq)]
pub struct Signature {
    digest: Digest,
    selection: Selection,
    run: Option<Manifest>,
    unfinished: Unfinished,
    was_given_sources: bool,
}

impl Signature {
    /// For detections that come without a `run.json`.
    pub fn of_external(subset: &Subset) -> Self {
        let (digest, selection) = (subset.digest.clone(), subset.selection.clone());
        Self { digest, selection, run: None, unfinished: Unfinished::default(), was_given_sources: false }
    }

    /// For one of our runs, scored on `subset`.
    pub fn of_run(subset: &Subset, manifest: &Manifest, unfinished: Unfinished) -> Self {
        Self { run: Some(manifest.clone()), unfinished, ..Self::of_external(subset) }
    }

    pub fn unfinished(&self) -> Unfinished {
        self.unfinished
    }

    pub fn is_complete(&self) -> bool {
        self.unfinished == Unfinished::default()
    }

    pub(crate) fn has_searched(&self) -> bool {
        self.run.as_ref().is_some_and(|run| run.search.is_some())
    }

    /// Whether the detector was handed the true pairs of a corpus whose task includes finding them.
    pub(crate) fn was_given_sources(&self) -> bool {
        self.was_given_sources
    }

    pub(crate) fn set_given_sources(&mut self, was_given_sources: bool) {
        self.was_given_sources = was_given_sources;
    }

    pub(crate) fn status(&self) -> &'static str {
        if self.is_complete() { "complete" } else { "incomplete" }
    }

    /// What to say beside the scores of an incomplete run.
    pub(crate) fn warning(&self) -> Option<String> {
        let Unfinished { failed, pending } = self.unfinished;
        (!self.is_complete()).then(|| {
            format!("INCOMPLETE: {failed} failed and {pending} pending pairs are scored as having no detections")
        })
    }
}

impl fmt::Display for Signature {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "corpus:{}|selection:{}", self.digest, self.selection)?;
        // Without this, `pairs=all` would pass for a search. Only `pairs=with-cases` says as much by itself.
        if self.was_given_sources && self.selection.pairs == PairFilter::All {
            write!(f, "|sources:given")?;
        }
        if let Some(run) = &self.run {
            // A sample or a shard was taken from the run's own selection, and only then narrowed.
            let is_part = run.shard.is_some() || (run.selection.limit.is_some() && self.selection.limit.is_none());
            if is_part && run.selection != self.selection {
                write!(f, "|within:{}", run.selection)?;
            }
            if let Some(search) = run.search {
                write!(f, "|search:{search}")?;
            }
            if let Some(shard) = run.shard {
                write!(f, "|shard:{shard}")?;
            }
        }
        match &self.run {
            None => write!(f, "|method:external|version:{VERSION}")?,
            Some(run) if run.program_version == VERSION => write!(f, "|{}|version:{VERSION}", run.detector)?,
            Some(run) => write!(f, "|{}|version:{}|scorer:{VERSION}", run.detector, run.program_version)?,
        }
        if let Some(output) = self.run.as_ref().and_then(|run| run.output_digest.as_ref()) {
            write!(f, "|output:{output:.8}")?;
        }
        if !self.is_complete() {
            write!(f, "|incomplete:failed={},pending={}", self.unfinished.failed, self.unfinished.pending)?;
        }
        Ok(())
    }
}
