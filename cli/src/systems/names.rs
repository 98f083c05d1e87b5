//! What to call a system in a table.

use std::path::{Path, PathBuf};

/// The last part of `path`, without `.zip`.
pub fn short_name(path: &Path) -> String {
    let path = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    let is_zip = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("zip"));
    let name = if is_zip { path.file_stem() } else { path.file_name() };
    name.unwrap_or(path.as_os_str()).to_string_lossy().into_owned()
}

/// Short names where they tell the systems apart, else the paths as typed, numbered if even those repeat.
pub(super) fn distinct_names(paths: &[PathBuf]) -> Vec<String> {
    let short: Vec<String> = paths.iter().map(|path| short_name(path)).collect();
    let mut names = Vec::new();
    for (path, name) in paths.iter().zip(&short) {
        let is_shared = short.iter().filter(|&other| other == name).count() > 1;
        let base = if is_shared { path.display().to_string() } else { name.clone() };
        let mut candidates = [base.clone()].into_iter().chain((2..).map(|copy| format!("{base} ({copy})")));
        names.extend(candidates.find(|candidate| !names.contains(candidate)));
    }
    names
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_are_short_but_never_alike() {
        let paths = ["runs/v1.2/", "x/rival.zip", "a/out", "b/out", "b/out"].map(PathBuf::from);
        assert_eq!(distinct_names(&paths), ["v1.2", "rival", "a/out", "b/out", "b/out (2)"]);
    }
}
