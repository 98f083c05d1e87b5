//! Reads the files that hold a document in each row: JSON Lines, JSON arrays, CSV and TSV.

mod columns;
mod json;
mod table;

pub(crate) use columns::{ColumnNames, NamedCells, cell_text};

use crate::file_name::{has_extension, without_gz};
use crate::json_lines::objects_of_line;
use crate::lines::Lines;
use crate::tree::TreeFile;
use crate::{Encoding, Error, ErrorKind};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum RowFormat {
    Json,
    /// CSV or TSV, with a header.
    Table,
}

impl RowFormat {
    /// `None` for a file that is one document. Where its extension does not tell, its first line does.
    ///
    /// A file that `is_alone` in its collection is more likely to hold rows, so its columns need not be known ones.
    pub fn of(
        name: &str,
        file: &TreeFile,
        is_alone: bool,
        columns: ColumnNames,
        encoding: Option<Encoding>,
    ) -> Option<Self> {
        let is_named = |extensions: &[&str]| extensions.iter().any(|wanted| has_extension(without_gz(name), wanted));
        if is_named(&["jsonl", "ndjson", "json"]) {
            return Some(Self::Json);
        } else if is_named(&["csv", "tsv"]) {
            return Some(Self::Table);
        }
        let line = file.stream(|stored| Lines::new(stored, encoding)?.read_filled()).ok()??;
        let start = line.trim_start();
        let first = start.starts_with('{').then(|| objects_of_line(start).ok()?.into_iter().next()).flatten();
        let is_json = first.is_some_and(|row| is_alone || columns.has_text(row.keys().map(String::as_str)));
        if is_json || (is_alone && start.starts_with("[{\"")) {
            return Some(Self::Json);
        }
        let header = start.split('\r').next().filter(|header| header.len() <= table::MAX_HEADER_BYTES)?;
        let is_header =
            |names: &[&str]| columns.has_text(names.iter().copied()) && columns.has_id(names.iter().copied());
        table::names_columns(header, &is_header).then_some(Self::Table)
    }

    /// Hands each row of `file` to `take`, and names the file and the row in any error.
    ///
    /// `columns` tells a table's header from a title above it, and a JSON object of columns from a row.
    pub fn for_each_row(
        self,
        file: &TreeFile,
        columns: ColumnNames,
        encoding: Option<Encoding>,
        take: &mut dyn FnMut(NamedCells) -> Result<(), ErrorKind>,
    ) -> Result<(), Error> {
        match self {
            Self::Json => file.stream(|stored| json::for_each_row(Lines::new(stored, encoding)?, columns, take)),
            Self::Table => {
                let is_header =
                    |names: &[&str]| columns.has_text(names.iter().copied()) || columns.has_id(names.iter().copied());
                table::for_each_row(file, encoding, &is_header, take)
            }
        }
    }
}
