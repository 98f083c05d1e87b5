//! Opens folders, zips, tables and values in memory as a corpus of documents, without pairs or truth.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::Corpus;
use super::locate::pan26_file;
use super::texts::DocumentText;
use crate::annotation::stem;
use crate::rows::{ColumnNames, NamedCells, RowFormat};
use crate::tree::{FileTree, TreeFile};
use crate::{Encoding, Error, ErrorKind, Side};

/// This many files are read in parallel, and their converted texts are in memory together.
const FILES_AT_ONCE: usize = 64;

/// The documents of one side of a search.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Collection {
    /// A folder, a zip, a file with a document in each row, or one document.
    Path(PathBuf),
    /// Each document is an object, as on a line of JSON Lines. Errors call the collection `name`.
    InMemory { name: String, documents: Vec<Map<String, Value>> },
}

impl From<PathBuf> for Collection {
    fn from(path: PathBuf) -> Self {
        Self::Path(path)
    }
}

impl From<&Path> for Collection {
    fn from(path: &Path) -> Self {
        Self::Path(path.to_owned())
    }
}

/// How the files of a collection are read.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct CollectionOptions {
    /// The encoding of the files that are not UTF-8 and do not say what they are.
    pub encoding: Option<Encoding>,
    /// The columns that may hold a row's id, in place of the usual ones. The first that a row has counts.
    pub id_columns: Vec<String>,
    /// The same for its text.
    pub text_columns: Vec<String>,
    /// A table with a column of ids, whose other columns are those documents' metadata.
    pub metadata: Option<PathBuf>,
    /// Whether to go on without the files that cannot be read. [`Corpus::skipped`] then lists them.
    pub skip_unreadable: bool,
}

impl CollectionOptions {
    fn columns(&self) -> ColumnNames<'_> {
        ColumnNames { id: &self.id_columns, text: &self.text_columns }
    }
}

/// A collection whose files have been listed.
pub(super) enum ListedCollection {
    Files(FileTree),
    Rows(PathBuf, Vec<NamedCells>),
}

impl ListedCollection {
    fn of(collection: Collection) -> Result<Self, Error> {
        match collection {
            Collection::Path(path) => FileTree::open_documents(&path).map(Self::Files),
            Collection::InMemory { name, documents } => Ok(Self::Rows(name.into(), documents)),
        }
    }

    fn root(&self) -> &Path {
        match self {
            Self::Files(tree) => &tree.root,
            Self::Rows(name, _) => name,
        }
    }
}

/// What a file of a collection holds.
enum CollectionFile {
    Document(DocumentText),
    Rows(RowFormat),
}

impl Corpus {
    /// Opens the documents of a search. Without `sources`, they are compared with each other.
    ///
    /// A document's name is its path within its folder or zip, or its id. PAN 2026's folder, with `queries.jsonl` and
    /// `corpus.jsonl.gz`, holds both sides.
    ///
    /// ```
    /// use plagbench_corpora::{Collection, CollectionOptions, Corpus, Side};
    ///
    /// let documents = serde_json::from_str(r#"[{"id": "a", "text": "To be.", "year": 1603}]"#)?;
    /// let plays = Collection::InMemory { name: "plays".into(), documents };
    /// let corpus = Corpus::open_collections(plays, None, &CollectionOptions::default())?;
    /// assert_eq!(corpus.metadata_keys(), ["year"]);
    /// assert_eq!(corpus.metadata(Side::Susp, "a")?, ["1603"]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn open_collections(
        suspicious: Collection,
        sources: Option<Collection>,
        options: &CollectionOptions,
    ) -> Result<Self, Error> {
        let sources = sources.filter(|sources| match (sources, &suspicious) {
            (Collection::Path(sources), Collection::Path(suspicious)) => real(sources) != real(suspicious),
            _ => true,
        });
        Self::of_listings(ListedCollection::of(suspicious)?, sources.map(ListedCollection::of).transpose()?, options)
    }

    /// The keys of the documents' metadata, in the order in which they first appear.
    pub fn metadata_keys(&self) -> &[String] {
        &self.metadata.keys
    }

    /// A document's value for each of [`Self::metadata_keys`]. It is empty where the document has none.
    pub fn metadata(&self, side: Side, name: &str) -> Result<Vec<String>, Error> {
        self.metadata.values(self.texts.number(side, name)?, side, name).map_err(|kind| kind.at(&self.root))
    }

    /// The documents of one side that hold no letter, such as the empty extraction of a scan, sorted by name.
    pub fn wordless(&self, side: Side) -> Vec<Arc<str>> {
        let is_wordless = |name: &&str| self.fingerprint(side, name).is_ok_and(|text| !text.has_words);
        self.texts.names(side).filter(is_wordless).map(Arc::from).collect()
    }

    /// The files that were left out, each with its fault: by [`CollectionOptions::skip_unreadable`], or because their
    /// text lies beside them.
    pub fn skipped(&self) -> &[Error] {
        &self.skipped
    }

    pub(super) fn of_listings(
        suspicious: ListedCollection,
        sources: Option<ListedCollection>,
        options: &CollectionOptions,
    ) -> Result<Self, Error> {
        let mut corpus = Self::empty(suspicious.root(), options.encoding);
        let sources = sources.or_else(|| match &suspicious {
            ListedCollection::Files(tree) => pan26_file(tree, Side::Src).map(ListedCollection::Files),
            ListedCollection::Rows(..) => None,
        });
        corpus.add_collection(Side::Susp, suspicious, options)?;
        if let Some(sources) = sources {
            corpus.add_collection(Side::Src, sources, options)?;
        } else {
            corpus.texts.use_for_both_sides();
            corpus.is_one_collection = true;
            corpus.metadata.collection_names[1] = corpus.metadata.collection_names[0].clone();
        }
        let unreadable = Error::of_all(&corpus.root, std::mem::take(&mut corpus.catalog.faults));
        unreadable.map_err(|Error { path, kind }| ErrorKind::Skippable(Box::new(kind)).at(path))?;
        if let Some(table) = &options.metadata {
            corpus.add_metadata_table(table, options)?;
        }
        Ok(corpus)
    }

    fn add_collection(
        &mut self,
        side: Side,
        listing: ListedCollection,
        options: &CollectionOptions,
    ) -> Result<(), Error> {
        let root = listing.root().to_owned();
        self.metadata.collection_names[side as usize] =
            real(&root).file_name().unwrap_or_default().display().to_string();
        let mut faults = Vec::new();
        match listing {
            ListedCollection::Files(tree) => faults = self.add_files(side, tree, options),
            ListedCollection::Rows(_, rows) => {
                for (number, row) in (1..).zip(rows) {
                    let added = self.add_row(side, row, number, options);
                    added.map_err(|kind| ErrorKind::Invalid(format!("document {number}: {kind}")).at(&root))?;
                }
            }
        }
        if self.texts.names(side).next().is_none() {
            Error::of_all(&root, [std::mem::take(&mut self.catalog.faults), faults].concat())?;
            return Err(ErrorKind::NoDocuments.at(root));
        }
        if options.skip_unreadable { &mut self.skipped } else { &mut self.catalog.faults }.extend(faults);
        Ok(())
    }

    /// Gives the fault of each file that cannot be read. No document of such a file is kept.
    fn add_files(&mut self, side: Side, tree: FileTree, options: &CollectionOptions) -> Vec<Error> {
        let mut tree = pan26_file(&tree, side).unwrap_or(tree).without_runs();
        let is_alone = tree.files.values().any(|file| file.path == tree.root);
        if let Some(table) = options.metadata.as_deref().map(real).filter(|_| !is_alone) {
            tree.files.retain(|_, file| file.on_disk() != Some(&table));
        }
        let look_into = |&(name, file): &(&String, &TreeFile)| {
            let format = RowFormat::of(name, file, is_alone, options.columns(), options.encoding);
            format.map_or_else(
                || DocumentText::read(file, options.encoding).map(CollectionFile::Document),
                |format| Ok(CollectionFile::Rows(format)),
            )
        };
        let mut faults = Vec::new();
        let files = Vec::from_iter(tree.files.iter().filter(|(name, _)| !is_annotation(&tree, name)));
        for files in files.chunks(FILES_AT_ONCE) {
            let contents: Vec<_> = files.par_iter().map(look_into).collect();
            for (&(name, file), content) in files.iter().zip(contents) {
                let added = content.and_then(|content| match content {
                    CollectionFile::Rows(format) => self.add_rows(side, file, format, options),
                    CollectionFile::Document(text) => {
                        self.texts.add_document(side, name, file, text).map_err(|kind| kind.at(&file.path))
                    }
                });
                match added {
                    Err(fault) if is_converted(&tree, name, &fault) => self.skipped.push(fault),
                    added => faults.extend(added.err()),
                }
            }
        }
        faults
    }

    fn add_rows(
        &mut self,
        side: Side,
        file: &TreeFile,
        format: RowFormat,
        options: &CollectionOptions,
    ) -> Result<(), Error> {
        let (first, mut number) = (self.texts.count(), 0);
        let read = format.for_each_row(file, options.columns(), options.encoding, &mut |row| {
            number += 1;
            self.add_row(side, row, number, options)
        });
        read.inspect_err(|_| self.texts.forget_from(side, first))
    }

    /// A row that has nothing but a text goes by its `number`.
    fn add_row(
        &mut self,
        side: Side,
        mut row: NamedCells,
        number: usize,
        options: &CollectionOptions,
    ) -> Result<(), ErrorKind> {
        let (id, text) = options.columns().take_document(&mut row)?;
        let document = self.texts.count();
        self.texts.add_text(side, &id.unwrap_or_else(|| number.to_string()), &text)?;
        self.metadata.add_own(document, row)
    }

    fn add_metadata_table(&mut self, table: &Path, options: &CollectionOptions) -> Result<(), Error> {
        self.metadata.add_table(table, &options.id_columns, options.encoding)?;
        let sides = if self.is_one_collection { &[Side::Susp][..] } else { &[Side::Susp, Side::Src] };
        let (mut described, mut unlisted) = (HashMap::new(), Vec::new());
        for (side, name) in sides.iter().flat_map(|&side| self.texts.names(side).map(move |name| (side, name))) {
            let Some((id, _)) = self.metadata.table_row(side, name) else {
                unlisted.push(name);
                continue;
            };
            // Two documents that wrongly got one author would not be compared under `--skip-same`.
            if let Some((other_side, other)) = described.insert(id, (side, name))
                && self.fingerprint(side, name)? != self.fingerprint(other_side, other)?
            {
                let [first, second] = [other_side, side].map(|side| &self.metadata.collection_names[side as usize]);
                let cause =
                    format!("the id `{id}` may mean `{first}/{other}` or `{second}/{name}`; write one of these");
                return Err(ErrorKind::Invalid(cause).at(table));
            }
        }
        let Some(example) = unlisted.first() else { return Ok(()) };
        if described.is_empty() {
            return Err(ErrorKind::Invalid(format!("none of its ids names a document, such as `{example}`")).at(table));
        }
        let note = format!("documents without a row in the metadata table: {}, such as `{example}`", unlisted.len());
        self.catalog.notes.push(note);
        Ok(())
    }
}

/// PAN-PC keeps an XML file about each text beside that text.
fn is_annotation(tree: &FileTree, name: &str) -> bool {
    name.strip_suffix(".xml").is_some_and(|stem| tree.files.contains_key(&format!("{stem}.txt")))
}

/// Whether the user has done what `fault` asks, and saved the file's text beside it as `NAME.txt`.
fn is_converted(tree: &FileTree, name: &str, fault: &Error) -> bool {
    let has_text = [stem(name), name]
        .map(|stem| format!("{stem}.txt"))
        .iter()
        .any(|text| text != name && tree.files.contains_key(text));
    has_text
        && matches!(
            fault.kind,
            ErrorKind::NotPlainText(_) | ErrorKind::NoText | ErrorKind::NoPdfReader | ErrorKind::Locked
        )
}

fn real(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.to_owned())
}
