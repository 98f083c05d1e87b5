//! Tables in LaTeX. They need no package.

use super::{Cell, Table, printable};

pub(super) fn render(table: &Table) -> String {
    let line = |cells: Vec<String>| cells.join(" & ") + " \\\\\n";
    let alignment: String = table.numeric_columns().iter().map(|&numeric| if numeric { 'r' } else { 'l' }).collect();
    let mut out = format!("\\begin{{tabular}}{{{alignment}}}\n\\hline\n");
    out += &line(table.columns.iter().map(|column| escape(column)).collect());
    out += "\\hline\n";
    out.extend(table.rows.iter().map(|row| line(row.iter().map(cell).collect())));
    out += "\\hline\n\\end{tabular}\n";
    // A signature has no spaces, so it needs other places to break.
    let breakable =
        |note: &String| escape(note).replace(',', ",\\allowbreak{}").replace(BAR, &format!("{BAR}\\allowbreak{{}}"));
    out.extend(table.notes.iter().map(|note| format!("\n{{\\footnotesize\\raggedright {}\\par}}\n", breakable(note))));
    out
}

const BAR: &str = "\\textbar{}";

fn cell(cell: &Cell) -> String {
    match cell {
        Cell::Strong(text) => format!("\\textbf{{{}}}", escape(text)),
        _ => escape(&cell.to_string()),
    }
}

fn escape(text: &str) -> String {
    let mut escaped = String::new();
    for c in printable(text).chars() {
        match c {
            '#' | '$' | '%' | '&' | '_' | '{' | '}' => escaped.extend(['\\', c]),
            '\\' => escaped += "\\textbackslash{}",
            '~' => escaped += "\\textasciitilde{}",
            '^' => escaped += "\\textasciicircum{}",
            '<' => escaped += "\\textless{}",
            '>' => escaped += "\\textgreater{}",
            '|' => escaped += BAR,
            // At the start of a row, the `\\` before it would take these as its own options.
            '[' | '*' if escaped.trim_start().is_empty() => escaped.extend(['{', c, '}']),
            // Two hyphens would be set as a dash.
            '-' if escaped.ends_with('-') => escaped += "{}-",
            _ => escaped.push(c),
        }
    }
    escaped
}
