//! What a collection says about its documents, beside their texts.

use std::collections::HashMap;
use std::path::Path;

use unicode_normalization::UnicodeNormalization;

use super::spool::{Spool, SpoolRange};
use crate::annotation::stem;
use crate::file_name;
use crate::rows::{ColumnNames, NamedCells, RowFormat, cell_text};
use crate::tree::FileTree;
use crate::{Encoding, Error, ErrorKind, Side};

/// The values lie in a spool, so that a large column costs no memory.
#[derive(Default)]
pub(super) struct Metadata {
    pub keys: Vec<String>,
    key_numbers: HashMap<String, usize>,
    /// Each document's own cells, by its number among the texts.
    own: Vec<Option<SpoolRange>>,
    /// The rows of the user's table, by their ids in Unicode NFC.
    table: HashMap<String, SpoolRange>,
    /// The name of the folder or file of each side.
    pub collection_names: [String; 2],
    spool: Spool,
}

impl Metadata {
    pub fn add_own(&mut self, document: usize, row: NamedCells) -> Result<(), ErrorKind> {
        if !row.is_empty() {
            let slot = self.store(row)?;
            self.own.resize(document, None);
            self.own.push(Some(slot));
        }
        Ok(())
    }

    /// Reads a table with a row for each document. Its column of ids is `id`, or one of `id_columns`.
    pub fn add_table(&mut self, path: &Path, id_columns: &[String], encoding: Option<Encoding>) -> Result<(), Error> {
        let file = FileTree::one_file(path)?;
        let id = [id_columns, &["id".to_owned()]].concat();
        let columns = ColumnNames { id: if id_columns.is_empty() { &[] } else { &id }, text: &[] };
        let format = RowFormat::of(&path.to_string_lossy(), &file, true, columns, encoding);
        format.unwrap_or(RowFormat::Table).for_each_row(&file, columns, encoding, &mut |mut row| {
            let id = String::from_iter(columns.take_id(&mut row)?.trim().nfc());
            let slot = self.store(row)?;
            match self.table.insert(id.clone(), slot) {
                Some(_) => Err(ErrorKind::Invalid(format!("the id `{id}` is used twice"))),
                None => Ok(()),
            }
        })
    }

    /// The id and the row of a document in the table.
    ///
    /// The table may call it by its collection and its name, by its name, or by that of its file alone, with or without
    /// the extension.
    pub fn table_row(&self, side: Side, name: &str) -> Option<(&String, &SpoolRange)> {
        if self.table.is_empty() {
            return None;
        }
        let path = String::from_iter(format!("{}/{}", self.collection_names[side as usize], name.trim()).nfc());
        let (name, own_name) = (path.split_once('/')?.1, file_name::split(&path).1);
        [&path, name, own_name].into_iter().flat_map(|id| [id, stem(id)]).find_map(|id| self.table.get_key_value(id))
    }

    /// A value for each key. Where the document and the table both have one, that of the table counts.
    pub fn values(&self, document: usize, side: Side, name: &str) -> Result<Vec<String>, ErrorKind> {
        let mut values = vec![String::new(); self.keys.len()];
        let in_table = self.table_row(side, name).map(|(_, &slot)| slot);
        for slot in [self.own.get(document).copied().flatten(), in_table].into_iter().flatten() {
            let cells: Vec<(usize, String)> =
                serde_json::from_slice(&self.spool.read(slot)?).map_err(ErrorKind::unreadable)?;
            cells.into_iter().for_each(|(key, value)| values[key] = value);
        }
        Ok(values)
    }

    fn store(&mut self, row: NamedCells) -> Result<SpoolRange, ErrorKind> {
        let mut number_of = |key| {
            *self.key_numbers.entry(key).or_insert_with_key(|key| {
                self.keys.push(key.clone());
                self.keys.len() - 1
            })
        };
        let cells = row.into_iter().map(|(key, cell)| (number_of(key), cell_text(cell)));
        let filled = Vec::from_iter(cells.filter(|(_, value)| !value.is_empty()));
        self.spool.add(&serde_json::to_vec(&filled).expect("numbers and strings are JSON"))
    }
}
