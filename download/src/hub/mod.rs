//! Gets a model's files from the Hugging Face hub, through the cache that the hub's Python client keeps:
//!
//! ```text
//! models--OWNER--NAME/refs/BRANCH               the commit that the branch stood for
//! models--OWNER--NAME/blobs/CHECKSUM            a file's contents
//! models--OWNER--NAME/snapshots/COMMIT/FILE     a link to them
//! .locks/models--OWNER--NAME/CHECKSUM.lock      held while they are downloaded
//! ```

mod lookup;
mod settings;

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use self::lookup::{HubFile, look_up};
use crate::cache::{self, folder_of};
use crate::checksum::is_hex;
use crate::{Checksum, Client, Error, RemoteFile};

pub use settings::HubSettings;

/// A model's name on the hub: `OWNER/NAME`, or `OWNER/NAME@REVISION` with a branch, a tag or a commit.
#[derive(Clone, Copy, Debug)]
pub struct Name<'a> {
    /// `OWNER/NAME`.
    pub model: &'a str,
    pub revision: Option<&'a str>,
}

impl<'a> Name<'a> {
    pub fn parse(text: &'a str) -> Option<Self> {
        let (model, revision) = text.split_once('@').map_or((text, None), |(model, revision)| (model, Some(revision)));
        let (owner, name) = model.split_once('/')?;
        [owner, name].into_iter().chain(revision).all(is_plain_name).then_some(Self { model, revision })
    }
}

/// Whether `name` can stand in a path or a URL as one component that leads nowhere else.
pub fn is_plain_name(name: &str) -> bool {
    name.starts_with(|c: char| c.is_ascii_alphanumeric())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || matches!(c, '-' | '_' | '.'))
}

/// One revision of a model on the hub.
pub struct Repository {
    settings: HubSettings,
    model: String,
    revision: String,
    /// Once it is known, all files come from this commit, even if the branch moves.
    commit: Option<String>,
    /// It is made at the first download, so that a cached model needs neither certificates nor a valid proxy.
    client: Option<Client>,
}

impl Repository {
    pub fn new(name: Name, settings: HubSettings) -> Self {
        let (model, revision) = (name.model.to_owned(), name.revision.unwrap_or("main").to_owned());
        let mut repository = Self { settings, model, revision, commit: None, client: None };
        let cached = fs::read_to_string(repository.branch_file()).unwrap_or_default();
        let commit = [&repository.revision, cached.trim()].into_iter().find(|commit| is_hex(commit, 40));
        repository.commit = commit.map(str::to_owned);
        repository
    }

    /// Uses `client` in place of the one that the environment describes.
    pub fn with_client(self, client: Client) -> Self {
        Self { client: Some(client), ..self }
    }

    pub fn cache(&self) -> &Path {
        &self.settings.cache
    }

    /// The file's path in the cache, or `None` if the model has no such file. A sound cached file needs no network.
    pub fn get(&mut self, file: &str) -> Result<Option<PathBuf>, Error> {
        if let Some(path) = self.commit.as_ref().map(|commit| self.snapshot_file(commit, file))
            && is_sound(&path)
        {
            return Ok(Some(path));
        }
        if self.settings.is_offline {
            return Err(Error::Offline);
        }
        let client = self.client.clone().map_or_else(|| Client::from_environment(self.settings.timeout), Ok)?;
        self.client = Some(client.clone());
        let revision = self.commit.as_ref().unwrap_or(&self.revision);
        let url = format!("{}/{}/resolve/{revision}/{file}", self.settings.endpoint, self.model);
        let entry = look_up(&client, url, self.settings.token.as_deref(), revision)?;
        entry.map(|entry| self.download(&client, file, entry)).transpose()
    }

    fn download(&mut self, client: &Client, file: &str, entry: HubFile) -> Result<PathBuf, Error> {
        let HubFile { url, token, commit, checksum, bytes } = entry;
        if self.commit.as_ref().is_some_and(|wanted| *wanted != commit) {
            return Err(Error::NotAHub("commit"));
        }
        let folder = self.folder();
        let blob = Path::new("blobs").join(checksum.hex());
        let lock = self.cache().join(".locks").join(self.folder_name()).join(format!("{}.lock", checksum.hex()));
        let remote = RemoteFile {
            url: &url,
            token: token.as_deref(),
            checksum: &checksum,
            max_bytes: bytes.unwrap_or(u64::MAX),
        };
        remote.ensure(client, &folder.join(&blob), &lock)?;

        let path = self.snapshot_file(&commit, file);
        // The link is relative, so that the cache can be copied to another machine.
        let up = "../".repeat(2 + file.matches('/').count());
        link(&Path::new(&up).join(blob), &path).map_err(Error::writing(&folder))?;
        if self.commit.is_none() {
            cache::write(&self.branch_file(), commit.as_bytes()).map_err(Error::writing(&folder))?;
            self.commit = Some(commit);
        }
        Ok(path)
    }

    fn folder_name(&self) -> String {
        format!("models--{}", self.model.replace('/', "--"))
    }

    fn folder(&self) -> PathBuf {
        self.cache().join(self.folder_name())
    }

    fn branch_file(&self) -> PathBuf {
        self.folder().join("refs").join(&self.revision)
    }

    fn snapshot_file(&self, commit: &str, file: &str) -> PathBuf {
        self.folder().join("snapshots").join(commit).join(file)
    }
}

/// Other clients do not check what they store. A cache that was copied without its links has no checksums to check.
fn is_sound(path: &Path) -> bool {
    let checksum = fs::read_link(path).ok().and_then(|blob| Checksum::parse(blob.file_name()?.to_str()?));
    checksum.map_or_else(|| path.is_file(), |checksum| checksum.matches(path))
}

/// Replaces what is at `path` in one step, since another process may be reading it.
fn link(target: &Path, path: &Path) -> io::Result<()> {
    fs::create_dir_all(folder_of(path))?;
    let draft = tempfile::Builder::new().make_in(folder_of(path), |draft| std::os::unix::fs::symlink(target, draft))?;
    Ok(draft.persist(path)?)
}
