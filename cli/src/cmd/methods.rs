//! `plagbench methods`.

use std::process::ExitCode;

use plagbench_aligner::{DEFAULT_METHOD, METHODS, MethodSpec};
use plagbench_evaluator::{Cell, Format, Table};

use crate::cmd::output;

const EXAMPLES: &str = "\
Examples:
  plagbench methods
  plagbench run sample --method topic --preset alvi --set sweeps=200";

/// List the methods, with their parameters, defaults, presets and limits
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {}

pub fn run(_: Args) -> anyhow::Result<ExitCode> {
    output::print(&METHODS.iter().map(describe).collect::<Vec<_>>().join("\n"))?;
    Ok(ExitCode::SUCCESS)
}

fn describe(method: &MethodSpec) -> String {
    let mark = if method.name == DEFAULT_METHOD { " (default)" } else { "" };
    let mut table = Table::new(["parameter", "default", "meaning"]);
    for parameter in method.parameters {
        table.row([parameter.name, parameter.default, parameter.about].map(Cell::from));
    }
    table.note(format!("A text may have up to {} MiB.", method.max_text_mib));
    for preset in method.presets {
        let values: Vec<String> = preset.values.iter().map(|(name, value)| format!("{name}={value}")).collect();
        table.note(format!("--preset {}: {}", preset.name, values.join(" ")));
    }
    let details: String =
        table.render(Format::Table).lines().map(|line| format!("    {line}").trim_end().to_owned() + "\n").collect();
    format!("{}{mark}: {}\n{details}", method.name, method.about)
}
