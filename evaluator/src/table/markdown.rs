//! Tables in GitHub's Markdown.

use super::{Cell, Table, printable};

pub(super) fn render(table: &Table) -> String {
    let line = |cells: Vec<String>| format!("| {} |\n", cells.join(" | "));
    let mut out = line(table.columns.iter().map(|column| escape(column)).collect());
    out += &line(table.numeric_columns().iter().map(|&numeric| if numeric { "---:" } else { "---" }.into()).collect());
    out.extend(table.rows.iter().map(|row| line(row.iter().map(cell).collect())));
    out.extend(table.notes.iter().map(|note| format!("\n{}\n", paragraph(note))));
    out
}

fn cell(cell: &Cell) -> String {
    match cell {
        Cell::Strong(text) => format!("**{}**", escape(text)),
        _ => escape(&cell.to_string()),
    }
}

/// Outside a table, the start of a line can also open a list or a rule.
fn paragraph(text: &str) -> String {
    let mut text = escape(text.trim_start());
    let after_digits = text.find(|c: char| !c.is_ascii_digit()).unwrap_or(0);
    if text[after_digits..].starts_with(['-', '+', '.', ')']) {
        text.insert(after_digits, '\\');
    }
    text
}

fn escape(text: &str) -> String {
    let mut escaped = String::new();
    for c in printable(text).chars() {
        if r"\`*_[]<>|&~$#".contains(c) {
            escaped.push('\\');
        }
        escaped.push(c);
    }
    escaped
}
