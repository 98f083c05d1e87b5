//! `plagbench search`.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::Context;
use plagbench_corpora::run::{Collections, Shard};
use plagbench_corpora::{Corpus, Selection, trec};
use plagbench_evaluator::Format;

use super::flags::corpus::EncodingArgs;
use super::flags::detector::DetectorArgs;
use super::flags::format::one_of;
use super::flags::job::{JobArgs, ListenArgs};
use super::output;
use super::running::Running;

const EXAMPLES: &str = "\
Examples:
  plagbench search essays/ sources/ --out runs/essays
  plagbench search essays/
  plagbench search queries.jsonl documents.jsonl --format trec > run.txt";

/// Find which sources some documents reuse, or which documents of one collection share text
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The documents to check: a folder, a zip or a JSON Lines file
    suspicious: PathBuf,
    /// Their possible sources [default: the documents are compared with each other]
    sources: Option<PathBuf>,
    /// The output format; `trec` gives each document's ranked sources, and aligns nothing
    #[arg(long, value_name = "F", default_value = "table", value_parser = one_of(Output::all(), Output::name))]
    format: Output,
    /// Search for part I of N of the documents, for `plagbench merge` to join
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    #[command(flatten)]
    files: EncodingArgs,
    #[command(flatten)]
    detector: DetectorArgs,
    #[command(flatten)]
    job: JobArgs,
    #[command(flatten)]
    listen: ListenArgs,
}

#[derive(Clone, Copy, PartialEq)]
enum Output {
    Findings(Format),
    Trec,
}

impl Output {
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
    let mut options = args.job.options(&args.suspicious, &args.detector, Some(&args.listen));
    options.shard = args.shard;
    options.search.ranks_only = args.format == Output::Trec;
    options.search.collections = Some(Collections {
        suspicious: recorded(&args.suspicious)?,
        sources: args.sources.as_deref().map(recorded).transpose()?,
        encoding: args.files.encoding.map(|encoding| encoding.to_string()),
    });
    let running = Running::new(args.detector.spec(), options)?;
    let corpus = Corpus::of_collections(&args.suspicious, args.sources.as_deref(), args.files.encoding)?;
    let subset = corpus.select_documents(&Selection::default())?;
    let ended = running.run(corpus, subset)?;
    match args.format {
        Output::Findings(format) => ended.conclude(format),
        Output::Trec if !ended.folder.results().has_pairs() => Ok(ended.exit_status()),
        Output::Trec => {
            let mut run = trec::Run::default();
            for (query, sources) in ended.folder.results().ranked_sources() {
                sources.into_iter().for_each(|(source, score)| run.add(query, source, score));
            }
            output::print(&run.render("plagbench"))?;
            Ok(ExitCode::SUCCESS)
        }
    }
}

/// The path as the run folder records it: absolute, so that `report` finds the texts from anywhere.
fn recorded(path: &Path) -> anyhow::Result<PathBuf> {
    let absolute = std::path::absolute(path).with_context(|| format!("cannot find {}", path.display()))?;
    Ok(absolute.to_string_lossy().into_owned().into())
}
