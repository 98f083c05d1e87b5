//! The flags that choose a method and its settings.

use plagbench_aligner::{DEFAULT_METHOD, Setup};
use plagbench_corpora::run::Detector;

use crate::cmd::output::Usage;

#[derive(clap::Args, Clone)]
#[command(next_help_heading = "Method")]
pub struct MethodArgs {
    /// The method; `plagbench methods` lists them
    #[arg(long, value_name = "NAME", default_value = DEFAULT_METHOD)]
    pub method: String,
    /// A named set of the method's parameters
    #[arg(long, value_name = "NAME")]
    pub preset: Option<String>,
    /// Set a parameter, over the preset; may be repeated
    #[arg(long, value_name = "KEY=VALUE", value_parser = key_value)]
    pub set: Vec<(String, String)>,
    /// The seed of a stochastic method
    #[arg(long, value_name = "N", default_value_t = crate::DEFAULT_SEED)]
    pub seed: u64,
}

impl MethodArgs {
    pub fn setup(&self) -> Result<Setup, Usage> {
        Setup::new(&self.method, self.preset.as_deref(), &self.set, self.seed).map_err(|error| Usage(error.to_string()))
    }

    pub fn detector(&self) -> anyhow::Result<Detector> {
        Ok(crate::job::identity_of(&self.setup()?, self.seed)?)
    }
}

pub fn key_value(text: &str) -> Result<(String, String), String> {
    let (key, value) = text.split_once('=').ok_or("there is no `=` between a parameter's name and its value")?;
    Ok((key.trim().to_owned(), value.trim().to_owned()))
}
