//! What the name of a file says. Names are paths with `/` between folders.

/// Splits into the folder, which is empty or ends with `/`, and the file's own name.
pub(crate) fn split(name: &str) -> (&str, &str) {
    name.split_at(name.rfind('/').map_or(0, |slash| slash + 1))
}

pub(crate) fn has_extension(name: &str, extension: &str) -> bool {
    name.rsplit_once('.').is_some_and(|(_, found)| found.eq_ignore_ascii_case(extension))
}

/// Windows editors add `.txt` unasked.
pub(crate) fn is_pairs(name: &str) -> bool {
    ["pairs", "pairs.txt"].iter().any(|pairs| split(name).1.eq_ignore_ascii_case(pairs))
}

/// What file managers, editors and archivers leave behind. Hidden names include `..`.
pub(crate) fn is_clutter(name: &str) -> bool {
    name.starts_with('.')
        || name.starts_with("~$")
        || matches!(name, "__MACOSX" | "lost+found" | "Thumbs.db" | "desktop.ini")
}

/// Some Windows programs write a zip's paths with backslashes. In a path that has slashes, one is part of a name.
pub(crate) fn slashed(path: &str) -> String {
    if path.contains('/') { path.to_owned() } else { path.replace('\\', "/") }
}

pub(crate) fn is_json_lines(name: &str) -> bool {
    ["jsonl", "ndjson"].iter().any(|extension| has_extension(without_gz(name), extension))
}

pub(crate) fn without_gz(name: &str) -> &str {
    if has_extension(name, "gz") { &name[..name.len() - ".gz".len()] } else { name }
}
