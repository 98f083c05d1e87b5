//! `plagbench corpus`.

mod check;
mod convert;
mod fetch;
mod list;
mod make;
mod obfuscate;

use std::path::PathBuf;
use std::process::ExitCode;

use crate::cmd::flags::corpus::EncodingArgs;

const EXAMPLES: &str = "\
Examples:
  plagbench corpus list
  plagbench corpus fetch pan13
  plagbench corpus check pan13-train
  plagbench corpus check my-corpus.zip
  plagbench corpus make texts/ --out corpus.jsonl

Environment:
  PLAGBENCH_CACHE   the folder that downloads are kept in
  PLAGBENCH_MIRROR  the address of a folder to download from, in place of the publisher's
  ALL_PROXY         an HTTP or SOCKS proxy; HTTPS_PROXY and NO_PROXY work too
  SSL_CERT_FILE     the certificates to trust, in place of the system's";

/// List, download, check, make, obfuscate and convert corpora
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(subcommand)]
    action: CorpusCommand,
}

#[derive(clap::Subcommand)]
enum CorpusCommand {
    /// List the corpora that go by a name, and how to get each
    #[command(after_help = EXAMPLES)]
    List,
    /// Download a corpus, after which its name works in every command
    #[command(after_help = EXAMPLES)]
    Fetch {
        /// A name from `corpus list`
        name: String,
    },
    /// Count a corpus's pairs and cases, and list its flaws; exits with 1 if it has any
    #[command(after_help = EXAMPLES)]
    Check {
        /// A folder, a zip, a JSON Lines file, or a name such as `sample`
        corpus: PathBuf,
        #[command(flatten)]
        files: EncodingArgs,
    },
    Make(make::Args),
    Obfuscate(obfuscate::Args),
    Convert(convert::Args),
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    match args.action {
        CorpusCommand::List => list::run().map(|()| ExitCode::SUCCESS),
        CorpusCommand::Fetch { name } => fetch::run(&name).map(|()| ExitCode::SUCCESS),
        CorpusCommand::Check { corpus, files } => check::run(&corpus, files.encoding),
        CorpusCommand::Make(args) => make::run(args).map(|()| ExitCode::SUCCESS),
        CorpusCommand::Obfuscate(args) => obfuscate::run(args).map(|()| ExitCode::SUCCESS),
        CorpusCommand::Convert(args) => convert::run(args).map(|()| ExitCode::SUCCESS),
    }
}
