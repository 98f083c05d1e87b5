//! `plagbench completions`.

use std::process::ExitCode;

use clap::CommandFactory;

use super::{Cli, output};

const EXAMPLES: &str = "\
Examples:
  plagbench completions bash > ~/.local/share/bash-completion/completions/plagbench
  plagbench completions fish > ~/.config/fish/completions/plagbench.fish";

/// Print a completion script for a shell
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    shell: clap_complete::Shell,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    // Buffered, because the generator panics on a closed pipe.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Cli::command(), "plagbench", &mut script);
    output::print(&String::from_utf8(script)?)?;
    Ok(ExitCode::SUCCESS)
}
