//! All that a job is told besides its detector and its corpus.

use std::ffi::OsString;
use std::net::SocketAddr;
use std::path::PathBuf;
use std::time::Duration;

use plagbench_coordinator::Rules;
use plagbench_corpora::run::{Collections, Shard};

pub const DEFAULT_BATCH: u16 = 64;
pub const DEFAULT_SEARCH_MIB: u32 = 512;

#[derive(Clone, Debug)]
pub struct Options {
    /// The corpus's path. It names the default folder, and is kept out of an outside detector's working folder.
    pub corpus_path: PathBuf,
    /// Further paths that hold truth, and are kept out of that working folder too.
    pub withheld: Vec<PathBuf>,
    /// The run folder. Without it, the job makes a new one under `runs/`.
    pub out: Option<PathBuf>,
    /// Whether the detector's settings are a grid, for which no detection files are written.
    pub is_grid: bool,
    pub shard: Option<Shard>,
    pub search: SearchOptions,
    /// Whether the detector finds something else each time, so that stored results cannot be rechecked.
    pub is_nondeterministic: bool,
    /// How many worker processes to start on this machine.
    pub workers: Option<usize>,
    /// How many leases each of them works on at once.
    pub threads: Option<usize>,
    /// How a worker is started. Without it, this process's own program is.
    pub worker_program: Option<WorkerProgram>,
    /// Where workers on other machines can join.
    pub listen: Option<Listen>,
    /// The most pairs in one start of a command.
    pub batch: usize,
    /// How long a detector may take over one pair, or a command over one batch.
    pub timeout: Option<Duration>,
    /// How long a worker may be silent before its pairs go to another.
    pub lease: Duration,
}

/// The options that matter only where a job searches.
#[derive(Clone, Debug)]
pub struct SearchOptions {
    pub rules: Rules,
    /// The memory that a worker's thread may take for one retrieval task.
    pub memory_mib: u32,
    /// Whether to stop at the rankings, and align nothing.
    pub ranks_only: bool,
    pub collections: Option<Collections>,
}

/// A program that behaves as `plagbench` when further arguments follow its own.
#[derive(Clone, Debug)]
pub struct WorkerProgram {
    pub program: PathBuf,
    pub arguments: Vec<OsString>,
}

#[derive(Clone, Debug)]
pub struct Listen {
    pub join_file: PathBuf,
    pub address: SocketAddr,
    /// The address that workers should call, where it is not this machine's own.
    pub advertise: Option<String>,
    /// The name of a series of jobs that the same workers serve in turn. Its caller marks the join file as finished.
    pub series: Option<String>,
}

impl Options {
    pub fn new(corpus_path: PathBuf) -> Self {
        Self {
            corpus_path,
            withheld: Vec::new(),
            out: None,
            is_grid: false,
            shard: None,
            search: SearchOptions {
                rules: Rules::default(),
                memory_mib: DEFAULT_SEARCH_MIB,
                ranks_only: false,
                collections: None,
            },
            is_nondeterministic: false,
            workers: None,
            threads: None,
            worker_program: None,
            listen: None,
            batch: DEFAULT_BATCH.into(),
            timeout: None,
            lease: Duration::from_secs(15),
        }
    }

    /// How many local workers to start, and the threads of each.
    ///
    /// A method gets one process, whose threads share the model and the prepared texts. Each copy of an outside
    /// detector gets a worker of its own.
    pub(super) fn local_workers(&self, is_outside: bool) -> (usize, usize) {
        let share = |parts: usize| (plagbench_worker::cores() / parts).max(1);
        let default_workers = match self.threads {
            _ if self.listen.is_some() => 0,
            None if !is_outside => 1,
            threads => share(threads.unwrap_or(1)),
        };
        let workers = self.workers.unwrap_or(default_workers);
        (workers, self.threads.unwrap_or(if is_outside { 1 } else { share(workers.max(1)) }))
    }
}
