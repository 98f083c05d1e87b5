//! A corpus in any of PAN's layouts: its pairs, truth and texts.

mod catalog;
mod check;
mod layout;
mod locate;
mod miscount;
mod pairs_file;
mod select;
mod texts;
mod truth;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use catalog::Catalog;
pub use check::{Checkup, Counts, Flaw};
use layout::Layout;
pub use miscount::Miscount;
pub use texts::Fingerprint;
use texts::Texts;

use crate::names::Directory;
use crate::{Encoding, Error, ErrorKind, Pair, Side};

pub struct Corpus {
    root: PathBuf,
    /// Set where the user named one category's folder.
    category: Option<String>,
    directory: Directory,
    catalog: Catalog,
    texts: Texts,
}

impl Corpus {
    /// Opens a folder, a zip, a path into a zip, or a corpus of [`crate::named`].
    pub fn open(spec: &Path, encoding: Option<Encoding>) -> Result<Self, Error> {
        let locate::Location { tree, category } = locate::locate(spec)?;
        let root = tree.root.clone();
        let mut layout = Layout::of(tree, encoding);
        let catalog = Catalog::read(&mut layout);
        if catalog.pairs.is_empty() && catalog.faults.is_empty() {
            return Err(ErrorKind::NoPairs.at(root));
        }
        let category = category.filter(|folder| !layout::is_truth_folder(folder));
        let texts = Texts::new(root.clone(), layout.texts, encoding);
        let mut corpus = Self { root, category, directory: layout.directory, catalog, texts };
        corpus.catalog.notes.extend(corpus.spot_check());
        Ok(corpus)
    }

    /// What the user should know about how the corpus was read.
    pub fn notes(&self) -> &[String] {
        &self.catalog.notes
    }

    /// Opens up the whole corpus where the user named one category's folder, and gives that category.
    pub fn take_category(&mut self) -> Option<String> {
        self.category.take()
    }

    /// The decoded text, as it was when first read. `name` is spelled as in a [`Pair`].
    pub fn text(&self, side: Side, name: &str) -> Result<Arc<str>, Error> {
        self.texts.text(side, name)
    }

    pub(crate) fn length(&self, side: Side, name: &str) -> Result<u64, Error> {
        Ok(self.texts.fingerprint(side, name)?.chars)
    }

    pub(crate) fn directory(&self) -> &Directory {
        &self.directory
    }

    pub(crate) fn has_pair(&self, pair: &Pair) -> bool {
        self.catalog.pairs.contains_key(pair)
    }

    pub fn lists_pairs(&self) -> bool {
        self.catalog.lists_pairs
    }

    fn categories(&self) -> BTreeSet<&str> {
        let all = self.catalog.pairs.values().flat_map(|record| &record.categories).map(String::as_str);
        all.filter(|&category| self.category.as_ref().is_none_or(|only| only == category)).collect()
    }
}
