//! `plagbench corpus fetch`.

use anyhow::{Context, bail};
use plagbench_corpora::ErrorKind;
use plagbench_corpora::named::{self, CORPORA, Download, Origin};

use super::download;
use crate::cmd::output::{self, Usage};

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
    download::ensure(download::agent()?, &url, archive.sha256, &path)
        .with_context(|| format!("cannot fetch {url} (a copy got another way can be given by its path)"))?;
    let parts = CORPORA.iter().filter(|corpus| corpus.origin.download() == Some(archive));
    let names: Vec<&str> = parts.map(|corpus| corpus.name).collect();
    output::print(&format!("{} is checked. These names now work: {}\n", path.display(), names.join(", ")))
}
