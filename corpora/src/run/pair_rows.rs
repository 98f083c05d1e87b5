//! `pairs.csv`: how each pair of a run fared.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Deserializer, Serialize};
use sha2::{Digest, Sha256};

use crate::detections::RepairCounts;
use crate::spreadsheet::text_cell;
use crate::{Detection, ErrorKind};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Done,
    /// Set aside: the detector gave no result for it.
    Failed,
    /// The run stopped before its turn.
    Pending,
    /// A search did not choose the pair, so it has no row and no detections.
    #[serde(skip)]
    NotRetrieved,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PairRow {
    pub susp: Arc<str>,
    pub src: Arc<str>,
    pub status: Status,
    pub detections: usize,
    /// Wall time in the detector. It is the only value in a run's text files that differs between two runs.
    pub seconds: f64,
    pub error: String,
    /// What was mended in a command's output. The cell holds a JSON object, or nothing.
    #[serde(deserialize_with = "repairs_from_cell")]
    pub repairs: RepairCounts,
    /// [`Self::checksum_of`] the detections.
    pub checksum: String,
}

impl PairRow {
    /// Tells a file that was edited from one that was only saved anew. The letter keeps it text in a spreadsheet.
    pub fn checksum_of(detections: &[Detection]) -> String {
        let mut digest = Sha256::new();
        for (passage, confidence) in
            BTreeMap::from_iter(detections.iter().map(|found| (found.passage, found.confidence)))
        {
            let numbers = [passage.susp.offset, passage.susp.length, passage.src.offset, passage.src.length];
            numbers
                .into_iter()
                .chain(confidence.map(f64::to_bits))
                .for_each(|number| digest.update(number.to_le_bytes()));
        }
        format!("x{}", hex::encode(&digest.finalize()[..4]))
    }

    /// Names and errors come back as written, made safe for spreadsheets.
    pub(crate) fn parse_all(bytes: &[u8]) -> Result<Vec<Self>, ErrorKind> {
        let rows: Result<_, _> = csv::Reader::from_reader(bytes).deserialize().collect();
        let advice =
            "is not as the run wrote it, as after saving in a spreadsheet; repeat the run's command to restore it";
        rows.map_err(|error| ErrorKind::Unreadable(format!("{advice} ({error})")))
    }

    pub fn to_csv(rows: impl IntoIterator<Item = Self>) -> Vec<u8> {
        const IN_MEMORY: &str = "writing to memory cannot fail";
        let mut writer = csv::WriterBuilder::new().has_headers(false).from_writer(Vec::new());
        writer
            .write_record(["susp", "src", "status", "detections", "seconds", "error", "repairs", "checksum"])
            .expect(IN_MEMORY);
        for row in rows {
            let (susp, src, error) = (text_cell(&row.susp), text_cell(&row.src), text_cell(&row.error));
            let repairs = (!row.repairs.is_empty()).then(|| serde_json::json!(row.repairs).to_string());
            writer
                .serialize((susp, src, row.status, row.detections, row.seconds, error, repairs, row.checksum))
                .expect(IN_MEMORY);
        }
        writer.into_inner().expect(IN_MEMORY)
    }
}

fn repairs_from_cell<'de, D: Deserializer<'de>>(cell: D) -> Result<RepairCounts, D::Error> {
    let json = Option::<String>::deserialize(cell)?;
    serde_json::from_str(json.as_deref().unwrap_or("{}")).map_err(serde::de::Error::custom)
}
