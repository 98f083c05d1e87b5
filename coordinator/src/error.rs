//! Why a run cannot start or go on.

use std::io;
use std::net::SocketAddr;
use std::path::{Path, PathBuf};

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{} holds `{name}` and is not a run that can be resumed; nothing was changed", folder.display())]
    Occupied { folder: PathBuf, name: String },
    #[error("{} is in use by another coordinator", .0.display())]
    Locked(PathBuf),
    #[error("{} holds another run; nothing was changed:\n  {}", folder.display(), differences.join("\n  "))]
    OtherRun { folder: PathBuf, differences: Vec<String> },
    #[error("{} was run with another version of {}; nothing was changed", folder.display(), files.join(", "))]
    EditedFiles { folder: PathBuf, files: Vec<String> },
    #[error("the detector is not the one that made {}: {change}; nothing was changed", folder.display())]
    ChangedDetector { folder: PathBuf, change: String },
    #[error("stopped before the results in {} were rechecked; nothing was changed", .0.display())]
    StoppedInRecheck(PathBuf),
    #[error("the detector was edited during the run in {}, so its results are withheld: {evidence}", folder.display())]
    EditedDuringRun { folder: PathBuf, evidence: String },
    #[error("{} has no result for the pairs that all shards have in common, so its detector cannot be compared", .0.display())]
    NoControls(PathBuf),
    #[error("{} and {} were not made by the same detector: they differ on `{pair}`", shards[0].display(), shards[1].display())]
    ShardsDisagree { shards: [PathBuf; 2], pair: String },
    #[error("a part of the search failed: {0}")]
    Retrieval(String),
    #[error(transparent)]
    SearchData(#[from] plagbench_search::DecodeError),
    #[error("the documents have no metadata `{key}`; {}", keys_of(known))]
    UnknownKey { key: String, known: Vec<String> },
    #[error("cannot order by `{key}`: {name} has `{value:.60}`, but all need numbers, or all dates such as 1835-12-07")]
    Unordered { key: String, name: String, value: String },
    #[error(
        "there is only one document, {0}, and nothing to compare it with; name a folder of documents, or its sources too"
    )]
    NothingToCompare(String),
    #[error("the candidates do not fit the corpus: {0}")]
    Candidates(String),
    #[error("{} is not a run folder: it has no journal", .0.display())]
    NoJournal(PathBuf),
    #[error("{} has format version {found}, which this plagbench does not know: use a newer one", path.display())]
    Format { path: PathBuf, found: u32 },
    #[error("{} is damaged ({cause}); nothing was changed: the run can still be scored, but it cannot be resumed or merged", path.display())]
    Damaged { path: PathBuf, cause: String },
    #[error("cannot use {}: {cause}", path.display())]
    File { path: PathBuf, cause: Box<dyn std::error::Error + Send + Sync> },
    #[error("these runs cannot be merged:\n  {}", .0.join("\n  "))]
    Unmergeable(Vec<String>),
    #[error("cannot listen on {address}: {cause}")]
    Listen { address: SocketAddr, cause: io::Error },
    #[error("cannot make the run's credentials: {0}")]
    Credentials(String),
    #[error("the gRPC server failed: {0:?}")]
    Server(#[from] tonic::transport::Error),
    #[error(transparent)]
    JoinFile(#[from] plagbench_proto::JoinFileError),
    #[error(transparent)]
    Corpus(#[from] plagbench_corpora::Error),
}

fn keys_of(known: &[String]) -> String {
    if known.is_empty() { "they have none at all".to_owned() } else { format!("their keys are: {}", known.join(", ")) }
}

/// Names the file in an error.
pub(crate) trait AtPath<T> {
    fn at(self, path: &Path) -> Result<T, Error>;
}

impl<T, E: Into<Box<dyn std::error::Error + Send + Sync>>> AtPath<T> for Result<T, E> {
    fn at(self, path: &Path) -> Result<T, Error> {
        self.map_err(|cause| Error::File { path: path.to_owned(), cause: cause.into() })
    }
}
