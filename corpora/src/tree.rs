//! One view of the files in a folder, a zip or the binary.
//!
//! Files are listed once and then only looked up, so a name from `pairs` or XML never becomes a path on the disk.

use std::collections::BTreeMap;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use tempfile::NamedTempFile;
use walkdir::WalkDir;

use crate::archive::{self, Member};
use crate::file_name::{has_extension, is_clutter, is_json_lines, is_pairs, slashed, split};
use crate::limits::{MAX_EXPANDED_BYTES, MAX_FILES, MAX_INNER_ZIP_BYTES, MAX_TEXT_BYTES};
use crate::read::read_file;
use crate::run::MANIFEST_FILE;
use crate::{Error, ErrorKind};

/// The kinds of file that are read in a folder that a link leads to.
const LINKED_EXTENSIONS: [&str; 8] = ["txt", "xml", "docx", "odt", "html", "htm", "tei", "pdf"];

#[derive(Clone)]
enum FileContent {
    Disk(PathBuf),
    Zipped(Member),
    Embedded(&'static [u8]),
    /// What a pipe held, in a temporary file.
    Piped(Arc<NamedTempFile>),
    /// Reached by a link that leaves the folder.
    Outside,
}

#[derive(Clone)]
pub(crate) struct TreeFile {
    /// What to call it in a message.
    pub path: PathBuf,
    content: FileContent,
}

impl TreeFile {
    /// Hands the bytes to `parse`, and names the file in any error.
    pub fn read<T>(&self, parse: impl FnOnce(Vec<u8>) -> Result<T, ErrorKind>) -> Result<T, Error> {
        self.read_up_to(MAX_TEXT_BYTES as u64, parse)
    }

    pub fn read_up_to<T>(&self, limit: u64, parse: impl FnOnce(Vec<u8>) -> Result<T, ErrorKind>) -> Result<T, Error> {
        let bytes = match &self.content {
            FileContent::Disk(path) => read_file(path, limit),
            FileContent::Piped(copy) => read_file(copy.path(), limit),
            FileContent::Zipped(member) => member.read(limit),
            FileContent::Embedded(bytes) => Ok(bytes.to_vec()),
            FileContent::Outside => Err(ErrorKind::Link),
        };
        bytes.and_then(parse).map_err(|kind| kind.at(&self.path))
    }

    /// Like [`Self::read`], for a file that may be too large to hold.
    pub fn stream<T>(&self, parse: impl FnOnce(&mut dyn Read) -> Result<T, ErrorKind>) -> Result<T, Error> {
        let outcome = match &self.content {
            FileContent::Disk(path) => std::fs::File::open(path).map_err(absent).and_then(|mut file| parse(&mut file)),
            FileContent::Piped(copy) => copy.reopen().map_err(absent).and_then(|mut file| parse(&mut file)),
            FileContent::Zipped(member) => member.stream(parse),
            FileContent::Embedded(bytes) => parse(&mut &**bytes),
            FileContent::Outside => Err(ErrorKind::Link),
        };
        outcome.map_err(|kind| kind.at(&self.path))
    }

    /// The real path, with links resolved, of a file that is not in a zip.
    pub fn on_disk(&self) -> Option<&Path> {
        if let FileContent::Disk(path) = &self.content { Some(path) } else { None }
    }
}

/// Files by their path from `root`, with `/` between folders, and without clutter.
pub(crate) struct FileTree {
    pub root: PathBuf,
    pub files: BTreeMap<String, TreeFile>,
}

impl FileTree {
    /// Opens a folder, a zip, a JSON Lines file, or a path that goes on inside a zip.
    pub fn open(path: &Path) -> Result<Self, Error> {
        let on_disk = path.ancestors().find(|ancestor| ancestor.exists());
        match on_disk {
            Some(folder) if folder == path && folder.is_dir() => Self::walk(folder),
            Some(file) if file == path && is_json_lines(&file.to_string_lossy()) => Self::open_single(file),
            Some(file) if file == path && starts_with_a_brace(file) => {
                Ok(Self::single(&format!("{}.jsonl", short_name(file)), Self::one_file(file)?))
            }
            Some(zip) if zip.is_file() => {
                let mut tree = Self::empty(zip);
                tree.add_members("", archive::open_file(zip).map_err(|kind| kind.at(zip))?)?;
                let inner = path.strip_prefix(zip).expect("an ancestor is a prefix");
                inner.iter().try_fold(tree, |tree, name| tree.enter(&name.to_string_lossy()))
            }
            _ => Err(path.metadata().err().map_or(ErrorKind::NotFound, absent).at(path)),
        }
    }

    /// Like [`Self::open`], for a collection of documents: any one file will do, and a zip loses its wrapping folder.
    pub fn open_documents(path: &Path) -> Result<Self, Error> {
        let is_zip = has_extension(&path.to_string_lossy(), "zip");
        let tree = if path.exists() && !path.is_dir() && !is_zip { Self::open_single(path) } else { Self::open(path) }?;
        let wrapper =
            tree.files.keys().next().and_then(|name| name.split_inclusive('/').next().filter(|top| top.ends_with('/')));
        let wrapper = wrapper.filter(|top| is_zip && tree.files.keys().all(|name| name.starts_with(top)));
        Ok(match wrapper.map(str::to_owned) {
            Some(wrapper) => tree.subtree(&wrapper),
            None => tree,
        })
    }

    /// The file at `path`, which may be a pipe, or lie in a zip.
    pub fn one_file(path: &Path) -> Result<TreeFile, Error> {
        let tree = if path.exists() && !path.is_dir() { Self::open_single(path) } else { Self::open(path) }?;
        let file = tree.files.into_values().find(|file| file.path == tree.root);
        file.ok_or_else(|| ErrorKind::unreadable("a folder, where one file is needed").at(path))
    }

    /// A tree of one file, which is also its root.
    pub fn single(name: &str, file: TreeFile) -> Self {
        Self { root: file.path.clone(), files: [(name.to_owned(), file)].into() }
    }

    /// Without the run folders that are kept inside it.
    pub fn without_runs(mut self) -> Self {
        let manifests = self.files.keys().map(|name| split(name)).filter(|&(_, name)| name == MANIFEST_FILE);
        let runs = Vec::from_iter(manifests.map(|(folder, _)| folder.to_owned()).filter(|folder| !folder.is_empty()));
        self.files.retain(|name, _| !runs.iter().any(|run| name.starts_with(run)));
        self
    }

    pub fn embedded(name: &str, folder: &'static include_dir::Dir<'static>) -> Self {
        let mut tree = Self::empty(Path::new(name));
        let mut folders = vec![folder];
        while let Some(folder) = folders.pop() {
            folders.extend(folder.dirs());
            for file in folder.files() {
                tree.add(slashed(&file.path().to_string_lossy()), FileContent::Embedded(file.contents()))
                    .expect("it has few files");
            }
        }
        tree
    }

    /// The files under `folder`, which is empty or ends with `/`.
    pub fn subtree(self, folder: &str) -> Self {
        let inside = |(name, file): (String, TreeFile)| Some((name.strip_prefix(folder)?.to_owned(), file));
        Self { root: self.path_of(folder), files: self.files.into_iter().filter_map(inside).collect() }
    }

    pub fn path_of(&self, name: &str) -> PathBuf {
        if name.is_empty() { self.root.clone() } else { self.root.join(name.trim_end_matches('/')) }
    }

    /// Turns each zip among the files into a folder of its name. False where there is none.
    pub fn open_zips(&mut self) -> Result<bool, Error> {
        let zips: Vec<String> = self.files.keys().filter(|name| has_extension(name, "zip")).cloned().collect();
        self.mount(&zips)?;
        Ok(!zips.is_empty())
    }

    fn open_single(path: &Path) -> Result<Self, Error> {
        let content = if path.is_file() { path.canonicalize().map(FileContent::Disk) } else { drain_pipe(path) };
        let content = content.map_err(|error| absent(error).at(path))?;
        Ok(Self::single(&short_name(path), TreeFile { path: path.to_owned(), content }))
    }

    fn empty(root: &Path) -> Self {
        Self { root: root.to_owned(), files: BTreeMap::new() }
    }

    /// People link whole folders into a corpus, so those are followed, but only to files of a corpus's kinds.
    fn walk(root: &Path) -> Result<Self, Error> {
        let real = |path: &Path| path.canonicalize().map_err(|error| ErrorKind::unreadable(error).at(path));
        let mut tree = Self::empty(root);
        // The real path of each folder down to the current one.
        let mut folders = vec![real(root)?];
        let walk = WalkDir::new(root).follow_links(true).min_depth(1).into_iter();
        for entry in walk.filter_entry(|entry| !is_clutter(&entry.file_name().to_string_lossy())) {
            let entry = match entry {
                Ok(entry) => entry,
                Err(error) if error.path().is_some_and(|path| path != root && path.is_symlink()) => continue,
                Err(error) => {
                    let path = error.path().unwrap_or(root).to_owned();
                    return Err(error.into_io_error().map_or(ErrorKind::Link, ErrorKind::unreadable).at(path));
                }
            };
            folders.truncate(entry.depth());
            let parent = &folders[entry.depth() - 1];
            let target = if entry.path_is_symlink() { real(entry.path())? } else { parent.join(entry.file_name()) };
            if entry.file_type().is_dir() {
                folders.push(target);
            } else if entry.file_type().is_file() {
                let name =
                    slashed(&entry.path().strip_prefix(root).expect("the walk starts at the root").to_string_lossy());
                let is_of_a_corpus = LINKED_EXTENSIONS.iter().any(|own| has_extension(&name, own)) || is_pairs(&name);
                let is_inside = target.starts_with(&folders[0]) || (target.starts_with(parent) && is_of_a_corpus);
                tree.add(name, if is_inside { FileContent::Disk(target) } else { FileContent::Outside })?;
            }
        }
        Ok(tree)
    }

    /// Goes into a folder or a zip, or to a single file. The zip's extension may be left off.
    fn enter(mut self, name: &str) -> Result<Self, Error> {
        if let Some(file) = self.files.get(name).filter(|_| !has_extension(name, "zip")) {
            return Ok(Self::single(name, file.clone()));
        }
        let zip = [name.to_owned(), format!("{name}.zip")].into_iter().find(|zip| self.files.contains_key(zip));
        if let Some(zip) = &zip {
            self.mount(std::slice::from_ref(zip))?;
        }
        let tree = self.subtree(&format!("{}/", zip.as_deref().unwrap_or(name)));
        if tree.files.is_empty() { Err(ErrorKind::NotFound.at(tree.root)) } else { Ok(tree) }
    }

    fn mount(&mut self, zips: &[String]) -> Result<(), Error> {
        let held = zips.iter().map(|zip| match &self.files[zip].content {
            FileContent::Zipped(member) => member.size,
            _ => 0,
        });
        if held.sum::<u64>() > MAX_INNER_ZIP_BYTES {
            return Err(ErrorKind::InnerZipsTooLarge.at(&self.root));
        }
        for zip in zips {
            let file = self.files.remove(zip).expect("it was listed");
            let members = match &file.content {
                FileContent::Disk(path) => archive::open_file(path),
                FileContent::Piped(copy) => archive::open_file(copy.path()),
                FileContent::Zipped(member) => member.read(member.size).and_then(archive::open_bytes),
                FileContent::Embedded(bytes) => archive::open_bytes(bytes.to_vec()),
                FileContent::Outside => Err(ErrorKind::Link),
            };
            self.add_members(&format!("{zip}/"), members.map_err(|kind| kind.at(&file.path))?)?;
        }
        Ok(())
    }

    fn add_members(&mut self, folder: &str, members: archive::Members) -> Result<(), Error> {
        let mut wanted = members.into_iter().filter(|(name, _)| !name.split('/').any(is_clutter));
        wanted.try_for_each(|(name, member)| self.add(format!("{folder}{name}"), FileContent::Zipped(member)))
    }

    fn add(&mut self, name: String, content: FileContent) -> Result<(), Error> {
        let path = self.path_of(&name);
        if let Some(other) = self.files.insert(name, TreeFile { path, content }) {
            return Err(ErrorKind::unreadable(
                "two files have this path once their names are read as UTF-8; rename one",
            )
            .at(other.path));
        }
        if self.files.len() > MAX_FILES { Err(ErrorKind::TooManyFiles.at(&self.root)) } else { Ok(()) }
    }
}

fn short_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

/// JSON Lines is also saved as `.json` or `.txt`.
fn starts_with_a_brace(path: &Path) -> bool {
    let mut start = Vec::new();
    let is_read =
        path.is_file() && std::fs::File::open(path).and_then(|file| file.take(64).read_to_end(&mut start)).is_ok();
    is_read && start.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(&start).trim_ascii_start().starts_with(b"{")
}

/// A pipe can be read only once, and a file is read several times.
fn drain_pipe(path: &Path) -> std::io::Result<FileContent> {
    let mut copy = NamedTempFile::new()?;
    std::io::copy(&mut std::fs::File::open(path)?.take(MAX_EXPANDED_BYTES + 1), &mut copy)?;
    Ok(FileContent::Piped(Arc::new(copy)))
}

fn absent(error: std::io::Error) -> ErrorKind {
    if error.kind() == std::io::ErrorKind::NotFound { ErrorKind::NotFound } else { ErrorKind::unreadable(error) }
}
