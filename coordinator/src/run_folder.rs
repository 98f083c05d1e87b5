//! A run's folder: claiming it, and keeping its files in step with its journal.

use std::fs::{self, File, TryLockError};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use plagbench_corpora::run::{DETECTIONS_FOLDER, MANIFEST_FILE, PAIRS_FILE, PairRow, SCORES_FILE};
use plagbench_corpora::{Pair, detections};

use crate::credentials::random_token;
use crate::error::AtPath;
use crate::journal::{JOURNAL_FILE, LOCK_FILE};
use crate::{Error, Journal, Outcome, Plan, TaskId};

/// Where a file is written before it takes its name, so that none is ever seen half-written.
const DRAFT_FILE: &str = "journal.draft";

pub struct RunFolder {
    path: PathBuf,
    journal: Journal,
    _lock: File,
}

impl RunFolder {
    /// Takes `path` for `plan`. It must be new, empty, or hold the same plan.
    pub fn claim(path: &Path, plan: &Plan) -> Result<Self, Error> {
        refuse_strangers(path)?;
        fs::create_dir_all(path).at(path)?;
        let lock = lock(path)?;
        let journal_path = path.join(JOURNAL_FILE);
        if !journal_path.try_exists().at(&journal_path)? {
            let draft = path.join(DRAFT_FILE);
            // One that a killed coordinator left may be cut short.
            File::create(&draft).at(&draft)?;
            Journal::create(&draft, plan, &random_token()?)?;
            fs::rename(&draft, &journal_path).at(&journal_path)?;
            File::open(path).and_then(|folder| folder.sync_all()).at(path)?;
        }
        let journal = Journal::open(path)?;
        let differences = journal.plan().differences(plan);
        if !differences.is_empty() {
            return Err(Error::OtherRun { folder: path.to_owned(), differences });
        }
        Ok(Self { path: path.to_owned(), journal, _lock: lock })
    }

    /// Whether `path` holds a run of `plan` that was interrupted, and that no coordinator has taken up.
    pub fn is_interrupted(path: &Path, plan: &Plan) -> bool {
        Journal::read(path).is_ok_and(|stored| stored.plan == *plan && stored.outcomes.contains(&None))
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn journal(&self) -> &Journal {
        &self.journal
    }

    pub fn plan(&self) -> &Plan {
        self.journal.plan()
    }

    /// Writes every file again from the journal, since a crash may have cut any of them short.
    pub(crate) fn restore(&self, outcomes: &[Option<Outcome>]) -> Result<(), Error> {
        if self.plan().is_grid() {
            return Ok(());
        }
        let scores = self.path.join(SCORES_FILE);
        if scores.exists() {
            fs::remove_file(&scores).at(&scores)?;
        }
        // Before `run.json`, so that whatever looks like a run folder says which pairs it lacks.
        self.write_pairs(outcomes)?;
        self.write(MANIFEST_FILE, self.plan().manifest(0).to_json().as_bytes())?;
        let folder = self.path.join(DETECTIONS_FOLDER);
        fs::create_dir_all(&folder).at(&folder)?;
        let mut recorded =
            self.plan().tasks().zip(outcomes).filter_map(|(task, outcome)| Some((task, outcome.as_ref()?)));
        recorded.try_for_each(|(task, outcome)| self.write_detections(task, outcome))
    }

    /// Withdraws every result, for a run whose detector turns out never to have worked.
    pub fn set_all_aside(&self, error: &str) -> Result<(), Error> {
        let outcomes: Vec<_> = self.plan().tasks().map(|task| (task, Outcome::SetAside(error.to_owned()))).collect();
        self.journal.record(&outcomes)?;
        self.write_pairs(&self.journal.outcomes()?)?;
        // Copied elsewhere, the files would pass for those of a detector that found nothing.
        let mut files = self.plan().subset.entries.iter().map(|entry| self.detections_path(&entry.pair));
        files.try_for_each(|path| if path.exists() { fs::remove_file(&path).at(&path) } else { Ok(()) })
    }

    /// Makes `outcomes` durable, then writes their detection files.
    pub(crate) fn record(&self, outcomes: &[(TaskId, Outcome)]) -> Result<(), Error> {
        self.journal.record(outcomes)?;
        outcomes.iter().try_for_each(|(task, outcome)| self.write_detections(*task, outcome))
    }

    fn write_detections(&self, task: TaskId, outcome: &Outcome) -> Result<(), Error> {
        let Some(found) = outcome.found().filter(|_| !self.plan().is_grid()) else { return Ok(()) };
        let pair = &self.plan().entry(task).pair;
        let path = self.detections_path(pair);
        let xml = detections::to_xml(pair, &found.detections);
        // A file that is right is left alone: a reader must not catch a finished pair half-written.
        if fs::read(&path).is_ok_and(|stored| stored == xml.as_bytes()) {
            return Ok(());
        }
        fs::write(&path, xml).at(&path)
    }

    fn detections_path(&self, pair: &Pair) -> PathBuf {
        self.path.join(DETECTIONS_FOLDER).join(pair.xml_name())
    }

    /// Brings `pairs.csv` up to date with `outcomes`.
    pub(crate) fn write_pairs(&self, outcomes: &[Option<Outcome>]) -> Result<(), Error> {
        if self.plan().is_grid() {
            return Ok(());
        }
        let rows = self.plan().subset.entries.iter().zip(outcomes).map(|(entry, outcome)| {
            let found = outcome.as_ref().and_then(Outcome::found);
            PairRow {
                susp: entry.pair.susp.clone(),
                src: entry.pair.src.clone(),
                status: Outcome::status(outcome),
                detections: found.map_or(0, |found| found.detections.len()),
                seconds: found.map_or(0.0, |found| (found.seconds * 1e6).round() / 1e6),
                error: outcome
                    .as_ref()
                    .and_then(Outcome::error)
                    .or(found.map(|found| &*found.output))
                    .unwrap_or_default()
                    .to_owned(),
                checksum: PairRow::checksum_of(Outcome::detections(outcome)),
                repairs: found.map(|found| found.repairs.clone()).unwrap_or_default(),
            }
        });
        self.write(PAIRS_FILE, &PairRow::to_csv(rows))
    }

    /// Replaces the file `name` in one step.
    pub fn write(&self, name: &str, contents: &[u8]) -> Result<(), Error> {
        let (draft, path) = (self.path.join(DRAFT_FILE), self.path.join(name));
        let write = || -> io::Result<()> {
            let mut file = File::create(&draft)?;
            file.write_all(contents)?;
            file.sync_all()?;
            fs::rename(&draft, &path)
        };
        write().at(&path)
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
