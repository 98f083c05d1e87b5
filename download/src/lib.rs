//! Downloads files into a cache, where each appears whole and checked or not at all.
//!
//! [`RemoteFile::ensure`] is the one routine that downloads. [`hub`] uses it for the models of the Hugging Face hub.

pub mod cache;
mod checksum;
mod client;
mod error;
mod events;
mod file;
pub mod hub;

pub use checksum::{Checksum, sha256_of};
pub use client::{Client, DEFAULT_TIMEOUT};
pub use error::Error;
pub use events::{DownloadEvent, watch};
pub use file::RemoteFile;
