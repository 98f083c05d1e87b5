//! A model on disk: found, checked and identified, but not loaded.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::time::SystemTime;

use sha2::{Digest, Sha256};

use crate::Error;
use crate::config::Config;
use crate::source::Source;

/// The files of a model that is of a supported kind.
#[derive(Clone, Debug)]
pub struct ModelFiles {
    pub(crate) config: Config,
    pub(crate) tokenizer: PathBuf,
    pub(crate) weights: PathBuf,
    digest: String,
}

impl ModelFiles {
    /// Finds a model by its folder or its Hugging Face name. What the hub's cache lacks is downloaded.
    pub fn find(model: &str) -> Result<Self, Error> {
        let source = Source::new(model)?;
        let config = Config::read(&source)?;
        let (tokenizer, weights) = (source.get("tokenizer.json")?, source.get("model.safetensors")?);
        let mut digest = Sha256::new_with_prefix(serde_json::to_vec(&config).expect("the configuration is plain data"));
        for path in [&tokenizer, &weights] {
            digest.update(file_digest(path).map_err(|cause| Error::unreadable(path, cause))?);
        }
        Ok(Self { config, tokenizer, weights, digest: hex::encode(digest.finalize()) })
    }

    /// A SHA-256 digest, in hexadecimal, of all that decides an embedding: weights, tokenizer, window and pooling.
    pub fn digest(&self) -> &str {
        &self.digest
    }
}

/// Remembers its answers while a file is unchanged, because every setting of a grid asks for the same model.
fn file_digest(path: &Path) -> io::Result<[u8; 32]> {
    type Version = (PathBuf, u64, SystemTime);
    static KNOWN: Mutex<BTreeMap<Version, [u8; 32]>> = Mutex::new(BTreeMap::new());

    let file = File::open(path)?;
    let metadata = file.metadata()?;
    let version = (path.canonicalize()?, metadata.len(), metadata.modified()?);
    let mut known = KNOWN.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(digest) = known.get(&version) {
        return Ok(*digest);
    }
    let (mut reader, mut digest) = (BufReader::with_capacity(1 << 20, file), Sha256::new());
    while let chunk @ [_, ..] = reader.fill_buf()? {
        let length = chunk.len();
        digest.update(chunk);
        reader.consume(length);
    }
    Ok(*known.entry(version).or_insert(digest.finalize().into()))
}
