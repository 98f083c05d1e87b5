//! Turns the steps of a search into workloads, and keeps their results in files until the search is done.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use plagbench_corpora::Side;
use plagbench_proto::{self as proto, task::Work};
use plagbench_search::{Candidates, Goal, Ranked, SearchPlan, SearchRequest, SearchStep, Statistics, TaskInput, parts};

use crate::documents::RunDocuments;
use crate::error::AtPath;
use crate::remaining_uses::RemainingUses;
use crate::scheduler::{Batching, Task};
use crate::workload::Workload;
use crate::{Error, Plan, SearchScope, Stage, TaskId, run_files};

/// The folder, within a run's, that has a file for each finished task. These are too large for the journal.
const RESULTS_FOLDER: &str = "search.partial";

pub(crate) struct RetrievalStage {
    search: Arc<SearchPlan>,
    /// The number of each of the plan's suspicious documents.
    wanted: Vec<u32>,
    files: ResultFiles,
}

#[derive(Clone)]
struct ResultFiles {
    folder: PathBuf,
    /// What decides how the search is cut. It is part of each task's id, so a run can be resumed with other settings.
    division: usize,
}

impl RetrievalStage {
    /// `memory_mib` is what one task may take on a worker.
    pub fn new(
        folder: &Path,
        (plan, scope): (&Plan, &SearchScope),
        documents: &RunDocuments,
        goal: Goal,
        memory_mib: u32,
    ) -> Result<Self, Error> {
        let wanted = wanted(plan, documents);
        let (sample, mut fault) = (Statistics::sample(&scope.roles), None);
        // The texts are read one at a time, because the sample may be a thousand books.
        let texts = sample.iter().map_while(|&id| documents.text(id).map_err(|error| fault = Some(error)).ok());
        let statistics = Statistics::new(sample.len(), texts);
        fault.map_or(Ok(()), Err)?;

        let (roles, excluded) = (scope.roles.clone(), scope.rules.excluded.clone());
        let request = SearchRequest {
            roles,
            is_mirrored: scope.is_mirrored,
            excluded,
            goal,
            by_meaning: plan.search.by_meaning,
            wanted: wanted.clone(),
        };
        let memory_mib = memory_mib.min(u16::MAX.into());
        let top = if let Goal::Ranking(top) = goal { 1 + top % ((1 << 18) - 1) } else { 0 };
        Ok(Self {
            search: Arc::new(SearchPlan::new(request, statistics, u64::from(memory_mib) << 20)),
            wanted,
            files: ResultFiles { folder: folder.to_owned(), division: top << 16 | memory_mib as usize },
        })
    }

    /// The tasks of `step` that have no result yet, if there are any.
    pub fn workload(&self, step: SearchStep) -> Option<Workload> {
        let count = self.search.task_count(step);
        let ids = (0..count).map(|number| self.files.task(step, number));
        let open = ids.filter(|&id| !path_of(&self.files.folder, id).exists());
        let tasks = Vec::from_iter(open.map(|id| Task { id, size: 1, group: 0 }));
        if tasks.is_empty() {
            return None;
        }
        let (make_task, files) = (self.search.tasks(step), self.files.clone());
        let work = move |id: TaskId| {
            let task = make_task(id.number() % (1 << ResultFiles::NUMBER_BITS));
            // Without its instructions the task fails, which is right if an input cannot be read.
            let inputs = task.inputs.into_iter().map(|input| files.read(input)).collect::<Result<_, _>>();
            let complete =
                |inputs| proto::Retrieval { instructions: task.instructions.to_vec(), texts: task.texts, inputs };
            Work::Retrieval(inputs.map(complete).unwrap_or_default())
        };
        Some(Workload {
            stage: Stage::Retrieval,
            done_before: count - tasks.len(),
            tasks,
            batching: Batching::Fixed { most_tasks: 1, expected_slots: 1 },
            may_give_up: false,
            // The texts are kept, since some of them are aligned next.
            uses: RemainingUses::default(),
            work: Box::new(work),
        })
    }

    /// Each suspicious document's candidates, once every task has a result.
    pub fn candidates(&self) -> Result<Vec<Candidates>, Error> {
        Ok(self.in_order(self.search.candidates(|input| self.files.read(input))?))
    }

    /// Each suspicious document's ranking, once every task has a result.
    pub fn rankings(&self) -> Result<Vec<Vec<Ranked>>, Error> {
        Ok(self.in_order(self.search.rankings(|input| self.files.read(input))?))
    }

    fn in_order<T: Default>(&self, mut by_number: BTreeMap<u32, T>) -> Vec<T> {
        self.wanted.iter().map(|number| by_number.remove(number).unwrap_or_default()).collect()
    }
}

/// The number of each of the plan's suspicious documents.
pub(crate) fn wanted(plan: &Plan, documents: &RunDocuments) -> Vec<u32> {
    let listed = plan.subset.documents.iter().flat_map(|listed| &listed.suspicious);
    listed.map(|document| documents.id(Side::Susp, &document.name)).collect()
}

impl ResultFiles {
    const NUMBER_BITS: u32 = 25;

    fn task(&self, step: SearchStep, number: usize) -> TaskId {
        TaskId::new(Stage::Retrieval, (self.division << 3 | step as usize) << Self::NUMBER_BITS | number)
    }

    fn read(&self, TaskInput { step, task, part }: TaskInput) -> Result<Vec<u8>, Error> {
        let path = path_of(&self.folder, self.task(step, task));
        File::open(&path).and_then(|file| parts::read(file, part)).at(&path)
    }
}

fn path_of(run_folder: &Path, task: TaskId) -> PathBuf {
    run_folder.join(RESULTS_FOLDER).join(format!("{:x}", task.number()))
}

/// Returns once the task's result is on disk.
pub(crate) fn store_result(run_folder: &Path, task: TaskId, result: &[u8]) -> Result<(), Error> {
    run_files::write(&path_of(run_folder, task), result)
}

pub(crate) fn remove_results(run_folder: &Path) -> Result<(), Error> {
    let folder = run_folder.join(RESULTS_FOLDER);
    match fs::remove_dir_all(&folder) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
        outcome => outcome.at(&folder),
    }
}
