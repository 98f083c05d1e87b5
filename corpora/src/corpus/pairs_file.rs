//! Reads a `pairs` file: on each line, a suspicious document and a source.

use crate::names::Directory;
use crate::{ErrorKind, Pair};

/// A document that is not in `directory` keeps its name as written, and is reported if its pair is selected.
pub(super) fn parse(text: &str, directory: &Directory) -> Result<Vec<Pair>, ErrorKind> {
    let mut pairs = Vec::new();
    for (index, line) in text.replace("\r\n", "\n").split(['\n', '\r']).enumerate() {
        let pair = parse_line(line, directory).map_err(|cause| ErrorKind::BadLine { line: index + 1, cause })?;
        pairs.extend(pair);
    }
    Ok(pairs)
}

fn parse_line(line: &str, directory: &Directory) -> Result<Option<Pair>, String> {
    let line = unquoted(line);
    let shown = || line.chars().take(200).collect::<String>();
    if line.split(|c| is_separator(c) || matches!(c, '/' | '\\')).any(|part| part == "..") {
        return Err(format!("it leads out of the corpus's folder: `{}`", shown()));
    }
    // Names may hold separators themselves, so the documents that exist decide where the line divides.
    let mut cuts = line.match_indices(is_separator).take(100);
    let known = cuts.find_map(|(at, _)| directory.pair(unquoted(&line[..at]), unquoted(&line[at..])));
    if known.is_some() || line.is_empty() || line.starts_with('#') {
        return Ok(known);
    }
    match line.split(is_separator).map(unquoted).filter(|name| !name.is_empty()).collect::<Vec<_>>()[..] {
        [src, susp] if directory.pair(susp, src).is_some() => {
            Err(format!("it has the source first, where the suspicious document belongs: `{}`", shown()))
        }
        [susp, src] => Ok(Some(Pair { susp: directory.susp.spell(susp), src: directory.src.spell(src) })),
        _ => Err(format!("it does not name a suspicious document and a source: `{}`", shown())),
    }
}

fn is_separator(c: char) -> bool {
    c.is_whitespace() || matches!(c, ',' | ';')
}

/// Files joined by `cat` keep their byte order marks, and DOS programs end a file with Ctrl-Z.
fn unquoted(text: &str) -> &str {
    text.trim_matches(|c| is_separator(c) || matches!(c, '"' | '\u{FEFF}' | '\u{1A}'))
}
