//! The flags that say where and how a job runs.

use std::net::{SocketAddr, ToSocketAddrs};
use std::num::NonZeroU16;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::detector::DetectorArgs;
use crate::job::{DEFAULT_SEARCH_MIB, Listen, Options, Rules, SearchOptions};

#[derive(clap::Args)]
#[command(next_help_heading = "Running")]
pub struct JobArgs {
    /// The folder for the results; the same command on the same folder resumes [default: a new one under runs/]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Worker processes to start on this machine [default: one for a method, one per core for your own detector, none with --join-file]
    #[arg(long, value_name = "N")]
    workers: Option<NonZeroU16>,
    /// Threads in each of them, or copies of your own detector [default: the cores, shared out; one copy]
    #[arg(long, value_name = "N")]
    threads: Option<NonZeroU16>,
    /// How long a detector may take over one pair, or one batch [default: 3600 for a method, else 600]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    timeout: Option<Duration>,
    /// How long a worker may be silent before its pairs go to another [default: 15]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    lease: Option<Duration>,
    /// The most sources of one document to rank for `--format trec` [default: 100], or to take from `--candidates`
    #[arg(long, value_name = "N", help_heading = "Searching", value_parser = clap::value_parser!(u32).range(1..))]
    top: Option<u32>,
    /// The memory that each thread of a worker may take to search; it never changes the result
    #[arg(long, value_name = "MIB", help_heading = "Searching", default_value_t = DEFAULT_SEARCH_MIB)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..))]
    search_memory: u32,
}

impl JobArgs {
    pub fn out(&self) -> Option<&Path> {
        self.out.as_deref()
    }

    /// The options of a plain run on the corpus at `corpus_path`.
    pub fn options(&self, corpus_path: &Path, detector: &DetectorArgs, listen: Option<&ListenArgs>) -> Options {
        let (defaults, count) = (Options::new(corpus_path.to_owned()), |count: NonZeroU16| count.get().into());
        Options {
            out: self.out.clone(),
            search: SearchOptions {
                rules: Rules { top: self.top.map(|top| top as usize), ..Rules::default() },
                memory_mib: self.search_memory,
                ..defaults.search
            },
            is_nondeterministic: detector.nondeterministic,
            workers: self.workers.map(count),
            threads: self.threads.map(count),
            worker_program: crate::cmd::LAUNCHER.get().cloned(),
            listen: listen.and_then(ListenArgs::listen),
            batch: count(detector.batch),
            timeout: self.timeout,
            lease: self.lease.unwrap_or(defaults.lease),
            ..defaults
        }
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "Workers elsewhere")]
pub struct ListenArgs {
    /// Where to write the address and the secret that `plagbench worker` needs
    #[arg(long, value_name = "FILE")]
    join_file: Option<PathBuf>,
    /// IP:PORT to listen on, such as 0.0.0.0:0 for any free port on every interface; TLS is used off loopback
    #[arg(long, value_name = "ADDR", default_value = "127.0.0.1:0", value_parser = address, requires = "join_file")]
    listen: SocketAddr,
    /// The address that workers should call [default: this machine's own]
    #[arg(long, value_name = "HOST[:PORT]", requires = "join_file")]
    advertise: Option<String>,
}

impl ListenArgs {
    pub fn listen(&self) -> Option<Listen> {
        let Self { join_file, listen, advertise } = self;
        Some(Listen { join_file: join_file.clone()?, address: *listen, advertise: advertise.clone(), series: None })
    }
}

pub fn seconds(text: &str) -> Result<Duration, String> {
    const YEAR: f64 = 365.0 * 86_400.0;
    let seconds = text.parse().ok().filter(|seconds| (0.1..=YEAR).contains(seconds));
    seconds.map(Duration::from_secs_f64).ok_or_else(|| format!("expected a number of seconds from 0.1 to {YEAR}"))
}

fn address(text: &str) -> Result<SocketAddr, String> {
    let with_any_port = text.parse().map(|ip| SocketAddr::new(ip, 0)).ok();
    with_any_port
        .or_else(|| text.to_socket_addrs().ok()?.next())
        .ok_or_else(|| "expected IP:PORT, such as 0.0.0.0:7070".to_owned())
}
