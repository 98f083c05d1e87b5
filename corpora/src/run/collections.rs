//! `collections.json`: where a search found its texts, so that a report needs only the run folder.

use std::path::{Path, PathBuf};
use std::{fs, io};

use serde::{Deserialize, Serialize};

use super::COLLECTIONS_FILE;
use crate::{Collection, CollectionOptions, Corpus, Error, ErrorKind};

/// The paths are kept apart from `run.json`, which is the same on every machine.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Collections {
    pub suspicious: PathBuf,
    /// This is absent where the documents of one collection were compared with each other.
    pub sources: Option<PathBuf>,
    #[serde(flatten)]
    pub reading: CollectionOptions,
    /// The key of the metadata by which only earlier documents were sources.
    #[serde(default)]
    pub order_by: Option<String>,
}

impl Collections {
    /// Gives `None` for a folder that is not that of a search of plain collections.
    pub fn read(run_folder: &Path) -> Result<Option<Self>, Error> {
        let path = run_folder.join(COLLECTIONS_FILE);
        match fs::read(&path) {
            Ok(bytes) => serde_json::from_slice(&bytes).map_err(|cause| ErrorKind::unreadable(cause).at(path)),
            Err(cause) if matches!(cause.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory) => Ok(None),
            Err(cause) => Err(ErrorKind::unreadable(cause).at(path)),
        }
    }

    pub fn open(&self) -> Result<Corpus, Error> {
        let sources = self.sources.clone().map(Collection::from);
        Corpus::open_collections(self.suspicious.clone().into(), sources, &self.reading)
    }

    pub fn to_json(&self) -> String {
        serde_json::to_string_pretty(self).expect("the journal has stored these paths as JSON") + "\n"
    }
}
