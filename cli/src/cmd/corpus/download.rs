//! Downloads a file into the cache, where it appears whole and checked or not at all.

use std::fs;
use std::io::{Read, Write};
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, ensure};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use sha2::{Digest, Sha256};
use ureq::Agent;
use ureq::config::ConfigBuilder;
use ureq::tls::TlsConfig;
use ureq::typestate::AgentScope;

use crate::cmd::output;

/// Well above any archive that we know, which is held in memory until it is checked.
const MAX_BYTES: u64 = 256 << 20;
const PATIENCE: Option<Duration> = Some(Duration::from_secs(60));

pub fn config() -> ConfigBuilder<AgentScope> {
    #[allow(deprecated, reason = "it lacks post-quantum key exchange, which public files with a checksum do not need")]
    let ring = Arc::new(rustls::crypto::ring::default_provider());
    Agent::config_builder()
        .tls_config(TlsConfig::builder().unversioned_rustls_crypto_provider(ring).build())
        .user_agent(concat!("plagbench/", env!("CARGO_PKG_VERSION")))
        .timeout_connect(PATIENCE)
        .timeout_per_read(PATIENCE)
}

/// Leaves at `path` the file with this checksum, downloading it unless it is there.
pub fn ensure(agent: Agent, url: &str, sha256: &str, path: &Path) -> anyhow::Result<()> {
    if fs::read(path).is_ok_and(|kept| checksum(&kept) == sha256) {
        return Ok(());
    }
    let folder = path.parent().expect("a file in the cache has a folder");
    let cannot_write = || format!("cannot write to {}; set PLAGBENCH_CACHE to another folder", folder.display());
    fs::create_dir_all(folder).with_context(cannot_write)?;
    let bytes = get(&agent, url)?;
    let found = checksum(&bytes);
    ensure!(found == sha256, "wrong checksum: the {} bytes received have SHA-256 {found}, not {sha256}", bytes.len());
    let keep = || -> std::io::Result<()> {
        let mut file = tempfile::NamedTempFile::new_in(folder)?;
        file.write_all(&bytes)?;
        file.as_file().sync_all()?;
        Ok(file.persist(path).map(drop)?)
    };
    keep().with_context(cannot_write)
}

fn get(agent: &Agent, url: &str) -> anyhow::Result<Vec<u8>> {
    output::log(format_args!("downloading {url}"));
    let body = agent.get(url).call()?.into_body();
    let length = body.content_length();
    ensure!(length.unwrap_or(0) <= MAX_BYTES, "the server offers more than the limit of {} MiB", MAX_BYTES >> 20);
    let style = ProgressStyle::with_template("{wide_bar} {bytes} of {total_bytes}, {eta} left")?;
    let bar = length.map_or_else(ProgressBar::no_length, ProgressBar::new);
    let bar = bar.with_style(style).with_finish(ProgressFinish::AndClear);
    let mut bytes = Vec::new();
    let received = bar.wrap_read(body.into_with_config().limit(MAX_BYTES).reader()).read_to_end(&mut bytes);
    received.with_context(|| format!("the download broke off after {} bytes", bytes.len()))?;
    Ok(bytes)
}

fn checksum(bytes: &[u8]) -> String {
    hex::encode(Sha256::digest(bytes))
}

#[cfg(test)]
mod tests {
    use std::io::{BufRead, BufReader};
    use std::net::TcpListener;

    use super::*;

    /// The SHA-256 of `abc`, from FIPS 180.
    const ABC: &str = "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad";
    const WHOLE: &str = "200 OK\r\nContent-Length: 3\r\n\r\nabc";

    /// Fetches `abc` from a server on loopback that gives these answers in turn, and then no more.
    fn fetch(path: &Path, answers: &'static [&str]) -> Result<(), String> {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("http://{}/file.zip", listener.local_addr().unwrap());
        let server = listener.try_clone().unwrap();
        std::thread::spawn(move || {
            for answer in answers {
                let (mut stream, _) = server.accept().unwrap();
                BufReader::new(&stream).lines().find(|line| line.as_ref().unwrap().is_empty());
                write!(stream, "HTTP/1.1 {answer}").unwrap();
            }
        });
        let patience = if answers.is_empty() { Some(Duration::from_millis(50)) } else { PATIENCE };
        let agent = config().proxy(None).timeout_per_read(patience).build().into();
        ensure(agent, &url, ABC, path).map_err(|error| format!("{error:#}"))
    }

    #[test]
    fn a_checked_file_is_kept_and_downloaded_again_only_once_damaged() {
        let cache = tempfile::tempdir().unwrap();
        let path = cache.path().join("new/file.zip");
        let moved = &["302 Found\r\nLocation: /there.zip\r\nConnection: close\r\nContent-Length: 0\r\n\r\n", WHOLE];
        assert_eq!(fetch(&path, moved), Ok(()));
        assert_eq!(fetch(&path, &[]), Ok(()));
        fs::write(&path, "ab").unwrap();
        assert_eq!(fetch(&path, &[WHOLE]), Ok(()));
        assert_eq!(fs::read(&path).unwrap(), b"abc");
    }

    #[test]
    fn a_bad_download_is_named_and_leaves_nothing() {
        let cache = tempfile::tempdir().unwrap();
        for (answers, cause) in [
            (&["200 OK\r\nContent-Length: 3\r\n\r\nab"][..], "broke off after 2 bytes"),
            (&["200 OK\r\nConnection: close\r\n\r\nab"], "wrong checksum"),
            (&["200 OK\r\nContent-Length: 3\r\n\r\nabd"], "wrong checksum"),
            (&["200 OK\r\nContent-Length: 999999999\r\n\r\n"], "limit of 256 MiB"),
            (&["404 Not Found\r\nContent-Length: 0\r\n\r\n"], "404"),
            (&[], "timeout"),
        ] {
            let message = fetch(&cache.path().join("file.zip"), answers).unwrap_err();
            assert!(message.contains(cause), "{message}");
            assert_eq!(cache.path().read_dir().unwrap().count(), 0);
        }
    }
}
