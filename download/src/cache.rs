//! The program's own cache folder, and files that appear in a cache whole or not at all.

use std::fs::{self, Permissions};
use std::io::{self, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

/// The hub's own client ends the names of its drafts in the same way.
pub(crate) const DRAFT_SUFFIX: &str = ".incomplete";

/// `PLAGBENCH_CACHE`, or else `plagbench` in the user's cache folder.
pub fn folder() -> Option<PathBuf> {
    let chosen = std::env::var_os("PLAGBENCH_CACHE").filter(|folder| !folder.is_empty());
    chosen.map(PathBuf::from).or_else(|| dirs::cache_dir().map(|folder| folder.join("plagbench")))
}

/// Writes a file so that other processes see all of it or nothing.
pub fn write(path: &Path, contents: &[u8]) -> io::Result<()> {
    let mut draft = draft(path)?;
    draft.write_all(contents)?;
    publish(draft, path)
}

/// A new file beside `path`, whose name begins with that of `path`.
pub(crate) fn draft(path: &Path) -> io::Result<NamedTempFile> {
    let folder = folder_of(path);
    fs::create_dir_all(folder)?;
    let prefix = format!("{}.", path.file_name().unwrap_or_default().display());
    // A group may share the cache, so the umask alone decides who can read the file.
    let for_all = Permissions::from_mode(0o666);
    tempfile::Builder::new().prefix(&prefix).suffix(DRAFT_SUFFIX).permissions(for_all).tempfile_in(folder)
}

pub(crate) fn publish(draft: NamedTempFile, path: &Path) -> io::Result<()> {
    draft.as_file().sync_all()?;
    Ok(draft.persist(path).map(drop)?)
}

pub(crate) fn folder_of(path: &Path) -> &Path {
    path.parent().expect("a file in a cache has a folder")
}
