//! Anyone's detections, in XML or JSON Lines: finding them, reading them, and writing our own.

mod claims;
mod json;
mod output;
mod reconcile;
mod repairs;
mod resolve;
mod write;

use std::path::{Path, PathBuf};

pub use json::from_json;
pub use output::{PairOutput, read_output};
pub use repairs::{Repair, RepairCounts, Repairs};
pub use resolve::Resolved;
pub use write::to_xml;

use crate::feature::PanFeature;
use crate::file_name::{self, is_json_lines};
use crate::run::{DETECTIONS_FOLDER, MANIFEST_FILE, Manifest, PAIRS_FILE, PairRow};
use crate::tree::FileTree;
use crate::xml::{self, AnnotationFile};
use crate::{Encoding, Error, ErrorKind};

/// One system's detections, as written.
pub struct Detections {
    root: PathBuf,
    submissions: Vec<Submission>,
    manifest: Option<Manifest>,
    pair_rows: Vec<PairRow>,
}

/// One XML file, or one line of JSON Lines.
struct Submission {
    /// The path from the root.
    name: String,
    /// What to call it in an error.
    path: PathBuf,
    content: DetectionContent,
}

enum DetectionContent {
    /// `None` for an empty file.
    Xml(Option<AnnotationFile>),
    Json {
        id: String,
        features: Vec<PanFeature>,
    },
}

impl Detections {
    /// Opens a run folder, a JSON Lines file, or a folder or zip of detection XML or of JSON Lines files.
    pub fn open(path: &Path, encoding: Option<Encoding>) -> Result<Self, Error> {
        let mut tree = match run_around(path) {
            Some(run) => run,
            None => FileTree::open(path)?,
        };
        if !tree.files.keys().any(|name| file_name::has_extension(name, "xml")) {
            tree.open_zips()?;
        }
        let (mut manifest, mut pair_rows) = (None, Vec::new());
        if let Some(run) = run_folder(&tree)? {
            tree = tree.subtree(&run);
            manifest = Some(tree.files[MANIFEST_FILE].read(|bytes| Manifest::parse(&bytes))?);
            if let Some(file) = tree.files.get(PAIRS_FILE) {
                pair_rows = file.read(|bytes| PairRow::parse_all(&bytes))?;
            }
            tree = tree.subtree(&format!("{DETECTIONS_FOLDER}/"));
        }
        let mut submissions = Vec::new();
        for (name, file) in tree.files.iter().filter(|(name, _)| file_name::has_extension(name, "xml")) {
            let content = DetectionContent::Xml(file.read(|bytes| xml::parse(&bytes, encoding))?);
            submissions.push(Submission { name: name.clone(), path: file.path.clone(), content });
        }
        // Beside XML, a JSON Lines file is more likely a log.
        if submissions.is_empty() {
            for (name, file) in tree.files.iter().filter(|(name, _)| is_json_lines(name)) {
                submissions.extend(json::read_lines(name, file, encoding)?);
            }
        }
        // A search that found nothing has no XML, and its other files say so.
        if submissions.is_empty() && manifest.is_none() {
            return Err(ErrorKind::NoDetections.at(path));
        }
        Ok(Self { root: tree.root, submissions, manifest, pair_rows })
    }

    /// Present for a run folder.
    pub fn manifest(&self) -> Option<&Manifest> {
        self.manifest.as_ref()
    }
}

/// A run's `detections` folder stands for the run, so that its selection and its checks still hold.
fn run_around(path: &Path) -> Option<FileTree> {
    let path = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    let run = path.parent().filter(|_| path.ends_with(DETECTIONS_FOLDER))?;
    // A path into a zip is no folder, and has to be opened to be seen.
    let may_be_run = !run.is_dir() || run.join(MANIFEST_FILE).is_file();
    may_be_run.then(|| FileTree::open(run).ok())?.filter(|tree| tree.files.contains_key(MANIFEST_FILE))
}

/// The run folder in `tree`. A `run.json` with XML right beside it is some other program's.
fn run_folder(tree: &FileTree) -> Result<Option<String>, Error> {
    let names = || tree.files.keys().map(|name| file_name::split(name));
    let xml_folders = || names().filter(|(_, name)| file_name::has_extension(name, "xml")).map(|(folder, _)| folder);
    let runs = names().filter(|&(run, name)| name == MANIFEST_FILE && xml_folders().all(|folder| folder != run));
    let mut systems: Vec<&str> = runs.map(|(run, _)| run).collect();
    let Some(&run) = systems.first() else { return Ok(None) };
    systems
        .extend(xml_folders().filter(|folder| !systems.iter().any(|run| folder.starts_with(run))).collect::<Vec<_>>());
    systems.dedup();
    if systems.len() > 1 {
        return Err(
            ErrorKind::SeveralSystems(systems.iter().map(|folder| tree.path_of(folder)).collect()).at(&tree.root)
        );
    }
    Ok(Some(run.to_owned()))
}
