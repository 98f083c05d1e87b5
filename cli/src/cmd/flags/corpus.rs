//! The arguments that name a corpus and choose pairs from it.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use plagbench_corpora::{CollectionOptions, Encoding, ErrorKind, PairFilter, Selection};
use plagbench_evaluator::Narrowing;

use crate::cmd::output::{self, Usage};

#[derive(Clone, Copy, clap::ValueEnum)]
enum Pairs {
    /// Clean pairs too; where the corpus lists no pairs, the sources must be searched for
    All,
    /// Only pairs with at least one case
    WithCases,
}

#[derive(Clone, Copy, clap::Args)]
pub struct EncodingArgs {
    /// The encoding of the files that are not UTF-8 and have no byte order mark, such as windows-1252 or macintosh
    #[arg(long, value_name = "LABEL")]
    pub encoding: Option<Encoding>,
}

#[derive(clap::Args)]
pub struct CollectionArgs {
    /// The column of a table or the key of JSON that holds each document's id; may be repeated [default: id]
    #[arg(long, value_name = "NAME")]
    id_column: Vec<String>,
    /// The column or key that holds each document's text; may be repeated [default: text]
    #[arg(long, value_name = "NAME")]
    text_column: Vec<String>,
    /// A CSV table with the column `id`, whose other columns describe the documents
    #[arg(long, value_name = "TABLE")]
    metadata: Option<PathBuf>,
    /// Go on without the files that cannot be read, and list them in the findings
    #[arg(long)]
    skip_unreadable: bool,
    #[command(flatten)]
    files: EncodingArgs,
}

impl CollectionArgs {
    pub fn options(&self) -> CollectionOptions {
        CollectionOptions {
            encoding: self.files.encoding,
            id_columns: self.id_column.clone(),
            text_columns: self.text_column.clone(),
            metadata: self.metadata.clone(),
            skip_unreadable: self.skip_unreadable,
        }
    }
}

#[derive(clap::Args)]
pub struct SelectionArgs {
    /// Take only this category's pairs; may be repeated
    #[arg(long, value_name = "NAME")]
    category: Vec<String>,
    /// Which pairs to take; for a number of them, see --limit [default: all]
    #[arg(long, value_enum)]
    pairs: Option<Pairs>,
    /// Take a sample of N pairs (in a search, suspicious documents), spread evenly over the categories; always the same one
    #[arg(long, value_name = "N")]
    limit: Option<NonZeroUsize>,
    /// Score a truth that has shifted against its texts all the same; the signature says so
    #[arg(long)]
    as_published: bool,
    #[command(flatten)]
    files: EncodingArgs,
}

impl SelectionArgs {
    pub fn encoding(&self) -> Option<Encoding> {
        self.files.encoding
    }

    pub fn selection(&self) -> Selection {
        self.narrowing().over(&Selection::default())
    }

    /// The flags that were typed.
    pub fn narrowing(&self) -> Narrowing {
        let pairs = self.pairs.map(|pairs| match pairs {
            Pairs::All => PairFilter::All,
            Pairs::WithCases => PairFilter::WithCases,
        });
        Narrowing {
            categories: self.category.clone(),
            pairs,
            limit: self.limit.map(NonZeroUsize::get),
            as_published: self.as_published,
        }
    }
}

/// An unknown category is a fault of the command line.
pub fn selection_error(error: plagbench_corpora::Error) -> anyhow::Error {
    match error.kind {
        ErrorKind::UnknownCategory { .. } => anyhow::Error::new(Usage(error.to_string())),
        _ => error.into(),
    }
}

pub fn log_notes(notes: &[String]) {
    notes.iter().for_each(|note| output::log(format_args!("note: {note}")));
}
