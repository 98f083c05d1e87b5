//! Downloads one file: once however many processes want it, and checked before it gets its name.

use std::fs::{self, DirEntry, File, TryLockError};
use std::io::{Read, Write};
use std::path::Path;
use std::time::{Duration, Instant};

use ureq::Body;

use crate::cache::{self, DRAFT_SUFFIX, folder_of};
use crate::events::{DownloadEvent, report};
use crate::{Checksum, Client, Error};

const LOCK_POLL: Duration = Duration::from_millis(50);
/// A draft that has not grown for this long was left by a process that was killed.
const ABANDONED_AFTER: Duration = Duration::from_secs(3600);

/// A file on a server.
pub struct RemoteFile<'a> {
    pub url: &'a str,
    pub token: Option<&'a str>,
    pub checksum: &'a Checksum,
    pub max_bytes: u64,
}

impl RemoteFile<'_> {
    /// Leaves the file at `path`, downloading it unless it is there. Processes take turns through the file `lock`.
    pub fn ensure(&self, client: &Client, path: &Path, lock: &Path) -> Result<(), Error> {
        if self.checksum.matches(path) {
            return Ok(());
        }
        let _lock = self.wait_for_turn(lock, path, client.timeout);
        if self.checksum.matches(path) {
            return Ok(());
        }
        remove_abandoned_drafts(path);
        let cannot_write = Error::writing(folder_of(path));
        let mut draft = cache::draft(path).map_err(&cannot_write)?;
        let body = client.get(self.url, self.token)?;
        if body.content_length().is_some_and(|length| length > self.max_bytes) {
            return Err(Error::TooLarge(self.max_bytes));
        }
        report(DownloadEvent::Started { url: self.url, bytes: body.content_length() });
        let received = self.receive(body, |chunk| draft.write_all(chunk).map_err(&cannot_write));
        report(DownloadEvent::Ended);
        let (received, found) = (received?, self.checksum.compute(draft.path()).map_err(&cannot_write)?);
        if found != self.checksum.hex() {
            return Err(Error::WrongChecksum { received, found, expected: self.checksum.hex().to_owned() });
        }
        cache::publish(draft, path).map_err(cannot_write)
    }

    fn receive(&self, body: Body, mut write: impl FnMut(&[u8]) -> Result<(), Error>) -> Result<u64, Error> {
        let (mut reader, mut buffer, mut received) = (body.into_reader(), vec![0; 1 << 16], 0);
        while let length @ 1.. = reader.read(&mut buffer).map_err(|cause| Error::BrokeOff { received, cause })? {
            received += length as u64;
            if received > self.max_bytes {
                return Err(Error::TooLarge(self.max_bytes));
            }
            write(&buffer[..length])?;
            report(DownloadEvent::Received(length as u64));
        }
        Ok(received)
    }

    /// The lock only saves a second download, since each process has its own draft. So we go on without it if the file
    /// system has no locks, or if its holder's draft has not grown for `patience`.
    fn wait_for_turn(&self, lock: &Path, path: &Path, patience: Duration) -> Option<File> {
        fs::create_dir_all(folder_of(lock)).ok()?;
        // Another user's lock file may be read-only for us.
        let lock = File::options().append(true).create(true).open(lock).or_else(|_| File::open(lock)).ok()?;
        let (mut known_bytes, mut last_growth) = (None, Instant::now());
        loop {
            match lock.try_lock() {
                Ok(()) => return Some(lock),
                Err(TryLockError::WouldBlock) if last_growth.elapsed() < patience => {}
                Err(_) => return None,
            }
            let bytes: u64 = drafts(path).filter_map(|draft| Some(draft.metadata().ok()?.len())).sum();
            match known_bytes.replace(bytes) {
                None => report(DownloadEvent::WaitingForOther { url: self.url }),
                Some(known) if known != bytes => last_growth = Instant::now(),
                Some(_) => {}
            }
            std::thread::sleep(LOCK_POLL);
        }
    }
}

fn drafts(path: &Path) -> impl Iterator<Item = DirEntry> {
    let prefix = format!("{}.", path.file_name().unwrap_or_default().display());
    let is_draft = move |name: &str| name.starts_with(&prefix) && name.ends_with(DRAFT_SUFFIX);
    let entries = fs::read_dir(folder_of(path)).into_iter().flatten().flatten();
    entries.filter(move |entry| entry.file_name().to_str().is_some_and(&is_draft))
}

fn remove_abandoned_drafts(path: &Path) {
    let age = |draft: &DirEntry| draft.metadata().ok()?.modified().ok()?.elapsed().ok();
    for draft in drafts(path).filter(|draft| age(draft) > Some(ABANDONED_AFTER)) {
        fs::remove_file(draft.path()).ok();
    }
}
