//! The join file: a coordinator's addresses and one run's credentials, as one line of JSON.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct JoinFile {
    /// Each is `HOST:PORT`. A worker tries them in order.
    pub addresses: Vec<String>,
    /// What a worker shows on every call.
    pub secret: String,
    /// What the coordinator shows in return. On loopback, without TLS, it keeps another user
    /// who takes over the port from handing a worker a command.
    pub countersign: String,
    /// The only certificate to trust, as PEM. Absent on loopback.
    pub certificate: Option<String>,
    /// The run that the file was written for. Absent in credentials that were made in advance.
    pub run: Option<String>,
    /// Tells a worker that comes late, or was cut off at the end, that nothing is left to do.
    pub finished: bool,
}

#[derive(Debug, thiserror::Error)]
pub enum JoinFileError {
    #[error("cannot read the join file {}: {cause}", path.display())]
    Unreadable { path: PathBuf, cause: io::Error },
    #[error("{} is not a join file: {cause}", path.display())]
    Malformed { path: PathBuf, cause: serde_json::Error },
}

impl JoinFile {
    /// `None` where the file is absent or, as `mktemp` leaves it, empty.
    pub fn read(path: &Path) -> Result<Option<Self>, JoinFileError> {
        match std::fs::read(path) {
            Ok(bytes) if bytes.is_empty() => Ok(None),
            Ok(bytes) => Self::parse(path, &bytes).map(Some),
            // NFS gives a stale handle for a file that was replaced a moment ago.
            Err(cause) if matches!(cause.kind(), io::ErrorKind::NotFound | io::ErrorKind::StaleNetworkFileHandle) => {
                Ok(None)
            }
            Err(cause) => Err(JoinFileError::Unreadable { path: path.to_owned(), cause }),
        }
    }

    /// `path` is for messages.
    pub fn parse(path: &Path, bytes: &[u8]) -> Result<Self, JoinFileError> {
        serde_json::from_slice(bytes).map_err(|cause| JoinFileError::Malformed { path: path.to_owned(), cause })
    }

    pub fn to_line(&self) -> String {
        serde_json::to_string(self).expect("a join file has only string keys") + "\n"
    }
}

/// Replaces `path` in one step with a file that only its owner can read.
pub fn write_private(path: &Path, contents: &str) -> io::Result<()> {
    let path = std::path::absolute(path)?;
    let folder = path.parent().unwrap_or(&path);
    std::fs::create_dir_all(folder)?;
    // A temporary file has mode 0600 from its creation.
    let mut file = tempfile::NamedTempFile::new_in(folder)?;
    file.write_all(contents.as_bytes())?;
    file.as_file().sync_all()?;
    file.persist(&path)?;
    Ok(())
}
