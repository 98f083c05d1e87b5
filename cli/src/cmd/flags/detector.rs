//! The flags that choose a detector: a built-in method, or someone's own program.

use std::num::NonZeroU16;
use std::path::PathBuf;

use super::method::MethodArgs;
use crate::job::{DEFAULT_BATCH, DetectorSpec, Program, Setting};

#[derive(clap::Args)]
#[command(group(clap::ArgGroup::new("outside").conflicts_with_all(["method", "preset"])))]
pub struct DetectorArgs {
    #[command(flatten)]
    pub method: MethodArgs,
    /// Your own detector, run without a shell: give it {pairs} {src} {susp} {out}, or {input} {out}
    #[arg(long, value_name = "TEMPLATE", group = "outside", help_heading = OWN_DETECTOR)]
    pub command: Option<String>,
    /// Your own detector that stays up, and answers a line of JSON for each pair
    #[arg(long, value_name = "COMMAND", group = "outside", help_heading = OWN_DETECTOR)]
    pub stream: Option<String>,
    /// What to call it in signatures and tables [default: the name of its script]
    #[arg(long, value_name = "NAME", requires = "outside", help_heading = OWN_DETECTOR)]
    name: Option<String>,
    /// The most pairs in one start of the command
    #[arg(long, value_name = "N", requires = "command", help_heading = OWN_DETECTOR)]
    #[arg(default_value_t = NonZeroU16::new(DEFAULT_BATCH).expect("the default is not 0"))]
    pub batch: NonZeroU16,
    /// A file that it names but that is no part of it, such as its log; may be repeated
    #[arg(long, value_name = "FILE", requires = "outside", help_heading = OWN_DETECTOR)]
    ignore_file: Vec<PathBuf>,
    /// It finds something else each time, so resume without redoing a few pairs as a check
    #[arg(long, requires = "outside", help_heading = OWN_DETECTOR)]
    pub nondeterministic: bool,
}

const OWN_DETECTOR: &str = "Your own detector";

impl DetectorArgs {
    pub fn spec(&self) -> DetectorSpec {
        let MethodArgs { method, preset, set, seed } = self.method.clone();
        let outside = self.command.clone().map(Program::Command).or(self.stream.clone().map(Program::Stream));
        DetectorSpec {
            program: outside.unwrap_or(Program::Method { name: method, preset }),
            settings: vec![Setting { values: set, seed }],
            name: self.name.clone(),
            ignored_files: self.ignore_file.clone(),
        }
    }
}
