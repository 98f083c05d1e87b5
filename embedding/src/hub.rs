//! Gets a model's files from the Hugging Face hub, through the standard client and its cache.

use std::path::PathBuf;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering};

use hf_hub::progress::{DownloadEvent, ProgressEvent, ProgressHandler};
use hf_hub::{HFClient, HFError, HFRepositorySync, RepoTypeModel};

use crate::Error;

/// How far the download of one of a model's files has come.
#[derive(Clone, Copy, Debug)]
pub struct Download<'a> {
    pub file: &'a str,
    pub received_bytes: u64,
    pub total_bytes: u64,
}

/// Is told of a download's progress, and is given `None` when the download has ended or failed.
pub type DownloadWatcher = fn(Option<Download>);

static WATCHER: OnceLock<DownloadWatcher> = OnceLock::new();

/// Has `watcher` follow all downloads of this process. Only the first call has an effect.
pub fn watch_downloads(watcher: DownloadWatcher) {
    WATCHER.get_or_init(|| watcher);
}

fn report(download: Option<Download>) {
    WATCHER.get().inspect(|watcher| watcher(download));
}

/// A model on the hub.
pub(crate) struct Repository {
    model: String,
    client: HFRepositorySync<RepoTypeModel>,
}

impl Repository {
    pub fn new(owner: &str, name: &str) -> Result<Self, Error> {
        let model = format!("{owner}/{name}");
        // Few retries, because a machine without a network should say so soon.
        match HFClient::builder().retry_max_attempts(2).build_sync() {
            Ok(client) => Ok(Self { model, client: client.model(owner, name) }),
            Err(error) => Err(cannot_download(&model, root_cause(&error))),
        }
    }

    /// The file's path in the cache, or `None` if the model has no such file. A cached file needs no network.
    pub fn get(&self, file: &str) -> Result<Option<PathBuf>, Error> {
        let request = || self.client.download_file().filename(file);
        loop {
            let mut outcome = request().local_files_only(true).send();
            if matches!(outcome, Err(HFError::LocalEntryNotFound { .. })) {
                if std::env::var("HF_HUB_OFFLINE").is_ok_and(|value| value == "1" || value.eq_ignore_ascii_case("true"))
                {
                    return Err(cannot_download(&self.model, "HF_HUB_OFFLINE is set".to_owned()));
                }
                outcome = request().progress(FileWatcher { file: file.to_owned(), total_bytes: 0.into() }).send();
                report(None);
            }
            match outcome {
                Ok(path) => return Ok(Some(path)),
                Err(HFError::EntryNotFound { .. } | HFError::RepoNotFound { .. }) => return Ok(None),
                // Another process is downloading the same file, and the client has waited for it for a while.
                Err(HFError::CacheLockTimeout { .. }) => {}
                Err(error) => return Err(cannot_download(&self.model, root_cause(&error))),
            }
        }
    }
}

fn cannot_download(model: &str, cause: String) -> Error {
    Error::Download { model: model.to_owned(), cache: hf_hub::resolve_cache_dir(), cause }
}

/// The client's own message for a failed request does not say what went wrong.
fn root_cause(error: &dyn std::error::Error) -> String {
    error.source().map_or_else(|| error.to_string(), root_cause)
}

struct FileWatcher {
    file: String,
    total_bytes: AtomicU64,
}

impl ProgressHandler for FileWatcher {
    fn on_progress(&self, event: &ProgressEvent) {
        let received_bytes = match event {
            ProgressEvent::Download(DownloadEvent::Start { total_bytes, .. }) => {
                return self.total_bytes.store(*total_bytes, Ordering::Relaxed);
            }
            ProgressEvent::Download(DownloadEvent::Progress { files }) if !files.is_empty() => files[0].bytes_completed,
            ProgressEvent::Download(DownloadEvent::AggregateProgress { bytes_completed, .. }) => *bytes_completed,
            _ => return,
        };
        let total_bytes = self.total_bytes.load(Ordering::Relaxed);
        report(Some(Download { file: &self.file, received_bytes, total_bytes }));
    }
}
