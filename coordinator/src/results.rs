//! A run as far as it has come: its plan, the pairs that it aligns, and what became of each.

use std::borrow::Cow;

use plagbench_corpora::run::{
    Detector, FORMAT_VERSION, Found, Manifest, PairRow, Search, Status, hidden_failure, is_written_clean,
};
use plagbench_corpora::{Annotation, Detection, DocumentEntry, Pair, Repairs, Resolved, Span, Subset};
use plagbench_search::Ranking;
use rustc_hash::FxHashMap;

use crate::{Outcome, Plan};

/// The contents of a journal. A *task* here is one pair for one setting: the first pair's tasks come first.
pub struct Results {
    pub(crate) plan: Plan,
    /// A search has a ranking for each suspicious document, once its retrieval is done.
    pub(crate) rankings: Option<Vec<Ranking>>,
    /// The pairs to align, sorted: the subset's own, or the candidates of a search.
    pub(crate) pairs: Vec<Pair>,
    /// The outcome of each task.
    pub(crate) outcomes: Vec<Option<Outcome>>,
    /// The outcome of each of the plan's control pairs.
    pub(crate) controls: Vec<Option<Outcome>>,
    /// The evidence that the detector was edited while it ran. The plain files then show every pair as failed.
    pub(crate) edit_during_run: Option<String>,
}

impl Results {
    /// A run without outcomes.
    pub(crate) fn new(plan: Plan, rankings: Option<Vec<Ranking>>) -> Self {
        let mut pairs: Vec<Pair> = match &plan.subset.documents {
            None => plan.subset.listed_entries().map(|entry| entry.pair.clone()).collect(),
            Some(documents) => {
                let ranked = documents.suspicious.iter().zip(rankings.iter().flatten());
                let candidates = ranked.flat_map(|(susp, ranking)| {
                    let sources = ranking.sources.iter().filter(|ranked| ranked.candidate);
                    sources.map(|ranked| Pair {
                        susp: susp.name.clone(),
                        src: documents.sources[ranked.source as usize].name.clone(),
                    })
                });
                candidates.collect()
            }
        };
        pairs.sort();
        let outcomes = vec![None; pairs.len() * plan.setting_count()];
        Self { controls: vec![None; plan.control_pairs.len()], edit_during_run: None, plan, rankings, pairs, outcomes }
    }

    pub fn plan(&self) -> &Plan {
        &self.plan
    }

    /// Whether the run knows which pairs it is to align.
    pub fn has_pairs(&self) -> bool {
        !self.plan.is_search() || self.rankings.is_some()
    }

    /// Whether every task has an outcome, be it a failure.
    pub fn is_finished(&self) -> bool {
        self.has_pairs() && self.outcomes.iter().all(Option::is_some)
    }

    /// Each task's pair and outcome.
    pub fn tasks(&self) -> impl ExactSizeIterator<Item = (&Pair, Option<&Outcome>)> + Clone {
        self.outcomes.iter().enumerate().map(|(task, outcome)| (self.pair(task), outcome.as_ref()))
    }

    /// Each suspicious document of a search, with its sources and their scores, the best first.
    pub fn ranked_sources(&self) -> Vec<(&str, Vec<(&str, f64)>)> {
        let Some(documents) = &self.plan.subset.documents else { return Vec::new() };
        let name = |source: u32| &*documents.sources[source as usize].name;
        let sources =
            |ranking: &Ranking| ranking.sources.iter().map(|ranked| (name(ranked.source), ranked.score)).collect();
        let ranked = documents.suspicious.iter().zip(self.rankings.iter().flatten());
        ranked.map(|(susp, ranking)| (&*susp.name, sources(ranking))).collect()
    }

    /// How many suspicious documents of a search have a passage that is left out as common text.
    pub fn documents_with_common_text(&self) -> usize {
        self.rankings.iter().flatten().filter(|ranking| ranking.has_common_text()).count()
    }

    /// The pairs to score. Those of a search are the true pairs and the candidates together.
    pub fn subset(&self) -> Cow<'_, Subset> {
        let mut subset = Cow::Borrowed(&self.plan.subset);
        if self.plan.is_search() {
            subset.to_mut().add_clean_pairs(self.pairs.iter().cloned());
        }
        subset
    }

    /// What one setting found on each entry of [`Self::subset`]. A pair without a result has no detections.
    pub fn resolved(&self, subset: &Subset, setting: usize) -> Resolved {
        let tasks: FxHashMap<&Pair, usize> = self.tasks_of(setting).map(|task| (self.pair(task), task)).collect();
        let mut resolved =
            Resolved { per_entry: Vec::new(), statuses: Vec::new(), seconds: Vec::new(), repairs: Repairs::default() };
        for entry in &subset.entries {
            let task = tasks.get(&entry.pair).copied();
            let found = task.and_then(|task| self.found(task));
            resolved.per_entry.push(task.map(|task| self.detections(task)).unwrap_or_default());
            resolved
                .statuses
                .push(task.map_or(Status::NotRetrieved, |task| Outcome::status(self.outcomes[task].as_ref())));
            resolved.seconds.push(found.map_or(0.0, |found| found.seconds));
            found.into_iter().for_each(|found| resolved.repairs.add_counts(&found.repairs, &entry.pair));
        }
        resolved
    }

    /// What `run.json` holds for a run of one setting.
    pub fn manifest(&self, setting: usize) -> Manifest {
        let Plan { program_version, detectors, shard, subset, top, .. } = &self.plan;
        let detector = detectors.as_slice()[setting].clone();
        let checksums =
            || self.tasks_of(setting).map(|task| PairRow::checksum_of(&self.detections(task))).collect::<String>();
        Manifest {
            format_version: FORMAT_VERSION,
            program_version: program_version.clone(),
            corpus_digest: subset.digest.clone(),
            selection: subset.selection.clone(),
            shard: *shard,
            search: top.map(|top| Search { top, is_ranked: self.rankings.is_some() }),
            output_digest: (detector.is_outside() && self.is_finished()).then(|| Detector::digest_of(&checksums())),
            detector,
        }
    }

    /// Whether the detector found something in a control pair.
    pub fn has_control_hits(&self) -> bool {
        self.controls.iter().flatten().filter_map(Outcome::found).any(|found| !found.detections.is_empty())
    }

    pub(crate) fn pair(&self, task: usize) -> &Pair {
        &self.pairs[task / self.plan.setting_count()]
    }

    pub(crate) fn tasks_of(&self, setting: usize) -> impl Iterator<Item = usize> + Clone + use<> {
        (setting..self.outcomes.len()).step_by(self.plan.setting_count())
    }

    pub(crate) fn found(&self, task: usize) -> Option<&Found> {
        self.outcomes[task].as_ref()?.found()
    }

    pub(crate) fn has_any_result(&self) -> bool {
        (0..self.outcomes.len()).any(|task| self.found(task).is_some())
    }

    /// A task's detections, without the text that a search knows to be in many sources.
    pub(crate) fn detections(&self, task: usize) -> Vec<Detection> {
        let mut detections = self.found(task).map_or_else(Vec::new, |found| found.detections.clone());
        if let Some((documents, rankings)) = self.plan.subset.documents.as_ref().zip(self.rankings.as_ref()) {
            let place = |list: &[DocumentEntry], name: &str| list.partition_point(|document| *document.name < *name);
            let pair = self.pair(task);
            let ranking = &rankings[place(&documents.suspicious, &pair.susp)];
            let source = place(&documents.sources, &pair.src) as u32;
            detections.retain_mut(|Detection { passage: Annotation { susp, src }, .. }| {
                let Some(kept) = ranking.finding(source, susp.offset..susp.end(), src.offset..src.end()) else {
                    return false;
                };
                [*susp, *src] = kept.map(|range| Span { offset: range.start, length: range.end - range.start });
                true
            });
            detections.dedup_by_key(|found| found.passage);
        }
        detections
    }

    /// The tasks whose "no detections" is a failure in truth, each with the outcome that it should have.
    ///
    /// A worker judges by the pairs that it has seen, and only the whole run shows a detector's habits for sure.
    pub(crate) fn hidden_failures(&self) -> Vec<(usize, Outcome)> {
        let mut failures = Vec::new();
        for setting in 0..self.plan.setting_count() {
            let results = self.tasks_of(setting).filter_map(|task| Some((task, self.found(task)?)));
            let writes_clean_pairs =
                results.clone().any(|(_, found)| is_written_clean(found.detections.len(), &found.repairs));
            for (task, found) in results {
                let Some(cause) = hidden_failure(&found.repairs, writes_clean_pairs) else { continue };
                let output = (!found.output.is_empty()).then(|| format!("; its output ends:\n{}", found.output));
                failures.push((task, Outcome::SetAside(cause.to_owned() + &output.unwrap_or_default())));
            }
        }
        failures
    }
}
