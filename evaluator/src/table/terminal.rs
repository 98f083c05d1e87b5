//! Tables for a terminal.

use unicode_width::UnicodeWidthStr;

use super::{Cell, Table};

/// `text` on one line, with escapes in place of the characters that would steer a terminal or reorder the line.
pub fn printable(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for c in text.chars() {
        if c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}') {
            shown.extend(c.escape_default());
        } else {
            shown.push(c);
        }
    }
    shown
}

pub(super) fn render(table: &Table) -> String {
    let header: Vec<String> = table.columns.iter().map(|column| printable(column)).collect();
    let show = |row: &Vec<Cell>| row.iter().map(|cell| printable(&cell.to_string())).collect();
    let rows: Vec<Vec<String>> = table.rows.iter().map(show).collect();
    let width = |column: usize| rows.iter().map(|row| row[column].width()).fold(header[column].width(), usize::max);
    let widths: Vec<usize> = (0..header.len()).map(width).collect();
    let rule: Vec<String> = widths.iter().map(|&width| "-".repeat(width)).collect();
    let numeric = table.numeric_columns();

    let mut out = String::new();
    for row in [&header, &rule].into_iter().chain(&rows) {
        let pad = |(column, text): (usize, &String)| {
            let padding = " ".repeat(widths[column] - text.width());
            if numeric[column] { padding + text } else { format!("{text}{padding}") }
        };
        out += row.iter().enumerate().map(pad).collect::<Vec<_>>().join("  ").trim_end();
        out.push('\n');
    }
    if !table.notes.is_empty() {
        out.push('\n');
    }
    out.extend(table.notes.iter().map(|note| printable(note) + "\n"));
    out
}
