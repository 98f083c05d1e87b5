//! What to call a system in a table.

use std::path::{Path, PathBuf};

use super::LoadError;

/// Where a system's detections are stored, and perhaps what the user calls it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SystemPath {
    pub name: Option<String>,
    pub path: PathBuf,
}

impl SystemPath {
    /// Reads `PATH` or `NAME=PATH`. Both may hold `=` themselves, so the longest path that exists is taken.
    pub fn parse(typed: &Path) -> Self {
        // A path may lead into a zip.
        let exists = |path: &Path| path.exists() || path.ancestors().any(Path::is_file);
        let text = typed.to_str().filter(|_| !exists(typed)).unwrap_or_default();
        let splits = text.match_indices('=').map(|(at, _)| (&text[..at], &text[at + 1..]));
        let mut splits = splits.filter(|(name, path)| !name.is_empty() && !path.is_empty());
        let existing = splits.clone().find(|(_, path)| exists(path.as_ref()));
        match existing.or_else(|| splits.next().filter(|(name, _)| !name.contains(std::path::is_separator))) {
            Some((name, path)) => Self { name: Some(name.to_owned()), path: path.into() },
            None => Self { name: None, path: typed.to_owned() },
        }
    }
}

/// The last part of `path`, without `.zip` or `.jsonl`.
pub fn short_name(path: &Path) -> String {
    let path = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    let is_packing =
        |extension: &std::ffi::OsStr| ["zip", "jsonl"].iter().any(|own| extension.eq_ignore_ascii_case(own));
    let name = if path.extension().is_some_and(is_packing) { path.file_stem() } else { path.file_name() };
    name.unwrap_or(path.as_os_str()).to_string_lossy().into_owned()
}

/// The user's names. Else short names where they tell the systems apart, else the paths, numbered if they repeat.
pub(super) fn distinct_names(systems: &[SystemPath]) -> Result<Vec<String>, LoadError> {
    let short = Vec::from_iter(systems.iter().map(|one| one.name.clone().unwrap_or_else(|| short_name(&one.path))));
    let is_chosen = |name: &String| systems.iter().any(|system| system.name.as_ref() == Some(name));
    let mut names = Vec::new();
    for (system, name) in systems.iter().zip(&short) {
        if system.name.is_some() {
            if names.contains(name) {
                return Err(LoadError::SameName(name.clone()));
            }
            names.push(name.clone());
            continue;
        }
        let is_shared = short.iter().filter(|&other| other == name).count() > 1;
        let base = if is_shared { system.path.display().to_string() } else { name.clone() };
        let mut candidates = [base.clone()].into_iter().chain((2..).map(|copy| format!("{base} ({copy})")));
        names.extend(candidates.find(|candidate| !names.contains(candidate) && !is_chosen(candidate)));
    }
    Ok(names)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_are_short_but_never_alike() {
        let typed = ["runs/v1.2/", "x/rival.zip", "a/out", "b/out", "b/out", "mine", "mine=runs/x", "runs/n=3"];
        let names = distinct_names(&typed.map(|typed| SystemPath::parse(typed.as_ref()))).unwrap();
        assert_eq!(names, ["v1.2", "rival", "a/out", "b/out", "b/out (2)", "mine (2)", "mine", "n=3"]);
    }
}
