//! Shows a progress bar while a model is downloaded.

use std::sync::{Mutex, PoisonError};

use indicatif::ProgressBar;
use plagbench_embedding::Download;

use super::{output, progress};

/// Smaller files arrive too quickly to be worth a word.
const LEAST_BYTES: u64 = 1 << 20;

pub fn show(download: Option<Download>) {
    static BAR: Mutex<Option<ProgressBar>> = Mutex::new(None);

    let mut bar = BAR.lock().unwrap_or_else(PoisonError::into_inner);
    match download.filter(|download| download.total_bytes >= LEAST_BYTES) {
        Some(download) => bar.get_or_insert_with(|| start(download)).set_position(download.received_bytes),
        None => *bar = None,
    }
}

fn start(Download { file, total_bytes, .. }: Download) -> ProgressBar {
    // A job's log shows no bar, so the wait is explained in a line.
    output::log(format_args!("downloading the model's {file} ({} MB)", total_bytes.div_ceil(1_000_000)));
    progress::download_bar(Some(total_bytes))
}
