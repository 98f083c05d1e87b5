//! The flags that choose how scores are shown.

use clap::builder::{PossibleValuesParser, TypedValueParser};
use plagbench_evaluator::{Format, Measure};

#[derive(clap::Args)]
pub struct FormatArgs {
    /// The output format
    #[arg(long, value_name = "F", default_value = "table", value_parser = one_of(Format::ALL, Format::name))]
    pub format: Format,
}

#[derive(clap::Args)]
pub struct MeasureArgs {
    /// The variant of plagdet to compare on
    #[arg(long, default_value = "macro", value_parser = one_of(Measure::ALL, Measure::name))]
    pub measure: Measure,
}

/// Parses a value by its name, with the names shown in help and completions.
pub fn one_of<T>(values: impl Into<Vec<T>>, name: fn(T) -> &'static str) -> impl TypedValueParser<Value = T>
where
    T: Copy + Send + Sync + 'static,
{
    let values = values.into();
    PossibleValuesParser::new(values.iter().map(|&value| name(value)))
        .map(move |typed| *values.iter().find(|&&value| name(value) == typed).expect("clap checked the name"))
}
