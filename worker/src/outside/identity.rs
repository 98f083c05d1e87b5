//! What may be published about someone's detector: a name and digests, but never its command line.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::fs::File;
use std::io::{self, Read};
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::sync::Mutex;

use sha2::{Digest, Sha256};

/// The extensions of files that are run by a program such as `python3` or `java`.
const SCRIPT_EXTENSIONS: [&str; 12] = ["bash", "ipynb", "jar", "jl", "js", "lua", "php", "pl", "py", "R", "rb", "sh"];

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Identity {
    /// The file name of the script or, without one, of the program. No other argument gets here, as it may be a secret.
    pub name: String,
    /// The SHA-256 digest in hex of each file that the command names, by the path as it was typed.
    pub files: BTreeMap<String, String>,
}

impl Identity {
    /// Takes each file as it was typed and as it was found. A file that cannot be read is of no use to the detector
    /// either, and is left out.
    pub(super) fn new<'a>(program: &'a str, files: &[(&'a str, &Path)]) -> Self {
        let is_script =
            |typed: &&str| typed.rsplit_once('.').is_some_and(|(_, extension)| SCRIPT_EXTENSIONS.contains(&extension));
        let path = files.iter().map(|&(typed, _)| typed).find(is_script).unwrap_or(program);
        Self {
            name: path.rsplit('/').next().unwrap_or(path).to_owned(),
            files: files.iter().filter_map(|&(typed, path)| Some((typed.to_owned(), digest(path).ok()?))).collect(),
        }
    }
}

/// Each setting of a grid asks for the same model's digest, so those of large files are kept while they are unchanged.
pub(super) fn digest(path: &Path) -> io::Result<String> {
    const LARGE: u64 = 1 << 20;
    /// A file's device, inode and length, and the time of its last change.
    type FileStamp = (u64, u64, u64, i64, i64);
    static KNOWN: Mutex<BTreeMap<FileStamp, String>> = Mutex::new(BTreeMap::new());

    let file = File::open(path)?;
    let stat = file.metadata()?;
    if stat.len() < LARGE {
        return hash(file);
    }
    let mut known = KNOWN.lock().expect("hashing does not panic");
    Ok(match known.entry((stat.dev(), stat.ino(), stat.len(), stat.ctime(), stat.ctime_nsec())) {
        Entry::Occupied(entry) => entry.get().clone(),
        Entry::Vacant(entry) => entry.insert(hash(file)?).clone(),
    })
}

fn hash(mut file: File) -> io::Result<String> {
    let (mut hasher, mut buffer) = (Sha256::new(), vec![0; 1 << 16]);
    while let count @ 1.. = file.read(&mut buffer)? {
        hasher.update(&buffer[..count]);
    }
    Ok(hex::encode(hasher.finalize()))
}
