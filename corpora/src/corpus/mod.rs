//! A corpus in any of PAN's layouts: its pairs, truth and texts.

mod catalog;
mod layout;
mod locate;
mod pairs_file;
mod select;
mod truth;

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use catalog::Catalog;
use layout::Layout;

use crate::decode::decode;
use crate::names::Directory;
use crate::{Error, ErrorKind, Pair, Side};

/// Texts are kept until they fill this much. Later ones are read again when they are needed.
const CACHE_BYTES: usize = 128 << 20;

#[derive(Default)]
struct Cache {
    texts: HashMap<(Side, String), Arc<str>>,
    bytes: usize,
}

pub struct Corpus {
    root: PathBuf,
    /// Set where the user named one category's folder.
    category: Option<String>,
    layout: Layout,
    catalog: Catalog,
    cache: Mutex<Cache>,
}

impl Corpus {
    /// Opens a folder, a zip, a path into a zip, or a corpus of [`crate::named`].
    pub fn open(spec: &Path) -> Result<Self, Error> {
        let locate::Location { tree, category } = locate::locate(spec)?;
        let root = tree.root.clone();
        let mut layout = Layout::of(tree);
        let catalog = Catalog::read(&mut layout);
        if catalog.pairs.is_empty() && catalog.faults.is_empty() {
            return Err(ErrorKind::NoPairs.at(root));
        }
        let category = category.filter(|folder| !layout::is_truth_folder(folder));
        Ok(Self { root, category, layout, catalog, cache: Mutex::default() })
    }

    /// What the user should know about how the corpus was read.
    pub fn notes(&self) -> &[String] {
        &self.catalog.notes
    }

    /// The decoded text. `name` is spelled as in a [`Pair`].
    pub fn text(&self, side: Side, name: &str) -> Result<String, Error> {
        self.shared_text(side, name).map(|text| text.as_ref().to_owned())
    }

    pub(crate) fn shared_text(&self, side: Side, name: &str) -> Result<Arc<str>, Error> {
        let cache = || self.cache.lock().expect("no holder panics");
        let key = (side, name.to_owned());
        if let Some(text) = cache().texts.get(&key) {
            return Ok(text.clone());
        }
        let text: Arc<str> = match self.layout.texts.get(&key).map_or(&[][..], Vec::as_slice) {
            [] => return Err(ErrorKind::MissingText { side, name: key.1 }.at(&self.root)),
            [file] => file.read(|bytes| decode(bytes, None))?.into(),
            [first, second, ..] => return Err(ErrorKind::SameName(second.path.clone()).at(&first.path)),
        };
        let mut cache = cache();
        if cache.bytes + text.len() <= CACHE_BYTES {
            cache.bytes += text.len();
            cache.texts.insert(key, text.clone());
        }
        Ok(text)
    }

    pub(crate) fn directory(&self) -> &Directory {
        &self.layout.directory
    }

    pub(crate) fn has_pair(&self, pair: &Pair) -> bool {
        self.catalog.pairs.contains_key(pair)
    }

    pub(crate) fn lists_pairs(&self) -> bool {
        self.catalog.lists_pairs
    }

    fn categories(&self) -> BTreeSet<&str> {
        let all = self.catalog.pairs.values().flat_map(|record| &record.categories).map(String::as_str);
        all.filter(|&category| self.category.as_ref().is_none_or(|only| only == category)).collect()
    }
}
