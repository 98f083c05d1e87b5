//! Downloads a file into the cache, where it appears whole and checked or not at all.

use std::io::Read;
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, SystemTime};
use std::{env, fs};

use anyhow::{Context, bail, ensure};
use sha2::{Digest, Sha256};
use ureq::config::ConfigBuilder;
use ureq::http::{Response, StatusCode};
use ureq::tls::{Certificate, RootCerts, TlsConfig};
use ureq::typestate::AgentScope;
use ureq::{Agent, Body, Proxy};

use crate::cmd::{output, progress};

/// Well above any archive that we know, which is held in memory until it is checked.
const MAX_BYTES: u64 = 256 << 20;
const TIMEOUT: Option<Duration> = Some(Duration::from_secs(60));
/// How often a busy server is asked, and the longest wait that it may ask for between two requests.
const MAX_REQUESTS: u32 = 5;
const MAX_WAIT: Duration = Duration::from_secs(300);

/// A client that trusts the system's certificates and goes through the proxy that the environment names.
pub fn agent() -> anyhow::Result<Agent> {
    // The client passes over a proxy that it cannot parse, and would connect directly.
    for name in ["ALL_PROXY", "all_proxy", "HTTPS_PROXY", "https_proxy", "HTTP_PROXY", "http_proxy"] {
        if let Some(address) = env::var(name).ok().filter(|address| !address.is_empty()) {
            Proxy::new(&address).with_context(|| format!("{name} is not the address of an HTTP or SOCKS proxy"))?;
            break;
        }
    }
    Ok(config(trusted_roots()?).build().into())
}

fn config(roots: RootCerts) -> ConfigBuilder<AgentScope> {
    #[allow(deprecated, reason = "it lacks post-quantum key exchange, which public files with a checksum do not need")]
    let ring = Arc::new(rustls::crypto::ring::default_provider());
    Agent::config_builder()
        .tls_config(TlsConfig::builder().unversioned_rustls_crypto_provider(ring).root_certs(roots).build())
        .user_agent(concat!("plagbench/", env!("CARGO_PKG_VERSION")))
        .http_status_as_error(false)
        .timeout_connect(TIMEOUT)
        .timeout_per_read(TIMEOUT)
}

/// Those of `SSL_CERT_FILE` and `SSL_CERT_DIR`, else the system's. A bare container has none, and gets Mozilla's.
fn trusted_roots() -> anyhow::Result<RootCerts> {
    let found = rustls_native_certs::load_native_certs();
    if !found.certs.is_empty() {
        return Ok(found.certs.iter().map(|der| Certificate::from_der(der).to_owned()).into());
    }
    let is_set = |name: &&str| env::var_os(name).is_some_and(|value| !value.is_empty());
    match ["SSL_CERT_FILE", "SSL_CERT_DIR"].into_iter().find(is_set) {
        Some(name) => bail!("{name} names no readable certificates in PEM form"),
        None => Ok(RootCerts::WebPki),
    }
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
    plagbench_corpora::write_file(path, &bytes).with_context(cannot_write)
}

fn get(agent: &Agent, url: &str) -> anyhow::Result<Vec<u8>> {
    output::log(format_args!("downloading {url}"));
    let body = request(agent, url)?;
    let length = body.content_length();
    ensure!(length.unwrap_or(0) <= MAX_BYTES, "the server offers more than the limit of {} MiB", MAX_BYTES >> 20);
    let bar = progress::download_bar(length);
    let mut bytes = Vec::new();
    let received = bar.wrap_read(body.into_with_config().limit(MAX_BYTES).reader()).read_to_end(&mut bytes);
    received.with_context(|| format!("the download broke off after {} bytes", bytes.len()))?;
    Ok(bytes)
}

/// Asks for `url`, and waits as long as a busy server says before it asks again.
fn request(agent: &Agent, url: &str) -> anyhow::Result<Body> {
    let mut requests = 0;
    loop {
        let response = agent.get(url).call()?;
        requests += 1;
        let status = response.status();
        let wait = match status {
            _ if status.is_success() => return Ok(response.into_body()),
            StatusCode::TOO_MANY_REQUESTS => Some(retry_after(&response).unwrap_or(Duration::from_secs(1 << requests))),
            StatusCode::SERVICE_UNAVAILABLE => retry_after(&response),
            _ => None,
        };
        let wait = wait.filter(|_| requests < MAX_REQUESTS).with_context(|| format!("the server answered {status}"))?;
        let seconds = wait.as_secs_f64().ceil();
        ensure!(wait <= MAX_WAIT, "the server answered {status}, and asks to be tried again in {seconds} seconds");
        output::log(format_args!("the server is busy; trying again in {seconds} s"));
        std::thread::sleep(wait);
    }
}

/// RFC 9110 allows a number of seconds or a date.
fn retry_after(response: &Response<Body>) -> Option<Duration> {
    let value = response.headers().get("retry-after")?.to_str().ok()?.trim();
    let until_date =
        || Some(httpdate::parse_http_date(value).ok()?.duration_since(SystemTime::now()).unwrap_or_default());
    value.parse().map(Duration::from_secs).ok().or_else(until_date)
}

fn checksum(bytes: &[u8]) -> String {
    hex::encode(Sha256::digest(bytes))
}

#[cfg(test)]
mod tests {
    use std::io::{BufRead, BufReader, Write};
    use std::net::TcpListener;

    use super::*;

    /// The SHA-256 of `abc`, from FIPS 180.
    const ABC: &str = "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad";
    const WHOLE: &str = "200 OK\r\nContent-Length: 3\r\n\r\nabc";
    const BUSY: &str = "429 Too Many Requests\r\nRetry-After: 0\r\nConnection: close\r\nContent-Length: 0\r\n\r\n";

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
        let timeout = if answers.is_empty() { Some(Duration::from_millis(50)) } else { TIMEOUT };
        let agent = config(RootCerts::WebPki).proxy(None).timeout_per_read(timeout).build().into();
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
    fn a_busy_server_is_asked_again() {
        let cache = tempfile::tempdir().unwrap();
        const PAST_DATE: &str =
            "503 Busy\r\nRetry-After: Sun, 06 Nov 1994 08:49:37 GMT\r\nConnection: close\r\nContent-Length: 0\r\n\r\n";
        assert_eq!(fetch(&cache.path().join("file.zip"), &[BUSY, PAST_DATE, WHOLE]), Ok(()));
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
            (&[BUSY; 5], "429"),
            (&["429 Busy\r\nRetry-After: 3600\r\nContent-Length: 0\r\n\r\n"], "again in 3600 seconds"),
            (&["429 Busy\r\nRetry-After: Tue, 31 Dec 2999 23:59:59 GMT\r\nContent-Length: 0\r\n\r\n"], "again in"),
            (&[], "timeout"),
        ] {
            let message = fetch(&cache.path().join("file.zip"), answers).unwrap_err();
            assert!(message.contains(cause), "{message}");
            assert_eq!(cache.path().read_dir().unwrap().count(), 0);
        }
    }
}
