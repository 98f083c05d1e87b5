//! Writes an output file so that a failure never damages the file that was there.

use std::fs;
use std::io::{self, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

/// Replaces `path` with `contents` in one step, and creates its folder if that is missing.
///
/// The contents go to a hidden file beside it, which takes its name once they are all on the disk. A file that was
/// there keeps its permissions, and a symbolic link keeps pointing at it.
pub fn write_file(path: &Path, contents: &[u8]) -> io::Result<()> {
    let earlier = fs::metadata(path).ok();
    // A device or a pipe, such as `/dev/stdout`, has no contents to lose, and must not be replaced by a file.
    if earlier.as_ref().is_some_and(|earlier| !earlier.is_file()) {
        return fs::write(path, contents);
    }
    let path = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
    let folder = path.parent().unwrap_or(&path);
    fs::create_dir_all(folder)?;
    // The umask narrows these permissions, as it does for any new file.
    let for_all = fs::Permissions::from_mode(0o666);
    let mut draft = tempfile::Builder::new().prefix(".draft-").permissions(for_all).tempfile_in(folder)?;
    let file = draft.as_file_mut();
    earlier.map_or(Ok(()), |earlier| file.set_permissions(earlier.permissions()))?;
    file.write_all(contents)?;
    file.sync_all()?;
    Ok(draft.persist(&path).map(drop)?)
}
