//! The flags that choose how scores are shown.

use clap::builder::{PossibleValuesParser, TypedValueParser};
use plagbench_evaluator::{By, DIGITS, Format, Layout, Measure, Part};

use crate::cmd::output::Usage;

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

#[derive(clap::Args)]
pub struct ByArgs {
    /// Also score the cases by an attribute of the truth, such as `obfuscation`, by `length`, or by several with commas; may be repeated
    #[arg(long, value_name = "ATTRIBUTE")]
    pub by: Vec<By>,
}

#[derive(clap::Args)]
pub struct DigitsArgs {
    /// The decimals of a score in a table [default: 4]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(1..=15))]
    digits: Option<u8>,
}

impl DigitsArgs {
    pub fn for_format(&self, format: Format) -> Result<usize, Usage> {
        if self.digits.is_some() && format.is_for_programs() {
            return Err(Usage(
                "JSON and CSV keep every digit; --digits is for the formats table, markdown and latex".into(),
            ));
        }
        Ok(self.digits.map_or(DIGITS, usize::from))
    }
}

/// The flags of a table of several systems.
#[derive(clap::Args)]
pub struct ComparisonArgs {
    #[command(flatten)]
    pub measure: MeasureArgs,
    #[command(flatten)]
    pub by: ByArgs,
    #[command(flatten)]
    output: FormatArgs,
    #[command(flatten)]
    digits: DigitsArgs,
    /// Print this table alone, without notes
    #[arg(long, value_name = "TABLE", value_parser = one_of(Part::ALL, Part::name), requires_if("by", "by"))]
    only: Option<Part>,
}

impl ComparisonArgs {
    pub fn layout(&self) -> Result<(Format, Layout), Usage> {
        let (format, only) = (self.output.format, self.only);
        if only.is_some() && format.is_for_programs() {
            return Err(Usage(
                "JSON and CSV hold everything; --only is for the formats table, markdown and latex".into(),
            ));
        }
        Ok((format, Layout { digits: self.digits.for_format(format)?, only }))
    }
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
