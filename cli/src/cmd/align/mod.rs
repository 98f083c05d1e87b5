//! `plagbench align`.

mod render;

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::process::ExitCode;

use plagbench_aligner::differ_in_language;
use plagbench_corpora::{Pair, read_text_file};
use plagbench_evaluator::{Format, pair_report};

use self::render::Quotations;
use crate::cmd::flags::corpus::EncodingArgs;
use crate::cmd::flags::format::one_of;
use crate::cmd::flags::method::MethodArgs;
use crate::cmd::output::{self, Usage};

const EXAMPLES: &str = "\
Offsets and lengths count Unicode code points, as in PAN's XML.

Examples:
  plagbench align essay.txt article.txt
  plagbench align essay.txt article.txt --method topic --preset summary --explain
  plagbench align essay.txt article.txt --format html > passages.html";

#[derive(Clone, Copy, PartialEq)]
enum View {
    Text(Format),
    Html,
}

impl View {
    fn all() -> Vec<Self> {
        Format::ALL.map(Self::Text).into_iter().chain([Self::Html]).collect()
    }

    fn name(self) -> &'static str {
        match self {
            Self::Text(format) => format.name(),
            Self::Html => "html",
        }
    }
}

/// Find the passages of one text that reuse another
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The suspicious text
    susp: PathBuf,
    /// The source text
    src: PathBuf,
    /// Show the method's steps too, with the format `table` or `json`
    #[arg(long)]
    explain: bool,
    /// The output format
    #[arg(long, value_name = "F", default_value = "table", value_parser = one_of(View::all(), View::name))]
    format: View,
    /// The number of threads [default: one for each core]
    #[arg(long, value_name = "N")]
    threads: Option<NonZeroUsize>,
    #[command(flatten)]
    files: EncodingArgs,
    #[command(flatten)]
    method: MethodArgs,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    if args.explain && !matches!(args.format, View::Text(Format::Table | Format::Json)) {
        return Err(Usage(format!("--explain needs --format table or json, not {}", args.format.name())).into());
    }
    let setup = args.method.setup()?;
    let (susp, src) =
        (read_text_file(&args.susp, args.files.encoding)?, read_text_file(&args.src, args.files.encoding)?);
    let texts = [&*susp, &*src];
    let aligner = setup.load()?;
    let pool = rayon::ThreadPoolBuilder::new().num_threads(args.threads.map_or(0, NonZeroUsize::get)).build()?;
    let (passages, stages) = pool.install(|| {
        if args.explain {
            aligner.explain_texts(&susp, &src)
        } else {
            Ok((aligner.align_texts(&susp, &src)?, Vec::new()))
        }
    })?;

    let found = Vec::from_iter(passages.into_iter().map(plagbench_worker::detection));
    let reason = if found.is_empty() { reason_for_nothing(&args, texts) } else { None };
    let detector = args.method.detector()?;
    let quotations = || Quotations::new(&found, texts);
    output::print(&match args.format {
        View::Text(Format::Table) => quotations().for_terminal(&stages, reason.as_deref()),
        View::Text(Format::Json) => quotations().to_json(&detector, stages),
        View::Text(format) => quotations().to_table().render(format),
        View::Html => {
            let [susp, src] = [&args.susp, &args.src]
                .map(|path| path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into_owned());
            pair_report(Pair { susp: susp.into(), src: src.into() }, texts, &detector, &found)
        }
    })?;
    if let Some(reason) = reason.filter(|_| args.format != View::Text(Format::Table)) {
        output::log(format_args!("note: {reason}"));
    }
    Ok(ExitCode::SUCCESS)
}

/// Why nothing was found, where the texts themselves tell.
fn reason_for_nothing(args: &Args, texts: [&str; 2]) -> Option<String> {
    let empty = [&args.susp, &args.src].into_iter().zip(texts).filter(|(_, text)| text.trim().is_empty());
    match &Vec::from_iter(empty.map(|(path, _)| path.display()))[..] {
        [path] => Some(format!("{path} is empty.")),
        [susp, src] => Some(format!("{susp} and {src} are empty.")),
        _ => (args.method.method != "semantic" && differ_in_language(texts[0], texts[1])).then(|| {
            "The texts seem to be in different languages: `--method semantic` finds translated passages.".to_owned()
        }),
    }
}
