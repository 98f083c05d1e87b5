//! Opens plain folders, zips and JSON Lines files of documents as a corpus without pairs or truth.

use std::path::Path;

use super::Corpus;
use crate::json_lines::{for_each_line, is_json_lines};
use crate::tree::{self, Tree};
use crate::{Encoding, Error, ErrorKind, Side};

/// The keys of a document: ours, then those of PAN 2026's sources and queries.
const ID_KEYS: [&str; 3] = ["id", "doc_id", "qid"];
const TEXT_KEYS: [&str; 3] = ["text", "default_text", "query"];

impl Corpus {
    /// Opens the documents of a search. Without `sources`, they are compared with each other.
    ///
    /// Each path is a folder, a zip, a JSON Lines file or one text. A document's name is its path within the folder
    /// or the zip, or its id. PAN 2026's folder, with `queries.jsonl` and `corpus.jsonl.gz`, holds both sides.
    pub fn of_collections(
        suspicious: &Path,
        sources: Option<&Path>,
        encoding: Option<Encoding>,
    ) -> Result<Self, Error> {
        let real = |path: &Path| path.canonicalize().unwrap_or_else(|_| path.to_owned());
        let sources = sources.filter(|&sources| real(sources) != real(suspicious));
        Self::of_trees(Tree::open_documents(suspicious)?, sources.map(Tree::open_documents).transpose()?, encoding)
    }

    pub(super) fn of_trees(suspicious: Tree, sources: Option<Tree>, encoding: Option<Encoding>) -> Result<Self, Error> {
        let mut corpus = Self::empty(&suspicious.root, encoding);
        let sources = sources.or_else(|| pan26_file(&suspicious, Side::Src));
        corpus.add_collection(Side::Susp, suspicious, encoding)?;
        if let Some(sources) = sources {
            corpus.add_collection(Side::Src, sources, encoding)?;
        } else {
            corpus.texts.use_for_both_sides();
            corpus.is_one_collection = true;
        }
        corpus.directory = corpus.texts_directory();
        Ok(corpus)
    }

    /// A file that cannot be read is recorded, so that it is named together with all others like it.
    fn add_collection(&mut self, side: Side, tree: Tree, encoding: Option<Encoding>) -> Result<(), Error> {
        let tree = pan26_file(&tree, side).unwrap_or(tree).without_runs();
        for (name, file) in tree.files.iter().filter(|(name, _)| !is_annotation(&tree, name)) {
            if is_json_lines(name) {
                let read = for_each_line(file, encoding, |mut line| {
                    let id = line.name(&ID_KEYS)?;
                    self.texts.add_text(side, &id, &line.text(&TEXT_KEYS)?)
                });
                self.catalog.faults.extend(read.err());
            } else {
                self.texts.add_file(side, name, file.clone());
            }
        }
        let is_empty = self.texts.names(side).next().is_none() && self.catalog.faults.is_empty();
        if is_empty { Err(ErrorKind::NoDocuments.at(tree.root)) } else { Ok(()) }
    }
}

/// The file of one side, if `tree` is a data set of PAN 2026.
pub(super) fn pan26_file(tree: &Tree, side: Side) -> Option<Tree> {
    let only = |start: &str| {
        let mut found = tree.files.keys().filter(|name| is_json_lines(name) && tree::split(name).1.starts_with(start));
        // Someone who unpacks `corpus.jsonl.gz` may keep both files.
        let first = found.next()?;
        found.all(|other| other.starts_with(first)).then_some(first)
    };
    let name = [only("queries.")?, only("corpus.")?][side as usize];
    Some(Tree::single(name, tree.files[name].clone()))
}

/// PAN-PC keeps an XML file about each text beside that text.
fn is_annotation(tree: &Tree, name: &str) -> bool {
    name.strip_suffix(".xml").is_some_and(|stem| tree.files.contains_key(&format!("{stem}.txt")))
}
