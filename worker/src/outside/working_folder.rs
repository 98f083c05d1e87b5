//! A detector's working folder: it shows the files of the folder in which the run was started, and keeps what the
//! detector writes apart from that folder and from other copies of the detector.
//!
//! Folders are recreated and small files are copied, so that a detector may also overwrite what an earlier run by hand
//! left behind. This happens at every start, so whatever exceeds a small budget is a symbolic link instead.

use std::collections::VecDeque;
use std::ffi::OsString;
use std::fs::{self, DirEntry, File, Metadata};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Path, PathBuf};
use std::{env, io};

/// The environment variable that lists, as `PATH` does, what detectors are not shown: the corpus, with its truth.
pub const WITHHELD_VARIABLE: &str = "PLAGBENCH_WITHHELD";

/// How many entries the recreated subfolders may have in all.
const MAX_ENTRIES: usize = 500;
const MAX_COPIED_BYTES: u64 = 16 << 20;

/// Mirrors the current folder below `root`, and returns the path of the mirror.
pub(super) fn create(root: &Path) -> io::Result<PathBuf> {
    let withheld = env::var_os(WITHHELD_VARIABLE).unwrap_or_default();
    // PAN 2025 keeps the truth in a folder beside the corpus.
    let with_truth = |path: PathBuf| {
        ["", "_truth", "_truths"].map(|ending| PathBuf::from(OsString::from_iter([path.as_os_str(), ending.as_ref()])))
    };
    let withheld = env::split_paths(&withheld).filter_map(|path| path.canonicalize().ok());
    let withheld: Vec<PathBuf> = withheld.flat_map(with_truth).collect();
    mirror(&env::current_dir()?, root, &withheld)
}

fn mirror(start: &Path, root: &Path, withheld: &[PathBuf]) -> io::Result<PathBuf> {
    let working_folder = root.join(start.file_name().unwrap_or_default());
    fs::create_dir_all(&working_folder)?;
    let mut mirror = Mirror { root, withheld, entries_left: MAX_ENTRIES, bytes_left: MAX_COPIED_BYTES };
    mirror.fill(&working_folder, list(start, usize::MAX).unwrap_or_default())?;

    // Programs also open paths such as `../data/stop-words.txt`.
    let siblings = start.parent().and_then(|parent| list(parent, MAX_ENTRIES)).unwrap_or_default();
    for (sibling, _) in siblings.iter().filter(|(sibling, _)| sibling.path() != start) {
        if !mirror.is_withheld(&sibling.path()) {
            symlink(sibling.path(), root.join(sibling.file_name()))?;
        }
    }
    Ok(working_folder)
}

/// A folder's entries, the smallest first.
type FolderListing = Vec<(DirEntry, Metadata)>;

/// Gives `None` for a folder that cannot be read or has more than `most` entries.
fn list(folder: &Path, most: usize) -> Option<FolderListing> {
    let entries: Vec<DirEntry> = fs::read_dir(folder).ok()?.flatten().take(most.saturating_add(1)).collect();
    if entries.len() > most {
        return None;
    }
    let described = entries.into_iter().filter_map(|entry| entry.metadata().ok().map(|metadata| (entry, metadata)));
    let mut listing: FolderListing = described.collect();
    listing.sort_by_cached_key(|(entry, metadata)| (metadata.len(), entry.file_name()));
    Some(listing)
}

struct Mirror<'a> {
    root: &'a Path,
    withheld: &'a [PathBuf],
    entries_left: usize,
    bytes_left: u64,
}

impl Mirror<'_> {
    /// Works breadth first, so that the budget goes to the files that a detector is most likely to write.
    fn fill(&mut self, folder: &Path, listing: FolderListing) -> io::Result<()> {
        let mut pending = VecDeque::from([(folder.to_owned(), listing)]);
        while let Some((folder, listing)) = pending.pop_front() {
            for (entry, metadata) in listing {
                let (original, image) = (entry.path(), folder.join(entry.file_name()));
                // The scratch folder itself is in the start folder when that is the one for temporary files.
                if self.is_withheld(&original) || self.root.parent() == Some(&original) {
                    continue;
                }
                // Hidden entries hold keys, which must not be copied, and caches, which are meant to be shared.
                let is_hidden = entry.file_name().as_encoded_bytes().starts_with(b".");
                if metadata.is_dir()
                    && let Some(listing) = self.list_subfolder(&original, is_hidden)
                {
                    fs::create_dir(&image)?;
                    pending.push_back((image, listing));
                } else if is_hidden || !self.copy(&original, &metadata, &image)? {
                    symlink(original, image)?;
                }
            }
        }
        Ok(())
    }

    fn is_withheld(&self, path: &Path) -> bool {
        // A corpus is often a link to a larger disk.
        let target = path.is_symlink().then(|| path.canonicalize().ok()).flatten();
        self.withheld.iter().any(|withheld| withheld == target.as_deref().unwrap_or(path))
    }

    /// Lists a subfolder that is to be recreated.
    fn list_subfolder(&mut self, folder: &Path, is_hidden: bool) -> Option<FolderListing> {
        if self.withheld.iter().any(|withheld| withheld.starts_with(folder)) {
            return list(folder, usize::MAX);
        }
        let listing = if is_hidden { None } else { list(folder, self.entries_left) }?;
        self.entries_left -= listing.len();
        Some(listing)
    }

    /// Copies a small file that could be overwritten, and tells whether it was one.
    fn copy(&mut self, original: &Path, metadata: &Metadata, image: &Path) -> io::Result<bool> {
        // A program finds its libraries by its real path, so it stays where it is.
        let is_program = metadata.permissions().mode() & 0o111 != 0;
        if !metadata.is_file() || is_program || metadata.len() > self.bytes_left {
            return Ok(false);
        }
        let Ok(mut source) = File::open(original) else { return Ok(false) };
        let mut copy = File::create_new(image)?;
        io::copy(&mut source, &mut copy)?;
        // Caches such as Python's bytecode are valid only while their sources keep their times.
        copy.set_modified(metadata.modified()?)?;
        self.bytes_left -= metadata.len();
        Ok(true)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn write(path: PathBuf, contents: &str) {
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
    }

    #[test]
    fn files_are_found_and_what_is_written_stays_in_the_mirror() {
        let (home, scratch) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
        let start = home.path().join("code");
        let found = ["settings.xml", "tmp/left-over", ".env", "../data/words", "corpora/notes"];
        for name in found.iter().chain(&["corpora/test/truth.xml", "../truth/truth.xml"]) {
            write(start.join(name), name);
        }
        let withheld = [start.join("corpora/test"), home.path().join("truth")];
        let work = mirror(&start, &scratch.path().join("work"), &withheld).unwrap();

        for name in found {
            assert_eq!(fs::read_to_string(work.join(name)).unwrap(), name);
        }
        assert!(!work.join("corpora/test").exists() && !work.join("../truth").exists());
        assert!(work.join(".env").is_symlink());
        for name in ["new", "tmp/new", "tmp/left-over"] {
            fs::write(work.join(name), "written").unwrap();
            assert_ne!(fs::read_to_string(start.join(name)).unwrap_or_default(), "written");
        }
    }

    #[test]
    fn what_exceeds_the_budget_is_linked() {
        let (start, scratch) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
        (0..=MAX_ENTRIES).for_each(|index| write(start.path().join(format!("many/{index}")), ""));
        File::create(start.path().join("model")).unwrap().set_len(MAX_COPIED_BYTES + 1).unwrap();
        let work = mirror(start.path(), &scratch.path().join("work"), &[]).unwrap();
        assert!(work.join("many").is_symlink() && work.join("many/7").is_file());
        assert!(work.join("model").is_symlink() && work.join("model").is_file());
    }
}
