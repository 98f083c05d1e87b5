//! A corpus: its documents and, where it has them, its pairs and its truth.

mod catalog;
mod check;
mod collections;
mod digest;
mod layout;
mod locate;
mod metadata;
mod open;
mod pairs_file;
mod select;
mod shift;
mod spool;
mod text_pairs;
mod texts;
mod truth;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use catalog::Catalog;
pub use check::{Checkup, Counts, Flaw};
pub use collections::{Collection, CollectionOptions};
use metadata::Metadata;
pub use text_pairs::TextPair;
pub use texts::Fingerprint;
use texts::Texts;

use crate::names::Directory;
use crate::{Encoding, Error, Pair, PairFilter, Selection, Shift, Side};

/// An open corpus. Its texts are read when they are needed.
///
/// ```
/// use plagbench_corpora::{Corpus, Selection, Side};
///
/// let corpus = Corpus::open("sample".as_ref(), None)?;
/// let subset = corpus.select(&Selection::default())?;
/// let entry = &subset.entries[0];
/// assert_eq!(corpus.text(Side::Susp, &entry.pair.susp)?.chars().count() as u64, entry.susp_chars);
/// # Ok::<(), plagbench_corpora::Error>(())
/// ```
pub struct Corpus {
    pub(crate) root: PathBuf,
    /// Set where the user named one category's folder.
    category: Option<String>,
    is_one_collection: bool,
    /// This is built on first use, since a search of plain collections never needs it.
    directory: OnceLock<Directory>,
    catalog: Catalog,
    texts: Texts,
    metadata: Metadata,
    skipped: Vec<Error>,
    shift: OnceLock<Option<Shift>>,
}

impl Corpus {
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

    /// The length and the digest of a text. Those of selected texts are known without reading them again.
    pub fn fingerprint(&self, side: Side, name: &str) -> Result<Fingerprint, Error> {
        self.texts.fingerprint(side, name)
    }

    /// Whether the corpus says which pairs to compare. If not, any source is a candidate for any suspicious document.
    pub fn lists_pairs(&self) -> bool {
        self.catalog.lists_pairs
    }

    /// Whether `selection` leaves it to a system to find the sources, and so belongs to [`Self::select_documents`].
    pub fn is_search(&self, selection: &Selection) -> bool {
        !self.lists_pairs() && selection.pairs == PairFilter::All
    }

    pub(crate) fn directory(&self) -> &Directory {
        self.directory.get_or_init(|| {
            let mut directory = self.texts_directory();
            self.catalog.pairs.keys().for_each(|pair| directory.insert(pair));
            directory
        })
    }

    pub(crate) fn has_pair(&self, pair: &Pair) -> bool {
        self.catalog.pairs.get(pair).is_some_and(|record| !record.is_unlisted)
    }

    fn empty(root: &Path, encoding: Option<Encoding>) -> Self {
        Self {
            root: root.to_owned(),
            category: None,
            is_one_collection: false,
            directory: OnceLock::new(),
            catalog: Catalog::default(),
            texts: Texts::new(root, encoding),
            metadata: Metadata::default(),
            skipped: Vec::new(),
            shift: OnceLock::new(),
        }
    }

    fn texts_directory(&self) -> Directory {
        Directory::of_names(self.texts.names(Side::Susp), self.texts.names(Side::Src))
    }

    fn categories(&self) -> BTreeSet<&str> {
        let of_pairs = self.catalog.pairs.values().flat_map(|record| &record.categories);
        let all = of_pairs.chain(self.catalog.annotated.values().flatten()).map(String::as_str);
        all.filter(|&category| self.category.as_ref().is_none_or(|only| only == category)).collect()
    }
}
