//! The files of a run folder that say what was run and how each pair fared.

mod manifest;
mod pair_rows;
mod shard;

use std::path::PathBuf;

pub use manifest::{Detector, FORMAT_VERSION, Manifest};
pub use pair_rows::{PairRow, Status};
pub use shard::Shard;

pub const MANIFEST_FILE: &str = "run.json";
pub const PAIRS_FILE: &str = "pairs.csv";
pub const SCORES_FILE: &str = "scores.csv";
pub const DETECTIONS_FOLDER: &str = "detections";

/// Why a run folder cannot be read.
#[derive(Debug, thiserror::Error)]
pub enum RunError {
    #[error("{}: {cause}", path.display())]
    Unreadable { path: PathBuf, cause: String },
    #[error("{} has format version {found}, but this plagbench reads up to {FORMAT_VERSION}: use a newer plagbench", path.display())]
    TooNew { path: PathBuf, found: u32 },
}

impl RunError {
    fn unreadable(path: &std::path::Path, cause: impl ToString) -> Self {
        Self::Unreadable { path: path.to_owned(), cause: cause.to_string() }
    }
}
