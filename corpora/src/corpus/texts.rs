//! A corpus's documents. Each name gives the same text for as long as the corpus is open, or an error.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard};

use sha2::{Digest, Sha256};

use crate::decode::decode;
use crate::tree::File;
use crate::{Error, ErrorKind, Side};

/// Texts are kept until they fill this much. Later ones are read again when they are needed.
const CACHE_BYTES: usize = 128 << 20;

type Key = (Side, String);

/// More than one file where several subfolders use the name.
pub(super) type Files = HashMap<Key, Vec<File>>;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Fingerprint {
    pub chars: u64,
    pub sha256: [u8; 32],
}

struct Seen {
    texts: HashMap<Key, (Fingerprint, Option<Arc<str>>)>,
    free_bytes: usize,
}

pub(super) struct Texts {
    root: PathBuf,
    files: Files,
    seen: Mutex<Seen>,
}

impl Texts {
    pub fn new(root: PathBuf, files: Files) -> Self {
        Self { root, files, seen: Mutex::new(Seen { texts: HashMap::new(), free_bytes: CACHE_BYTES }) }
    }

    pub fn text(&self, side: Side, name: &str) -> Result<Arc<str>, Error> {
        let key = (side, name.to_owned());
        let kept = self.seen().texts.get(&key).and_then(|(_, text)| text.clone());
        kept.map_or_else(|| Ok(self.read(key)?.1), Ok)
    }

    pub fn fingerprint(&self, side: Side, name: &str) -> Result<Fingerprint, Error> {
        let key = (side, name.to_owned());
        let known = self.seen().texts.get(&key).map(|&(fingerprint, _)| fingerprint);
        known.map_or_else(|| Ok(self.read(key)?.0), Ok)
    }

    fn read(&self, key: Key) -> Result<(Fingerprint, Arc<str>), Error> {
        let file = match self.files.get(&key).map_or(&[][..], Vec::as_slice) {
            [] => return Err(ErrorKind::MissingText { side: key.0, name: key.1 }.at(&self.root)),
            [file] => file,
            [first, second, ..] => return Err(ErrorKind::SameName(second.path.clone()).at(&first.path)),
        };
        let text: Arc<str> = file.read(|bytes| decode(bytes, None))?.into();
        let now = Fingerprint { chars: text.chars().count() as u64, sha256: Sha256::digest(text.as_bytes()).into() };
        let Seen { texts, free_bytes } = &mut *self.seen();
        let (first, _) = texts.entry(key).or_insert_with(|| {
            let fits = free_bytes.checked_sub(text.len()).inspect(|&rest| *free_bytes = rest);
            (now, fits.map(|_| text.clone()))
        });
        if *first == now { Ok((now, text)) } else { Err(ErrorKind::Changed.at(&file.path)) }
    }

    fn seen(&self) -> MutexGuard<'_, Seen> {
        self.seen.lock().expect("no holder panics")
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use crate::{Corpus, ErrorKind, Selection, Side};

    #[test]
    fn a_text_that_changes_after_selection_is_served_as_selected_or_not_at_all() {
        let folder = tempfile::tempdir().unwrap();
        let path = |name| folder.path().join(name);
        for (name, content) in [("susp/a.txt", "Kept."), ("src/b.txt", "Read again."), ("pairs", "a.txt b.txt")] {
            fs::create_dir_all(path(name).parent().unwrap()).unwrap();
            fs::write(path(name), content).unwrap();
        }
        let corpus = Corpus::open(folder.path()).unwrap();
        corpus.texts.seen().free_bytes = "Kept.".len();
        corpus.select(&Selection::default()).unwrap();
        assert_eq!(corpus.text(Side::Src, "b.txt").unwrap(), "Read again.");

        fs::write(path("susp/a.txt"), "Lost.").unwrap();
        fs::write(path("src/b.txt"), "Read amiss.").unwrap();
        assert_eq!(corpus.text(Side::Susp, "a.txt").unwrap(), "Kept.");
        assert_eq!(corpus.text(Side::Src, "b.txt"), Err(ErrorKind::Changed.at(path("src/b.txt"))));
    }
}
