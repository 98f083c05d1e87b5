//! Reads JSON Lines, plain or compressed with gzip, one line at a time.

use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use crate::lines::for_each_text_line;
use crate::tree::TreeFile;
use crate::{Encoding, Error, ErrorKind};

/// The object on one line.
pub(crate) struct Line {
    /// The first line has the number 1.
    pub number: usize,
    pub object: Map<String, Value>,
}

impl Line {
    /// Removes the value of the first of `keys` that the line has. A `null` counts as absent.
    pub fn take(&mut self, keys: &[&str]) -> Option<Value> {
        keys.iter().find_map(|&key| self.object.remove(key).filter(|value| !value.is_null()))
    }

    pub fn text(&mut self, keys: &[&str]) -> Result<String, ErrorKind> {
        match self.take(keys) {
            Some(Value::String(text)) => Ok(text),
            other => Err(self.wrong(keys, other, "a string")),
        }
    }

    /// An id or a category. Tables and databases export these as numbers too.
    pub fn name(&mut self, keys: &[&str]) -> Result<String, ErrorKind> {
        match self.take(keys) {
            Some(Value::String(name)) => Ok(name),
            Some(Value::Number(number)) => Ok(number.to_string()),
            other => Err(self.wrong(keys, other, "a string or a number")),
        }
    }

    pub fn wrong(&self, keys: &[&str], found: Option<Value>, wanted: &str) -> ErrorKind {
        let keys = keys.join("` or `");
        let others = Vec::from_iter(self.object.keys().map(String::as_str)).join(", ");
        ErrorKind::Invalid(match found {
            Some(value) => format!("`{keys}` must be {wanted}, not {:.60}", value.to_string()),
            None if others.is_empty() => format!("it has no `{keys}`"),
            None => format!("it has no `{keys}`; its other keys are: {others:.200}"),
        })
    }
}

/// Hands each object of `file` to `take`, and names the file and the line in any error. Blank lines are skipped.
pub(crate) fn for_each_line(
    file: &TreeFile,
    encoding: Option<Encoding>,
    mut take: impl FnMut(Line) -> Result<(), ErrorKind>,
) -> Result<(), Error> {
    for_each_text_line(file, encoding, |number, text| {
        objects_of_line(text)?.into_iter().try_for_each(|object| take(Line { number, object }))
    })
}

pub(crate) fn objects_of_line(line: &str) -> Result<Vec<Map<String, Value>>, ErrorKind> {
    parse_all(line.trim_end()).map_err(|error| not_an_object(line, &error))
}

/// The values that follow each other in `json`, which may hold the `NaN` and `Infinity` that Python writes.
pub(crate) fn parse_all<T: DeserializeOwned>(json: &str) -> serde_json::Result<Vec<T>> {
    let parse = |json: &str| serde_json::Deserializer::from_str(json).into_iter().collect::<Result<Vec<T>, _>>();
    parse(json).or_else(|_| parse(&without_non_finite_numbers(json)))
}

/// They become `null`, which is what pandas means by them. A confidence becomes a string, so that it is counted as bad.
fn without_non_finite_numbers(json: &str) -> String {
    let (mut strict, mut rest) = (String::with_capacity(json.len()), json);
    let (mut is_in_string, mut is_escaped) = (false, false);
    while let Some(c) = rest.chars().next() {
        let number = ["NaN", "Infinity", "-Infinity"].into_iter().find(|word| !is_in_string && rest.starts_with(word));
        match number {
            Some(word) if strict.trim_end().ends_with("\"confidence\":") => strict.extend(["\"", word, "\""]),
            Some(_) => strict.push_str("null"),
            None => strict.push(c),
        }
        is_in_string ^= c == '"' && !is_escaped;
        is_escaped = c == '\\' && !is_escaped;
        rest = &rest[number.map_or(c.len_utf8(), str::len)..];
    }
    strict
}

fn not_an_object(line: &str, error: &serde_json::Error) -> ErrorKind {
    let cause = error.to_string().replace(" at line 1 column", " at column");
    let there = line[line.floor_char_boundary(error.column().saturating_sub(1))..].trim_end();
    ErrorKind::Invalid(format!(
        "JSON Lines has one whole object on each line, and this is none ({cause:.200}, near `{there:.20}`)"
    ))
}
