//! `plagbench corpus convert`.

use std::path::{Path, PathBuf};

use anyhow::ensure;
use plagbench_corpora::export::{Contents, write_qrels};
use plagbench_corpora::{Corpus, Error, Subset};

use crate::cmd::flags::corpus::{SelectionArgs, log_notes, selection_error};
use crate::cmd::output::{self, Usage};
use crate::job;

const EXAMPLES: &str = "\
Examples:
  plagbench corpus convert sample --to jsonl --out sample.jsonl
  plagbench corpus convert corpus.jsonl --to pan --out corpus/
  plagbench corpus convert pan09.zip --to qrels --out qrels.txt";

/// Write a corpus in another format, with its truth and attributes
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A folder, a zip, a JSON Lines file, or a name such as `sample`
    corpus: PathBuf,
    /// The format to write
    #[arg(long, value_enum)]
    to: Target,
    /// The file, or for PAN's layout a new folder; nothing of your own is ever replaced
    #[arg(long, value_name = "PATH")]
    out: PathBuf,
    #[command(flatten)]
    selection: SelectionArgs,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Target {
    /// One file, with a line for each pair
    Jsonl,
    /// PAN's folders of texts and XML
    Pan,
    /// TREC's judgements: which documents have which sources, without the texts and the passages
    Qrels,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let (corpus, subset) = read(&args.corpus, &args.selection, &args.out)?;
    match args.to {
        Target::Jsonl => write(Contents::of(&corpus, subset)?, &args.out, Contents::write_json_lines),
        Target::Pan => write(Contents::of(&corpus, subset)?, &args.out, Contents::write_pan),
        Target::Qrels => {
            ensure!(
                subset.has_truth() && !subset.entries.is_empty(),
                "the corpus has no truth, so there are no judgements"
            );
            write_qrels(&subset, &args.out)?;
            output::log(format_args!("wrote {}: {} judgements", args.out.display(), subset.entries.len()));
            Ok(())
        }
    }
}

/// Opens a corpus, and selects what is to be written to `out`.
pub fn read(path: &Path, flags: &SelectionArgs, out: &Path) -> anyhow::Result<(Corpus, Subset)> {
    let is_same = path.canonicalize().is_ok_and(|path| out.canonicalize().is_ok_and(|out| out == path));
    ensure!(!is_same, Usage("--out is the corpus itself, which would be lost".into()));
    let corpus = Corpus::open(path, flags.encoding())?;
    let subset = job::select(&corpus, &flags.selection()).map_err(selection_error)?;
    log_notes(&subset.notes);
    Ok((corpus, subset))
}

/// Writes a corpus with `writer`, and says what it holds.
pub fn write(contents: Contents, out: &Path, writer: fn(Contents, &Path) -> Result<(), Error>) -> anyhow::Result<()> {
    let cases: usize = contents.entries.iter().map(|entry| entry.cases.len()).sum();
    let size = match contents.search {
        Some(_) => format!("{} suspicious documents, {} sources", contents.suspicious.len(), contents.sources.len()),
        None => format!("{} pairs", contents.entries.len()),
    };
    writer(contents, out)?;
    output::log(format_args!("wrote {}: {size}, {cases} cases", out.display()));
    Ok(())
}
