//! The files of a run folder that say what was run and how each pair fared.

mod manifest;
mod pair_rows;
mod shard;

pub use manifest::{Detector, FORMAT_VERSION, Manifest};
pub use pair_rows::{PairRow, Status};
pub use shard::Shard;

pub const MANIFEST_FILE: &str = "run.json";
pub const PAIRS_FILE: &str = "pairs.csv";
pub const SCORES_FILE: &str = "scores.csv";
pub const DETECTIONS_FOLDER: &str = "detections";
