//! The course of a run: which stages it goes through, and what becomes of their outcomes.

use std::sync::Arc;
use std::time::Duration;

use plagbench_corpora::Corpus;
use plagbench_corpora::run::DocumentDetails;
use plagbench_proto as proto;
use plagbench_search::{DEFAULT_TOP, Goal, SearchStep};

use crate::documents::RunDocuments;
use crate::engine::Engine;
use crate::recheck::{self, Recheck};
use crate::results::Rankings;
use crate::retrieval::{self, RetrievalStage};
use crate::run_files::{self, DetectionWriter};
use crate::scheduler::Batching;
use crate::workload::Workload;
use crate::{CoordinatorEvent, Error, Outcome, Results, RunFolder, SearchScope, Stage, TaskId, detector_log};

/// How a run is carried out. None of it changes what the run finds.
pub struct RunOptions<'a> {
    /// What the workers run. Unlike the plan, it may hold secrets and paths, and so is never stored.
    pub detector: proto::Detector,
    /// The name of the series that this run is one of. Workers stay for the next run of a series.
    pub series: Option<&'a str>,
    /// How long a silent worker keeps its pairs.
    pub lease: Duration,
    /// How long a detector may take over one lease.
    pub timeout: Duration,
    pub batching: Batching,
    /// This is present for a search.
    pub scope: Option<&'a SearchScope>,
    /// The memory that one retrieval task may take.
    pub retrieval_mib: u32,
    /// Whether a search only ranks the sources, and aligns nothing.
    pub ranks_only: bool,
    /// Whether the detector is known to give other detections each time, so that rechecking it would tell nothing.
    pub is_nondeterministic: bool,
    /// Tells whether the detector has been edited since the run started.
    pub edit: &'a dyn Fn() -> Edit,
}

/// What the detector's files show at the end of a run.
pub enum Edit {
    None,
    /// A file has changed that may be a log, or another program's. The detections have to decide.
    Possible,
    /// The text says what has changed.
    Certain(String),
}

pub(crate) struct Stages<'a> {
    pub folder: &'a mut RunFolder,
    pub corpus: Arc<Corpus>,
    pub documents: Arc<RunDocuments>,
    pub engine: Engine<'a>,
    pub options: &'a RunOptions<'a>,
}

impl Stages<'_> {
    pub async fn run(mut self) -> Result<(), Error> {
        let is_from_other_version = self.folder.is_from_other_version;
        if let Some(difference) = self.folder.renewal.take() {
            self.engine.emit(CoordinatorEvent::Renewed { difference });
        }
        self.options
            .scope
            .iter()
            .flat_map(|scope| scope.note_on_languages.clone())
            .for_each(|note| self.engine.emit(CoordinatorEvent::Note(note)));
        if !self.folder.results.has_pairs() {
            run_files::write_summary(self.folder.path(), &self.folder.results)?;
        }
        match self.options.scope {
            Some(scope) if self.options.ranks_only => self.rank(scope).await?,
            Some(scope) if !self.folder.results.has_pairs() => self.find_candidates(scope).await?,
            _ => {}
        }
        if self.folder.results.has_pairs() && !self.options.ranks_only {
            self.check_stored_results(is_from_other_version).await?;
            let was_withheld = self.folder.results.edit_during_run.take().is_some();
            if self.update_details()? || self.folder.is_from_other_version || was_withheld {
                self.folder.rewrite_journal()?;
            }
            self.folder.withdraw(self.folder.results.hidden_failures())?;
            run_files::write_summary(self.folder.path(), &self.folder.results)?;
            self.align_controls().await?;
            self.align().await?;
        }
        if !self.engine.is_stopped() {
            self.engine.dismiss_workers().await;
        }
        Ok(())
    }

    /// Refuses to reuse results that are not those of today's detector.
    async fn check_stored_results(&mut self, is_from_other_version: bool) -> Result<(), Error> {
        let (folder, results) = (self.folder.path().to_owned(), &self.folder.results);
        if let Some(evidence) = results.edit_during_run.clone().filter(|_| !self.options.is_nondeterministic) {
            return Err(Error::EditedDuringRun { folder, evidence });
        }
        if results.plan.detector().is_outside() || is_from_other_version {
            let Recheck { difference, failure } = self.recheck().await?;
            if let Some(change) = difference.or(failure) {
                self.engine.dismiss_workers().await;
                return Err(Error::ChangedDetector { folder, change });
            }
        }
        if self.engine.is_stopped() { Err(Error::StoppedInRecheck(folder)) } else { Ok(()) }
    }

    /// Withholds the results if they are a mixture of two versions of the detector. The journal keeps them.
    async fn check_for_edit(&mut self) -> Result<(), Error> {
        let evidence = match (self.options.edit)() {
            Edit::None => None,
            // A pair that fails now is no evidence, since it may be the machine's fault.
            Edit::Possible => self.recheck().await?.difference,
            Edit::Certain(evidence) => Some(evidence).filter(|_| self.folder.results.has_any_result()),
        };
        let Some(evidence) = evidence else { return Ok(()) };
        self.folder.results.edit_during_run = Some(evidence.clone());
        self.folder.rewrite_journal()?;
        let (folder, results) = (self.folder.path().to_owned(), &self.folder.results);
        run_files::write_summary(&folder, results)?;
        run_files::remove_detections(&folder, results, 0..results.outcomes.len())?;
        self.engine.dismiss_workers().await;
        Err(Error::EditedDuringRun { folder, evidence })
    }

    /// Does a few finished pairs again.
    async fn recheck(&mut self) -> Result<Recheck, Error> {
        let (results, mut recheck) = (&self.folder.results, Recheck::default());
        let tasks = recheck::tasks_to_redo(results);
        if tasks.is_empty() || self.options.is_nondeterministic {
            return Ok(recheck);
        }
        let compare = |recorded: Vec<(TaskId, Outcome)>| {
            recorded.iter().for_each(|(task, outcome)| recheck.compare(results, task.number(), outcome));
        };
        self.engine.run(self.workload(Stage::Recheck, tasks), Arc::clone(&self.folder.journal), compare).await?;
        Ok(recheck)
    }

    async fn find_candidates(&mut self, scope: &SearchScope) -> Result<(), Error> {
        let goal = if scope.rules.shows_boilerplate { Goal::Findings } else { Goal::FindingsToScore };
        let candidates = if let Some(given) = &scope.given {
            let wanted = retrieval::wanted(&self.folder.results.plan, &self.documents);
            wanted.iter().map(|document| given.get(document).cloned().unwrap_or_default()).collect()
        } else {
            let Some(retrieval) = self.retrieve(scope, goal).await? else { return Ok(()) };
            retrieval.candidates()?
        };
        self.folder.results.set_candidates(Some(candidates));
        self.update_details()?;
        self.folder.rewrite_journal()?;
        retrieval::remove_results(self.folder.path())
    }

    async fn rank(&mut self, scope: &SearchScope) -> Result<(), Error> {
        let top = scope.rules.top.unwrap_or(DEFAULT_TOP);
        self.folder.results.rankings.take_if(|stored| stored.top != top);
        if self.folder.results.rankings.is_some() {
            return Ok(());
        }
        let Some(retrieval) = self.retrieve(scope, Goal::Ranking(top)).await? else { return Ok(()) };
        self.folder.results.rankings = Some(Rankings { top, sources: retrieval.rankings()? });
        self.folder.rewrite_journal()?;
        retrieval::remove_results(self.folder.path())
    }

    /// Does each step of a search. This gives `None` if the run is stopped first.
    async fn retrieve(&mut self, scope: &SearchScope, goal: Goal) -> Result<Option<RetrievalStage>, Error> {
        let (path, plan) = (self.folder.path(), &self.folder.results.plan);
        let retrieval = RetrievalStage::new(path, (plan, scope), &self.documents, goal, self.options.retrieval_mib)?;
        for step in SearchStep::ALL {
            let Some(workload) = retrieval.workload(step) else { continue };
            let mut failure = None;
            let keep_failure = |recorded: Vec<(_, Outcome)>| {
                failure =
                    recorded.iter().find_map(|(_, outcome)| outcome.error().map(str::to_owned)).or(failure.take());
            };
            self.engine.run(workload, Arc::clone(&self.folder.journal), keep_failure).await?;
            if self.engine.is_stopped() {
                return Ok(None);
            }
            // A task that was set aside may have had a late result, so the files decide.
            if let Some(failure) = failure.filter(|_| retrieval.workload(step).is_some()) {
                return Err(Error::Retrieval(failure));
            }
        }
        Ok(Some(retrieval))
    }

    /// Reads the metadata of a search's documents anew, and says whether that differs from what is stored.
    fn update_details(&mut self) -> Result<bool, Error> {
        let results = &mut self.folder.results;
        let Some((documents, scope)) = results.plan.subset.documents.as_ref().zip(self.options.scope) else {
            return Ok(false);
        };
        let details =
            DocumentDetails::new(&self.corpus, documents, results.pairs.iter(), scope.rules.order_by.clone())?;
        let details = DocumentDetails { notes: Vec::from_iter(scope.note_on_languages.clone()), ..details };
        Ok(std::mem::replace(&mut results.details, details) != results.details)
    }

    async fn align_controls(&mut self) -> Result<(), Error> {
        // Stored controls are as good as the rechecked pairs beside them. Without any, the detector may have changed.
        let is_rechecked = self.folder.results.has_any_result();
        let Results { plan, pairs, controls, .. } = &mut self.folder.results;
        let is_open = |&control: &usize| !is_rechecked || controls[control].as_ref().and_then(Outcome::found).is_none();
        let open: Vec<usize> = (0..controls.len()).filter(is_open).collect();
        if open.is_empty() || pairs.is_empty() || self.options.is_nondeterministic {
            return Ok(());
        }
        let ids = plan.control_pairs.iter().map(|control| self.documents.control_ids(control)).collect();
        let workload = Workload::of_pairs(Stage::Control, ids, 1, open, &self.documents, self.options.batching);
        let keep = |recorded: Vec<(TaskId, Outcome)>| {
            recorded.into_iter().for_each(|(task, outcome)| controls[task.number()] = Some(outcome));
        };
        self.engine.run(workload, Arc::clone(&self.folder.journal), keep).await
    }

    async fn align(&mut self) -> Result<(), Error> {
        let results = &self.folder.results;
        let (done, open): (Vec<usize>, Vec<usize>) =
            (0..results.outcomes.len()).partition(|&task| results.found(task).is_some());
        let workload = Workload {
            done_before: done.iter().filter(|&&task| results.aligned(task).is_some()).count(),
            may_give_up: results.plan.detector().is_outside() && !results.has_any_result(),
            ..self.workload(Stage::Alignment, open)
        };
        let mut writer = DetectionWriter::new(self.folder.path(), results)?;
        writer.add(results, done.into_iter());

        let (path, results) = (self.folder.path().to_owned(), &mut self.folder.results);
        let keep = |recorded: Vec<(TaskId, Outcome)>| {
            recorded
                .iter()
                .for_each(|(task, outcome)| detector_log::append(&path, results.pair(task.number()), outcome));
            let tasks: Vec<usize> = recorded.iter().map(|(task, _)| task.number()).collect();
            recorded.into_iter().for_each(|(task, outcome)| results.outcomes[task.number()] = Some(outcome));
            writer.add(results, tasks.into_iter());
        };
        self.engine.run(workload, Arc::clone(&self.folder.journal), keep).await?;
        self.folder.withdraw(self.folder.results.hidden_failures())?;
        writer.finish(&self.folder.results)?;

        self.check_for_edit().await?;
        run_files::write_summary(self.folder.path(), &self.folder.results)
    }

    fn workload(&self, stage: Stage, tasks: Vec<usize>) -> Workload {
        let Results { plan, pairs, .. } = &self.folder.results;
        let ids = pairs.iter().map(|pair| self.documents.ids(pair)).collect();
        Workload::of_pairs(stage, ids, plan.setting_count(), tasks, &self.documents, self.options.batching)
    }
}
