//! One system's scores, per category and for all pairs.

mod render;

use plagbench_corpora::Subset;

pub(crate) use self::render::{false_alarms, four, row_name};
use crate::breakdown::Breakdown;
use crate::measures::{Matching, categories};
use crate::{Altered, By, GroupingError, Measure, NoTruth, Retrieval, Scores, Signature, System};

#[derive(Clone, Debug, PartialEq)]
pub struct Evaluation {
    pub all: Scores,
    /// Sorted by name.
    pub categories: Vec<(String, Scores)>,
    pub signature: Signature,
    pub corpus_notes: Vec<String>,
    /// A warning if the run is incomplete, and what was mended in the detections.
    pub system_notes: Vec<String>,
    breakdowns: Vec<Breakdown>,
}

impl System {
    /// Every measure. `subset` is the one that the system's detections were laid over.
    pub fn evaluate(&self, subset: &Subset) -> Result<Evaluation, NoTruth> {
        NoTruth::check(subset)?;
        Ok(Evaluation::of(subset, self, &Matching::all(subset, &self.detections)))
    }
}

impl Evaluation {
    pub(crate) fn of(subset: &Subset, system: &System, pairs: &[Matching]) -> Self {
        let has_altered = subset.entries.iter().any(|entry| !entry.altered.is_empty());
        let score = |mut places: Vec<usize>| {
            // A clean pair that only another system chose is no part of this one's counts.
            places.retain(|&place| system.is_candidate(place) || !pairs[place].cases.is_empty());
            let own = Vec::from_iter(places.iter().map(|&place| &pairs[place]));
            let chosen = places.iter().map(|&place| (&pairs[place], system.is_candidate(place)));
            let retrieval = system.signature.has_searched().then(|| Retrieval::of(chosen));
            Scores { retrieval, altered: has_altered.then(|| Altered::of(&own)), ..Scores::of(&own) }
        };
        Self {
            all: score((0..pairs.len()).collect()),
            categories: categories(subset).into_iter().map(|(name, places)| (name.to_owned(), score(places))).collect(),
            signature: system.signature.clone(),
            corpus_notes: subset.notes.clone(),
            system_notes: system.all_notes().collect(),
            breakdowns: Vec::new(),
        }
    }

    /// Adds the macro scores of the groups of cases, for each item of `by`.
    pub fn by(self, subset: &Subset, system: &System, by: &[By]) -> Result<Self, GroupingError> {
        Ok(Self { breakdowns: Breakdown::each(subset, std::slice::from_ref(system), by, Measure::Macro)?, ..self })
    }

    /// Each category with its scores, then `None` with the scores of all pairs.
    pub(crate) fn rows(&self) -> impl Iterator<Item = (Option<&str>, &Scores)> {
        self.categories.iter().map(|(name, scores)| (Some(name.as_str()), scores)).chain([(None, &self.all)])
    }
}
