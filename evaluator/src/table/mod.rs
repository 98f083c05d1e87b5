//! A table that renders to every output format, with users' text staying text.

mod latex;
mod markdown;
mod terminal;

use std::fmt;

use plagbench_corpora::spreadsheet::text_cell;
use serde::Serialize;
use serde_json::{Map, Value, json};

pub use terminal::printable;

/// The decimals of a score in the formats for people, unless others are asked for.
pub const DIGITS: usize = 4;

/// What `--format` chooses.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Table,
    Json,
    Csv,
    Markdown,
    Latex,
}

impl Format {
    pub const ALL: [Self; 5] = [Self::Table, Self::Json, Self::Csv, Self::Markdown, Self::Latex];

    pub fn name(self) -> &'static str {
        match self {
            Self::Table => "table",
            Self::Json => "json",
            Self::Csv => "csv",
            Self::Markdown => "markdown",
            Self::Latex => "latex",
        }
    }

    /// Whether programs read it, so that it has every digit and every official figure.
    pub fn is_for_programs(self) -> bool {
        matches!(self, Self::Json | Self::Csv)
    }
}

/// One value of a table.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged)]
pub enum Cell {
    Empty,
    Text(String),
    Count(u64),
    /// [`DIGITS`] decimals for a person, every digit in CSV and JSON.
    Score(f64),
    /// A fraction of a whole: a percentage for a person, every digit in CSV and JSON.
    Share(f64),
    /// A number that is written for a person already, with digits of its own.
    Number(String),
    /// Text that stands out, in the formats that can show it.
    Strong(String),
    /// A part of a document. CSV keeps its line breaks and tabs.
    Passage(String),
}

impl Cell {
    fn is_number(&self) -> bool {
        matches!(self, Self::Count(_) | Self::Score(_) | Self::Share(_) | Self::Number(_))
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Empty => Ok(()),
            Self::Text(text) | Self::Number(text) | Self::Strong(text) | Self::Passage(text) => f.write_str(text),
            Self::Count(count) => write!(f, "{count}"),
            Self::Score(score) => write!(f, "{score:.DIGITS$}"),
            Self::Share(share) if 0.0 < *share && *share < 0.001 => f.write_str("<0.1%"),
            Self::Share(share) => write!(f, "{:.1}%", 100.0 * share),
        }
    }
}

impl From<&str> for Cell {
    fn from(text: &str) -> Self {
        Self::Text(text.to_owned())
    }
}

impl From<String> for Cell {
    fn from(text: String) -> Self {
        Self::Text(text)
    }
}

impl From<u64> for Cell {
    fn from(count: u64) -> Self {
        Self::Count(count)
    }
}

impl From<usize> for Cell {
    fn from(count: usize) -> Self {
        Self::Count(count as u64)
    }
}

impl From<f64> for Cell {
    fn from(score: f64) -> Self {
        Self::Score(score)
    }
}

impl<T: Into<Cell>> From<Option<T>> for Cell {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Empty, Into::into)
    }
}

/// A user's `name` for a column, changed if need be so that it differs from the names that are `taken`.
pub(crate) fn distinct_column(name: &str, kind: &str, taken: &[String]) -> String {
    let mut column = name.to_owned();
    while taken.contains(&column) {
        column = format!("{kind}_{column}");
    }
    column
}

/// Several tables in one of the formats for people, with `digits` decimals.
pub(crate) fn render_all(tables: impl IntoIterator<Item = Table>, format: Format, digits: usize) -> String {
    Vec::from_iter(tables.into_iter().map(|table| table.render_with(format, digits))).join("\n")
}

/// Named columns, rows, and lines of notes below them.
#[derive(Clone, Debug, PartialEq)]
pub struct Table {
    columns: Vec<String>,
    rows: Vec<Vec<Cell>>,
    notes: Vec<String>,
}

impl Table {
    pub fn new(columns: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { columns: columns.into_iter().map(Into::into).collect(), rows: Vec::new(), notes: Vec::new() }
    }

    /// Adds a row, which has a cell for each column.
    pub fn row(&mut self, cells: impl IntoIterator<Item = Cell>) {
        let cells: Vec<Cell> = cells.into_iter().collect();
        assert_eq!(cells.len(), self.columns.len(), "a cell for each column");
        self.rows.push(cells);
    }

    /// Adds a line below the table. CSV has no place for it, so what a CSV must say belongs in a column.
    pub fn note(&mut self, note: impl Into<String>) {
        self.notes.push(note.into());
    }

    pub(crate) fn has_rows(&self) -> bool {
        !self.rows.is_empty()
    }

    /// Puts `heading` before the name of the first column.
    pub(crate) fn headed(mut self, heading: &str) -> Self {
        self.columns[0] = format!("{heading}: {}", self.columns[0]);
        self
    }

    pub(crate) fn without_notes(self) -> Self {
        Self { notes: Vec::new(), ..self }
    }

    /// The table, ending in a line break. JSON is `{"rows": [{COLUMN: CELL}], "notes": [...]}`.
    pub fn render(&self, format: Format) -> String {
        match format {
            Format::Table => terminal::render(self),
            Format::Json => format!("{:#}\n", self.to_json()),
            Format::Csv => self.to_csv(),
            Format::Markdown => markdown::render(self),
            Format::Latex => latex::render(self),
        }
    }

    /// Like [`Self::render`], with `digits` decimals in the formats for people.
    pub fn render_with(mut self, format: Format, digits: usize) -> String {
        for cell in self.rows.iter_mut().flatten().filter(|_| !format.is_for_programs()) {
            if let Cell::Score(score) = *cell {
                *cell = Cell::Number(format!("{score:.digits$}"));
            }
        }
        self.render(format)
    }

    /// For each column, whether it holds numbers, which are set flush right.
    fn numeric_columns(&self) -> Vec<bool> {
        (0..self.columns.len()).map(|column| self.rows.iter().any(|row| row[column].is_number())).collect()
    }

    pub(crate) fn to_json(&self) -> Value {
        let object = |row: &Vec<Cell>| self.columns.iter().cloned().zip(row.iter().map(|cell| json!(cell))).collect();
        let rows: Vec<Map<String, Value>> = self.rows.iter().map(object).collect();
        json!({ "rows": rows, "notes": self.notes })
    }

    fn to_csv(&self) -> String {
        const LAYOUT: [char; 3] = ['\n', '\r', '\t'];
        const IN_MEMORY: &str = "writing text to memory cannot fail";
        let text = |text: &str| text_cell(&printable(text)).into_owned();
        let field = |cell: &Cell| match cell {
            Cell::Text(content) | Cell::Strong(content) => text(content),
            Cell::Passage(content) => {
                let line = |line: &str| {
                    let shown = line.strip_suffix(LAYOUT).unwrap_or(line);
                    printable(shown) + &line[shown.len()..]
                };
                text_cell(&content.split_inclusive(LAYOUT).map(line).collect::<String>()).into_owned()
            }
            Cell::Score(score) | Cell::Share(score) => format!("{score:?}"),
            Cell::Empty | Cell::Count(_) | Cell::Number(_) => cell.to_string(),
        };
        let mut writer = csv::Writer::from_writer(Vec::new());
        writer.write_record(self.columns.iter().map(|column| text(column))).expect(IN_MEMORY);
        for row in &self.rows {
            writer.write_record(row.iter().map(field)).expect(IN_MEMORY);
        }
        String::from_utf8(writer.into_inner().expect(IN_MEMORY)).expect(IN_MEMORY)
    }
}
