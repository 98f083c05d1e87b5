//! The code beside a named script that the script can load. It is part of the detector's identity.
//!
//! A file or folder counts if the code found so far mentions its name, which works alike in every language, and leaves
//! out the user's other scripts in the same folder.

use std::collections::{BTreeMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};

use plagbench_corpora::run::Detector;

use super::identity::digest;

/// No detector writes such a file as its log or its cache.
const CODE_EXTENSIONS: [&str; 25] = [
    "R", "awk", "bash", "cfg", "cjs", "class", "ini", "ipynb", "jar", "java", "jl", "js", "lua", "mjs", "php", "pl",
    "pm", "py", "pyx", "rb", "sh", "so", "toml", "ts", "yaml",
];

pub fn is_code(path: &Path) -> bool {
    path.extension().is_some_and(|extension| CODE_EXTENSIONS.iter().any(|code| extension == *code))
}

/// The digest of each file or folder of code in `folder` that `mentions` lead to, by its name.
pub(super) fn find(folder: &Path, mentions: &[u8]) -> BTreeMap<String, String> {
    let mut mentioned: HashSet<Vec<u8>> = names_in(mentions).collect();
    let (mut waiting, mut found) = (entries(folder), BTreeMap::new());
    loop {
        // A folder's code is taken whole, since a package may load its files without naming them.
        let is_needed = |path: &mut PathBuf| {
            let name = path.file_name().unwrap_or_default().as_encoded_bytes();
            let is_mentioned = names_in(name.split(|&byte| byte == b'.').next().unwrap_or_default())
                .all(|part| mentioned.contains(&part));
            is_mentioned || (path.parent() != Some(folder) && is_code(path))
        };
        let needed = Vec::from_iter(waiting.extract_if(.., is_needed));
        if needed.is_empty() {
            break;
        }
        for path in needed {
            if path.is_dir() {
                waiting.extend(entries(&path));
            } else if let Ok(digest) = digest(&path) {
                mentioned.extend(names_in(fs::read_to_string(&path).unwrap_or_default().as_bytes()));
                found.insert(path, digest);
            }
        }
    }
    let mut modules = BTreeMap::<String, String>::new();
    for (path, digest) in found {
        let path = path.strip_prefix(folder).unwrap_or(&path).to_string_lossy();
        match path.split_once('/') {
            None => drop(modules.insert(path.into_owned(), digest)),
            Some((package, _)) => {
                let whole = modules.entry(package.to_owned()).or_default();
                *whole = Detector::digest_of(&format!("{whole}{path}{digest}"));
            }
        }
    }
    modules
}

/// The code files and subfolders of `folder`. A link to a folder is followed only where it does not lead back up.
fn entries(folder: &Path) -> Vec<PathBuf> {
    let real = folder.canonicalize().unwrap_or_default();
    let is_wanted = |entry: &fs::DirEntry| {
        let is_subfolder = entry.file_type().is_ok_and(|kind| {
            let leads_down = || entry.path().canonicalize().is_ok_and(|to| to.is_dir() && !real.starts_with(to));
            kind.is_dir() || (kind.is_symlink() && leads_down())
        });
        !entry.file_name().as_encoded_bytes().starts_with(b".") && (is_subfolder || is_code(&entry.path()))
    };
    fs::read_dir(folder).into_iter().flatten().flatten().filter(is_wanted).map(|entry| entry.path()).collect()
}

fn names_in(code: &[u8]) -> impl Iterator<Item = Vec<u8>> {
    let is_separator = |byte: &u8| byte.is_ascii() && !byte.is_ascii_alphanumeric() && *byte != b'_';
    code.split(is_separator).filter(|name| !name.is_empty()).map(<[u8]>::to_vec)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_a_script_imports_directly_or_not_is_found_and_its_neighbours_are_not() {
        let folder = tempfile::tempdir().unwrap();
        let write = |name: &str, code: &str| {
            fs::create_dir_all(folder.path().join(name).parent().unwrap()).unwrap();
            fs::write(folder.path().join(name), code).unwrap();
        };
        let files = [
            ("helper.py", "import rules"),
            ("rules/a.py", "import deep"),
            ("deep.py", ""),
            ("plot.py", "import helper"),
        ];
        files.into_iter().chain([("helper.log", "")]).for_each(|(name, code)| write(name, code));
        let modules = || find(folder.path(), b"from helper import align");
        let before = modules();
        assert_eq!(Vec::from_iter(before.keys()), ["deep.py", "helper.py", "rules"]);
        write("rules/b.py", "");
        assert_ne!(modules()["rules"], before["rules"]);
    }
}
