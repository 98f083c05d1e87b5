//! Shows how the download of a corpus or a model goes.

use std::sync::{Mutex, PoisonError};

use indicatif::ProgressBar;
use plagbench_download::DownloadEvent;

use super::{output, progress};

/// Smaller files arrive too quickly to be worth a word.
const LEAST_BYTES: u64 = 1 << 20;

pub fn show(event: DownloadEvent) {
    static BAR: Mutex<Option<ProgressBar>> = Mutex::new(None);

    let mut bar = BAR.lock().unwrap_or_else(PoisonError::into_inner);
    match event {
        DownloadEvent::WaitingForOther { url } => output::log(format_args!("another process is downloading {url}")),
        DownloadEvent::WaitingForServer(wait) => {
            output::log(format_args!("the server is busy; trying again in {} s", wait.as_secs_f64().ceil()));
        }
        DownloadEvent::Started { bytes: Some(..LEAST_BYTES), .. } => {}
        DownloadEvent::Started { url, bytes } => {
            // A job's log shows no bar, so the wait is explained in a line.
            let size = bytes.map(|bytes| format!(" ({} MB)", bytes.div_ceil(1_000_000))).unwrap_or_default();
            output::log(format_args!("downloading {url}{size}"));
            *bar = Some(progress::download_bar(bytes));
        }
        DownloadEvent::Received(bytes) => bar.iter().for_each(|bar| bar.inc(bytes)),
        DownloadEvent::Ended => *bar = None,
    }
}
