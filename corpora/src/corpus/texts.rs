//! A corpus's documents. Each name gives the same text for as long as the corpus is open, or an error.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard};

use sha2::{Digest, Sha256};

use crate::decode::decode;
use crate::tree::File;
use crate::{Encoding, Error, ErrorKind, Side};

/// Texts are kept until they fill this much. Later ones are read again when they are needed.
const CACHE_BYTES: usize = 128 << 20;

type Key = (Side, String);

/// More than one file where several subfolders use the name.
pub(super) type Files = HashMap<Key, Vec<File>>;

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Fingerprint {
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
    encoding: Option<Encoding>,
    seen: Mutex<Seen>,
}

impl Texts {
    pub fn new(root: PathBuf, files: Files, encoding: Option<Encoding>) -> Self {
        Self { root, files, encoding, seen: Mutex::new(Seen { texts: HashMap::new(), free_bytes: CACHE_BYTES }) }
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
        let text: Arc<str> = file.read(|bytes| decode(&bytes, self.encoding))?.into();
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
