//! Gets from what the user typed to the files of one corpus.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use include_dir::{Dir, include_dir};

use crate::file_name::{self, is_json_lines};
use crate::named::{self, NamedCorpus, Origin};
use crate::tree::{FileTree, TreeFile};
use crate::{Error, ErrorKind, Side};

static SAMPLE: Dir<'static> = include_dir!("$CARGO_MANIFEST_DIR/sample");

pub(super) enum Location {
    Folders {
        /// Its root holds the two folders of texts.
        tree: FileTree,
        /// Set where the user named one category's folder.
        category: Option<String>,
    },
    /// A file with a pair on each line.
    JsonLines(TreeFile),
    /// A file of queries beside a file of sources.
    Pan26(FileTree),
}

/// A path comes before a name, unless it holds no corpus.
pub(super) fn locate(spec: &Path) -> Result<Location, Error> {
    let named = spec.to_str().and_then(named::find);
    match (by_path(spec), named) {
        (Err(Error { kind: ErrorKind::NotFound | ErrorKind::NoCorpus | ErrorKind::NotAZip(_), .. }), Some(named)) => {
            Ok(Location::Folders { tree: by_name(named)?, category: None })
        }
        (Err(Error { kind: ErrorKind::NotFound, .. }), None) if spec.iter().count() == 1 => {
            Err(ErrorKind::UnknownCorpus(named::names()).at(spec))
        }
        (found, _) => found,
    }
}

/// The side whose texts a folder of this name holds.
pub(super) fn side_of(folder: &str) -> Option<Side> {
    match folder.to_lowercase().replace(['_', ' '], "-").as_str() {
        "susp" | "suspicious" | "suspicious-document" | "suspicious-documents" => Some(Side::Susp),
        "src" | "source" | "sources" | "source-document" | "source-documents" => Some(Side::Src),
        _ => None,
    }
}

fn by_name(named: &NamedCorpus) -> Result<FileTree, Error> {
    match named.origin {
        Origin::BuiltIn => Ok(FileTree::embedded(named.name, &SAMPLE)),
        Origin::ByHand { archive } => Err(ErrorKind::ByHand(archive).at(named.name)),
        Origin::Fetched { download, part } => {
            let archive = download.cached()?;
            if !archive.exists() {
                return Err(ErrorKind::NotFetched(download.name).at(named.name));
            }
            let mut tree = FileTree::open(&archive)?;
            tree.open_zips()?;
            tree.files.retain(|name, _| name.contains(part));
            only_corpus(tree)
        }
    }
}

fn by_path(path: &Path) -> Result<Location, Error> {
    let mut tree = FileTree::open(path)?;
    if roots(&tree).is_empty() {
        if let Some((parent, category)) = as_category(&tree) {
            return Ok(Location::Folders {
                tree: with_truth_beside(only_corpus(FileTree::open(&parent)?)?, &parent)?,
                category,
            });
        }
        tree.open_zips()?;
    }
    if roots(&tree).is_empty() {
        if pan26_file(&tree, Side::Susp).is_some() {
            return Ok(Location::Pan26(tree));
        }
        let files = tree.files.iter().filter(|(name, _)| is_json_lines(name));
        if let [(_, file)] = Vec::from_iter(files)[..] {
            return Ok(Location::JsonLines(file.clone()));
        }
    }
    Ok(Location::Folders { tree: with_truth_beside(only_corpus(tree)?, path)?, category: None })
}

/// The corpus around a folder that holds one category's pairs or truth, and the category's name.
fn as_category(tree: &FileTree) -> Option<(PathBuf, Option<String>)> {
    tree.files.keys().find(|name| file_name::is_pairs(name) || file_name::has_extension(name, "xml"))?;
    let folder = spelled_out(&tree.root);
    let parent = folder.parent().map(|parent| if parent == "" { Path::new(".") } else { parent })?;
    // Listing first spares a walk through some large folder that is no corpus.
    if let Ok(entries) = parent.read_dir() {
        entries.flatten().find(|entry| side_of(&entry.file_name().to_string_lossy()) == Some(Side::Susp))?;
    }
    let is_corpus = FileTree::open(parent).is_ok_and(|parent| roots(&parent) == [""]);
    is_corpus.then(|| (parent.to_owned(), folder.file_name().map(|name| name.to_string_lossy().into_owned())))
}

/// The folders that hold texts of both sides.
fn all_roots(tree: &FileTree) -> BTreeSet<&str> {
    let folders: BTreeSet<&str> = tree.files.keys().map(|name| file_name::split(name).0).collect();
    let mut holders = BTreeSet::new();
    for folder in folders {
        for (end, _) in folder.match_indices('/') {
            let (parent, name) = file_name::split(&folder[..end]);
            holders.extend(side_of(name).map(|side| (parent, side)));
        }
    }
    let is_root = |&&(parent, side): &&(&str, Side)| side == Side::Susp && holders.contains(&(parent, Side::Src));
    holders.iter().filter(is_root).map(|&(parent, _)| parent).collect()
}

/// The roots that lie inside no other.
fn roots(tree: &FileTree) -> Vec<&str> {
    let mut roots = Vec::from_iter(all_roots(tree));
    roots.dedup_by(|inner, outer| inner.starts_with(*outer));
    roots
}

/// The one corpus in `tree`, without the runs and other corpora that are kept inside it.
fn only_corpus(tree: FileTree) -> Result<FileTree, Error> {
    let root = match roots(&tree)[..] {
        [] => return Err(ErrorKind::NoCorpus.at(&tree.root)),
        [root] => root.to_owned(),
        ref several => {
            return Err(
                ErrorKind::SeveralCorpora(several.iter().map(|root| tree.path_of(root)).collect()).at(&tree.root)
            );
        }
    };
    let mut tree = tree.subtree(&root).without_runs();
    let foreign: Vec<String> =
        all_roots(&tree).into_iter().filter(|folder| !folder.is_empty()).map(str::to_owned).collect();
    tree.files.retain(|name, _| !foreign.iter().any(|folder| name.starts_with(folder)));
    Ok(tree)
}

/// Adds `NAME_truth` or `NAME_truths` from beside the corpus `NAME`, or from beside what wraps it, up to `given`.
fn with_truth_beside(mut tree: FileTree, given: &Path) -> Result<FileTree, Error> {
    let wrappers = tree.root.ancestors().take_while(|wrapper| wrapper.starts_with(given)).map(spelled_out);
    for wrapper in wrappers.collect::<Vec<_>>() {
        let Some(name) = wrapper.file_name().map(|name| name.to_string_lossy()) else { continue };
        for suffix in ["_truth", "_truths", "-truth", "-truths"]
            .into_iter()
            .flat_map(|end| [end.to_owned(), format!("{end}.zip")])
        {
            match FileTree::open(&wrapper.with_file_name(format!("{}{suffix}", name.trim_end_matches(".zip")))) {
                Err(Error { kind: ErrorKind::NotFound, .. }) => {}
                truth => {
                    tree.files.extend(truth?.files.into_iter().map(|(name, file)| (format!("_truth/{name}"), file)));
                    return Ok(tree);
                }
            }
        }
    }
    Ok(tree)
}

/// `.` and `..` have no name or parent until they are resolved.
fn spelled_out(path: &Path) -> PathBuf {
    let resolved = if path.file_name().is_none() { path.canonicalize().ok() } else { None };
    resolved.unwrap_or_else(|| path.to_owned())
}

/// The file of one side, if `tree` is a data set of PAN 2026.
pub(super) fn pan26_file(tree: &FileTree, side: Side) -> Option<FileTree> {
    let only = |start: &str| {
        let mut found =
            tree.files.keys().filter(|name| is_json_lines(name) && file_name::split(name).1.starts_with(start));
        // Someone who unpacks `corpus.jsonl.gz` may keep both files.
        let first = found.next()?;
        found.all(|other| other.starts_with(first)).then_some(first)
    };
    let name = [only("queries.")?, only("corpus.")?][side as usize];
    Some(FileTree::single(name, tree.files[name].clone()))
}
