//! Keeps what a failing detector printed. That may hold a key, so it lies beside the run folder, for its owner alone.

use std::fs::{File, Permissions};
use std::io::{self, Write};
use std::os::unix::fs::{OpenOptionsExt, PermissionsExt};
use std::path::{Path, PathBuf};

use plagbench_corpora::Pair;
use plagbench_corpora::run::own_words;

use crate::Outcome;

/// The file for the output of the detector of the run in `folder`.
pub fn detector_log(folder: &Path) -> PathBuf {
    let folder = folder.file_name().map_or_else(|| folder.canonicalize().unwrap_or_default(), |_| folder.to_owned());
    folder.with_added_extension("detector.log")
}

/// Adds what `outcome` quotes of the detector, if anything. The run goes on if the file cannot be written.
pub(crate) fn append(folder: &Path, pair: &Pair, outcome: &Outcome) {
    let text = match outcome {
        Outcome::SetAside(error) if own_words(error) != error => error.clone(),
        Outcome::Done(found) if !found.output.is_empty() => format!("no file was written\n{}", found.output),
        _ => return,
    };
    let write = || -> io::Result<()> {
        let mut file = File::options().create(true).append(true).mode(0o600).open(detector_log(folder))?;
        file.set_permissions(Permissions::from_mode(0o600))?;
        writeln!(file, "{pair}: {text}\n")
    };
    let _ = write();
}
