//! What a run is to compute. The JSON form is part of the run folder's format.

use plagbench_corpora::run::{Collections, Detector, Search, Shard};
use plagbench_corpora::{Case, Corpus, Documents, Subset};
use serde::{Deserialize, Serialize};

use crate::control_pairs::{ControlPair, control_pairs};
use crate::{Changes, Error, SearchScope, TextDigests};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Detectors {
    Run(Detector),
    /// The settings of a grid, which write no detection files.
    Grid(Vec<Detector>),
}

impl Detectors {
    pub fn as_slice(&self) -> &[Detector] {
        match self {
            Self::Run(detector) => std::slice::from_ref(detector),
            Self::Grid(detectors) => detectors,
        }
    }
}

/// A plan holds the truth too, so that shards can be merged and scored without the corpus.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Plan {
    pub program_version: String,
    pub detectors: Detectors,
    pub shard: Option<Shard>,
    /// Its digest is that of the whole selection, and its entries are the shard's. A search's entries are the true pairs.
    pub subset: Subset,
    /// How a search chooses its pairs, except that `is_ranked` is never set.
    #[serde(default)]
    pub search: Search,
    /// Where a search of plain collections found them.
    #[serde(default)]
    pub collections: Option<Collections>,
    /// What tells a search's texts from later versions of them. Format 2 lacks it.
    #[serde(default)]
    pub digests: Option<TextDigests>,
    /// The pairs that every shard of an outside detector aligns.
    #[serde(default)]
    pub control_pairs: Vec<ControlPair>,
}

impl Plan {
    /// The run searches if `subset` lists documents, and otherwise takes its pairs.
    pub fn new(detectors: Detectors, mut subset: Subset, shard: Option<Shard>) -> Self {
        let has_controls = shard.is_some_and(|shard| shard.count() > 1) && detectors.as_slice()[0].is_outside();
        let control_pairs = if has_controls { control_pairs(&subset) } else { Vec::new() };
        if let Some(shard) = shard {
            subset = shard.narrow(subset);
        }
        // A run's own scores need no attributes, which would be most of a large journal.
        for case in subset.entries.iter_mut().flat_map(|entry| &mut entry.cases) {
            *case = Case::from(case.passage);
        }
        let program_version = plagbench_proto::VERSION.to_owned();
        Self {
            program_version,
            detectors,
            shard,
            subset,
            search: Search::default(),
            collections: None,
            digests: None,
            control_pairs,
        }
    }

    /// Records which texts a search has, and by what rules it pairs them.
    pub fn describe_search(&mut self, corpus: &Corpus, scope: &SearchScope) -> Result<(), Error> {
        self.search = Search {
            top: scope.rules.top.filter(|_| scope.given.is_some()),
            is_ranked: false,
            revision: if scope.given.is_some() { 0 } else { plagbench_search::REVISION },
            by_meaning: scope.rules.by_meaning && scope.given.is_none(),
            shows_boilerplate: scope.rules.shows_boilerplate,
            candidates: scope.candidates_digest(),
            rules: scope.digest,
        };
        self.digests = self.subset.documents.as_ref().map(|listed| TextDigests::of(corpus, listed)).transpose()?;
        Ok(())
    }

    /// How the `documents` of `corpus` differ from those of this search, if it has their digests.
    pub fn changes(&self, corpus: &Corpus, documents: &Documents) -> Option<Changes> {
        let stored = self.subset.documents.as_ref().zip(self.digests.as_ref())?;
        Some(Changes::between(stored, (documents, &TextDigests::of(corpus, documents).ok()?), self.shard.is_some()))
    }

    /// The detector, or the first of a grid's settings.
    pub fn detector(&self) -> &Detector {
        &self.detectors.as_slice()[0]
    }

    /// How many detectors align each pair.
    pub fn setting_count(&self) -> usize {
        self.detectors.as_slice().len()
    }

    pub fn is_grid(&self) -> bool {
        matches!(self.detectors, Detectors::Grid(_))
    }

    pub fn is_search(&self) -> bool {
        self.subset.documents.is_some()
    }
}
