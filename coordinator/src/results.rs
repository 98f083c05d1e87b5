//! A run as far as it has come: its plan, the pairs that it aligns, and what became of each.

use std::borrow::Cow;
use std::collections::BTreeMap;

use plagbench_corpora::run::{
    Detector, DocumentDetails, FORMAT_VERSION, Found, Manifest, PairRow, Search, Status, hidden_failure,
    is_written_clean,
};
use plagbench_corpora::{Annotation, Detection, DocumentEntry, Pair, Repairs, Resolved, Span, Subset};
use plagbench_search::{Candidates, Ranked};
use rustc_hash::FxHashMap;

use serde::{Deserialize, Serialize};

use crate::{Outcome, Plan};

/// The results of pairs, by the digests of their two texts.
pub(crate) type EarlierResults = BTreeMap<[u64; 2], Found>;

/// The ranked sources of each suspicious document, the best first.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Rankings {
    /// The most sources that one ranking may have.
    pub top: usize,
    pub sources: Vec<Vec<Ranked>>,
}

/// The contents of a journal. A *task* here is one pair for one setting: the first pair's tasks come first.
pub struct Results {
    pub(crate) plan: Plan,
    /// A search has these for each suspicious document, once its retrieval is done.
    pub(crate) candidates: Option<Vec<Candidates>>,
    /// A search has these if it was asked for them.
    pub(crate) rankings: Option<Rankings>,
    pub(crate) details: DocumentDetails,
    /// The results of an earlier state of the search, until its candidates are known.
    pub(crate) earlier: EarlierResults,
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
    /// A run without outcomes. A search has no pairs yet.
    pub(crate) fn new(plan: Plan) -> Self {
        let listed = plan.subset.listed_entries().filter(|_| !plan.is_search());
        let mut pairs = Vec::from_iter(listed.map(|entry| entry.pair.clone()));
        pairs.sort();
        Self {
            candidates: None,
            rankings: None,
            details: DocumentDetails::default(),
            earlier: EarlierResults::new(),
            outcomes: vec![None; pairs.len() * plan.setting_count()],
            controls: vec![None; plan.control_pairs.len()],
            edit_during_run: None,
            plan,
            pairs,
        }
    }

    pub(crate) fn with_candidates(mut self, candidates: Option<Vec<Candidates>>) -> Self {
        self.set_candidates(candidates);
        self
    }

    /// Gives a search its pairs. Duplicates need no aligning, nor do the pairs that an earlier state has aligned.
    pub(crate) fn set_candidates(&mut self, candidates: Option<Vec<Candidates>>) {
        let Some((documents, candidates)) = self.plan.subset.documents.as_ref().zip(candidates) else { return };
        for (susp, own) in documents.suspicious.iter().zip(&candidates) {
            for candidate in &own.sources {
                let src = &documents.sources[candidate.source as usize];
                let whole = Detection { passage: Annotation::new(0, susp.chars, 0, src.chars), confidence: Some(1.0) };
                let outcome = candidate
                    .is_duplicate
                    .then(|| Outcome::Done(Found { detections: vec![whole], ..Found::default() }));
                self.pairs.push(Pair { susp: susp.name.clone(), src: src.name.clone() });
                self.outcomes.extend(std::iter::repeat_n(outcome, self.plan.setting_count()));
            }
        }
        self.candidates = Some(candidates);
        let earlier = std::mem::take(&mut self.earlier);
        for task in (0..self.outcomes.len()).take_while(|_| !earlier.is_empty()) {
            let found = self.text_digests(task).and_then(|digests| earlier.get(&digests));
            self.outcomes[task] = self.outcomes[task].take().or(found.cloned().map(Outcome::Done));
        }
    }

    pub fn plan(&self) -> &Plan {
        &self.plan
    }

    /// Whether the run knows which pairs it is to align.
    pub fn has_pairs(&self) -> bool {
        !self.plan.is_search() || self.candidates.is_some()
    }

    /// Whether every task has an outcome, be it a failure.
    pub fn is_finished(&self) -> bool {
        self.has_pairs() && self.outcomes.iter().all(Option::is_some)
    }

    /// Each task's pair and outcome.
    pub fn tasks(&self) -> impl ExactSizeIterator<Item = (&Pair, Option<&Outcome>)> + Clone {
        self.outcomes.iter().enumerate().map(|(task, outcome)| (self.pair(task), outcome.as_ref()))
    }

    /// Each suspicious document of a search, with its sources and their scores, the best first, once they are ranked.
    pub fn ranked_sources(&self) -> Option<impl Iterator<Item = (&str, Vec<(&str, f64)>)>> {
        let (documents, rankings) = self.plan.subset.documents.as_ref().zip(self.rankings.as_ref())?;
        let named = |ranked: &Ranked| (&*documents.sources[ranked.source as usize].name, ranked.score);
        let ranked = documents.suspicious.iter().zip(&rankings.sources);
        Some(ranked.map(move |(susp, sources)| (&*susp.name, sources.iter().map(named).collect())))
    }

    /// How many suspicious documents of a search have a passage that is left out as boilerplate.
    pub fn documents_with_boilerplate(&self) -> usize {
        self.candidates.iter().flatten().filter(|candidates| candidates.has_boilerplate()).count()
    }

    pub fn details(&self) -> &DocumentDetails {
        &self.details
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
        let Plan { program_version, detectors, shard, subset, search, .. } = &self.plan;
        let detector = detectors.as_slice()[setting].clone();
        let checksums =
            || self.tasks_of(setting).map(|task| PairRow::checksum_of(&self.detections(task))).collect::<String>();
        Manifest {
            format_version: FORMAT_VERSION,
            program_version: program_version.clone(),
            corpus_digest: subset.digest.clone(),
            selection: subset.selection.clone(),
            shard: *shard,
            search: self.plan.is_search().then_some(Search { is_ranked: self.candidates.is_some(), ..*search }),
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
        (0..self.outcomes.len()).any(|task| self.aligned(task).is_some())
    }

    /// A task's result if the detector gave it, which it did not for two duplicates.
    pub(crate) fn aligned(&self, task: usize) -> Option<&Found> {
        let is_duplicate =
            |(candidates, source): (&Candidates, u32)| candidates.get(source).is_some_and(|it| it.is_duplicate);
        self.found(task).filter(|_| !self.candidates_of(task).is_some_and(is_duplicate))
    }

    /// The digests of the two texts of a search's task.
    pub(crate) fn text_digests(&self, task: usize) -> Option<[u64; 2]> {
        let ([susp, src], digests) = (self.places(task)?, self.plan.digests.as_ref()?);
        Some([digests.suspicious[susp], digests.sources[src]])
    }

    /// The places of a task's two documents in the lists of a search.
    fn places(&self, task: usize) -> Option<[usize; 2]> {
        let (documents, pair) = (self.plan.subset.documents.as_ref()?, self.pair(task));
        let place = |list: &[DocumentEntry], name: &str| list.partition_point(|document| *document.name < *name);
        Some([place(&documents.suspicious, &pair.susp), place(&documents.sources, &pair.src)])
    }

    /// The candidates of a task's suspicious document, and the number of its source.
    fn candidates_of(&self, task: usize) -> Option<(&Candidates, u32)> {
        let [susp, src] = self.places(task)?;
        Some((&self.candidates.as_ref()?[susp], src as u32))
    }

    /// A task's detections, without the boilerplate and the excluded text that a search leaves out.
    pub(crate) fn detections(&self, task: usize) -> Vec<Detection> {
        let found = self.found(task).map_or(&[][..], |found| &found.detections);
        if found.is_empty() {
            return Vec::new();
        }
        let Some((candidates, source)) = self.candidates_of(task) else { return found.to_vec() };
        let cut = |&Detection { passage, confidence }: &Detection| {
            let range = |span: Span| plagbench_search::CharRange { start: span.offset as u32, end: span.end() as u32 };
            candidates.findings(source, [passage.susp, passage.src].map(range)).into_iter().map(move |sides| {
                let [susp, src] = sides.map(|range| Span { offset: range.start.into(), length: range.len().into() });
                Detection { passage: Annotation { susp, src }, confidence }
            })
        };
        let mut detections = Vec::from_iter(found.iter().flat_map(cut));
        detections.sort_by_key(|found| found.passage);
        detections.dedup_by_key(|found| found.passage);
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
