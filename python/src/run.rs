//! Runs with worker processes, and the command itself.

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

use plagbench::job::{DetectorSpec, Options, Setting};
use plagbench::{Program, Run, WorkerProgram};
use pyo3::prelude::*;
use tokio::sync::oneshot;

use crate::benchmark::Selection;
use crate::error::raise;
use crate::threads::BackgroundWork;

/// The interpreter, and the script that makes it the `plagbench` command.
pub type Launcher = (PathBuf, OsString);

pub fn worker_program((program, script): Launcher) -> WorkerProgram {
    WorkerProgram { program, arguments: vec![script] }
}

/// The keyword arguments of `plagbench.run`.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Keywords {
    method: Option<String>,
    preset: Option<String>,
    command: Option<String>,
    stream: Option<String>,
    parameters: Vec<(String, String)>,
    seed: u64,
    out: Option<PathBuf>,
    workers: Option<usize>,
    timeout: Option<f64>,
}

impl Keywords {
    /// Sets `options`, and gives the detector.
    pub fn apply(self, options: &mut Options) -> PyResult<DetectorSpec> {
        let Self { method, preset, command, stream, parameters, seed, out, workers, timeout } = self;
        let program = match (method, preset, command, stream) {
            (name, preset, None, None) => {
                Program::Method { name: name.unwrap_or_else(|| plagbench::DEFAULT_METHOD.to_owned()), preset }
            }
            (None, None, Some(line), None) => Program::Command(line),
            (None, None, None, Some(line)) => Program::Stream(line),
            _ => return Err(raise("give only one of `method` with its `preset`, `command` and `stream`")),
        };
        if workers == Some(0) || timeout.is_some_and(|seconds| seconds <= 0.0) {
            return Err(raise("`workers` and `timeout` must be above 0"));
        }
        (options.out, options.workers) = (out, workers);
        options.timeout = timeout.map(Duration::try_from_secs_f64).transpose().map_err(raise)?;
        Ok(DetectorSpec::new(program, Setting { values: parameters, seed }))
    }
}

#[pyfunction]
pub fn run(py: Python, selection: Selection, keywords: Keywords, launcher: Launcher) -> PyResult<PathBuf> {
    let mut options = Options { worker_program: Some(worker_program(launcher)), ..Options::new(selection.path) };
    let (detector, encoding) = (keywords.apply(&mut options)?, selection.encoding);
    let run = Run { detector, selection: selection.narrowing.over(&Default::default()), encoding, options };
    until_interrupted(py, move |stopped| run.finish_unless(async { drop(stopped.await) }))
}

/// Waits for `work`, which is told to stop if a signal handler raises.
pub fn until_interrupted<T: Send + 'static>(
    py: Python,
    work: impl FnOnce(oneshot::Receiver<()>) -> Result<T, plagbench::Error> + Send + 'static,
) -> PyResult<T> {
    let (stop, stopped) = oneshot::channel();
    let mut running = BackgroundWork::start(move || work(stopped).map_err(raise))?;
    running.wait(py).inspect_err(|_| {
        // Waiting leaves no worker behind, and the run folder ready to be resumed.
        drop(stop);
        let _ = running.wait(py);
    })?
}

/// Runs the command line `args`, and returns its exit status.
#[pyfunction]
pub fn main(py: Python, args: Vec<OsString>, launcher: Launcher) -> u8 {
    py.detach(|| plagbench::cmd::main_as(worker_program(launcher), args))
}
