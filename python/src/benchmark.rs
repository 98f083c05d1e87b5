//! A corpus's pairs, the systems on them, and their tables.

use std::collections::HashMap;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::Arc;

use plagbench::corpora::{Encoding, PairFilter};
use plagbench::evaluator::By;
use plagbench::{Format, Measure, Narrowing, SystemPath};
use pyo3::prelude::*;
use serde_json::json;

use crate::error::{Raised, raise};
use crate::threads::compute;

/// A corpus's path, with the choice of its pairs and its encoding.
#[pyclass(frozen, from_py_object, module = "plagbench._native")]
#[derive(Clone)]
pub struct Selection {
    pub path: PathBuf,
    pub narrowing: Narrowing,
    pub encoding: Option<Encoding>,
}

#[pymethods]
impl Selection {
    #[new]
    fn new(
        path: PathBuf,
        categories: Vec<String>,
        pairs: Option<&str>,
        limit: Option<i64>,
        encoding: Option<&str>,
        as_published: bool,
    ) -> PyResult<Self> {
        let pairs = pairs.map(|name| serde_json::from_value::<PairFilter>(name.into()));
        let pairs = pairs.transpose().map_err(|cause| raise(format_args!("`pairs` has an {cause}")))?;
        let positive = |limit| usize::try_from(limit).ok().and_then(NonZeroUsize::new).map(NonZeroUsize::get);
        let limit = limit.map(|limit| positive(limit).ok_or_else(|| raise("`limit` must be 1 or more"))).transpose()?;
        let encoding = encoding.map(str::parse).transpose().map_err(raise)?;
        Ok(Self { path, narrowing: Narrowing { categories, pairs, limit, as_published }, encoding })
    }
}

#[pyclass(frozen, from_py_object, module = "plagbench._native")]
#[derive(Clone)]
pub struct System(plagbench::System);

#[pymethods]
impl System {
    /// Why the system's run is incomplete, if it is.
    fn shortfall(&self) -> Option<String> {
        self.0.all_notes().next().filter(|_| !self.0.signature.is_complete())
    }
}

/// A pair's id, its documents' names and texts, its cases as JSON, its categories, and whether it is listed.
type PairParts = (String, (String, String), (String, String), String, Vec<String>, bool);
/// A table in each format, by the format's name.
type Renderings = HashMap<&'static str, String>;

#[pyclass(frozen, module = "plagbench._native")]
pub struct Benchmark(Arc<plagbench::Benchmark>);

#[pymethods]
impl Benchmark {
    #[new]
    fn new(py: Python, selection: Selection, stored: Vec<(String, PathBuf)>) -> PyResult<Self> {
        let Selection { path, narrowing, encoding } = selection;
        let stored = Vec::from_iter(stored.into_iter().map(|(name, path)| SystemPath { name: Some(name), path }));
        compute(py, move || plagbench::Benchmark::load(&path, &stored, narrowing, encoding)).map(Arc::new).map(Self)
    }

    fn __len__(&self) -> usize {
        self.0.subset().entries.len()
    }

    fn pair(&self, py: Python, index: usize) -> PyResult<PairParts> {
        let entry = &self.0.subset().entries[index];
        let [susp, src] = py.detach(|| self.0.texts(entry).map_err(raise))?.map(|text| text.to_string());
        let names = (entry.pair.susp.to_string(), entry.pair.src.to_string());
        let is_listed = !self.0.subset().unlisted.contains(&entry.pair);
        Ok((entry.pair.id(), names, (susp, src), json!(entry.cases).to_string(), entry.categories.clone(), is_listed))
    }

    fn stored(&self) -> Vec<System> {
        self.0.stored().iter().cloned().map(System).collect()
    }

    /// Calls `detector(id, susp, src)` for each pair. It stays on the caller's thread, where its model was loaded.
    fn detect(&self, name: &str, detector: &Bound<PyAny>) -> PyResult<System> {
        let detect = |id: &str, susp: &str, src: &str| {
            let passages: String = detector.call1((id, susp, src))?.extract()?;
            serde_json::from_str(&passages).map_err(raise)
        };
        // A corpus without truth is refused before the detector has worked through it.
        self.0.subset().has_truth().then_some(()).ok_or_else(|| raise(plagbench::evaluator::NoTruth))?;
        let system = self.0.detect_as_json(name, |id, susp, src| detect(id, susp, src).map_err(Raised));
        system.map(System).map_err(|Raised(error)| error)
    }

    fn evaluate(&self, py: Python, system: System, by: Vec<String>) -> PyResult<Renderings> {
        let benchmark = self.0.clone();
        compute(py, move || benchmark.evaluate(&system.0, &groupings(&by)).map(|it| render(|format| it.render(format))))
    }

    fn compare(&self, py: Python, systems: Vec<System>, measure: &str, by: Vec<String>) -> PyResult<Renderings> {
        let known = || Measure::ALL.map(Measure::name).join(", ");
        let unknown = || raise(format_args!("unknown measure `{measure}`; the measures are: {}", known()));
        let measure = Measure::ALL.into_iter().find(|known| known.name() == measure).ok_or_else(unknown)?;
        let (benchmark, systems) = (self.0.clone(), Vec::from_iter(systems.into_iter().map(|system| system.0)));
        compute(py, move || {
            benchmark.compare(&systems, measure, &groupings(&by)).map(|it| render(|format| it.render(format)))
        })
    }
}

fn groupings(names: &[String]) -> Vec<By> {
    names.iter().flat_map(|name| name.parse()).collect()
}

fn render(table: impl Fn(Format) -> String) -> Renderings {
    Format::ALL.into_iter().map(|format| (format.name(), table(format))).collect()
}
