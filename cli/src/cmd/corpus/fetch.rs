//! `plagbench corpus fetch`.

use anyhow::bail;
use plagbench_corpora::ErrorKind;
use plagbench_corpora::named::{self, CORPORA, Download, Origin};
use plagbench_download::{Checksum, Client, DEFAULT_TIMEOUT, Error, RemoteFile};

use crate::cmd::output::{self, Usage};

/// Well above any archive that we know.
const MAX_BYTES: u64 = 256 << 20;

pub fn run(name: &str) -> anyhow::Result<()> {
    let is_meant = |origin: &Origin| origin.download().is_some_and(|download| download.name == name);
    match CORPORA.iter().find(|corpus| corpus.name == name || is_meant(&corpus.origin)).map(|corpus| &corpus.origin) {
        None => bail!(Usage(format!("no corpus `{name}`; the names are: {}", named::names()))),
        Some(Origin::BuiltIn) => output::print(&format!("`{name}` is built in, so there is nothing to fetch.\n")),
        Some(Origin::ByHand { archive }) => bail!("{name}: {}", ErrorKind::ByHand(archive)),
        Some(Origin::Fetched { download, .. }) => fetch(download),
    }
}

fn fetch(archive: &Download) -> anyhow::Result<()> {
    let path = archive.cached()?;
    let mirror = std::env::var_os("PLAGBENCH_MIRROR").filter(|mirror| !mirror.is_empty());
    let home = mirror.as_ref().map_or(archive.home.into(), |mirror| mirror.to_string_lossy());
    let url = format!("{}/{}", home.trim_end_matches('/'), archive.file);
    let checksum = &Checksum::parse(archive.sha256).expect("a known corpus has a valid checksum");
    let remote = RemoteFile { url: &url, token: None, checksum, max_bytes: MAX_BYTES };
    match remote.ensure(&Client::from_environment(DEFAULT_TIMEOUT)?, &path, &path.with_added_extension("lock")) {
        Ok(()) => {}
        Err(error @ Error::Write { .. }) => bail!("{error}; set PLAGBENCH_CACHE to another folder"),
        Err(error) => bail!("cannot fetch {url} (a copy got another way can be given by its path): {error}"),
    }
    let parts = CORPORA.iter().filter(|corpus| corpus.origin.download() == Some(archive));
    let names: Vec<&str> = parts.map(|corpus| corpus.name).collect();
    output::print(&format!("{} is checked. These names now work: {}\n", path.display(), names.join(", ")))
}
