//! Opens a corpus in whichever layout it has.

use std::path::Path;

use super::Corpus;
use super::catalog::Catalog;
use super::collections::{CollectionOptions, ListedCollection};
use super::layout::{self, FolderLayout};
use super::locate::{self, Location};
use crate::tree::FileTree;
use crate::{Encoding, Error, FileType};

impl Corpus {
    /// Opens a folder, a zip, a path into a zip, a JSON Lines file, or a corpus of [`crate::named`].
    ///
    /// `encoding` is that of the files that are not UTF-8 and do not say what they are.
    pub fn open(spec: &Path, encoding: Option<Encoding>) -> Result<Self, Error> {
        match locate::locate(spec)? {
            Location::Folders { tree, category } => Ok(Self::of_folders(tree, category, encoding)),
            Location::JsonLines(file) => Self::of_json_lines(&file, encoding),
            Location::Pan26(tree) => {
                let options = CollectionOptions { encoding, ..CollectionOptions::default() };
                Self::of_listings(ListedCollection::Files(tree), None, &options)
            }
        }
    }

    fn of_folders(tree: FileTree, category: Option<String>, encoding: Option<Encoding>) -> Self {
        let mut corpus = Self::empty(&tree.root, encoding);
        let layout = FolderLayout::of(tree, encoding, &mut corpus.texts);
        corpus.category = category.filter(|folder| !layout::is_truth_folder(folder));
        let mut directory = corpus.texts_directory();
        corpus.catalog = Catalog::read(&layout, &mut directory);
        corpus.directory = directory.into();
        // PAN's corpora hold the debris of a few web pages, and a text in which a truth counts cannot be converted.
        corpus.texts.tolerated = if corpus.catalog.has_truth {
            &[FileType::Binary, FileType::Html, FileType::Xml]
        } else {
            &[FileType::Binary]
        };
        corpus
    }
}
