//! The durable record of a run: its plan, and an outcome per task. All else in a run folder is derived from it.
//!
//! redb suits network file systems: it is one file, used through plain reads, writes and `fsync`, with no memory map.
//! Format 1 differs only in what its JSON lacks and in a detector's command line, and format 2 in how it
//! stores a search, so one reader serves all formats.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use plagbench_corpora::run::FORMAT_VERSION;
use plagbench_search::format_2;
use redb::backends::InMemoryBackend;
use redb::{Database, ReadableDatabase, ReadableTable, StorageBackend, TableDefinition, TableError, WriteTransaction};
use serde::de::DeserializeOwned;

use crate::error::AtPath;
use crate::results::Rankings;
use crate::{Error, Outcome, Plan, Results, Stage, TaskId, retrieval};

pub(crate) const JOURNAL_FILE: &str = "journal.redb";
/// A new journal is written here before it takes its name, so that none is ever seen half-written.
pub(crate) const DRAFT_FILE: &str = "journal.draft";

/// The keys `format`, `run`, `starts`, `plan` and `edit` hold JSON, as do a search's `details` and `earlier`. Its
/// `candidates` and `ranked` hold postcard. Format 2 has `rankings` in their place.
const HEAD: TableDefinition<&str, &[u8]> = TableDefinition::new("head");
/// These two hold a JSON [`Outcome`] for each task of the alignment, and for each control pair.
const OUTCOMES: TableDefinition<u32, &[u8]> = TableDefinition::new("outcomes");
const CONTROLS: TableDefinition<u32, &[u8]> = TableDefinition::new("controls");

/// redb's default of 1 GiB would let the coordinator grow with the run.
const CACHE_BYTES: usize = 16 << 20;

type Fallible<T> = Result<T, Box<dyn std::error::Error + Send + Sync>>;

pub(crate) struct Journal {
    path: PathBuf,
    database: Database,
    run: String,
}

impl Journal {
    /// Writes a journal of `results` into `folder`, in the place of any other. `starts` counts the coordinators so far.
    pub fn create(folder: &Path, results: &Results, run: &str, starts: u32) -> Result<Self, Error> {
        let (draft, path) = (folder.join(DRAFT_FILE), folder.join(JOURNAL_FILE));
        let create = || -> Fallible<Database> {
            // A draft that a killed coordinator left may be cut short.
            File::create(&draft)?;
            let database = Database::builder().set_cache_size(CACHE_BYTES).create(&draft)?;
            let transaction = database.begin_write()?;
            write_results(&transaction, results, run, starts)?;
            transaction.commit()?;
            fs::rename(&draft, &path)?;
            File::open(folder)?.sync_all()?;
            Ok(database)
        };
        Ok(Self { database: create().at(&path)?, path, run: run.to_owned() })
    }

    /// Opens the journal in `folder`, and recovers it if its coordinator was killed.
    pub fn open(folder: &Path) -> Result<(Self, Results), Error> {
        let (path, results) = (folder.join(JOURNAL_FILE), Self::read(folder)?);
        let database = Database::builder().set_cache_size(CACHE_BYTES).open(&path).at(&path)?;
        let run = read_head(&database, "run").at(&path)?;
        Ok((Self { path, database, run }, results))
    }

    /// Reads the journal in `folder` without writing to it.
    pub fn read(folder: &Path) -> Result<Results, Error> {
        let path = folder.join(JOURNAL_FILE);
        if !path.is_file() {
            return Err(Error::NoJournal(folder.to_owned()));
        }
        let database = checked_copy(&path)?;
        match read_head(&database, "format").at(&path)? {
            ..=FORMAT_VERSION => read_results(&database).at(&path),
            found => Err(Error::Format { path, found }),
        }
    }

    /// Whether it is of an earlier format.
    pub fn is_outdated(&self) -> Result<bool, Error> {
        Ok(read_head::<u32>(&self.database, "format").at(&self.path)? < FORMAT_VERSION)
    }

    /// A random name that the run keeps when it is resumed.
    pub fn run(&self) -> &str {
        &self.run
    }

    /// How many coordinators have worked on the run.
    pub fn starts(&self) -> Result<u32, Error> {
        read_head(&self.database, "starts").at(&self.path)
    }

    /// Counts one more start of a coordinator, and gives the count.
    pub fn count_start(&self) -> Result<u32, Error> {
        let starts = self.starts()? + 1;
        self.write(|transaction| {
            transaction.open_table(HEAD)?.insert("starts", &*serde_json::to_vec(&starts)?)?;
            Ok(())
        })?;
        Ok(starts)
    }

    /// Returns once the `outcomes` of tasks of `stage` are on disk.
    pub fn record(&self, stage: Stage, outcomes: &[(TaskId, Outcome)]) -> Result<(), Error> {
        let numbered = outcomes.iter().map(|(task, outcome)| (task.number(), outcome));
        match stage {
            // Pairs are rechecked anew at each start.
            Stage::Recheck => Ok(()),
            Stage::Control => self.write(|transaction| write_outcomes(transaction, CONTROLS, numbered)),
            Stage::Alignment => self.write(|transaction| write_outcomes(transaction, OUTCOMES, numbered)),
            Stage::Retrieval => outcomes.iter().try_for_each(|(task, outcome)| match outcome {
                Outcome::Retrieved(result) => {
                    retrieval::store_result(self.path.parent().expect("a journal is in a folder"), *task, result)
                }
                _ => Ok(()),
            }),
        }
    }

    fn write(&self, change: impl FnOnce(&WriteTransaction) -> Fallible<()>) -> Result<(), Error> {
        let write = || -> Fallible<()> {
            let transaction = self.database.begin_write()?;
            change(&transaction)?;
            Ok(transaction.commit()?)
        };
        write().at(&self.path)
    }
}

fn write_results(transaction: &WriteTransaction, results: &Results, run: &str, starts: u32) -> Fallible<()> {
    let mut head = transaction.open_table(HEAD)?;
    head.insert("format", &*serde_json::to_vec(&FORMAT_VERSION)?)?;
    head.insert("run", &*serde_json::to_vec(run)?)?;
    head.insert("starts", &*serde_json::to_vec(&starts)?)?;
    head.insert("plan", &*serde_json::to_vec(&results.plan)?)?;
    if let Some(edit) = &results.edit_during_run {
        head.insert("edit", &*serde_json::to_vec(edit)?)?;
    }
    if results.plan.is_search() {
        head.insert("candidates", &*postcard::to_stdvec(&results.candidates)?)?;
        head.insert("ranked", &*postcard::to_stdvec(&results.rankings)?)?;
        head.insert("details", &*serde_json::to_vec(&results.details)?)?;
        head.insert("earlier", &*serde_json::to_vec(&Vec::from_iter(&results.earlier))?)?;
    }
    for (table, outcomes) in [(OUTCOMES, &results.outcomes), (CONTROLS, &results.controls)] {
        let known = outcomes.iter().enumerate().filter_map(|(task, outcome)| Some((task, outcome.as_ref()?)));
        write_outcomes(transaction, table, known)?;
    }
    Ok(())
}

fn write_outcomes<'a>(
    transaction: &WriteTransaction,
    table: TableDefinition<u32, &[u8]>,
    outcomes: impl Iterator<Item = (usize, &'a Outcome)>,
) -> Fallible<()> {
    let mut table = transaction.open_table(table)?;
    for (task, outcome) in outcomes {
        table.insert(u32::try_from(task)?, &*serde_json::to_vec(outcome)?)?;
    }
    Ok(())
}

/// What only format 2 has in the plan of a search.
#[derive(serde::Deserialize)]
struct Format2Plan {
    top: usize,
}

fn read_results(database: &Database) -> Fallible<Results> {
    let (plan, transaction): (Plan, _) = (read_head(database, "plan")?, database.begin_read()?);
    let (head, mut results) = (transaction.open_table(HEAD)?, Results::new(plan));
    if let Some((candidates, ranked)) = head.get("candidates")?.zip(head.get("ranked")?) {
        results = results.with_candidates(postcard::from_bytes(candidates.value())?);
        results.rankings = postcard::from_bytes(ranked.value())?;
        results.details = read_head(database, "details")?;
        results.earlier = read_head::<Vec<_>>(database, "earlier")?.into_iter().collect();
    } else if let Some(stored) = head.get("rankings")? {
        let (top, (candidates, sources)) =
            (read_head::<Format2Plan>(database, "plan")?.top, format_2::read(stored.value())?);
        results = results.with_candidates(Some(candidates));
        (results.plan.search.top, results.rankings) = (Some(top), Some(Rankings { top, sources }));
    }
    results.edit_during_run = head.get("edit")?.map(|edit| serde_json::from_slice(edit.value())).transpose()?;
    for (table, outcomes) in [(OUTCOMES, &mut results.outcomes), (CONTROLS, &mut results.controls)] {
        let table = match transaction.open_table(table) {
            // Format 1 has no control pairs.
            Err(TableError::TableDoesNotExist(_)) if outcomes.is_empty() => continue,
            table => table?,
        };
        for row in table.iter()? {
            let (task, outcome) = row?;
            let slot = outcomes.get_mut(task.value() as usize).ok_or("it has an outcome outside its plan")?;
            *slot = Some(serde_json::from_slice(outcome.value())?);
        }
    }
    Ok(results)
}

fn read_head<T: DeserializeOwned>(database: &Database, key: &str) -> Fallible<T> {
    let head = database.begin_read()?.open_table(HEAD)?;
    let value = head.get(key)?.ok_or_else(|| format!("it has no `{key}`"))?;
    Ok(serde_json::from_slice(value.value())?)
}

/// The journal in memory, with every checksum tried. redb trusts a file that was closed cleanly, and may panic on one
/// that was damaged since.
fn checked_copy(path: &Path) -> Result<Database, Error> {
    let bytes = fs::read(path).at(path)?;
    let check = move || -> Fallible<Database> {
        let copy = InMemoryBackend::new();
        copy.set_len(bytes.len() as u64)?;
        copy.write(0, &bytes)?;
        drop(bytes);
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
