//! A corpus's documents. Each name gives the same text for as long as the corpus is open, or an error.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard};

use lru::LruCache;
use sha2::{Digest, Sha256};

use super::spool::{Spool, SpoolRange};
use crate::decode::{decode, plain_text};
use crate::extract::{Extracted, extract};
use crate::limits::{MAX_DOCUMENT_BYTES, MAX_FILES, MAX_TEXT_BYTES};
use crate::tree::TreeFile;
use crate::{Encoding, Error, ErrorKind, FileType, Side};

/// The texts that were used last are kept, up to this size. The others are read again when they are needed.
const CACHE_BYTES: usize = 128 << 20;

/// What identifies a decoded text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Fingerprint {
    /// The length in code points.
    pub chars: u64,
    /// The length as UTF-8.
    pub bytes: u64,
    /// The SHA-256 of the text as UTF-8.
    pub sha256: [u8; 32],
    /// Whether it holds any letter.
    pub has_words: bool,
}

impl Fingerprint {
    fn of(text: &str) -> Self {
        Self {
            chars: text.chars().count() as u64,
            bytes: text.len() as u64,
            sha256: Sha256::digest(text).into(),
            has_words: text.contains(char::is_alphabetic),
        }
    }
}

/// What is kept from reading one document of a collection.
pub(super) struct DocumentText {
    fingerprint: Fingerprint,
    /// The text of a file that is not plain, so that it is converted only once.
    converted: Option<String>,
}

impl DocumentText {
    pub fn read(file: &TreeFile, encoding: Option<Encoding>) -> Result<Self, Error> {
        Ok(match file.read_up_to(MAX_DOCUMENT_BYTES, |bytes| extract(&file.path, bytes, encoding))? {
            Extracted::Plain(text) => Self { fingerprint: Fingerprint::of(&text), converted: None },
            Extracted::Converted(text) => Self { fingerprint: Fingerprint::of(&text), converted: Some(text) },
        })
    }
}

/// Where a text is stored.
enum TextLocation {
    File(Box<TreeFile>),
    /// Two files in different subfolders have the name.
    Ambiguous(Box<Error>),
    Spool(SpoolRange),
    Converted(Box<TreeFile>, SpoolRange),
}

struct LoadedTexts {
    /// What each place held when it was first read.
    fingerprints: Vec<Option<Fingerprint>>,
    cache: LruCache<usize, Arc<str>>,
    cached_bytes: usize,
}

pub(super) struct Texts {
    root: PathBuf,
    encoding: Option<Encoding>,
    /// The index in `places` of each suspicious document and of each source.
    names: [Arc<BTreeMap<Box<str>, usize>>; 2],
    places: Vec<TextLocation>,
    /// Converted texts, and those of rows, which cannot be reached in a compressed file without reading all before them.
    spool: Spool,
    /// A `.txt` file of one of these types is read as it is, though it is not plain text.
    pub tolerated: &'static [FileType],
    cache_limit: usize,
    state: Mutex<LoadedTexts>,
}

impl Texts {
    pub fn new(root: &Path, encoding: Option<Encoding>) -> Self {
        Self {
            root: root.to_owned(),
            encoding,
            names: Default::default(),
            places: Vec::new(),
            spool: Spool::default(),
            tolerated: &[],
            cache_limit: CACHE_BYTES,
            state: Mutex::new(LoadedTexts { fingerprints: Vec::new(), cache: LruCache::unbounded(), cached_bytes: 0 }),
        }
    }

    /// A name that is taken already is an error only once its text is asked for.
    pub fn add_file(&mut self, side: Side, name: &str, file: TreeFile) {
        match self.names[side as usize].get(name) {
            None => self.add_place(side, name, TextLocation::File(Box::new(file)), None),
            Some(&taken) => {
                let other = if let TextLocation::File(other) = &self.places[taken] { &other.path } else { &self.root };
                self.places[taken] = TextLocation::Ambiguous(Box::new(ErrorKind::SameName(file.path).at(other)));
            }
        }
    }

    pub fn add_document(
        &mut self,
        side: Side,
        name: &str,
        file: &TreeFile,
        text: DocumentText,
    ) -> Result<(), ErrorKind> {
        if self.names[side as usize].contains_key(name) {
            return Err(ErrorKind::Invalid(format!("its name `{name}` is also the id of a row")));
        }
        let file = Box::new(file.clone());
        let place = match text.converted {
            Some(text) => TextLocation::Converted(file, self.spool.add(text.as_bytes())?),
            None => TextLocation::File(file),
        };
        self.add_place(side, name, place, Some(text.fingerprint));
        Ok(())
    }

    pub fn add_text(&mut self, side: Side, id: &str, text: &str) -> Result<(), ErrorKind> {
        if id.trim().is_empty() || id.contains(char::is_control) {
            return Err(ErrorKind::Invalid(format!("the id {id:?} is blank or holds a control character")));
        } else if self.names[side as usize].contains_key(id) {
            return Err(ErrorKind::Invalid(format!("the id `{id}` is used twice")));
        } else if text.len() > MAX_TEXT_BYTES {
            return Err(ErrorKind::TooLarge { limit: MAX_TEXT_BYTES as u64 });
        } else if self.names[side as usize].len() >= MAX_FILES {
            return Err(ErrorKind::TooManyFiles);
        }
        let slot = self.spool.add(text.as_bytes())?;
        self.add_place(side, id, TextLocation::Spool(slot), Some(Fingerprint::of(text)));
        Ok(())
    }

    /// How many texts have been added, which is the number that the next one gets.
    pub fn count(&self) -> usize {
        self.places.len()
    }

    /// Takes the texts from the number `first` on out of one side.
    pub fn forget_from(&mut self, side: Side, first: usize) {
        if first < self.count() {
            Arc::make_mut(&mut self.names[side as usize]).retain(|_, &mut number| number < first);
        }
    }

    /// Makes each suspicious document a source too.
    pub fn use_for_both_sides(&mut self) {
        self.names[Side::Src as usize] = self.names[Side::Susp as usize].clone();
    }

    /// The names of one side, sorted.
    pub fn names(&self, side: Side) -> impl Iterator<Item = &str> {
        self.names[side as usize].keys().map(|name| &**name)
    }

    /// Each suspicious document whose file on the disk is also a source's, with that source's name.
    pub fn shared_files(&self) -> BTreeMap<String, String> {
        let on_disk = |side: Side| {
            self.names[side as usize].iter().filter_map(|(name, &index)| match &self.places[index] {
                TextLocation::File(file) | TextLocation::Converted(file, _) => Some((file.on_disk()?, &**name)),
                _ => None,
            })
        };
        let sources: HashMap<&Path, &str> = on_disk(Side::Src).collect();
        on_disk(Side::Susp)
            .filter_map(|(path, name)| Some((name.to_owned(), (*sources.get(path)?).to_owned())))
            .collect()
    }

    pub fn text(&self, side: Side, name: &str) -> Result<Arc<str>, Error> {
        let index = self.number(side, name)?;
        let cached = self.state().cache.get(&index).cloned();
        cached.map_or_else(|| self.read(index), Ok)
    }

    pub fn fingerprint(&self, side: Side, name: &str) -> Result<Fingerprint, Error> {
        let index = self.number(side, name)?;
        let known = self.state().fingerprints[index];
        if let Some(fingerprint) = known.filter(|_| !matches!(self.places[index], TextLocation::Ambiguous(_))) {
            return Ok(fingerprint);
        }
        self.read(index)?;
        Ok(self.state().fingerprints[index].expect("reading a text records its fingerprint"))
    }

    fn add_place(&mut self, side: Side, name: &str, place: TextLocation, fingerprint: Option<Fingerprint>) {
        Arc::make_mut(&mut self.names[side as usize]).insert(name.into(), self.places.len());
        self.places.push(place);
        self.state().fingerprints.push(fingerprint);
    }

    /// The text's place in the order in which they were added.
    pub fn number(&self, side: Side, name: &str) -> Result<usize, Error> {
        let missing = || ErrorKind::MissingText { side, name: name.to_owned() }.at(&self.root);
        self.names[side as usize].get(name).copied().ok_or_else(missing)
    }

    fn read(&self, index: usize) -> Result<Arc<str>, Error> {
        let text: Arc<str> = match &self.places[index] {
            TextLocation::File(file) => self.read_file(index, file)?,
            TextLocation::Ambiguous(error) => return Err(Error::clone(error)),
            &(TextLocation::Spool(slot) | TextLocation::Converted(_, slot)) => {
                let bytes = self.spool.read(slot).map_err(|kind| kind.at(&self.root))?;
                String::from_utf8(bytes).map_err(|cause| ErrorKind::unreadable(cause).at(&self.root))?
            }
        }
        .into();
        let LoadedTexts { cache, cached_bytes, .. } = &mut *self.state();
        *cached_bytes += text.len();
        *cached_bytes -= cache.put(index, text.clone()).map_or(0, |replaced| replaced.len());
        while *cached_bytes > self.cache_limit
            && let Some((_, evicted)) = cache.pop_lru()
        {
            *cached_bytes -= evicted.len();
        }
        Ok(text)
    }

    fn read_file(&self, index: usize, file: &TreeFile) -> Result<String, Error> {
        let is_txt = file.path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("txt"));
        let text = file.read(|bytes| match plain_text(&file.path, &bytes, self.encoding) {
            Err(ErrorKind::NotPlainText(found)) if is_txt && self.tolerated.contains(&found) => {
                decode(&bytes, self.encoding)
            }
            outcome => outcome,
        })?;
        let now = Fingerprint::of(&text);
        let first = *self.state().fingerprints[index].get_or_insert(now);
        if first == now { Ok(text) } else { Err(ErrorKind::Changed.at(&file.path)) }
    }

    fn state(&self) -> MutexGuard<'_, LoadedTexts> {
        self.state.lock().expect("no holder panics")
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use crate::{Corpus, ErrorKind, Selection, Side};

    #[test]
    fn the_text_used_last_is_kept_and_an_evicted_one_is_served_as_selected_or_not_at_all() {
        let folder = tempfile::tempdir().unwrap();
        let path = |name| folder.path().join(name);
        for (name, content) in [("susp/a.txt", "First."), ("src/b.txt", "Other."), ("pairs", "a.txt b.txt")] {
            fs::create_dir_all(path(name).parent().unwrap()).unwrap();
            fs::write(path(name), content).unwrap();
        }
        let mut corpus = Corpus::open(folder.path(), None).unwrap();
        corpus.texts.cache_limit = "First.".len();
        corpus.select(&Selection::default()).unwrap();
        assert_eq!(&*corpus.text(Side::Susp, "a.txt").unwrap(), "First.");

        fs::write(path("susp/a.txt"), "Edited.").unwrap();
        fs::write(path("src/b.txt"), "Edited.").unwrap();
        assert_eq!(&*corpus.text(Side::Susp, "a.txt").unwrap(), "First.");
        assert_eq!(corpus.text(Side::Src, "b.txt"), Err(ErrorKind::Changed.at(path("src/b.txt"))));
    }
}
