//! Why a file cannot be downloaded.

use std::io;
use std::path::{Path, PathBuf};

use ureq::http::StatusCode;

/// Why a file cannot be downloaded. Each message includes its cause.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{0} is not the address of an HTTP or SOCKS proxy")]
    Proxy(&'static str),
    #[error("{0} names no readable certificates in PEM form")]
    Certificates(&'static str),
    #[error("{0}")]
    Request(ureq::Error),
    #[error("the server answered {0}")]
    Status(StatusCode),
    #[error("the server answered {status}, and asks to be tried again in {seconds} seconds")]
    Busy { status: StatusCode, seconds: u64 },
    #[error("the server offers more than the limit of {} MiB", .0 >> 20)]
    TooLarge(u64),
    #[error("the download broke off after {received} bytes: {cause}")]
    BrokeOff { received: u64, cause: io::Error },
    #[error("wrong checksum: the {received} bytes received have the checksum {found}, not {expected}")]
    WrongChecksum { received: u64, found: String, expected: String },
    #[error("cannot write to {folder}: {cause}")]
    Write { folder: PathBuf, cause: io::Error },
    #[error("HF_HUB_OFFLINE is set")]
    Offline,
    #[error("the hub has no such model: check its name, or set HF_TOKEN if it is private")]
    NoModel,
    #[error("the model has no revision `{0}`")]
    NoRevision(String),
    #[error("the model is gated: accept its terms on its page at the hub, and set HF_TOKEN")]
    Gated,
    #[error("the server's answer has no valid {0}, so it is not from a hub: check HF_ENDPOINT and the proxy")]
    NotAHub(&'static str),
}

impl Error {
    pub(crate) fn writing(folder: &Path) -> impl Fn(io::Error) -> Self {
        |cause| Self::Write { folder: folder.to_owned(), cause }
    }
}
