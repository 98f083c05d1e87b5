//! Reads rows from CSV and TSV. The header decides the delimiter.

use std::io::{self, Read};

use csv::{ReaderBuilder, StringRecord};

use super::columns::{NamedCells, RowSink};
use crate::limits::MAX_LINE_BYTES;
use crate::lines::Lines;
use crate::tree::TreeFile;
use crate::{Encoding, Error, ErrorKind};

/// Of those that fit a header equally well, the last is taken.
const DELIMITERS: [u8; 4] = *b"|;\t,";
/// The header is looked for in this much of the file's start.
pub(super) const MAX_HEADER_BYTES: usize = 16 << 10;

/// Whether these names hold a column that the caller needs.
type IsHeader<'a> = &'a dyn Fn(&[&str]) -> bool;
/// Whether `line` is a header under any delimiter.
pub(super) fn names_columns(line: &str, is_header: IsHeader) -> bool {
    DELIMITERS.iter().any(|&delimiter| is_header(&cells(line, delimiter)))
}

pub(super) fn for_each_row(
    file: &TreeFile,
    encoding: Option<Encoding>,
    is_header: IsHeader,
    take: RowSink,
) -> Result<(), Error> {
    // Spreadsheets quote the cells of TSV as they do those of CSV. Other programs write a quotation mark as it is.
    let is_quoted = file.stream(|stored| {
        let table = TableReader::new(Lines::new(stored, encoding)?, is_header)?;
        Ok(table.delimiter != b'\t' || !matches!(table.read(true, &mut |_| Ok(())), Err(TableFault::Quotes(_))))
    })?;
    file.stream(|stored| {
        TableReader::new(Lines::new(stored, encoding)?, is_header)?.read(is_quoted, take).map_err(|fault| match fault {
            TableFault::Other(kind) => kind,
            TableFault::Quotes(line) => ErrorKind::Invalid(
                "a cell begins with a quotation mark and does not end with one; in CSV, such a cell stands between \
                 quotation marks, and its own are doubled"
                    .to_owned(),
            )
            .in_line(line),
        })
    })
}

enum TableFault {
    /// The row that starts in this line is not quoted as RFC 4180 says.
    Quotes(usize),
    Other(ErrorKind),
}

/// The decoded text of a table from its header on. It keeps the current row as written, since the parser accepts any
/// quoting, and a stray quotation mark would join rows silently.
struct TableReader<'a> {
    lines: Lines<'a>,
    delimiter: u8,
    text: String,
    /// Where in `text` the current row starts, and how much of `text` the parser has been given.
    row_start: usize,
    given: usize,
    /// The number of the line at `row_start`.
    line: usize,
    fault: Option<ErrorKind>,
}

impl<'a> TableReader<'a> {
    /// Passes over blank lines, comments, titles and Excel's `sep=;` above the header.
    fn new(mut lines: Lines<'a>, is_header: IsHeader) -> Result<Self, ErrorKind> {
        let mut text = String::new();
        while text.len() < MAX_HEADER_BYTES
            && let Some(line) = lines.read()?
        {
            text += &line;
        }
        let (mut header, mut start) = (None, 0);
        for line in text.split_inclusive(['\r', '\n']) {
            let fit = |delimiter| {
                let cells = cells(line, delimiter);
                (is_header(&cells), cells.iter().filter(|cell| !cell.is_empty()).count(), cells.len())
            };
            let delimiter = DELIMITERS.into_iter().max_by_key(|&delimiter| fit(delimiter)).unwrap_or(b',');
            let (is_known, filled, _) = fit(delimiter);
            if is_known || (filled > 1 && !line.starts_with('#')) {
                header = Some((start, delimiter));
                break;
            }
            start += line.len();
        }
        let (start, delimiter) = header.unwrap_or((0, b','));
        let line = 1 + line_feeds(&text[..start]);
        Ok(Self { lines, delimiter, text, row_start: start, given: start, line, fault: None })
    }

    fn read(self, is_quoted: bool, take: RowSink) -> Result<(), TableFault> {
        let mut builder = ReaderBuilder::new();
        builder.delimiter(self.delimiter).quoting(is_quoted).has_headers(false).flexible(true);
        let (mut parser, mut cells, mut parsed) = (builder.from_reader(self), StringRecord::new(), 0);
        let mut names: Vec<String> = Vec::new();
        while parser.read_record(&mut cells).map_err(|cause| TableFault::Other(ErrorKind::unreadable(cause)))? {
            let length = (parser.position().byte() - parsed) as usize;
            parsed += length as u64;
            let table = parser.get_mut();
            if table.fault.is_some() {
                break;
            }
            let written = &table.text[table.row_start..][..length];
            let row = written.trim_start_matches(['\r', '\n']);
            let line = table.line + line_feeds(&written[..length - row.len()]);
            if is_quoted && !is_quoted_soundly(row, &cells) {
                return Err(TableFault::Quotes(line));
            }
            (table.line, table.row_start) = (line + line_feeds(row), table.row_start + length);
            // Tables that were joined by `cat` repeat their header.
            if cells.iter().all(|cell| cell.trim().is_empty()) || cells.iter().map(str::trim).eq(&names) {
                continue;
            }
            let taken = if names.is_empty() {
                column_names(&cells).map(|header| names = header)
            } else {
                named(&names, &cells).and_then(&mut *take)
            };
            taken.map_err(|kind| TableFault::Other(kind.in_line(line)))?;
        }
        parser.into_inner().fault.map_or(Ok(()), |kind| Err(TableFault::Other(kind)))
    }
}

impl Read for TableReader<'_> {
    /// A fault ends the text, and is kept for the caller.
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.given == self.text.len() && self.fault.is_none() {
            self.text.drain(..self.row_start);
            (self.given, self.row_start) = (self.text.len(), 0);
            match self.lines.read() {
                Ok(Some(_)) if self.text.len() as u64 > MAX_LINE_BYTES => {
                    self.fault = Some(ErrorKind::TooLarge { limit: MAX_LINE_BYTES }.in_line(self.line));
                }
                Ok(Some(line)) => self.text += &line,
                Ok(None) => break,
                Err(fault) => self.fault = Some(fault),
            }
        }
        let length = (&self.text.as_bytes()[self.given..]).read(buffer)?;
        self.given += length;
        Ok(length)
    }
}

/// A rough split, which is enough to recognise a header.
fn cells(line: &str, delimiter: u8) -> Vec<&str> {
    let mut is_inside = false;
    let splits = |c: char| {
        is_inside ^= c == '"';
        !is_inside && c == char::from(delimiter)
    };
    line.split(splits).map(|cell| cell.trim().trim_matches('"')).collect()
}

/// Whether each cell that begins with a quotation mark is written as the quoted form of what was read from it.
fn is_quoted_soundly(mut written: &str, cells: &StringRecord) -> bool {
    cells.iter().all(|cell| {
        let rest = match written.strip_prefix('"') {
            Some(inside) => inside.strip_prefix(&cell.replace('"', "\"\"")).and_then(|rest| rest.strip_prefix('"')),
            None => written.strip_prefix(cell),
        };
        written = rest.and_then(|rest| rest.get(1..)).unwrap_or_default();
        rest.is_some()
    })
}

fn column_names(cells: &StringRecord) -> Result<Vec<String>, ErrorKind> {
    let mut seen = std::collections::HashSet::new();
    match cells.iter().map(str::trim).find(|name| !name.is_empty() && !seen.insert(*name)) {
        Some(name) => Err(ErrorKind::Invalid(format!("the header has the column `{name:.40}` twice"))),
        None => Ok(cells.iter().map(|name| name.trim().to_owned()).collect()),
    }
}

/// Of the columns without a name, only a first one is kept, since it may be an index.
fn named(names: &[String], cells: &StringRecord) -> Result<NamedCells, ErrorKind> {
    let width = names.iter().rposition(|name| !name.is_empty()).map_or(0, |last| last + 1);
    if cells.len() < width || cells.iter().skip(names.len()).any(|cell| !cell.trim().is_empty()) {
        return Err(ErrorKind::Invalid(format!(
            "the row has {} cells and the header {width}; a cell that holds the delimiter or a line break must stand \
             between quotation marks",
            cells.len()
        )));
    }
    let kept = names.iter().zip(cells).enumerate().filter(|(place, (name, _))| *place == 0 || !name.is_empty());
    Ok(kept.map(|(_, (name, cell))| (name.clone(), cell.into())).collect())
}

fn line_feeds(text: &str) -> usize {
    text.bytes().filter(|&byte| byte == b'\n').count()
}
