//! `plagbench corpus make`.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use plagbench_corpora::Corpus;
use plagbench_corpora::export::Contents;
use plagbench_generator::{Made, Recipe};

use super::convert::write;
use super::obfuscate::{ObfuscationArgs, counting_answers};
use crate::cmd::flags::corpus::{CollectionArgs, log_notes};

const EXAMPLES: &str = "\
Examples:
  plagbench corpus make texts/ --out corpus.jsonl
  plagbench corpus make texts/ --out noisy.jsonl --pairs 300 --obfuscate ocr=0,0.05,0.1,0.2
  plagbench corpus make texts/ --out translated.jsonl --rewriter 'python3 translate.py'
  plagbench corpus make texts/ --out search.jsonl --search";

/// Make a labelled corpus of plain texts in any language
#[derive(clap::Args)]
#[command(after_help = EXAMPLES, mut_arg("metadata", |arg| arg.hide(true)))]
pub struct Args {
    /// A folder or zip of texts, a table, or a JSON Lines file of documents
    texts: PathBuf,
    /// The corpus to write; only a file that plagbench wrote is ever replaced
    #[arg(long, value_name = "FILE.jsonl")]
    out: PathBuf,
    /// How many pairs, or with --search suspicious documents; a third are clean [default: what the texts give, up to 600]
    #[arg(long, value_name = "N")]
    pairs: Option<NonZeroUsize>,
    /// List no pairs, so that `run` has to find the sources
    #[arg(long)]
    search: bool,
    #[command(flatten)]
    obfuscation: ObfuscationArgs,
    #[command(flatten)]
    collection: CollectionArgs,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let obfuscation = args.obfuscation.obfuscation()?;
    let recipe = Recipe { size: args.pairs.map(NonZeroUsize::get), is_search: args.search, obfuscation };
    Contents::check_json_lines_path(&args.out)?;
    let collection = Corpus::open_collections(args.texts.into(), None, &args.collection.options())?;
    let Made { contents, notes } = counting_answers(|on_answer| recipe.make(&collection, on_answer))?;
    log_notes(&Vec::from_iter(collection.skipped().iter().map(|file| format!("left out {file}")).chain(notes)));
    write(contents, &args.out, Contents::write_json_lines)
}
