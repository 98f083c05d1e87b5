//! The flags that say where and how a job runs. None of them changes what it finds.

use std::net::{SocketAddr, ToSocketAddrs};
use std::num::NonZeroU16;
use std::path::PathBuf;
use std::time::Duration;

#[derive(clap::Args)]
#[command(next_help_heading = "Running")]
pub struct JobArgs {
    /// The folder for the results; the same command on the same folder resumes [default: a new one under runs/]
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,
    /// Worker processes to start on this machine [default: one per core; none with --join-file]
    #[arg(long, value_name = "N")]
    workers: Option<NonZeroU16>,
    /// Threads in each of them [default: the cores, shared out]
    #[arg(long, value_name = "N")]
    threads: Option<NonZeroU16>,
    /// How long a detector may take over one pair, or one batch [default: 600 for --command, else 3600]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    pub timeout: Option<Duration>,
    /// How long a worker may be silent before its pairs go to another
    #[arg(long, value_name = "SECONDS", value_parser = seconds, default_value = "15")]
    pub lease: Duration,
}

impl JobArgs {
    /// How many local workers to start, and their threads.
    pub(super) fn crew(&self, is_public: bool) -> (usize, usize) {
        let count = |given: Option<NonZeroU16>| given.map(|count| usize::from(count.get()));
        let share = |parts: usize| (cores() / parts).max(1);
        let default_workers = if is_public { 0 } else { share(count(self.threads).unwrap_or(1)) };
        let workers = count(self.workers).unwrap_or(default_workers);
        (workers, count(self.threads).unwrap_or(share(workers.max(1))))
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "Workers elsewhere")]
pub struct ListenArgs {
    /// Where to write the address and the secret that `plagbench worker` needs
    #[arg(long, value_name = "FILE")]
    pub join_file: Option<PathBuf>,
    /// IP:PORT to listen on, such as 0.0.0.0:0 for any free port on every interface; TLS is used off loopback
    #[arg(long, value_name = "ADDR", default_value = "127.0.0.1:0", value_parser = address, requires = "join_file")]
    pub listen: SocketAddr,
    /// The address that workers should call [default: this machine's own]
    #[arg(long, value_name = "HOST[:PORT]", requires = "join_file")]
    pub advertise: Option<String>,
}

/// The cores that this process may use, which a scheduler's allocation or a container's limit narrows.
pub fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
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
