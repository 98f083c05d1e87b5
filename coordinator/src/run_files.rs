//! The plain files of a run folder, which are all written from its results. A grid has none.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Sender};
use std::thread::{self, JoinHandle};

use plagbench_corpora::detections::{Repair, to_xml};
use plagbench_corpora::run::{
    COLLECTIONS_FILE, DETECTIONS_FOLDER, FINDINGS_FILE, MANIFEST_FILE, PAIRS_FILE, PairRow, SCORES_FILE, own_words,
};
use plagbench_corpora::{write_file, xml_names};

use crate::error::AtPath;
use crate::{Error, Outcome, Results};

pub(crate) fn write(path: &Path, contents: &[u8]) -> Result<(), Error> {
    write_file(path, contents).at(path)
}

/// Writes the files that say what the run is and how far it has come, and removes the tables that this outdates.
pub(crate) fn write_summary(folder: &Path, results: &Results) -> Result<(), Error> {
    if results.plan.is_grid() {
        return Ok(());
    }
    [SCORES_FILE, FINDINGS_FILE].iter().try_for_each(|name| remove(&folder.join(name)))?;
    // This comes before `run.json`, so that whatever looks like a run folder says which pairs it lacks.
    write(&folder.join(PAIRS_FILE), &PairRow::to_csv((0..results.outcomes.len()).map(|task| row(results, task))))?;
    if let Some(collections) = &results.plan.collections {
        write(&folder.join(COLLECTIONS_FILE), collections.to_json().as_bytes())?;
    }
    write(&folder.join(MANIFEST_FILE), results.manifest(0).to_json().as_bytes())
}

pub(crate) fn remove_detections(
    folder: &Path,
    results: &Results,
    mut tasks: impl Iterator<Item = usize>,
) -> Result<(), Error> {
    if results.plan.is_grid() {
        return Ok(());
    }
    let names = xml_names(&results.pairs);
    tasks.try_for_each(|task| remove(&folder.join(DETECTIONS_FOLDER).join(&names[task])))
}

fn remove(path: &Path) -> Result<(), Error> {
    match fs::remove_file(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
        outcome => outcome.at(path),
    }
}

fn row(results: &Results, task: usize) -> PairRow {
    let withheld = results
        .edit_during_run
        .as_ref()
        .map(|_| Outcome::SetAside("the detector was edited during the run".to_owned()));
    let (pair, outcome) = (results.pair(task), withheld.as_ref().or(results.outcomes[task].as_ref()));
    let found = outcome.and_then(Outcome::found);
    let detections = found.map(|_| results.detections(task)).unwrap_or_default();
    PairRow {
        susp: pair.susp.clone(),
        src: pair.src.clone(),
        status: Outcome::status(outcome),
        detections: detections.len(),
        seconds: found.map_or(0.0, |found| (found.seconds * 1e6).round() / 1e6),
        error: outcome.and_then(Outcome::error).map(own_words).unwrap_or_default().to_owned(),
        checksum: PairRow::checksum_of(&detections),
        repairs: found.map(|found| found.repairs.clone()).unwrap_or_default(),
    }
}

/// Writes the detection XML on a thread of its own, so that no worker waits for a slow file system.
pub(crate) struct DetectionWriter {
    /// The file name of each task that has not been written yet.
    names: Vec<Option<String>>,
    files: Sender<Vec<(String, String)>>,
    thread: JoinHandle<Result<(), Error>>,
}

impl DetectionWriter {
    pub fn new(folder: &Path, results: &Results) -> Result<Self, Error> {
        let folder: PathBuf = folder.join(DETECTIONS_FOLDER);
        let mut names = Vec::new();
        if !results.plan.is_grid() {
            fs::create_dir_all(&folder).at(&folder)?;
            names.extend(xml_names(&results.pairs).into_iter().map(Some));
        }
        let (files, queue) = mpsc::channel::<Vec<(String, String)>>();
        let write_all =
            move || queue.into_iter().flatten().try_for_each(|(name, xml)| write_xml(&folder.join(name), &xml));
        Ok(Self { names, files, thread: thread::spawn(write_all) })
    }

    /// Queues the files of these tasks. A pair for which a command wrote none may yet turn out to have failed, and waits.
    pub fn add(&mut self, results: &Results, tasks: impl Iterator<Item = usize>) {
        let is_sure =
            |&task: &usize| results.found(task).is_some_and(|found| !found.repairs.contains_key(&Repair::MissingFile));
        self.queue(results, tasks.filter(is_sure));
    }

    /// Writes all that is left, and waits until it is written.
    pub fn finish(mut self, results: &Results) -> Result<(), Error> {
        self.queue(results, (0..results.outcomes.len()).filter(|&task| results.found(task).is_some()));
        drop(self.files);
        self.thread.join().expect("writing files does not panic")
    }

    fn queue(&mut self, results: &Results, tasks: impl Iterator<Item = usize>) {
        let file = |task: usize| {
            let name = self.names.get_mut(task)?.take()?;
            let detections = results.detections(task);
            // Most candidates of a search come to nothing.
            (!results.plan.is_search() || !detections.is_empty())
                .then(|| (name, to_xml(results.pair(task), &detections)))
        };
        // The thread ends early only with an error, which `finish` reports.
        let _ = self.files.send(tasks.filter_map(file).collect());
    }
}

fn write_xml(path: &Path, xml: &str) -> Result<(), Error> {
    match File::create_new(path) {
        Ok(mut file) => file.write_all(xml.as_bytes()).inspect_err(|_| drop(fs::remove_file(path))).at(path),
        Err(_) if fs::read(path).is_ok_and(|stored| stored == xml.as_bytes()) => Ok(()),
        // A crash may have cut the file short, or someone may have edited it.
        Err(_) => write(path, xml.as_bytes()),
    }
}
