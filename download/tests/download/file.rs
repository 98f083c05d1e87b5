use std::fs::{self, File};
use std::path::Path;
use std::time::{Duration, SystemTime};

use plagbench_download::{Checksum, Client, DEFAULT_TIMEOUT, RemoteFile};

use crate::server::{ABC, Server};

const WHOLE: &str = "200 OK\r\nContent-Length: 3\r\n\r\nabc";
const BUSY: &str = "429 Too Many Requests\r\nRetry-After: 0\r\nContent-Length: 0\r\n\r\n";

fn in_turn(answers: &'static [&str]) -> Server {
    Server::new(|_, number| answers[number].to_owned())
}

fn fetch_within(timeout: Duration, server: &Server, cache: &Path) -> Result<(), String> {
    let (url, checksum) = (&format!("{}/file.zip", server.url), &Checksum::parse(ABC).unwrap());
    let remote = RemoteFile { url, token: None, checksum, max_bytes: 1 << 20 };
    let outcome = remote.ensure(&Client::direct(timeout), &cache.join("files/file.zip"), &cache.join("lock"));
    outcome.map_err(|error| error.to_string())
}

fn fetch(server: &Server, cache: &Path) -> Result<(), String> {
    fetch_within(DEFAULT_TIMEOUT, server, cache)
}

#[test]
fn a_checked_file_is_kept_and_downloaded_again_only_once_damaged() {
    let cache = tempfile::tempdir().unwrap();
    let server = in_turn(&["302 Found\r\nLocation: /there.zip\r\nContent-Length: 0\r\n\r\n", WHOLE, WHOLE]);
    assert_eq!(fetch(&server, cache.path()), Ok(()));
    assert_eq!(fetch(&server, cache.path()), Ok(()));
    assert_eq!(server.requests().len(), 2);
    fs::write(cache.path().join("files/file.zip"), "ab").unwrap();
    assert_eq!(fetch(&server, cache.path()), Ok(()));
    assert_eq!(fs::read(cache.path().join("files/file.zip")).unwrap(), b"abc");
}

#[test]
fn a_busy_server_is_asked_again() {
    const PAST_DATE: &str = "503 Busy\r\nRetry-After: Sun, 06 Nov 1994 08:49:37 GMT\r\nContent-Length: 0\r\n\r\n";
    assert_eq!(fetch(&in_turn(&[BUSY, PAST_DATE, WHOLE]), tempfile::tempdir().unwrap().path()), Ok(()));
}

#[test]
fn a_bad_download_is_named_and_leaves_nothing() {
    let cache = tempfile::tempdir().unwrap();
    for (answers, cause) in [
        (&["200 OK\r\nContent-Length: 3\r\n\r\nab"][..], "broke off after 2 bytes"),
        (&["200 OK\r\n\r\nab"], "wrong checksum"),
        (&["200 OK\r\nContent-Length: 3\r\n\r\nabd"], "wrong checksum"),
        (&["200 OK\r\nContent-Length: 999999999\r\n\r\n"], "limit of 1 MiB"),
        (&["404 Not Found\r\nContent-Length: 0\r\n\r\n"], "404"),
        (&["503 Down\r\nContent-Length: 6\r\n\r\n<html>"], "503"),
        (&[BUSY; 5], "429"),
        (&["429 Busy\r\nRetry-After: 3600\r\nContent-Length: 0\r\n\r\n"], "again in 3600 seconds"),
        (&["429 Busy\r\nRateLimit: \"resolvers\";r=0;t=301\r\nContent-Length: 0\r\n\r\n"], "again in 301 seconds"),
        (&["429 Busy\r\nRetry-After: Tue, 31 Dec 2999 23:59:59 GMT\r\nContent-Length: 0\r\n\r\n"], "again in"),
    ] {
        let message = fetch(&in_turn(answers), cache.path()).unwrap_err();
        assert!(message.contains(cause), "{message}");
        assert_eq!(cache.path().join("files").read_dir().unwrap().count(), 0);
    }
}

#[test]
fn a_server_that_stalls_before_or_within_the_file_is_given_up() {
    for answers in [&["…"], &["200 OK\r\nContent-Length: 3\r\n\r\nab…"]] {
        let outcome = fetch_within(Duration::from_millis(100), &in_turn(answers), tempfile::tempdir().unwrap().path());
        assert!(outcome.clone().unwrap_err().contains("timeout"), "{outcome:?}");
    }
}

#[test]
fn four_that_start_together_download_once() {
    let cache = tempfile::tempdir().unwrap();
    let server = Server::new(|_, _| {
        std::thread::sleep(Duration::from_millis(200));
        WHOLE.to_owned()
    });
    std::thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| assert_eq!(fetch(&server, cache.path()), Ok(())));
        }
    });
    assert_eq!(server.requests().len(), 1);
}

#[test]
fn a_stalled_holder_of_the_lock_is_passed_and_only_an_old_draft_is_removed() {
    let cache = tempfile::tempdir().unwrap();
    let lock = File::create(cache.path().join("lock")).unwrap();
    lock.lock().unwrap();
    fs::create_dir(cache.path().join("files")).unwrap();
    let [old, new] = ["old", "new"].map(|name| cache.path().join(format!("files/file.zip.{name}.incomplete")));
    File::create(&old).unwrap().set_modified(SystemTime::UNIX_EPOCH).unwrap();
    File::create(&new).unwrap();
    // On a loaded machine the server may miss so short a timeout, but the wait for the lock has ended either way.
    let outcome = fetch_within(Duration::from_millis(300), &in_turn(&[WHOLE]), cache.path());
    assert!(outcome.err().is_none_or(|message| message.contains("timeout")));
    assert!(!old.exists() && new.exists());
}
