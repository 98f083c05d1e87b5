//! A search of one's own documents, and its findings.

use std::path::PathBuf;

use plagbench::corpora::{Collection, CollectionOptions};
use plagbench::{FindingRows, Format, Search};
use pyo3::prelude::*;

use crate::error::raise;
use crate::run::{Keywords, Launcher, until_interrupted, worker_program};

/// A path, or a name and a JSON list of documents.
#[derive(FromPyObject)]
enum CollectionArgument {
    InMemory(String, String),
    Path(PathBuf),
}

impl CollectionArgument {
    fn collection(self) -> PyResult<Collection> {
        Ok(match self {
            Self::InMemory(name, json) => {
                Collection::InMemory { name, documents: serde_json::from_str(&json).map_err(raise)? }
            }
            Self::Path(path) => Collection::Path(path),
        })
    }
}

/// The arguments that `plagbench.search` has and `plagbench.run` has not.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct SearchKeywords {
    documents: CollectionArgument,
    sources: Option<CollectionArgument>,
    exclude_text: Vec<CollectionArgument>,
    skip_same: Option<String>,
    order_by: Option<String>,
    metadata: Option<PathBuf>,
    id_columns: Vec<String>,
    text_columns: Vec<String>,
    encoding: Option<String>,
    skip_unreadable: bool,
}

#[pyclass(frozen, module = "plagbench._native")]
pub struct Searched(plagbench::Searched);

#[pymethods]
impl Searched {
    fn render(&self, py: Python, rows: &str, format: &str) -> PyResult<String> {
        let rows = FindingRows::ALL.into_iter().find(|known| known.name() == rows);
        let format = Format::ALL.into_iter().find(|known| known.name() == format);
        let (rows, format) = rows.zip(format).ok_or_else(|| raise("unknown rows or format"))?;
        py.detach(|| self.0.render(rows, format)).map_err(raise)
    }

    /// The rows of the documents' CSV as JSON, which keeps their types.
    fn document_rows(&self) -> String {
        self.0.findings.table_for_programs().render(Format::Json)
    }
}

#[pyfunction]
pub fn search(py: Python, own: SearchKeywords, keywords: Keywords, launcher: Launcher) -> PyResult<Searched> {
    let sources = own.sources.map(CollectionArgument::collection).transpose()?;
    let mut search = Search::new(own.documents.collection()?, sources, worker_program(launcher));
    search.exclude_text = own.exclude_text.into_iter().map(CollectionArgument::collection).collect::<PyResult<_>>()?;
    search.reading = CollectionOptions {
        encoding: own.encoding.as_deref().map(str::parse).transpose().map_err(raise)?,
        id_columns: own.id_columns,
        text_columns: own.text_columns,
        metadata: own.metadata,
        skip_unreadable: own.skip_unreadable,
    };
    (search.options.search.rules.skip_same, search.options.search.rules.order_by) = (own.skip_same, own.order_by);
    search.detector = keywords.apply(&mut search.options)?;
    until_interrupted(py, move |stopped| search.finish_unless(async { drop(stopped.await) })).map(Searched)
}
