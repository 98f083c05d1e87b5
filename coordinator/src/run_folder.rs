//! A run's folder: claiming it for a plan, and keeping its journal.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::credentials::random_token;
use crate::error::AtPath;
use crate::journal::{DRAFT_FILE, JOURNAL_FILE, Journal};
use crate::{Error, Outcome, Plan, Results, Stage, TaskId, differences, renewal, retrieval, run_files};

/// This lock is apart from redb's own, because it must be held before the journal exists, and because redb
/// goes on unlocked on a file system without locks.
const LOCK_FILE: &str = "journal.lock";

pub struct RunFolder {
    path: PathBuf,
    pub(crate) journal: Arc<Journal>,
    pub(crate) results: Results,
    /// The journal on disk is another version's, and is to be rewritten once its results have been rechecked.
    pub(crate) is_from_other_version: bool,
    /// What differs from the search that the folder held, if it was taken over.
    pub(crate) renewal: Option<String>,
    _lock: File,
}

impl RunFolder {
    /// Takes `path` for `plan`. It must be new, empty, or hold the same run or an earlier state of the same search.
    pub fn claim(path: &Path, mut plan: Plan) -> Result<Self, Error> {
        refuse_strangers(path)?;
        fs::create_dir_all(path).at(path)?;
        let lock = lock(path)?;
        let folder = |journal, results, is_from_other_version| Self {
            path: path.to_owned(),
            journal: Arc::new(journal),
            results,
            is_from_other_version,
            renewal: None,
            _lock: lock,
        };
        let anew =
            |results: Results| Journal::create(path, &results, &random_token()?, 0).map(|journal| (journal, results));
        if !path.join(JOURNAL_FILE).try_exists().at(path)? {
            let (journal, results) = anew(Results::new(plan))?;
            return Ok(folder(journal, results, false));
        }

        let (journal, mut stored) = Journal::open(path)?;
        let renewal = renewal::difference(&stored.plan, &plan);
        let compare = if renewal.is_some() { differences::of_settings } else { differences::of_plans };
        let mut differences = compare(&stored.plan, &plan);
        differences.extend(differences::of_shards(&stored.plan, &plan));
        if !differences.is_empty() {
            return Err(Error::OtherRun { folder: path.to_owned(), differences });
        }
        let files = differences::changed_files(&stored.plan, &plan);
        if !files.is_empty() && (stored.has_any_result() || !stored.earlier.is_empty()) {
            return Err(Error::EditedFiles { folder: path.to_owned(), files });
        }
        let is_from_other_version = stored.plan.program_version != plan.program_version || journal.is_outdated()?;
        if renewal.is_some() {
            // Format 2 has no digests, and is taken over only for the same texts.
            stored.plan.digests = stored.plan.digests.take().or_else(|| plan.digests.clone());
            run_files::remove_detections(path, &stored, 0..stored.outcomes.len())?;
            retrieval::remove_results(path)?;
            let (journal, results) =
                anew(Results { earlier: renewal::earlier_results(&stored), ..Results::new(plan) })?;
            return Ok(Self { renewal, ..folder(journal, results, is_from_other_version) });
        }
        if stored.candidates.is_some() {
            // The stored pairs stay, so the plan goes on saying how they were chosen.
            plan.search = stored.plan.search;
        } else if stored.plan.search != plan.search {
            retrieval::remove_results(path)?;
        }
        if !files.is_empty() {
            // A detector that never worked may be mended, as nothing of its old version is kept.
            let (journal, results) = anew(Results::new(plan).with_candidates(stored.candidates))?;
            return Ok(folder(journal, results, false));
        }
        if is_from_other_version {
            stored.controls = vec![None; plan.control_pairs.len()];
            stored.plan = plan;
        } else {
            (stored.plan.collections, stored.plan.search) = (plan.collections, plan.search);
        }
        Ok(folder(journal, stored, is_from_other_version))
    }

    /// Reads the run in `path`, on which no coordinator may be working.
    pub fn read(path: &Path) -> Result<Results, Error> {
        let lock = File::open(path.join(LOCK_FILE));
        if lock.as_ref().is_ok_and(|lock| matches!(lock.try_lock_shared(), Err(TryLockError::WouldBlock))) {
            return Err(Error::Locked(path.to_owned()));
        }
        Journal::read(path)
    }

    /// Whether `path` holds a run of `plan` that was interrupted, and that no coordinator has taken up.
    pub fn is_interrupted(path: &Path, plan: &Plan) -> bool {
        Self::read(path).is_ok_and(|stored| stored.plan == *plan && !stored.is_finished())
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn results(&self) -> &Results {
        &self.results
    }

    /// A random name that the run keeps when it is resumed.
    pub fn run(&self) -> &str {
        self.journal.run()
    }

    /// Replaces the file `name` in one step.
    pub fn write(&self, name: &str, contents: &[u8]) -> Result<(), Error> {
        run_files::write(&self.path.join(name), contents)
    }

    /// Writes the journal anew from the results, in today's format.
    pub(crate) fn rewrite_journal(&mut self) -> Result<(), Error> {
        self.journal = Arc::new(Journal::create(&self.path, &self.results, self.run(), self.journal.starts()?)?);
        self.is_from_other_version = false;
        Ok(())
    }

    /// Gives these tasks other outcomes, and removes their files. Copied elsewhere, those would pass for results.
    pub(crate) fn withdraw(&mut self, outcomes: Vec<(usize, Outcome)>) -> Result<(), Error> {
        if outcomes.is_empty() {
            return Ok(());
        }
        run_files::remove_detections(&self.path, &self.results, outcomes.iter().map(|&(task, _)| task))?;
        let outcomes =
            Vec::from_iter(outcomes.into_iter().map(|(task, outcome)| (TaskId::new(Stage::Alignment, task), outcome)));
        self.journal.record(Stage::Alignment, &outcomes)?;
        outcomes.into_iter().for_each(|(task, outcome)| self.results.outcomes[task.number()] = Some(outcome));
        Ok(())
    }

    /// Withdraws every result, for a run whose detector turns out not to have worked.
    pub fn set_all_aside(&mut self, error: &str) -> Result<(), Error> {
        self.withdraw(
            (0..self.results.outcomes.len()).map(|task| (task, Outcome::SetAside(error.to_owned()))).collect(),
        )?;
        run_files::write_summary(&self.path, &self.results)
    }
}

/// Refuses a folder that has no journal but holds something that we did not put there.
fn refuse_strangers(folder: &Path) -> Result<(), Error> {
    let entries = match fs::read_dir(folder) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(()),
        entries => entries.at(folder)?,
    };
    let names: Vec<_> =
        entries.map(|entry| entry.map(|entry| entry.file_name())).collect::<Result<_, _>>().at(folder)?;
    if names.iter().any(|name| name == JOURNAL_FILE) {
        return Ok(());
    }
    match names.iter().filter(|&name| name != LOCK_FILE && name != DRAFT_FILE).min() {
        Some(name) => Err(Error::Occupied { folder: folder.to_owned(), name: name.to_string_lossy().into_owned() }),
        None => Ok(()),
    }
}

fn lock(folder: &Path) -> Result<File, Error> {
    let path = folder.join(LOCK_FILE);
    let file = File::options().create(true).append(true).open(&path).at(&path)?;
    match file.try_lock() {
        Ok(()) => Ok(file),
        Err(TryLockError::WouldBlock) => Err(Error::Locked(folder.to_owned())),
        Err(TryLockError::Error(cause)) => Err(format!("its file system gives no lock: {cause}")).at(&path),
    }
}
