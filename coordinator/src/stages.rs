//! The course of a run: which stages it goes through, and what becomes of their outcomes.

use std::sync::Arc;
use std::time::Duration;

use plagbench_proto as proto;

use crate::documents::Documents;
use crate::engine::Engine;
use crate::retrieval::Retrieval;
use crate::run_files::{self, DetectionWriter};
use crate::scheduler::Batching;
use crate::workload::Workload;
use crate::{Error, Outcome, Results, RunFolder, Stage, TaskId, recheck};

/// How a run is carried out. None of it changes what the run finds.
pub struct Options<'a> {
    /// What the workers run. Unlike the plan, it may hold secrets and paths, and so is never stored.
    pub detector: proto::Detector,
    /// How long a silent worker keeps its pairs.
    pub lease: Duration,
    /// How long a detector may take over one lease.
    pub timeout: Duration,
    pub batching: Batching,
    /// The memory that one retrieval task may take.
    pub retrieval_bytes: u64,
    /// Whether a search ends with its rankings, and aligns nothing.
    pub ranks_only: bool,
    /// Whether the detector is known to give other detections each time, so that rechecking it would tell nothing.
    pub is_nondeterministic: bool,
    /// Tells whether a file that the detector's command names has changed since the run started.
    pub is_edited: &'a dyn Fn() -> bool,
}

pub(crate) struct Stages<'a> {
    pub folder: &'a mut RunFolder,
    pub documents: Arc<Documents>,
    pub engine: Engine<'a>,
    pub options: &'a Options<'a>,
}

impl Stages<'_> {
    pub async fn run(mut self) -> Result<(), Error> {
        let plan = &self.folder.results.plan;
        let may_have_changed = plan.detector().is_outside() || self.folder.is_from_other_version;
        if may_have_changed && let Some(change) = self.recheck().await? {
            self.engine.dismiss_workers().await;
            return Err(Error::ChangedDetector { folder: self.folder.path().to_owned(), change });
        }
        if self.engine.is_stopped() {
            return Err(Error::StoppedInRecheck(self.folder.path().to_owned()));
        }
        if self.folder.is_from_other_version {
            self.folder.rewrite_journal()?;
        }
        self.folder.withdraw(self.folder.results.hidden_failures())?;
        run_files::write_summary(self.folder.path(), &self.folder.results)?;

        self.retrieve().await?;
        if self.folder.results.has_pairs() && !self.options.ranks_only {
            self.align_controls().await?;
            self.align().await?;
        }
        if !self.engine.is_stopped() {
            self.engine.dismiss_workers().await;
        }
        Ok(())
    }

    /// Does a few finished pairs again, and describes one whose result is not the stored one.
    async fn recheck(&mut self) -> Result<Option<String>, Error> {
        let results = &self.folder.results;
        let tasks = recheck::tasks_to_redo(results);
        if tasks.is_empty() || self.options.is_nondeterministic {
            return Ok(None);
        }
        let (workload, mut outcomes) = (self.workload(Stage::Recheck, tasks), Vec::new());
        self.engine.run(workload, Arc::clone(&self.folder.journal), |recorded| outcomes.extend(recorded)).await?;
        outcomes.sort_by_key(|&(task, _)| task);
        Ok(outcomes.iter().find_map(|(task, outcome)| {
            let (pair, stored) = (results.pair(task.number()), results.found(task.number())?);
            match outcome.found() {
                Some(found) => {
                    (!recheck::agree(stored, found)).then(|| format!("it now finds something else in `{pair}`"))
                }
                None => Some(format!("it now fails on `{pair}`: {}", outcome.error()?)),
            }
        }))
    }

    async fn retrieve(&mut self) -> Result<(), Error> {
        let Results { plan, rankings: None, .. } = &self.folder.results else { return Ok(()) };
        let Some((listed, top)) = plan.subset.documents.as_ref().zip(plan.top) else { return Ok(()) };
        let retrieval = Retrieval::new(listed, &self.documents, top, self.options.retrieval_bytes);
        let (journal, mut failure) = (&self.folder.journal, None);
        let keep_failure = |recorded: Vec<(_, Outcome)>| {
            failure = recorded.iter().find_map(|(_, outcome)| outcome.error().map(str::to_owned)).or(failure.take());
        };
        self.engine.run(retrieval.workload(journal)?, Arc::clone(journal), keep_failure).await?;
        if self.engine.is_stopped() {
            return Ok(());
        }
        // A task that was set aside may have had a late result, so the journal decides.
        let rankings = retrieval.rank(journal).map_err(|error| failure.map_or(error, Error::Retrieval))?;
        self.folder.results = Results::new(plan.clone(), Some(rankings));
        self.folder.rewrite_journal()?;
        run_files::write_summary(self.folder.path(), &self.folder.results)
    }

    async fn align_controls(&mut self) -> Result<(), Error> {
        let Results { plan, pairs, controls, .. } = &mut self.folder.results;
        let is_open = |&control: &usize| controls[control].as_ref().and_then(Outcome::found).is_none();
        let open: Vec<usize> = (0..controls.len()).filter(is_open).collect();
        if open.is_empty() || pairs.is_empty() || self.options.is_nondeterministic {
            return Ok(());
        }
        let workload =
            Workload::of_pairs(Stage::Control, &plan.control_pairs, 1, open, &self.documents, self.options.batching);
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
            done_before: done.len(),
            may_give_up: results.plan.detector().is_outside() && done.is_empty(),
            ..self.workload(Stage::Alignment, open)
        };
        let mut writer = DetectionWriter::new(self.folder.path(), results)?;
        writer.add(results, done.into_iter());

        let results = &mut self.folder.results;
        let keep = |recorded: Vec<(TaskId, Outcome)>| {
            let tasks: Vec<usize> = recorded.iter().map(|(task, _)| task.number()).collect();
            recorded.into_iter().for_each(|(task, outcome)| results.outcomes[task.number()] = Some(outcome));
            writer.add(results, tasks.into_iter());
        };
        self.engine.run(workload, Arc::clone(&self.folder.journal), keep).await?;
        self.folder.withdraw(self.folder.results.hidden_failures())?;
        writer.finish(&self.folder.results)?;

        // The file may be a mere log, so the detections decide whether the detector has changed.
        if (self.options.is_edited)()
            && let Some(change) = self.recheck().await?
        {
            self.folder.set_all_aside("the detector was edited during the run")?;
            self.engine.dismiss_workers().await;
            return Err(Error::EditedDuringRun(change));
        }
        run_files::write_summary(self.folder.path(), &self.folder.results)
    }

    fn workload(&self, stage: Stage, tasks: Vec<usize>) -> Workload {
        let Results { plan, pairs, .. } = &self.folder.results;
        Workload::of_pairs(stage, pairs, plan.setting_count(), tasks, &self.documents, self.options.batching)
    }
}
