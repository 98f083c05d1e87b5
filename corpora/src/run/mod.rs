//! The files of a run folder that say what was run and how each pair fared.

mod collections;
mod details;
mod detector;
mod found;
mod manifest;
mod pair_rows;
mod shard;

pub use collections::Collections;
pub use details::DocumentDetails;
pub use detector::{Detector, as_typed};
pub use found::{Failure, Found, hidden_failure, is_written_clean, own_words};
pub use manifest::{FORMAT_VERSION, Manifest, Search};
pub use pair_rows::{PairRow, Status};
pub use shard::Shard;

pub const MANIFEST_FILE: &str = "run.json";
pub const PAIRS_FILE: &str = "pairs.csv";
pub const SCORES_FILE: &str = "scores.csv";
pub const FINDINGS_FILE: &str = "findings.csv";
pub const COLLECTIONS_FILE: &str = "collections.json";
pub const DETECTIONS_FOLDER: &str = "detections";
