//! Reads JSON Lines, plain or compressed with gzip, one line at a time.

use std::io::{BufRead, BufReader, Cursor, Read};

use flate2::bufread::MultiGzDecoder;
use serde_json::{Map, Value};

use crate::decode::decode;
use crate::limits::{MAX_EXPANDED_BYTES, MAX_LINE_BYTES, read_up_to};
use crate::tree::{File, has_extension};
use crate::{Encoding, Error, ErrorKind};

pub(crate) fn is_json_lines(name: &str) -> bool {
    let name = if has_extension(name, "gz") { &name[..name.len() - ".gz".len()] } else { name };
    ["jsonl", "ndjson"].iter().any(|extension| has_extension(name, extension))
}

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
    file: &File,
    encoding: Option<Encoding>,
    mut take: impl FnMut(Line) -> Result<(), ErrorKind>,
) -> Result<(), Error> {
    for_each_text_line(file, encoding, |number, text| {
        let mut objects = serde_json::Deserializer::from_str(text.trim_end()).into_iter();
        objects
            .try_for_each(|object| take(Line { number, object: object.map_err(|error| not_an_object(text, &error))? }))
    })
}

/// Hands the number and text of each line of `file` to `take`, and names the file and the line in any error.
pub(crate) fn for_each_text_line(
    file: &File,
    encoding: Option<Encoding>,
    mut take: impl FnMut(usize, &str) -> Result<(), ErrorKind>,
) -> Result<(), Error> {
    file.stream(|stored| {
        let mut reader = uncompressed(stored, encoding)?;
        let (mut bytes, mut total) = (Vec::new(), 0);
        for number in 1.. {
            bytes.clear();
            let read = reader.by_ref().take(MAX_LINE_BYTES + 1).read_until(b'\n', &mut bytes);
            total += read.map_err(ErrorKind::unreadable)? as u64;
            let outcome = match bytes.len() as u64 {
                0 => break,
                _ if total > MAX_EXPANDED_BYTES => return Err(ErrorKind::ExpandsTooFar),
                length if length > MAX_LINE_BYTES => Err(ErrorKind::TooLarge { limit: MAX_LINE_BYTES }),
                _ => decode(&bytes, encoding).and_then(|text| take(number, &text)),
            };
            outcome.map_err(|kind| ErrorKind::BadLine { line: number, cause: kind.to_string() })?;
        }
        Ok(())
    })
}

/// Bytes that can be split at line feeds.
fn uncompressed<'a>(stored: &'a mut dyn Read, encoding: Option<Encoding>) -> Result<Box<dyn BufRead + 'a>, ErrorKind> {
    let mut reader: Box<dyn BufRead> = Box::new(BufReader::new(stored));
    if reader.fill_buf().map_err(ErrorKind::unreadable)?.starts_with(b"\x1F\x8B") {
        reader = Box::new(BufReader::new(MultiGzDecoder::new(reader)));
    }
    // Windows PowerShell writes UTF-16, which has a NUL beside the first brace, and must be decoded before it is split.
    if reader.fill_buf().map_err(ErrorKind::unreadable)?.iter().take(4).any(|&byte| byte == 0) {
        reader = Box::new(Cursor::new(decode(&read_up_to(MAX_LINE_BYTES, 0, reader)?, encoding)?));
    }
    Ok(reader)
}

fn not_an_object(line: &str, error: &serde_json::Error) -> ErrorKind {
    let cause = error.to_string().replace(" at line 1 column", " at column");
    let there = line[line.floor_char_boundary(error.column().saturating_sub(1))..].trim_end();
    ErrorKind::Invalid(format!(
        "JSON Lines has one whole object on each line, and this is none ({cause:.200}, near `{there:.20}`)"
    ))
}
