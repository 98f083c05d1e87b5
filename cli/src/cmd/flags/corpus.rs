//! The arguments that name a corpus and choose pairs from it.

use std::num::NonZeroUsize;

use plagbench_corpora::{Corpus, Encoding, ErrorKind, PairFilter, Selection, Subset};

use crate::cmd::output::{self, Usage};

#[derive(Clone, Copy, clap::ValueEnum)]
enum Pairs {
    /// Clean pairs too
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
pub struct SelectionArgs {
    /// Take only this category's pairs; may be repeated
    #[arg(long, value_name = "NAME")]
    category: Vec<String>,
    /// Which pairs to take [default: all]
    #[arg(long, value_enum)]
    pairs: Option<Pairs>,
    /// Take a sample of N pairs, spread evenly over the categories; always the same one
    #[arg(long, value_name = "N")]
    limit: Option<NonZeroUsize>,
    #[command(flatten)]
    files: EncodingArgs,
}

impl SelectionArgs {
    pub fn encoding(&self) -> Option<Encoding> {
        self.files.encoding
    }

    /// With `category` for `--category`, unless that was typed.
    pub fn or_category(&self, category: Option<String>) -> Self {
        let typed = Some(self.category.clone()).filter(|typed| !typed.is_empty());
        Self { category: typed.unwrap_or_else(|| Vec::from_iter(category)), ..*self }
    }

    /// Whether the user typed any of the flags.
    pub fn is_given(&self) -> bool {
        !self.category.is_empty() || self.pairs.is_some() || self.limit.is_some()
    }

    pub fn selection(&self) -> Selection {
        let pairs = match self.pairs {
            None | Some(Pairs::All) => PairFilter::All,
            Some(Pairs::WithCases) => PairFilter::WithCases,
        };
        Selection { categories: self.category.clone(), pairs, limit: self.limit.map(NonZeroUsize::get) }
    }

    /// Like [`Self::selection`], with the categories and pairs of `base` where those flags were not typed.
    pub fn selection_over(&self, base: &Selection) -> Selection {
        let typed = self.selection();
        Selection {
            categories: if self.category.is_empty() { base.categories.clone() } else { typed.categories },
            pairs: if self.pairs.is_none() { base.pairs } else { typed.pairs },
            limit: typed.limit,
        }
    }
}

/// Selects pairs and tells the user, before any long work, how the corpus was read.
pub fn select(corpus: &Corpus, selection: &Selection) -> anyhow::Result<Subset> {
    let subset = select_quietly(corpus, selection)?;
    log_notes(&subset.notes);
    Ok(subset)
}

pub fn select_quietly(corpus: &Corpus, selection: &Selection) -> anyhow::Result<Subset> {
    corpus.select(selection).map_err(|error| match error.kind {
        ErrorKind::UnknownCategory { .. } => anyhow::Error::new(Usage(error.to_string())),
        _ => error.into(),
    })
}

pub fn log_notes(notes: &[String]) {
    notes.iter().for_each(|note| output::log(format_args!("note: {note}")));
}
