//! Writes the lines that `corpus/text_pairs.rs` reads: one for each pair or, for a search, one for each document.

use std::fs::File;
use std::io::{self, BufRead, BufReader, BufWriter, Read, Write};
use std::path::Path;

use serde_json::{Value, json};

use super::Contents;
use crate::file_name::has_extension;
use crate::limits::MAX_LINE_BYTES;
use crate::{Entry, Span};

/// How each line ends, by which a file of ours is told from a user's own. A list is no attribute of the cases.
const LINE_END: &str = ",\"written_by\":[\"plagbench\"]}\n";

pub(super) fn check_path(path: &Path) -> Result<(), Box<dyn std::error::Error>> {
    if !has_extension(&path.to_string_lossy(), "jsonl") {
        return Err("its name must end with .jsonl".into());
    }
    let mut first = Vec::new();
    if path.exists() {
        BufReader::new(File::open(path)?).take(MAX_LINE_BYTES).read_until(b'\n', &mut first)?;
    }
    if first.is_empty() || first.ends_with(LINE_END.as_bytes()) {
        Ok(())
    } else {
        Err("it exists, and plagbench did not write it".into())
    }
}

/// Takes off the `.txt` that PAN's layout adds, where each pair's two documents go by one name.
pub(super) fn with_plain_ids(contents: Contents) -> Contents {
    let is_id = |Entry { pair, .. }: &Entry| pair.susp == pair.src && pair.susp.ends_with(".txt");
    if contents.search.is_none() && contents.entries.iter().all(is_id) {
        contents.renamed(|_, _, name| name.strip_suffix(".txt").unwrap_or(name).to_owned())
    } else {
        contents
    }
}

pub(super) fn write(contents: &Contents, path: &Path) -> io::Result<()> {
    let mut file = BufWriter::new(File::create(path)?);
    let mut write = |line: Value| {
        let line = line.to_string();
        file.write_all([&line[..line.len() - 1], LINE_END].concat().as_bytes())
    };
    let Contents { entries, suspicious, sources, search, has_truth } = contents;
    if let Some(categories) = search {
        for (name, text) in suspicious {
            let line = json!({ "id": name, "side": "susp", "text": text });
            write(with_truth(line, &categories[name], contents.entries_of(name), *has_truth, true))?;
        }
        sources.iter().try_for_each(|(name, text)| write(json!({ "id": name, "side": "src", "text": text })))?;
    } else {
        for entry @ Entry { pair, categories, .. } in entries {
            let mut line = json!({ "id": pair.id(), "susp": suspicious[&pair.susp], "src": sources[&pair.src] });
            if pair.susp != pair.src {
                line["names"] = json!(pair);
            }
            write(with_truth(line, categories, std::slice::from_ref(entry), *has_truth, false))?;
        }
    }
    file.into_inner()?.sync_all()
}

fn with_truth(
    mut line: Value,
    categories: &[String],
    entries: &[Entry],
    has_truth: bool,
    names_sources: bool,
) -> Value {
    match categories {
        [] => {}
        [category] => line["category"] = json!(category),
        several => line["category"] = json!(several),
    }
    if has_truth {
        let cases = entries.iter().flat_map(|entry| entry.cases.iter().map(move |case| (&entry.pair.src, json!(case))));
        let named = |(source, mut case): (_, Value)| {
            if names_sources {
                case["source_reference"] = json!(source);
            }
            case
        };
        line["cases"] = cases.map(named).collect();
    }
    if let Some(entry) = entries.first().filter(|entry| !entry.altered.is_empty()) {
        let passage = |span: &Span| json!({ "this_offset": span.offset, "this_length": span.length });
        line["altered"] = entry.altered.iter().map(passage).collect();
    }
    line
}
