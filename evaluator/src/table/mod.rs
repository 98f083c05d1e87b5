//! A table that renders to every output format, with users' text staying text.

mod latex;
mod markdown;
mod terminal;

use std::fmt;

use plagbench_corpora::spreadsheet::text_cell;
use serde::Serialize;
use serde_json::{Map, Value, json};

pub use terminal::printable;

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
}

/// One value of a table.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged)]
pub enum Cell {
    Empty,
    Text(String),
    Count(u64),
    /// Four decimals for a person, every digit in CSV and JSON.
    Score(f64),
    /// A fraction of a whole: a percentage for a person, every digit in CSV and JSON.
    Share(f64),
    /// Text that stands out, in the formats that can show it.
    Strong(String),
}

impl Cell {
    fn is_number(&self) -> bool {
        matches!(self, Self::Count(_) | Self::Score(_) | Self::Share(_))
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Empty => Ok(()),
            Self::Text(text) | Self::Strong(text) => f.write_str(text),
            Self::Count(count) => write!(f, "{count}"),
            Self::Score(score) => write!(f, "{score:.4}"),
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

    /// The table, ending in a line break. JSON is `{"rows": [{COLUMN: CELL}], "notes": [...]}`.
    pub fn render(&self, format: Format) -> String {
        match format {
            Format::Table => terminal::render(self),
            Format::Json => self.to_json(),
            Format::Csv => self.to_csv(),
            Format::Markdown => markdown::render(self),
            Format::Latex => latex::render(self),
        }
    }

    /// For each column, whether it holds numbers, which are set flush right.
    fn numeric_columns(&self) -> Vec<bool> {
        (0..self.columns.len()).map(|column| self.rows.iter().any(|row| row[column].is_number())).collect()
    }

    fn to_json(&self) -> String {
        let object = |row: &Vec<Cell>| self.columns.iter().cloned().zip(row.iter().map(|cell| json!(cell))).collect();
        let rows: Vec<Map<String, Value>> = self.rows.iter().map(object).collect();
        format!("{:#}\n", json!({ "rows": rows, "notes": self.notes }))
    }

    fn to_csv(&self) -> String {
        const IN_MEMORY: &str = "writing text to memory cannot fail";
        let text = |text: &str| text_cell(&printable(text)).into_owned();
        let field = |cell: &Cell| match cell {
            Cell::Text(content) | Cell::Strong(content) => text(content),
            Cell::Score(score) | Cell::Share(score) => format!("{score:?}"),
            Cell::Empty | Cell::Count(_) => cell.to_string(),
        };
        let mut writer = csv::Writer::from_writer(Vec::new());
        writer.write_record(self.columns.iter().map(|column| text(column))).expect(IN_MEMORY);
        for row in &self.rows {
            writer.write_record(row.iter().map(field)).expect(IN_MEMORY);
        }
        String::from_utf8(writer.into_inner().expect(IN_MEMORY)).expect(IN_MEMORY)
    }
}
