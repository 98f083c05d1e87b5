//! Asks the hub which commit a file belongs to, and which checksum it has.

use ureq::Body;
use ureq::http::{Response, StatusCode};

use crate::checksum::is_hex;
use crate::client::header;
use crate::{Checksum, Client, Error};

const MAX_REDIRECTS: usize = 10;

/// What the hub says of a file.
pub(super) struct HubFile {
    pub url: String,
    /// It is `None` if a redirect has led to another server.
    pub token: Option<String>,
    pub commit: String,
    pub checksum: Checksum,
    pub bytes: Option<u64>,
}

/// Gives `None` if the model has no such file.
pub(super) fn look_up(
    client: &Client,
    mut url: String,
    mut token: Option<&str>,
    revision: &str,
) -> Result<Option<HubFile>, Error> {
    for _ in 0..MAX_REDIRECTS {
        let response = client.head(&url, token)?;
        let status = response.status();
        if status.is_success() {
            return entry(&response, url, token).map(Some);
        }
        let Some(location) = header(&response, "location").filter(|_| status.is_redirection()) else {
            return match (header(&response, "x-error-code"), status) {
                (Some("GatedRepo"), _) => Err(Error::Gated),
                (Some("RevisionNotFound"), _) => Err(Error::NoRevision(revision.to_owned())),
                // The hub does not tell a stranger whether a model is private or does not exist.
                (Some("RepoNotFound"), _) | (_, StatusCode::UNAUTHORIZED) => Err(Error::NoModel),
                (_, StatusCode::NOT_FOUND) => Ok(None),
                _ => Err(Error::Status(status)),
            };
        };
        let next = if location.starts_with('/') { format!("{}{location}", origin(&url)) } else { location.to_owned() };
        token = token.filter(|_| origin(&next) == origin(&url));
        url = next;
        // A redirect to a file's storage describes the file. One to a model's new name does not.
        if header(&response, "x-linked-etag").is_some() {
            return entry(&response, url, token).map(Some);
        }
    }
    Err(Error::Request(ureq::Error::TooManyRedirects))
}

fn entry(response: &Response<Body>, url: String, token: Option<&str>) -> Result<HubFile, Error> {
    let commit = header(response, "x-repo-commit").filter(|commit| is_hex(commit, 40));
    let etag = header(response, "x-linked-etag").or(header(response, "etag"));
    let checksum = etag.and_then(|etag| Checksum::parse(etag.trim_start_matches("W/").trim_matches('"')));
    let length = header(response, "content-length").filter(|_| response.status().is_success());
    Ok(HubFile {
        url,
        token: token.map(str::to_owned),
        commit: commit.ok_or(Error::NotAHub("commit"))?.to_owned(),
        checksum: checksum.ok_or(Error::NotAHub("checksum"))?,
        bytes: header(response, "x-linked-size").or(length).and_then(|bytes| bytes.parse().ok()),
    })
}

/// The scheme, the host and the port.
fn origin(url: &str) -> &str {
    url.match_indices('/').nth(2).map_or(url, |(end, _)| &url[..end])
}
