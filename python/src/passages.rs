//! Aligning two texts, and scoring passages that belong to no corpus.

use std::sync::Arc;

use plagbench::corpora::{Repairs, detections};
use plagbench::{Annotation, Pair, PlainPair, Setup};
use pyo3::prelude::*;
use serde_json::{Value, json};

use crate::threads::compute;

#[pyclass(frozen, module = "plagbench._native")]
pub struct Aligner(Arc<plagbench::Aligner>);

#[pymethods]
impl Aligner {
    #[new]
    fn new(
        py: Python,
        method: String,
        preset: Option<String>,
        values: Vec<(String, String)>,
        seed: u64,
    ) -> PyResult<Self> {
        compute(py, move || Setup::new(&method, preset.as_deref(), &values, seed)?.load()).map(Arc::new).map(Self)
    }

    fn align(&self, py: Python, susp: String, src: String) -> PyResult<String> {
        let aligner = self.0.clone();
        compute(py, move || plagbench::align_with(&aligner, &susp, &src).map(|found| json!(found).to_string()))
    }
}

/// A pair's id, its documents' names, their lengths if known, and its cases and detections as JSON.
type JsonPair = (String, (String, String), Option<[u64; 2]>, String, String);

/// The scores as JSON, and notes on what was mended in the detections.
#[pyfunction]
pub fn score(py: Python, pairs: Vec<JsonPair>) -> PyResult<(String, Vec<String>)> {
    compute(py, move || {
        let mut repairs = Repairs::default();
        let pairs: Vec<PlainPair> =
            pairs.into_iter().map(|pair| parse(pair, &mut repairs)).collect::<Result<_, _>>()?;
        match repairs.misfit(pairs.iter().map(|pair| pair.detections.len()).sum(), pairs.len()) {
            Some(cause) => Err(format!("the detections cannot be scored: {cause}")),
            None => Ok((json!(plagbench::score(pairs)).to_string(), repairs.notes())),
        }
    })
}

fn parse((id, (susp, src), chars, cases, found): JsonPair, repairs: &mut Repairs) -> Result<PlainPair, String> {
    let unreadable = |what: &str, cause: String| format!("the {what} for `{id}` cannot be read: {cause}");
    let cases: Vec<Annotation> = serde_json::from_str(&cases)
        .map_err(|_| unreadable("cases", "each needs its two offsets and lengths, as whole numbers from 0".into()))?;
    let found: Value = serde_json::from_str(&found).map_err(|cause| unreadable("detections", cause.to_string()))?;
    let [susp_chars, src_chars] = chars.unwrap_or([u64::MAX; 2]);
    let found = detections::from_json(&found, susp_chars, src_chars)
        .map_err(|cause| unreadable("detections", cause.to_string()))?;
    let pair = Pair { susp: susp.into(), src: src.into() };
    repairs.add_counts(&found.repairs.counts(), &pair);
    Ok(PlainPair { pair, chars, cases, detections: found.detections.iter().map(|found| found.passage).collect() })
}
