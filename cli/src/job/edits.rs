//! Notices that an outside detector was edited while it ran.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use plagbench_coordinator::Edit;

/// No detector writes such a file as its log or its cache.
const CODE_EXTENSIONS: [&str; 16] =
    ["R", "bash", "cfg", "ini", "jar", "jl", "js", "lua", "pl", "pm", "py", "rb", "sh", "so", "toml", "yaml"];
/// The search for edited modules ends after this many files, the nearest first.
const MOST_FILES: usize = 5000;

/// Compares the digests of the named files `before` the run and `now`, and looks for code near them that is newer than `started`.
pub fn since(started: SystemTime, before: &BTreeMap<String, String>, now: &BTreeMap<String, String>) -> Edit {
    let changed: Vec<&String> =
        before.keys().filter(|&path| now.get(path).is_some_and(|new| *new != before[path])).collect();
    if let Some(path) = changed.iter().find(|path| is_code(Path::new(path))) {
        return Edit::Certain(format!("{path} has changed"));
    }
    let folders = before.keys().filter_map(|path| Path::new(path).canonicalize().ok()?.parent().map(Path::to_owned));
    let folders: BTreeSet<PathBuf> = folders.chain(std::env::current_dir()).collect();
    if changed.is_empty() && !folders.into_iter().any(|folder| has_newer_code(folder, started)) {
        return Edit::None;
    }
    Edit::Possible
}

fn is_code(path: &Path) -> bool {
    path.extension().is_some_and(|extension| CODE_EXTENSIONS.iter().any(|code| extension == *code))
}

fn has_newer_code(folder: PathBuf, started: SystemTime) -> bool {
    let (mut folders, mut seen) = (VecDeque::from([folder]), 0);
    while let Some(folder) = folders.pop_front() {
        // A corpus has thousands of files, and must not use up the search.
        for entry in fs::read_dir(folder).into_iter().flatten().flatten().take(MOST_FILES / 10) {
            let path = entry.path();
            if entry.file_type().is_ok_and(|kind| kind.is_dir())
                && !entry.file_name().as_encoded_bytes().starts_with(b".")
            {
                folders.push_back(path);
            } else if is_code(&path)
                && path.metadata().and_then(|file| file.modified()).is_ok_and(|time| time > started)
            {
                return true;
            }
            seen += 1;
        }
        if seen > MOST_FILES {
            break;
        }
    }
    false
}
