//! Reads rows from JSON: an object on each line, an array of objects, or the object of columns that pandas writes.

use std::collections::BTreeMap;

use serde_json::Value;

use super::columns::{ColumnNames, NamedCells, RowSink, cell_text};
use crate::ErrorKind;
use crate::json_lines::{objects_of_line, parse_all};
use crate::limits::MAX_LINE_BYTES;
use crate::lines::Lines;

pub(super) fn for_each_row(mut lines: Lines, columns: ColumnNames, take: RowSink) -> Result<(), ErrorKind> {
    let mut next = lines.read_filled()?;
    if let Some(start) = next.take_if(|line| line.trim_start().starts_with('[') || line.trim() == "{") {
        let mut values = whole_file(start, lines)?.into_iter();
        return values.try_for_each(|value| take_value(value, columns, take));
    }
    while let Some(line) = next {
        let taken = objects_of_line(&line).and_then(|objects| {
            objects.into_iter().try_for_each(|object| take_value(Value::Object(object), columns, take))
        });
        taken.map_err(|kind| kind.in_line(lines.number))?;
        next = lines.read_filled()?;
    }
    Ok(())
}

fn whole_file(start: String, mut lines: Lines) -> Result<Vec<Value>, ErrorKind> {
    let mut text = "\n".repeat(lines.number - 1) + &start;
    while let Some(line) = lines.read()? {
        text += &line;
        if text.len() as u64 > MAX_LINE_BYTES {
            let limit = MAX_LINE_BYTES >> 20;
            return Err(ErrorKind::Invalid(format!("larger than the limit of {limit} MiB; save it as JSON Lines")));
        }
    }
    parse_all(&text).map_err(|cause| ErrorKind::Invalid(format!("malformed JSON: {cause}")))
}

fn take_value(value: Value, columns: ColumnNames, take: RowSink) -> Result<(), ErrorKind> {
    let items = match value {
        Value::Array(items) => items,
        Value::Object(mut object) => match columns.text_cell(&object) {
            Some(Value::Object(_)) if object.values().all(Value::is_object) => rows_of_columns(object),
            Some(Value::Array(_)) if object.values().all(Value::is_array) => rows_of_columns(object),
            None => match (object.remove("columns"), object.get_mut("data")) {
                (Some(Value::Array(names)), Some(Value::Array(rows))) => rows_of_lists(&names, std::mem::take(rows)),
                (_, Some(Value::Array(rows))) if rows.iter().all(Value::is_object) => std::mem::take(rows),
                _ => return take(object),
            },
            _ => return take(object),
        },
        other => vec![other],
    };
    for (number, item) in (1..).zip(items) {
        let taken = match item {
            Value::Object(row) => take(row),
            other => Err(ErrorKind::Invalid(format!("a document must be an object, not {:.60}", other.to_string()))),
        };
        taken.map_err(|kind| ErrorKind::Invalid(format!("document {number}: {kind}")))?;
    }
    Ok(())
}

/// By default, pandas writes `{COLUMN: {INDEX: CELL}}`. The index becomes a column without a name, as in its CSV.
fn rows_of_columns(columns: NamedCells) -> Vec<Value> {
    let mut rows = BTreeMap::<String, NamedCells>::new();
    for (name, column) in columns {
        let cells = match column {
            Value::Object(cells) => Vec::from_iter(cells),
            Value::Array(cells) => (0..).map(|index: usize| index.to_string()).zip(cells).collect(),
            _ => Vec::new(),
        };
        for (index, cell) in cells {
            let with_index = |index: &String| NamedCells::from_iter([(String::new(), index.as_str().into())]);
            rows.entry(index).or_insert_with_key(with_index).insert(name.clone(), cell);
        }
    }
    rows.into_values().map(Value::Object).collect()
}

/// With `orient="split"`, pandas writes the columns' names once, and a list for each row.
fn rows_of_lists(names: &[Value], rows: Vec<Value>) -> Vec<Value> {
    let named = |row| match row {
        Value::Array(cells) => Value::Object(names.iter().cloned().map(cell_text).zip(cells).collect()),
        other => other,
    };
    rows.into_iter().map(named).collect()
}
