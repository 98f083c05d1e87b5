//! The HTTP client: certificates, proxies, timeouts, and waiting for a busy server.

use std::env;
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use ureq::http::{Response, StatusCode};
use ureq::tls::{Certificate, RootCerts, TlsConfig};
use ureq::typestate::WithoutBody;
use ureq::{Agent, Body, Proxy, RequestBuilder};

use crate::Error;
use crate::events::{DownloadEvent, report};

/// How long a server may be silent.
pub const DEFAULT_TIMEOUT: Duration = Duration::from_secs(60);
/// How often a busy server is asked, and the longest wait that it may ask for between two requests.
const MAX_REQUESTS: u32 = 5;
const MAX_WAIT: Duration = Duration::from_secs(300);

/// An HTTP client that gives up on a silent server.
#[derive(Clone)]
pub struct Client {
    agent: Agent,
    pub(crate) timeout: Duration,
}

impl Client {
    /// Trusts the system's certificates, and goes through the proxy that the environment names.
    pub fn from_environment(timeout: Duration) -> Result<Self, Error> {
        // The agent passes over a proxy that it cannot parse, and would connect directly.
        for name in ["ALL_PROXY", "all_proxy", "HTTPS_PROXY", "https_proxy", "HTTP_PROXY", "http_proxy"] {
            if let Some(address) = env::var(name).ok().filter(|address| !address.is_empty()) {
                Proxy::new(&address).map_err(|_| Error::Proxy(name))?;
                break;
            }
        }
        Ok(Self::new(trusted_roots()?, Proxy::try_from_env(), timeout))
    }

    /// Trusts Mozilla's certificates, and uses no proxy.
    pub fn direct(timeout: Duration) -> Self {
        Self::new(RootCerts::WebPki, None, timeout)
    }

    fn new(roots: RootCerts, proxy: Option<Proxy>, timeout: Duration) -> Self {
        #[allow(deprecated, reason = "it lacks post-quantum key exchange, which public files do not need")]
        let ring = Arc::new(rustls::crypto::ring::default_provider());
        let config = Agent::config_builder()
            .tls_config(TlsConfig::builder().unversioned_rustls_crypto_provider(ring).root_certs(roots).build())
            .proxy(proxy)
            .user_agent(concat!("plagbench/", env!("CARGO_PKG_VERSION")))
            .http_status_as_error(false)
            .timeout_resolve(Some(timeout))
            .timeout_connect(Some(timeout))
            .timeout_per_write(Some(timeout))
            .timeout_per_read(Some(timeout));
        Self { agent: config.build().into(), timeout }
    }

    /// Follows redirects, but without the token.
    pub(crate) fn get(&self, url: &str, token: Option<&str>) -> Result<Body, Error> {
        let response = send(|| self.agent.get(url), token)?;
        if response.status().is_success() { Ok(response.into_body()) } else { Err(Error::Status(response.status())) }
    }

    /// Follows no redirect, and takes any status for an answer.
    pub(crate) fn head(&self, url: &str, token: Option<&str>) -> Result<Response<Body>, Error> {
        send(|| self.agent.head(url).config().max_redirects(0).build(), token)
    }
}

/// Those of `SSL_CERT_FILE` and `SSL_CERT_DIR`, else the system's. A bare container has none, and gets Mozilla's.
fn trusted_roots() -> Result<RootCerts, Error> {
    let found = rustls_native_certs::load_native_certs();
    if !found.certs.is_empty() {
        return Ok(found.certs.iter().map(|der| Certificate::from_der(der).to_owned()).into());
    }
    let is_set = |name: &&str| env::var_os(name).is_some_and(|value| !value.is_empty());
    match ["SSL_CERT_FILE", "SSL_CERT_DIR"].into_iter().find(is_set) {
        Some(name) => Err(Error::Certificates(name)),
        None => Ok(RootCerts::WebPki),
    }
}

/// Sends a request, and waits as long as a busy server says before it sends it again.
fn send(request: impl Fn() -> RequestBuilder<WithoutBody>, token: Option<&str>) -> Result<Response<Body>, Error> {
    let mut requests = 0;
    loop {
        // A server that compresses its answer changes the file's ETag and length.
        let mut request = request().header("accept-encoding", "identity");
        if let Some(token) = token {
            request = request.header("authorization", format!("Bearer {token}"));
        }
        let response = request.call().map_err(Error::Request)?;
        requests += 1;
        let status = response.status();
        let wait = match status {
            StatusCode::TOO_MANY_REQUESTS => {
                retry_after(&response).or(rate_limit_reset(&response)).or(Some(Duration::from_secs(1 << requests)))
            }
            StatusCode::SERVICE_UNAVAILABLE => retry_after(&response),
            _ => None,
        };
        let Some(wait) = wait.filter(|_| requests < MAX_REQUESTS) else { return Ok(response) };
        if wait > MAX_WAIT {
            return Err(Error::Busy { status, seconds: wait.as_secs() });
        }
        report(DownloadEvent::WaitingForServer(wait));
        std::thread::sleep(wait);
    }
}

pub(crate) fn header<'a>(response: &'a Response<Body>, name: &str) -> Option<&'a str> {
    Some(response.headers().get(name)?.to_str().ok()?.trim())
}

/// RFC 9110 allows a number of seconds or a date.
fn retry_after(response: &Response<Body>) -> Option<Duration> {
    let value = header(response, "retry-after")?;
    let until_date =
        || Some(httpdate::parse_http_date(value).ok()?.duration_since(SystemTime::now()).unwrap_or_default());
    value.parse().map(Duration::from_secs).ok().or_else(until_date)
}

/// The hub gives its wait as `RateLimit: "resolvers";r=0;t=SECONDS`.
fn rate_limit_reset(response: &Response<Body>) -> Option<Duration> {
    let seconds = header(response, "ratelimit")?.split(';').find_map(|field| field.trim().strip_prefix("t="))?;
    seconds.parse().map(Duration::from_secs).ok()
}
