//! Detections in JSON: a file with a line for each pair, or one pair's list of passages.

use std::collections::HashMap;

use serde_json::Value;

use super::claims::{Claim, Mended};
use super::{DetectionContent, PairOutput, Repairs, Submission};
use crate::feature::{FeatureName, PanFeature};
use crate::json_lines::for_each_line;
use crate::tree::TreeFile;
use crate::{Encoding, Error, ErrorKind};

/// Reads a list of passages for texts of these lengths, and mends it as a file of detections is mended.
pub fn from_json(passages: &Value, susp_chars: u64, src_chars: u64) -> Result<PairOutput, ErrorKind> {
    let features = PanFeature::all_of_json(FeatureName::Detected, passages).map_err(ErrorKind::Invalid)?;
    let (mut mended, mut repairs) = (Mended::default(), Repairs::default());
    mended.add(&Claim::all_of_json(&features), (susp_chars, src_chars), "the list", &mut repairs);
    Ok(PairOutput { detections: mended.into_detections(), repairs })
}

/// A submission for each line of the file `name`.
pub(super) fn read_lines(name: &str, file: &TreeFile, encoding: Option<Encoding>) -> Result<Vec<Submission>, Error> {
    let (mut lines, mut first_lines) = (Vec::new(), HashMap::new());
    for_each_line(file, encoding, |mut line| {
        let id = line.name(&["id"])?;
        if let Some(cause) = line.take(&["error"]) {
            return Err(ErrorKind::Invalid(format!("the detector failed on `{id}`, so it has no score: {cause}")));
        }
        if let Some(first) = first_lines.insert(id.clone(), line.number) {
            return Err(ErrorKind::Invalid(format!("the id `{id}` is in line {first} too; give each pair one line")));
        }
        let list = line.take(&["detections"]).ok_or_else(|| line.wrong(&["detections"], None, "a list"))?;
        let features = PanFeature::all_of_json(FeatureName::Detected, &list).map_err(ErrorKind::Invalid)?;
        let (name, path) = (format!("{name}:{}", line.number), format!("{}:{}", file.path.display(), line.number));
        lines.push(Submission { name, path: path.into(), content: DetectionContent::Json { id, features } });
        Ok(())
    })?;
    Ok(lines)
}
