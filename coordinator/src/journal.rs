//! The durable record of a run: its plan, and an outcome per task. All else in a run folder is derived from it.
//!
//! redb suits network file systems: it is one file, used through plain reads, writes and `fsync`, with no memory map.

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};

use plagbench_corpora::run::FORMAT_VERSION;
use redb::backends::InMemoryBackend;
use redb::{Database, ReadableDatabase, ReadableTable, StorageBackend, TableDefinition};
use serde::de::DeserializeOwned;

use crate::error::AtPath;
use crate::{Error, Outcome, Plan, TaskId};

pub(crate) const JOURNAL_FILE: &str = "journal.redb";
/// Apart from redb's own lock, because it must be held before the journal exists, and because redb
/// goes on unlocked on a file system without locks.
pub(crate) const LOCK_FILE: &str = "journal.lock";

/// JSON values under the keys `format`, `run`, `starts` and `plan`.
const HEAD: TableDefinition<&str, &[u8]> = TableDefinition::new("head");
/// A JSON [`Outcome`] per task.
const OUTCOMES: TableDefinition<u32, &[u8]> = TableDefinition::new("outcomes");

/// redb's default of 1 GiB would let the coordinator grow with the run.
const CACHE_BYTES: usize = 16 << 20;

type Fallible<T> = Result<T, Box<dyn std::error::Error + Send + Sync>>;

pub struct Journal {
    path: PathBuf,
    database: Database,
    plan: Plan,
    run: String,
}

/// A journal's plan, and an outcome for each task that has one.
pub(crate) struct Contents {
    pub plan: Plan,
    pub outcomes: Vec<Option<Outcome>>,
}

impl Journal {
    /// Writes a journal without outcomes to `path`.
    pub(crate) fn create(path: &Path, plan: &Plan, run: &str) -> Result<(), Error> {
        let create = || -> Fallible<()> {
            let database = Database::create(path)?;
            let transaction = database.begin_write()?;
            let mut head = transaction.open_table(HEAD)?;
            head.insert("format", &*serde_json::to_vec(&FORMAT_VERSION)?)?;
            head.insert("run", &*serde_json::to_vec(run)?)?;
            head.insert("starts", &*serde_json::to_vec(&0)?)?;
            head.insert("plan", &*serde_json::to_vec(plan)?)?;
            drop(head);
            transaction.open_table(OUTCOMES)?;
            transaction.commit()?;
            Ok(database.close()?)
        };
        create().at(path)
    }

    /// Opens the journal in `folder`, and recovers it if its coordinator was killed.
    pub(crate) fn open(folder: &Path) -> Result<Self, Error> {
        let path = folder.join(JOURNAL_FILE);
        checked_copy(&path)?;
        let database = Database::builder().set_cache_size(CACHE_BYTES).open(&path).at(&path)?;
        let plan = read_plan(&database, &path)?;
        let run = read_head(&database, "run").at(&path)?;
        Ok(Self { path, database, plan, run })
    }

    /// Reads the journal in `folder`. It is not written to.
    pub(crate) fn read(folder: &Path) -> Result<Contents, Error> {
        let path = folder.join(JOURNAL_FILE);
        if !path.is_file() {
            return Err(Error::NoJournal(folder.to_owned()));
        }
        let lock = File::open(folder.join(LOCK_FILE));
        if lock.as_ref().is_ok_and(|lock| matches!(lock.try_lock_shared(), Err(TryLockError::WouldBlock))) {
            return Err(Error::Locked(folder.to_owned()));
        }
        let database = checked_copy(&path)?;
        let plan = read_plan(&database, &path)?;
        let outcomes = read_outcomes(&database, plan.task_count()).at(&path)?;
        Ok(Contents { plan, outcomes })
    }

    pub fn plan(&self) -> &Plan {
        &self.plan
    }

    /// A random name that the run keeps when it is resumed.
    pub fn run(&self) -> &str {
        &self.run
    }

    /// The outcome of every task, where it has one.
    pub fn outcomes(&self) -> Result<Vec<Option<Outcome>>, Error> {
        read_outcomes(&self.database, self.plan.task_count()).at(&self.path)
    }

    /// Counts one more start of a coordinator, and gives the count.
    pub(crate) fn count_start(&self) -> Result<u32, Error> {
        let count = || -> Fallible<u32> {
            let starts = read_head::<u32>(&self.database, "starts")? + 1;
            let transaction = self.database.begin_write()?;
            transaction.open_table(HEAD)?.insert("starts", &*serde_json::to_vec(&starts)?)?;
            transaction.commit()?;
            Ok(starts)
        };
        count().at(&self.path)
    }

    /// Returns once all of `outcomes` are on disk.
    pub(crate) fn record(&self, outcomes: &[(TaskId, Outcome)]) -> Result<(), Error> {
        let record = || -> Fallible<()> {
            let transaction = self.database.begin_write()?;
            let mut table = transaction.open_table(OUTCOMES)?;
            for (task, outcome) in outcomes {
                table.insert(task.0, &*serde_json::to_vec(outcome)?)?;
            }
            drop(table);
            Ok(transaction.commit()?)
        };
        record().at(&self.path)
    }
}

/// The journal in memory, with every checksum tried. redb trusts a file that was closed cleanly, and may panic on one
/// that was damaged since.
fn checked_copy(path: &Path) -> Result<Database, Error> {
    let bytes = fs::read(path).at(path)?;
    let check = || -> Fallible<Database> {
        let copy = InMemoryBackend::new();
        copy.set_len(bytes.len() as u64)?;
        copy.write(0, &bytes)?;
        let mut database = Database::builder().set_cache_size(CACHE_BYTES).create_with_backend(copy)?;
        database.check_integrity()?;
        read_head::<u32>(&database, "format")?;
        Ok(database)
    };
    let cause = match std::panic::catch_unwind(check) {
        Ok(Ok(database)) => return Ok(database),
        Ok(Err(error)) => error.to_string(),
        Err(_) => "redb gave up on it".to_owned(),
    };
    Err(Error::Damaged { path: path.to_owned(), cause })
}

fn read_head<T: DeserializeOwned>(database: &Database, key: &str) -> Fallible<T> {
    let head = database.begin_read()?.open_table(HEAD)?;
    let value = head.get(key)?.ok_or_else(|| format!("it has no `{key}`"))?;
    Ok(serde_json::from_slice(value.value())?)
}

fn read_plan(database: &Database, path: &Path) -> Result<Plan, Error> {
    match read_head(database, "format").at(path)? {
        FORMAT_VERSION => read_head(database, "plan").at(path),
        found => Err(Error::Format { path: path.to_owned(), found }),
    }
}

fn read_outcomes(database: &Database, task_count: usize) -> Fallible<Vec<Option<Outcome>>> {
    let mut outcomes = vec![None; task_count];
    for row in database.begin_read()?.open_table(OUTCOMES)?.iter()? {
        let (task, outcome) = row?;
        let slot = outcomes.get_mut(task.value() as usize).ok_or("it has an outcome outside its plan")?;
        *slot = Some(serde_json::from_slice(outcome.value())?);
    }
    Ok(outcomes)
}
