//! `plagbench align`.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::process::ExitCode;

use plagbench_aligner::{CharSpan, Passage, Stage};
use plagbench_corpora::run::Detector;
use plagbench_corpora::{Annotation, Pair, Span, read_text_file};
use plagbench_evaluator::{Format, Table, pair_report, printable};
use serde_json::json;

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

/// The characters that a terminal shows at each end of a long passage.
const EXCERPT_END: usize = 240;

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
    let aligner = args.method.setup()?.load()?;
    let (susp, src) =
        (read_text_file(&args.susp, args.files.encoding)?, read_text_file(&args.src, args.files.encoding)?);
    let pool = rayon::ThreadPoolBuilder::new().num_threads(args.threads.map_or(0, NonZeroUsize::get)).build()?;
    let (passages, stages) = pool.install(|| {
        if args.explain {
            aligner.explain_texts(&susp, &src)
        } else {
            Ok((aligner.align_texts(&susp, &src)?, Vec::new()))
        }
    })?;

    let detector = args.method.detector()?;
    let quoted = || quote(&passages, &susp, &src);
    output::print(&match args.format {
        View::Text(Format::Table) => for_terminal(&quoted(), &stages),
        View::Text(Format::Json) => to_json(&quoted(), &detector, stages),
        View::Text(format) => to_table(&quoted()).render(format),
        View::Html => {
            let [susp_name, src_name] = [&args.susp, &args.src]
                .map(|path| path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into_owned());
            let found: Vec<_> = passages.iter().map(|passage| annotation(passage).into()).collect();
            pair_report(Pair { susp: susp_name, src: src_name }, [&susp, &src], &detector, &found)
        }
    })?;
    Ok(ExitCode::SUCCESS)
}

/// A passage with its text, under the names of PAN's XML.
#[derive(serde::Serialize)]
struct Quoted {
    this_offset: usize,
    this_length: usize,
    source_offset: usize,
    source_length: usize,
    this_text: String,
    source_text: String,
}

fn quote(passages: &[Passage], susp: &str, src: &str) -> Vec<Quoted> {
    let [susp_chars, src_chars] = [susp, src].map(|text| text.chars().collect::<Vec<char>>());
    let text = |chars: &[char], span: CharSpan| chars[span.offset..][..span.length].iter().collect();
    let quote = |&Passage { susp, src, .. }: &Passage| Quoted {
        this_offset: susp.offset,
        this_length: susp.length,
        source_offset: src.offset,
        source_length: src.length,
        this_text: text(&susp_chars, susp),
        source_text: text(&src_chars, src),
    };
    passages.iter().map(quote).collect()
}

fn annotation(passage: &Passage) -> Annotation {
    let span = |span: CharSpan| Span { offset: span.offset as u64, length: span.length as u64 };
    Annotation { susp: span(passage.susp), src: span(passage.src) }
}

fn for_terminal(passages: &[Quoted], stages: &[Stage]) -> String {
    let mut out = String::new();
    for stage in stages {
        out += &format!("{}\n", stage.name);
        out.extend(stage.lines.iter().map(|line| format!("  {}\n", printable(line))));
        out.push('\n');
    }
    let side =
        |name, offset, length, text| format!("  {name}, offset {offset}, length {length}\n    {}\n", excerpt(text));
    for (number, passage) in (1..).zip(passages) {
        out += &format!("passage {number}\n");
        out += &side("suspicious", passage.this_offset, passage.this_length, &passage.this_text);
        out += &side("source", passage.source_offset, passage.source_length, &passage.source_text);
        out.push('\n');
    }
    match passages.len() {
        0 if stages.is_empty() => out + "No reused passage found. --explain shows the method's steps.\n",
        0 => out + "No reused passage found.\n",
        1 => out + "1 reused passage found.\n",
        count => out + &format!("{count} reused passages found.\n"),
    }
}

/// `text` on one line, without the middle if it is long.
fn excerpt(text: &str) -> String {
    let chars: Vec<char> = one_line(text).chars().collect();
    if chars.len() <= 3 * EXCERPT_END {
        return printable(&String::from_iter(chars));
    }
    let [start, end] = [&chars[..EXCERPT_END], &chars[chars.len() - EXCERPT_END..]].map(String::from_iter);
    printable(&format!("{start} [...] {end}"))
}

fn one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

fn to_json(passages: &[Quoted], detector: &Detector, stages: Vec<Stage>) -> String {
    let mut json = json!({ "detector": detector, "detections": passages });
    for stage in stages {
        json[stage.name] = stage.data;
    }
    format!("{json:#}\n")
}

fn to_table(passages: &[Quoted]) -> Table {
    let mut table =
        Table::new(["this_offset", "this_length", "source_offset", "source_length", "this_text", "source_text"]);
    for passage in passages {
        let numbers = [passage.this_offset, passage.this_length, passage.source_offset, passage.source_length];
        let texts = [&passage.this_text, &passage.source_text].map(|text| one_line(text).into());
        table.row(numbers.map(Into::into).into_iter().chain(texts));
    }
    table
}
