//! Writes a corpus in JSON Lines, in PAN's layout or as qrels.
//!
//! A corpus is read back and compared before it takes its name, so a format that cannot hold it is an error and no loss.

mod json_lines;
mod pan;

use std::collections::BTreeMap;
use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::{Corpus, Entry, Error, ErrorKind, Pair, Selection, Side, Subset, trec, write_file};

/// A whole corpus in memory.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Contents {
    /// The pairs or, in a corpus for a search, the true pairs.
    pub entries: Vec<Entry>,
    pub suspicious: BTreeMap<Arc<str>, Arc<str>>,
    pub sources: BTreeMap<Arc<str>, Arc<str>>,
    /// A corpus for a search has this in place of a list of pairs: the categories of each suspicious document.
    pub search: Option<BTreeMap<Arc<str>, Vec<String>>>,
    pub has_truth: bool,
}

impl Contents {
    /// Reads the texts of a subset of `corpus`.
    pub fn of(corpus: &Corpus, subset: Subset) -> Result<Self, Error> {
        if let Some(pair) = subset.unlisted.first() {
            let cause =
                format!("its `pairs` file leaves out true pairs, such as `{pair}`; list them, or remove that file");
            return Err(ErrorKind::Invalid(cause).at(&corpus.root));
        }
        let texts = |side: Side| {
            let documents = subset.documents.iter().flat_map(|all| [&all.suspicious, &all.sources][side as usize]);
            let of_pairs = subset.entries.iter().map(|Entry { pair, .. }| [&pair.susp, &pair.src][side as usize]);
            let names = documents.map(|document| &document.name).chain(of_pairs);
            names.map(|name| Ok((name.clone(), corpus.text(side, name)?))).collect::<Result<_, Error>>()
        };
        let (suspicious, sources, has_truth) = (texts(Side::Susp)?, texts(Side::Src)?, subset.has_truth());
        let search =
            subset.documents.map(|all| all.suspicious.into_iter().map(|one| (one.name, one.categories)).collect());
        Ok(Self { entries: subset.entries, suspicious, sources, search, has_truth })
    }

    /// Checks that [`Self::write_json_lines`] may write to `path`, so that a caller can fail before long work.
    pub fn check_json_lines_path(path: &Path) -> Result<(), Error> {
        json_lines::check_path(path).map_err(|cause| cannot_write(path, cause))
    }

    /// Only a file that this function wrote is ever replaced.
    pub fn write_json_lines(self, path: &Path) -> Result<(), Error> {
        Self::check_json_lines_path(path)?;
        json_lines::with_plain_ids(self).write_checked(path, json_lines::write)
    }

    /// `folder` must be new or empty.
    pub fn write_pan(self, folder: &Path) -> Result<(), Error> {
        if folder.is_file() || folder.read_dir().is_ok_and(|mut files| files.next().is_some()) {
            return Err(cannot_write(folder, "it exists, and is not an empty folder"));
        }
        pan::with_file_names(self).write_checked(folder, pan::write)
    }

    /// Writes into a hidden folder beside `path`, and moves the result there if it reads as these contents.
    fn write_checked(mut self, path: &Path, write: fn(&Self, &Path) -> io::Result<()>) -> Result<(), Error> {
        self.entries.sort_by(|a, b| a.pair.cmp(&b.pair));
        self.entries.iter_mut().for_each(|entry| entry.cases.sort_by_key(|case| case.passage));
        let attempt = || -> Result<(), Box<dyn std::error::Error>> {
            let path: PathBuf = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
            let (folder, name) = path.parent().zip(path.file_name()).ok_or("it has no name")?;
            fs::create_dir_all(folder)?;
            let scratch = tempfile::Builder::new().prefix(".draft-").tempdir_in(folder)?;
            let draft = scratch.path().join(name);
            write(&self, &draft)?;
            self.check_written(&draft).map_err(|loss| format!("this format cannot hold the corpus: {loss}"))?;
            Ok(fs::rename(draft, path)?)
        };
        attempt().map_err(|cause| cannot_write(path, cause))
    }

    fn check_written(&self, path: &Path) -> Result<(), Box<dyn std::error::Error>> {
        let (corpus, all) = (Corpus::open(path, None)?, Selection { as_published: true, ..Selection::default() });
        let subset = if corpus.is_search(&all) { corpus.select_documents(&all) } else { corpus.select(&all) }?;
        let read = Self::of(&corpus, subset)?;
        let describe = |Entry { pair, categories, cases, .. }: &Entry| {
            let attributes = cases.first().map(|case| &case.attributes);
            format!(
                "`{pair}` in {categories:?} with {} cases and the attributes {:?}",
                cases.len(),
                attributes.cloned().unwrap_or_default()
            )
        };
        match self.entries.iter().zip(&read.entries).find(|(own, read)| own != read) {
            Some((own, read)) => Err(format!("{} would be read as {}", describe(own), describe(read)).into()),
            None if read != *self => Err("its documents or their categories would be read otherwise".into()),
            None => Ok(()),
        }
    }

    /// Gives every document the name that `rename` makes of its side, its place on that side and its name.
    fn renamed(self, rename: impl Fn(Side, usize, &str) -> String) -> Self {
        let [susp, src] = [(Side::Susp, &self.suspicious), (Side::Src, &self.sources)].map(|(side, texts)| {
            let names = texts.keys().enumerate().map(|(place, name)| (name.clone(), rename(side, place, name).into()));
            names.collect::<BTreeMap<Arc<str>, Arc<str>>>()
        });
        fn rekey<T>(old: BTreeMap<Arc<str>, T>, names: &BTreeMap<Arc<str>, Arc<str>>) -> BTreeMap<Arc<str>, T> {
            old.into_iter().map(|(name, value)| (names[&name].clone(), value)).collect()
        }
        let entry = |entry: Entry| Entry {
            pair: Pair { susp: susp[&entry.pair.susp].clone(), src: src[&entry.pair.src].clone() },
            ..entry
        };
        Self {
            entries: self.entries.into_iter().map(entry).collect(),
            suspicious: rekey(self.suspicious, &susp),
            sources: rekey(self.sources, &src),
            search: self.search.map(|categories| rekey(categories, &susp)),
            has_truth: self.has_truth,
        }
    }

    /// The entries of one suspicious document. The entries must be sorted.
    pub fn entries_of(&self, susp: &str) -> &[Entry] {
        let start = self.entries.partition_point(|entry| *entry.pair.susp < *susp);
        &self.entries[start..self.entries.partition_point(|entry| *entry.pair.susp <= *susp)]
    }
}

/// Writes each true pair with the relevance 1, and each listed clean pair with 0. Other judgements are never replaced.
pub fn write_qrels(subset: &Subset, path: &Path) -> Result<(), Error> {
    let line = |Entry { pair, cases, .. }: &Entry| {
        format!("{} 0 {} {}\n", trec::identifier(&pair.susp), trec::identifier(&pair.src), u8::from(!cases.is_empty()))
    };
    let lines: String = subset.entries.iter().map(line).collect();
    if path.is_file() && fs::read(path).is_ok_and(|there| !there.is_empty() && there != lines.as_bytes()) {
        return Err(cannot_write(path, "it exists, with other contents"));
    }
    write_file(path, lines.as_bytes()).map_err(|cause| cannot_write(path, cause))
}

fn cannot_write(path: &Path, cause: impl std::fmt::Display) -> Error {
    ErrorKind::Invalid(format!("cannot be written: {cause}")).at(path)
}
