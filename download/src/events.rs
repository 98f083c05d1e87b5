//! Tells the program how its downloads go, since a library does not print.

use std::sync::OnceLock;
use std::time::Duration;

/// A step of a download.
#[derive(Clone, Copy, Debug)]
pub enum DownloadEvent<'a> {
    /// Another process is downloading the same file.
    WaitingForOther {
        url: &'a str,
    },
    WaitingForServer(Duration),
    Started {
        url: &'a str,
        bytes: Option<u64>,
    },
    /// This many more bytes have arrived.
    Received(u64),
    /// The download is complete or has failed.
    Ended,
}

static WATCHER: OnceLock<fn(DownloadEvent)> = OnceLock::new();

/// Has `watcher` follow all downloads of this process. Only the first call has an effect.
pub fn watch(watcher: fn(DownloadEvent)) {
    WATCHER.get_or_init(|| watcher);
}

pub(crate) fn report(event: DownloadEvent) {
    WATCHER.get().inspect(|watcher| watcher(event));
}
