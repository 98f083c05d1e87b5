//! Writes a batch as a PAN corpus without truth: a `pairs` file and two folders of texts.

use std::collections::{HashMap, HashSet};
use std::path::Path;
use std::sync::Arc;
use std::{fs, io, iter};

use plagbench_corpora::Pair;

use crate::outside::CommandPaths;

/// TIRA's client refuses a `pairs` file with fewer lines.
pub(super) const TIRA_MIN_PAIRS: usize = 3;
/// Two names of this many bytes still fit into the name of one XML file.
const MAX_NAME_BYTES: usize = 120;

/// A document's name and its text.
pub(super) type InputText = (Arc<str>, Arc<str>);

/// Writes the suspicious and the source text of each pair, and repeats the last line of `pairs` until there are
/// `min_lines`. Returns each pair under the names that the detector sees, with the lengths of its texts.
pub(super) fn write(scratch: &Path, batch: &[[InputText; 2]], min_lines: usize) -> io::Result<Vec<(Pair, u64, u64)>> {
    for folder in [CommandPaths::Susp, CommandPaths::Src, CommandPaths::Out] {
        fs::create_dir_all(folder.within(scratch))?;
    }
    let pairs = own_names(batch).unwrap_or_else(|| numbered_names(batch));
    let mut written = HashSet::new();
    for (pair, [(_, susp), (_, src)]) in iter::zip(&pairs, batch) {
        for (folder, name, text) in [(CommandPaths::Susp, &pair.susp, susp), (CommandPaths::Src, &pair.src, src)] {
            if written.insert(name) {
                fs::write(folder.within(scratch).join(&**name), text.as_bytes())?;
            }
        }
    }
    let lines = pairs.iter().chain(pairs.last().into_iter().cycle()).take(min_lines.max(pairs.len()));
    fs::write(CommandPaths::Pairs.within(scratch), lines.map(|pair| format!("{pair}\n")).collect::<String>())?;

    let length = |(_, text): &InputText| text.chars().count() as u64;
    Ok(iter::zip(pairs, batch).map(|(pair, [susp, src])| (pair, length(susp), length(src))).collect())
}

/// The corpus's own names, if every program can take them and tell them apart.
fn own_names(batch: &[[InputText; 2]]) -> Option<Vec<Pair>> {
    let pairs: Vec<Pair> = batch.iter().map(|[susp, src]| Pair { susp: susp.0.clone(), src: src.0.clone() }).collect();
    // TIRA's client looks for a name in both folders, and some file systems ignore letter case.
    let mut documents = HashMap::new();
    let mut sides = batch.iter().flat_map(|pair| pair.iter().enumerate());
    let are_distinct = sides.all(|document @ (_, (name, _))| {
        is_plain(name) && *documents.entry(name.to_lowercase()).or_insert(document) == document
    });
    let mut files = HashMap::new();
    let have_own_files = pairs.iter().all(|pair| *files.entry(pair.xml_name().to_lowercase()).or_insert(pair) == pair);
    (are_distinct && have_own_files).then_some(pairs)
}

/// Whether the name means nothing to a shell, a glob, an XML attribute or a program that cuts it at its first dot.
fn is_plain(name: &str) -> bool {
    let is_plain_stem = |stem: &str| {
        stem.starts_with(char::is_alphanumeric) && stem.chars().all(|c| c.is_alphanumeric() || matches!(c, '-' | '_'))
    };
    name.len() <= MAX_NAME_BYTES && name.strip_suffix(".txt").is_some_and(is_plain_stem)
}

/// Names in the style of PAN's corpora. A document of several pairs has one name.
fn numbered_names(batch: &[[InputText; 2]]) -> Vec<Pair> {
    let mut numbers = HashMap::new();
    let mut name = |kind, document| {
        let next = numbers.len() + 1;
        format!("{kind}-document{:05}.txt", numbers.entry((kind, document)).or_insert(next)).into()
    };
    batch.iter().map(|[susp, src]| Pair { susp: name("suspicious", susp), src: name("source", src) }).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The lines of the `pairs` file, for documents whose text is their name.
    fn lines(names: &[[&str; 2]], min_lines: usize) -> Vec<String> {
        let scratch = tempfile::tempdir().unwrap();
        let batch: Vec<_> = names.iter().map(|pair| pair.map(|name| (name.into(), name.into()))).collect();
        let read =
            |place: CommandPaths, name: &str| fs::read_to_string(place.within(scratch.path()).join(name)).unwrap();
        for ((pair, ..), [susp, src]) in iter::zip(write(scratch.path(), &batch, min_lines).unwrap(), names) {
            assert_eq!([read(CommandPaths::Susp, &pair.susp), read(CommandPaths::Src, &pair.src)], [*susp, *src]);
        }
        read(CommandPaths::Input, "pairs").lines().map(str::to_owned).collect()
    }

    #[test]
    fn plain_names_are_kept_and_the_last_line_is_the_padding() {
        assert_eq!(lines(&[["a.txt", "é.txt"], ["a.txt", "c.txt"]], 3), ["a.txt é.txt", "a.txt c.txt", "a.txt c.txt"]);
    }

    #[test]
    fn names_that_are_unsafe_or_collide_are_replaced_by_numbers() {
        let long = format!("{}.txt", "x".repeat(200));
        for batch in [
            &[["../a.txt", "b.txt"]][..],
            &[["a b.txt", "b.txt"]],
            &[["-a.txt", "b.txt"]],
            &[["a[1].txt", "b.txt"]],
            &[["1803.01.txt", "b.txt"]],
            &[[&long, "b.txt"]],
            &[["a.txt", "a.txt"]],
            &[["a.txt", "b.txt"], ["A.txt", "c.txt"]],
            &[["a-b.txt", "c.txt"], ["a.txt", "b-c.txt"]],
        ] {
            assert_eq!(lines(batch, 1)[0], "suspicious-document00001.txt source-document00002.txt", "{batch:?}");
        }
    }
}
