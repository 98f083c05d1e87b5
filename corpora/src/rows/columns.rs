//! Finds the id and the text among the columns of a row.

use serde_json::{Map, Value};

use crate::ErrorKind;

/// The cells of one row by their columns' names, in the order of the columns.
pub(crate) type NamedCells = Map<String, Value>;

/// Takes the rows of a file, one after another.
pub(super) type RowSink<'a> = &'a mut dyn FnMut(NamedCells) -> Result<(), ErrorKind>;

/// Ours come first, and then those of PAN 2026, BEIR and PyTerrier. pandas and R write their index without a name.
const ID_COLUMNS: [&str; 8] = ["id", "doc_id", "qid", "query_id", "_id", "docno", "", "Unnamed: 0"];
const TEXT_COLUMNS: [&str; 3] = ["text", "default_text", "query"];

/// The names that the user chose. Where there are none, the usual names count.
#[derive(Clone, Copy, Default)]
pub(crate) struct ColumnNames<'a> {
    pub id: &'a [String],
    pub text: &'a [String],
}

impl ColumnNames<'_> {
    pub fn has_id<'a>(self, names: impl Iterator<Item = &'a str> + Clone) -> bool {
        matching(self.id, &ID_COLUMNS, names).any(|name| !name.is_empty())
    }

    pub fn has_text<'a>(self, names: impl Iterator<Item = &'a str> + Clone) -> bool {
        matching(self.text, &TEXT_COLUMNS, names).next().is_some()
    }

    /// The cell that holds the text of `row`.
    pub fn text_cell(self, row: &NamedCells) -> Option<&Value> {
        row.get(filled(self.text, &TEXT_COLUMNS, row)?)
    }

    /// Removes the id and the text from `row`, which leaves its metadata. A row with nothing but a text has no id.
    pub fn take_document(self, row: &mut NamedCells) -> Result<(Option<String>, String), ErrorKind> {
        let Some(column) = filled(self.text, &TEXT_COLUMNS, row).map(str::to_owned) else {
            return Err(missing("text", self.text, row));
        };
        let id = if row.len() == 1 && self.id.is_empty() { None } else { Some(self.take_id(row)?) };
        match row.shift_remove(&column).unwrap_or_default() {
            Value::String(text) => Ok((id, text)),
            // pandas writes an empty cell so.
            Value::Null => Ok((id, String::new())),
            other => Err(ErrorKind::Invalid(format!("`{column}` must be a string, not {:.60}", other.to_string()))),
        }
    }

    pub fn take_id(self, row: &mut NamedCells) -> Result<String, ErrorKind> {
        let column = filled(self.id, &ID_COLUMNS, row).ok_or_else(|| missing("id", self.id, row))?.to_owned();
        let id = row.shift_remove(&column).unwrap_or_default();
        row.shift_remove("");
        match id {
            Value::String(id) => Ok(id),
            Value::Number(number) => Ok(number.to_string()),
            other => Err(ErrorKind::Invalid(format!(
                "`{column}` must be a string or a number, not {:.60}",
                other.to_string()
            ))),
        }
    }
}

/// A cell as a table would show it. A list or an object stays JSON.
pub(crate) fn cell_text(cell: Value) -> String {
    match cell {
        Value::String(text) => text.trim().to_owned(),
        Value::Null => String::new(),
        other => other.to_string(),
    }
}

/// The `names` that are wanted, the most wanted first. Letter case counts only between two that differ in nothing else.
fn matching<'a>(
    chosen: &[String],
    usual: &'static [&'static str],
    names: impl Iterator<Item = &'a str> + Clone,
) -> impl Iterator<Item = &'a str> {
    let wanted = chosen.iter().map(String::as_str).chain(usual.iter().copied().filter(|_| chosen.is_empty()));
    wanted.filter_map(move |wanted| {
        let exact = names.clone().find(|&name| name == wanted);
        exact.or_else(|| names.clone().find(|name| name.trim().eq_ignore_ascii_case(wanted)))
    })
}

/// The most wanted column of `row` that is not null, or else one that is.
fn filled<'a>(chosen: &[String], usual: &'static [&'static str], row: &'a NamedCells) -> Option<&'a str> {
    let found = || matching(chosen, usual, row.keys().map(String::as_str));
    found().find(|&name| !row[name].is_null()).or_else(|| found().next())
}

fn missing(role: &str, chosen: &[String], row: &NamedCells) -> ErrorKind {
    let wanted = if chosen.is_empty() { role.to_owned() } else { chosen.join("` or `") };
    let names = Vec::from_iter(row.keys().map(|name| format!("`{name:.40}`"))).join(", ");
    ErrorKind::Invalid(format!(
        "there is no column `{wanted}`, only {names:.400}; name the one that holds each document's {role} with \
         `--{role}-column` (in Python, with `{role}_column=`)"
    ))
}
