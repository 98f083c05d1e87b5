//! `plagbench credentials`.

use std::path::PathBuf;
use std::process::ExitCode;

use crate::cmd::output;

const EXAMPLES: &str = "\
Examples:
  plagbench credentials --address plagbench:7070 --join-file join.json";

/// Make a join file in advance, where workers cannot read one that the coordinator writes (as on Kubernetes)
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Where workers will find the coordinator
    #[arg(long, value_name = "HOST:PORT", value_parser = host_and_port)]
    address: String,
    /// The file to write. The coordinator's key goes beside it
    #[arg(long, value_name = "FILE")]
    join_file: PathBuf,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let key = plagbench_coordinator::prepare_credentials(&args.join_file, &args.address)?;
    output::log(format_args!(
        "wrote {} for the workers and the coordinator, and {} for the coordinator alone",
        args.join_file.display(),
        key.display()
    ));
    Ok(ExitCode::SUCCESS)
}

fn host_and_port(text: &str) -> Result<String, &'static str> {
    let is_valid = text.rsplit_once(':').is_some_and(|(host, port)| !host.is_empty() && port.parse::<u16>().is_ok());
    is_valid.then(|| text.to_owned()).ok_or("expected HOST:PORT, such as plagbench:7070")
}
