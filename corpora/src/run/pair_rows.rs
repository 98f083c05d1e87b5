//! `pairs.csv`: how each pair of a run fared.

use std::path::Path;

use serde::{Deserialize, Serialize};

use super::RunError;
use crate::spreadsheet::text_cell;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Done,
    /// Set aside: the detector gave no result for it.
    Failed,
    /// The run stopped before its turn.
    Pending,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PairRow {
    pub susp: String,
    pub src: String,
    pub status: Status,
    pub detections: usize,
    /// Wall time in the detector. It is the only value in a run's text files that differs between two runs.
    pub seconds: f64,
    pub error: String,
}

impl PairRow {
    /// `path` is for messages. Names and errors come back as written, made safe for spreadsheets.
    pub fn parse_all(path: &Path, bytes: &[u8]) -> Result<Vec<Self>, RunError> {
        let rows: Result<_, _> = csv::Reader::from_reader(bytes).deserialize().collect();
        rows.map_err(|error| RunError::unreadable(path, error))
    }

    pub fn to_csv(rows: impl IntoIterator<Item = Self>) -> Vec<u8> {
        const IN_MEMORY: &str = "writing to memory cannot fail";
        let mut writer = csv::WriterBuilder::new().has_headers(false).from_writer(Vec::new());
        writer.write_record(["susp", "src", "status", "detections", "seconds", "error"]).expect(IN_MEMORY);
        for row in rows {
            let (susp, src, error) = (text_cell(&row.susp), text_cell(&row.src), text_cell(&row.error));
            writer.serialize((susp, src, row.status, row.detections, row.seconds, error)).expect(IN_MEMORY);
        }
        writer.into_inner().expect(IN_MEMORY)
    }
}
