//! A search of one's own documents, for callers that want its findings. [`crate::job`] has the steps and their events.

use std::future::pending;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use plagbench_corpora::run::Collections;
use plagbench_corpora::{Collection, CollectionOptions, Corpus, Selection, Side, Subset};
use plagbench_evaluator::{FindingRows, Findings, Format};

use crate::job::{Conclusion, DetectorSpec, Job, Options, Program, Setting, WorkerProgram};
use crate::{DEFAULT_METHOD, DEFAULT_SEED, Error, run};

/// What `plagbench search` is told. Change the fields to choose the detector, the folder or the rules for the pairs.
///
/// ```standalone_crate
/// use plagbench::corpora::Collection;
/// use plagbench::{FindingRows, Format, Search, WorkerProgram};
///
/// fn main() -> Result<(), Box<dyn std::error::Error>> {
///     let workers = WorkerProgram::this_program()?;
///
///     let documents = serde_json::from_str(
///         r#"[{"id": "late", "text": "Bridge closed by flood", "date": "1871-03-02"},
///             {"id": "early", "text": "BRIDGE CLOSED BY FLOOD.", "date": "1871-02-27"}]"#,
///     )?;
///     let mut search = Search::new(Collection::InMemory { name: "headlines".into(), documents }, None, workers);
///     search.options.search.rules.order_by = Some("date".into());
/// #   let scratch = tempfile::tempdir()?;
/// #   search.options.out = Some(scratch.path().into());
///     let found = search.finish()?;
///     assert_eq!(found.findings.documents[0].sources[0].name, "early");
///     assert!(found.render(FindingRows::Clusters, Format::Csv)?.contains("1,2,late,0,22,Bridge closed by flood"));
///     Ok(())
/// }
/// ```
pub struct Search {
    pub documents: Collection,
    /// Without sources, the documents are compared with each other.
    pub sources: Option<Collection>,
    pub reading: CollectionOptions,
    /// Text that is known to be given, such as an assignment's question.
    pub exclude_text: Vec<Collection>,
    pub detector: DetectorSpec,
    pub options: Options,
}

/// A finished search.
pub struct Searched {
    pub folder: PathBuf,
    pub findings: Findings,
    corpus: Arc<Corpus>,
}

impl Search {
    /// A search with the default method, into a new folder under `runs/`.
    pub fn new(documents: Collection, sources: Option<Collection>, workers: WorkerProgram) -> Self {
        let method = Program::Method { name: DEFAULT_METHOD.to_owned(), preset: None };
        let name = match &documents {
            Collection::Path(path) => path.clone(),
            Collection::InMemory { name, .. } => name.into(),
        };
        Self {
            documents,
            sources,
            reading: CollectionOptions::default(),
            exclude_text: Vec::new(),
            detector: DetectorSpec::new(method, Setting { values: Vec::new(), seed: DEFAULT_SEED }),
            options: Options { worker_program: Some(workers), ..Options::new(name) },
        }
    }

    /// Searches, or resumes. It is an error if any pair is left without a result.
    pub fn finish(self) -> Result<Searched, Error> {
        self.finish_unless(pending())
    }

    /// Like [`Self::finish`], but stops early when `stop` resolves. What is done by then is kept.
    pub fn finish_unless(mut self, stop: impl Future<Output = ()>) -> Result<Searched, Error> {
        self.options.search.ranks_only = false;
        let job = Job::new(self.detector.clone(), self.job_options()?)?;
        let (corpus, subset) = self.open()?;
        let corpus = Arc::new(corpus);
        match run::finish(&job, Arc::clone(&corpus), subset, stop)? {
            (folder, Conclusion::Findings(findings)) => Ok(Searched { folder, findings: *findings, corpus }),
            (folder, _) => Err(Error::Incomplete { folder, cause: "this shard has no documents".to_owned() }),
        }
    }

    /// The options, with the excluded text and the place of the collections.
    pub(crate) fn job_options(&self) -> Result<Options, Error> {
        let mut options = self.options.clone();
        let rules = &mut options.search.rules;
        rules.shows_boilerplate = true;
        for texts in &self.exclude_text {
            let reading = CollectionOptions { encoding: self.reading.encoding, ..CollectionOptions::default() };
            let corpus = Corpus::open_collections(texts.clone(), None, &reading)?;
            for document in
                corpus.select_documents(&Selection::default())?.documents.iter().flat_map(|all| &all.sources)
            {
                rules.excluded.add(&corpus.text(Side::Src, &document.name)?);
            }
        }
        let path =
            |collection: &Collection| if let Collection::Path(path) = collection { Some(recorded(path)) } else { None };
        // Documents in memory have no place at which a report could find them.
        let sources = self.sources.as_ref().map_or(Some(None), |sources| path(sources).map(Some));
        options.search.collections = path(&self.documents).zip(sources).map(|(suspicious, sources)| Collections {
            suspicious,
            sources,
            reading: CollectionOptions {
                metadata: self.reading.metadata.as_deref().map(recorded),
                ..self.reading.clone()
            },
            order_by: rules.order_by.clone(),
        });
        Ok(options)
    }

    pub(crate) fn open(self) -> Result<(Corpus, Subset), Error> {
        let corpus = Corpus::open_collections(self.documents, self.sources, &self.reading)?;
        let subset = corpus.select_documents(&Selection::default())?;
        Ok((corpus, subset))
    }
}

impl Searched {
    /// What `plagbench search` prints with these `--rows` and this `--format`.
    pub fn render(&self, rows: FindingRows, format: Format) -> Result<String, Error> {
        Ok(self.findings.render_rows(rows, &self.corpus, format)?)
    }
}

/// The path as the run folder records it: absolute, so that `report` finds the texts from anywhere.
fn recorded(path: &Path) -> PathBuf {
    std::path::absolute(path).unwrap_or_else(|_| path.to_owned()).to_string_lossy().into_owned().into()
}
