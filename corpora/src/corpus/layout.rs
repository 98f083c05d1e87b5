//! Tells what each file of a corpus is, from where it lies.

use super::locate::side_of;
use super::texts::Texts;
use crate::file_name;
use crate::tree::{FileTree, TreeFile};
use crate::{Encoding, Side};

/// A `pairs` file or an XML file.
pub(super) struct Listed {
    /// The path within the corpus.
    pub name: String,
    pub category: Option<String>,
    pub file: TreeFile,
}

#[derive(Default)]
pub(super) struct FolderLayout {
    pub pairs_files: Vec<Listed>,
    pub xml_files: Vec<Listed>,
    pub encoding: Option<Encoding>,
}

impl FolderLayout {
    /// The documents go to `texts`.
    pub fn of(tree: FileTree, encoding: Option<Encoding>, texts: &mut Texts) -> Self {
        let mut layout = Self { encoding, ..Self::default() };
        for (name, file) in tree.files {
            let (folder, own_name) = file_name::split(&name);
            let side = folder.split('/').next().and_then(side_of);
            let category = folder.split_terminator('/').find(|folder| !is_truth_folder(folder) && !is_part(folder));
            let category = category.filter(|_| side.is_none()).map(str::to_owned);
            match (side, file_name::has_extension(own_name, "xml")) {
                // PAN-PC describes each source in an XML file that holds no case.
                (Some(Side::Src), true) => {}
                (_, true) => layout.xml_files.push(Listed { name, category, file }),
                (Some(side), false) => texts.add_file(side, own_name, file),
                (None, false) if file_name::is_pairs(own_name) => {
                    layout.pairs_files.push(Listed { name, category, file })
                }
                (None, false) => {}
            }
        }
        layout
    }
}

pub(super) fn is_truth_folder(folder: &str) -> bool {
    let folder = folder.to_lowercase();
    let ends_with = |word| folder.trim_end_matches('s').ends_with(word);
    // PAN numbers its categories, and `04-manual-annotation` is one.
    folder == "xml" || ends_with("truth") || (ends_with("annotation") && !folder.starts_with(char::is_numeric))
}

fn is_part(folder: &str) -> bool {
    folder.strip_prefix("part").is_some_and(|number| number.parse::<u32>().is_ok())
}
