//! `plagbench search`.

use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;

use plagbench_corpora::run::Shard;
use plagbench_corpora::{Collection, Side, trec};
use plagbench_evaluator::{FindingRows, Format};

use super::flags::corpus::CollectionArgs;
use super::flags::detector::DetectorArgs;
use super::flags::format::one_of;
use super::flags::job::{JobArgs, ListenArgs};
use super::output::{self, Usage};
use super::running::Running;
use crate::Search;

const EXAMPLES: &str = "\
Examples:
  plagbench search essays/ sources/ --out runs/essays
  plagbench search essays/ --exclude-text question.txt
  plagbench search pages.jsonl --order-by date --skip-same paper --rows clusters --format csv
  plagbench search queries.jsonl documents.jsonl --format trec > run.txt";

/// Find which sources some documents reuse, or which documents of one collection share text
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The documents to check: a folder, a zip, a table or a JSON Lines file
    documents: PathBuf,
    /// Their possible sources [default: the documents are compared with each other]
    sources: Option<PathBuf>,
    /// Print a row for each document and source, for each passage, or for each occurrence of a passage
    #[arg(long, value_name = "ROWS", default_value = "documents")]
    #[arg(value_parser = one_of(FindingRows::ALL, FindingRows::name))]
    rows: FindingRows,
    /// The output format; `trec` gives each document's ranked sources, and aligns nothing
    #[arg(long, value_name = "F", default_value = "table", value_parser = one_of(SearchOutput::all(), SearchOutput::name))]
    format: SearchOutput,
    /// A file or a collection of text that is no finding, such as an assignment's question; may be repeated
    #[arg(long, value_name = "TEXTS")]
    exclude_text: Vec<PathBuf>,
    /// Leave out the pairs whose documents have the same value of this metadata, such as `author`
    #[arg(long, value_name = "KEY")]
    skip_same: Option<String>,
    /// Take only earlier documents for sources, by this metadata of dates or numbers
    #[arg(long, value_name = "KEY")]
    order_by: Option<String>,
    /// Search for part I of N of the documents, for `plagbench merge` to join
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    #[command(flatten)]
    files: CollectionArgs,
    #[command(flatten)]
    detector: DetectorArgs,
    #[command(flatten)]
    job: JobArgs,
    #[command(flatten)]
    listen: ListenArgs,
}

#[derive(Clone, Copy, PartialEq)]
enum SearchOutput {
    Findings(Format),
    Trec,
}

impl SearchOutput {
    fn all() -> Vec<Self> {
        Format::ALL.map(Self::Findings).into_iter().chain([Self::Trec]).collect()
    }

    fn name(self) -> &'static str {
        match self {
            Self::Findings(format) => format.name(),
            Self::Trec => "trec",
        }
    }
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    if args.format == SearchOutput::Trec && args.rows != FindingRows::Documents {
        return Err(Usage(format!("--format trec aligns nothing, so it has no --rows {}", args.rows.name())).into());
    }
    let mut options = args.job.options(&args.documents, &args.detector, Some(&args.listen));
    options.shard = args.shard;
    options.search.ranks_only = args.format == SearchOutput::Trec;
    if options.search.rules.top.is_some() && !options.search.ranks_only {
        output::log(format_args!("note: --top limits only --format trec; the findings name every source"));
    }
    (options.search.rules.skip_same, options.search.rules.order_by) = (args.skip_same, args.order_by);
    let search = Search {
        documents: args.documents.into(),
        sources: args.sources.map(Collection::from),
        reading: args.files.options(),
        exclude_text: args.exclude_text.into_iter().map(Collection::from).collect(),
        detector: args.detector.spec(),
        options,
    };
    let running = Running::new(search.detector.clone(), search.job_options()?)?;
    let (corpus, subset) = search.open()?;
    let corpus = Arc::new(corpus);
    let ended = running.run(Arc::clone(&corpus), subset)?;
    if let SearchOutput::Findings(format) = args.format {
        return ended.conclude_with(format, |findings| Ok(findings.render_rows(args.rows, &corpus, format)?));
    }
    let Some(rankings) = ended.folder.results().ranked_sources() else {
        output::log(format_args!(
            "the search was stopped; to go on, repeat it with --out {}",
            ended.folder.path().display()
        ));
        return Ok(ended.failure());
    };
    let mut run = trec::Run::default();
    for (query, sources) in rankings {
        sources.into_iter().for_each(|(source, score)| run.add(query, source, score));
    }
    for skipped in corpus.skipped() {
        output::log(format_args!("note: left out {skipped}"));
    }
    for name in corpus.wordless(Side::Susp) {
        output::log(format_args!("note: left out {name}, which holds no word"));
    }
    output::print(&run.render("plagbench"))?;
    Ok(ExitCode::SUCCESS)
}
