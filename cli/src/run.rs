//! A run on this machine, for callers that want only its folder. [`crate::job`] has the steps and their events.

use std::future::pending;
use std::path::PathBuf;
use std::sync::Arc;
use std::{env, io, process};

use plagbench_corpora::{Corpus, Encoding, Selection, Subset};

use crate::job::{self, Conclusion, CoordinatorEvent, DetectorSpec, Job, Options, Program, Setting, WorkerProgram};
use crate::{DEFAULT_SEED, Error};

/// What `plagbench run` is told. Change the fields to choose parameters, pairs, the folder or the number of workers.
///
/// ```standalone_crate
/// use plagbench::{Benchmark, Narrowing, Program, Run, SystemPath, WorkerProgram};
///
/// fn main() -> Result<(), Box<dyn std::error::Error>> {
///     let workers = WorkerProgram::this_program()?;
///
///     let baseline = Program::Method { name: "pan-baseline".into(), preset: None };
///     let mut run = Run::new("sample", baseline, workers);
/// #   let scratch = tempfile::tempdir()?;
/// #   std::env::set_current_dir(&scratch)?;
///     run.options.out = Some("runs/baseline".into());
///     let stored = [SystemPath { name: None, path: run.finish()? }];
///
///     let benchmark = Benchmark::load("sample".as_ref(), &stored, Narrowing::default(), None)?;
///     assert!(benchmark.evaluate(&benchmark.stored()[0], &[])?.all.r#macro.precision > 0.9);
///     Ok(())
/// }
/// ```
pub struct Run {
    pub detector: DetectorSpec,
    pub selection: Selection,
    /// The encoding of the corpus's files that are not UTF-8.
    pub encoding: Option<Encoding>,
    pub options: Options,
}

impl Run {
    /// A run of `program` with its defaults on all of `corpus`, into a new folder under `runs/`.
    pub fn new(corpus: impl Into<PathBuf>, program: Program, workers: WorkerProgram) -> Self {
        Self {
            detector: DetectorSpec::new(program, Setting { values: Vec::new(), seed: DEFAULT_SEED }),
            selection: Selection::default(),
            encoding: None,
            options: Options { worker_program: Some(workers), ..Options::new(corpus.into()) },
        }
    }

    /// Runs, or resumes, and returns the run folder. It is an error if any pair is left without a result.
    pub fn finish(self) -> Result<PathBuf, Error> {
        self.finish_unless(pending())
    }

    /// Like [`Self::finish`], but stops early when `stop` resolves. What is done by then is kept.
    pub fn finish_unless(self, stop: impl Future<Output = ()>) -> Result<PathBuf, Error> {
        let path = self.options.corpus_path.clone();
        let job = Job::new(self.detector, self.options)?;
        let corpus = Corpus::open(&path, self.encoding)?;
        let subset = job::select(&corpus, &self.selection)?;
        Ok(finish(&job, Arc::new(corpus), subset, stop)?.0)
    }
}

/// Runs `job` to its end, and gives its folder and its conclusion. It is an error if any pair is left without a result.
pub(crate) fn finish(
    job: &Job,
    corpus: Arc<Corpus>,
    subset: Subset,
    stop: impl Future<Output = ()>,
) -> Result<(PathBuf, Conclusion), Error> {
    let mut workers_failure = None;
    let observe = |event: CoordinatorEvent| {
        if let CoordinatorEvent::WorkersFailed(error) = event {
            workers_failure = Some(error.to_string());
        }
    };
    let runtime = job::runtime().map_err(Error::Runtime)?;
    let mut folder = runtime.block_on(job.run(corpus, subset, observe, stop))?;
    let conclusion = job::conclude(&mut folder)?;

    let results = folder.results();
    let mut failures = results.tasks().filter_map(|(pair, outcome)| Some((pair, outcome?.error()?)));
    let cause = match failures.next() {
        Some((pair, error)) => {
            let (failed, total) = (1 + failures.count(), results.tasks().len());
            format!("{failed} of {total} pairs failed, such as `{pair}`: {error}")
        }
        None if results.is_finished() => return Ok((folder.path().to_owned(), conclusion)),
        None => workers_failure.unwrap_or_else(|| "it was stopped".to_owned()),
    };
    Err(Error::Incomplete { folder: folder.path().to_owned(), cause })
}

impl WorkerProgram {
    /// Makes the calling program its own worker, so that no `plagbench` command has to be installed.
    ///
    /// Call it first in `main`: in a process that was started as a worker, it does the work and then exits.
    pub fn this_program() -> io::Result<Self> {
        const MARKER: &str = "--as-plagbench";
        let this = Self { program: env::current_exe()?, arguments: vec![MARKER.into()] };
        if env::args_os().nth(1).is_some_and(|first| first == MARKER) {
            process::exit(crate::cmd::main_as(this, env::args_os().skip(1)).into());
        }
        Ok(this)
    }
}
