//! The pairs of a corpus, on which functions and stored detections are scored side by side.

use std::path::Path;
use std::sync::Arc;
use std::time::Instant;

use plagbench_corpora::detections::{self, PairOutput};
use plagbench_corpora::{Corpus, Detection, Encoding, Entry, Repairs, Side, Subset};
use plagbench_evaluator::{By, Comparison, Evaluation, LoadError, Measure, Narrowing, System, SystemPath, Systems};
use serde_json::{Value, json};

use crate::Error;

/// A corpus with a choice of its pairs, and the stored detections that were read for them.
///
/// ```
/// use plagbench::{Benchmark, Format, Measure};
///
/// let benchmark = Benchmark::open("sample")?;
/// let learned = benchmark.detect("learned", plagbench::align)?;
/// let nothing = benchmark.detect("nothing", |_susp, _src| Ok::<_, plagbench::Error>(Vec::new()))?;
/// assert_eq!(benchmark.evaluate(&nothing, &[])?.all.r#macro.recall, 0.0);
///
/// let table = benchmark.compare(&[learned, nothing], Measure::Macro, &[])?.render(Format::Markdown);
/// assert!(table.contains("| learned |"));
/// # Ok::<(), plagbench::Error>(())
/// ```
pub struct Benchmark {
    pub(crate) corpus: Corpus,
    pub(crate) stored: Systems,
}

impl Benchmark {
    /// All pairs of a folder, a zip, a JSON Lines file, or a corpus with a name such as `sample`.
    pub fn open(corpus: impl AsRef<Path>) -> Result<Self, LoadError> {
        Self::load(corpus.as_ref(), &[], Narrowing::default(), None)
    }

    /// Also reads run folders and other `stored` detections. The pairs are those of the runs, or without runs those of
    /// the whole corpus, less what `narrowing` leaves out. `encoding` is that of the files that are not UTF-8.
    pub fn load(
        corpus: &Path,
        stored: &[SystemPath],
        mut narrowing: Narrowing,
        encoding: Option<Encoding>,
    ) -> Result<Self, LoadError> {
        let mut corpus = Corpus::open(corpus, encoding)?;
        // A run on the whole corpus can then be scored on one category's folder.
        narrowing.categories.extend(corpus.take_category().filter(|_| narrowing.categories.is_empty()));
        Ok(Self { stored: Systems::load(&corpus, stored, &narrowing, encoding)?, corpus })
    }

    /// The pairs, with their truth.
    pub fn subset(&self) -> &Subset {
        &self.stored.subset
    }

    /// The systems that were read, in the order in which they were given.
    pub fn stored(&self) -> &[System] {
        &self.stored.systems
    }

    /// The suspicious text and the source of one of the subset's entries.
    pub fn texts(&self, entry: &Entry) -> Result<[Arc<str>; 2], Error> {
        Ok([self.corpus.text(Side::Susp, &entry.pair.susp)?, self.corpus.text(Side::Src, &entry.pair.src)?])
    }

    /// Calls `detector` with the suspicious text and the source of each pair, on this thread, until its first error.
    pub fn detect<E: From<Error>>(
        &self,
        name: &str,
        mut detector: impl FnMut(&str, &str) -> Result<Vec<Detection>, E>,
    ) -> Result<System, E> {
        self.detect_as_json(name, |_, susp, src| Ok(json!(detector(susp, src)?)))
    }

    /// Like [`Self::detect`], for a detector that is also told the pair's id and answers with a JSON list of passages.
    pub fn detect_as_json<E: From<Error>>(
        &self,
        name: &str,
        mut detector: impl FnMut(&str, &str, &str) -> Result<Value, E>,
    ) -> Result<System, E> {
        let (mut found, mut seconds, mut repairs) = (Vec::<PairOutput>::new(), Vec::new(), Repairs::default());
        for entry in self.subset().listed_entries() {
            let (id, [susp, src]) = (entry.pair.id(), self.texts(entry)?);
            let started = Instant::now();
            let passages = detector(&id, &susp, &src)?;
            seconds.push(started.elapsed().as_secs_f64());
            let mended = detections::from_json(&passages, entry.susp_chars, entry.src_chars);
            let mended = mended.map_err(|cause| Error::BadDetections { pair: id, cause: Box::new(cause) })?;
            repairs.add_counts(&mended.repairs.counts(), &entry.pair);
            found.push(mended);
        }
        let kept = found.iter().map(|found| found.detections.len()).sum();
        match repairs.misfit(kept, found.len()) {
            Some(cause) => Err(Error::UnusableDetections { system: name.to_owned(), cause }.into()),
            None => Ok(self.stored.in_memory(name, found, seconds)),
        }
    }

    /// Every measure of a system of this benchmark, and its scores on the groups of cases for each item of `by`.
    pub fn evaluate(&self, system: &System, by: &[By]) -> Result<Evaluation, Error> {
        Ok(system.evaluate(self.subset())?.by(self.subset(), system, by)?)
    }

    /// Compares systems of this benchmark, with intervals and significance tests.
    pub fn compare(&self, systems: &[System], measure: Measure, by: &[By]) -> Result<Comparison, Error> {
        Ok(Comparison::new(self.subset(), systems, measure)?.by(self.subset(), systems, by)?)
    }
}
