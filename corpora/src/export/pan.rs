//! Writes PAN's layout: `susp/`, `src/`, `pairs`, and the truth as XML in a folder for each category.

use std::collections::{BTreeMap, HashSet};
use std::fs;
use std::io;
use std::path::Path;

use quick_xml::escape::escape;

use super::Contents;
use crate::annotation::stem;
use crate::{Annotation, Entry, Side};

/// Two names and `.xml` must fit into one file name.
const LONGEST_NAME: usize = 120;

/// Gives the documents names that end with `.txt`. Where some are not fit to be files, all are numbered as PAN's are.
pub(super) fn with_file_names(contents: Contents) -> Contents {
    let file_name = |name: &str| format!("{}.txt", name.strip_suffix(".txt").unwrap_or(name));
    let is_plain = |name: &str| {
        let is_safe = |c: char| c.is_alphanumeric() || "-_.=~+@".contains(c);
        name.len() <= LONGEST_NAME && name.starts_with(char::is_alphanumeric) && name.chars().all(is_safe)
    };
    // Many file systems ignore letter case.
    let are_fit = [&contents.suspicious, &contents.sources].iter().all(|texts| {
        let mut seen = HashSet::new();
        texts.keys().all(|name| is_plain(name) && seen.insert(file_name(name).to_lowercase()))
    });
    contents.renamed(
        |side, place, name| if are_fit { file_name(name) } else { format!("{side}-document{:05}.txt", place + 1) },
    )
}

pub(super) fn write(contents: &Contents, root: &Path) -> io::Result<()> {
    let write = |folder: &str, name: &str, text: &str| {
        fs::create_dir_all(root.join(folder))?;
        fs::write(root.join(folder).join(name), text)
    };
    for (side, texts) in [(Side::Susp, &contents.suspicious), (Side::Src, &contents.sources)] {
        for (name, text) in texts {
            // A reader takes off one byte order mark, so a text that begins with that character needs another.
            let mark = if text.starts_with('\u{feff}') { "\u{feff}" } else { "" };
            write(["susp", "src"][side as usize], name, &[mark, text].concat())?;
        }
    }
    let write_truth = |categories: &[String], name: &str, susp: &str, entries: &[Entry]| {
        if let Some(name) = categories.iter().find(|name| name.contains(['/', '\0']) || name.starts_with('.')) {
            return Err(io::Error::other(format!("the category `{name}` cannot be the name of a folder")));
        }
        let folders = categories.iter().map(String::as_str).chain(categories.is_empty().then_some("truth"));
        folders.filter(|_| contents.has_truth).try_for_each(|folder| write(folder, name, &truth_xml(susp, entries)?))
    };
    if let Some(documents) = &contents.search {
        return documents.iter().try_for_each(|(name, categories)| {
            write_truth(categories, &format!("{}.xml", stem(name)), name, contents.entries_of(name))
        });
    }
    let mut lists = BTreeMap::<&str, String>::new();
    for entry @ Entry { pair, categories, .. } in &contents.entries {
        write_truth(categories, &pair.xml_name(), &pair.susp, std::slice::from_ref(entry))?;
        for folder in categories.iter().map(String::as_str).chain([""]) {
            *lists.entry(folder).or_default() += &format!("{pair}\n");
        }
    }
    lists.iter().try_for_each(|(folder, list)| write(folder, "pairs", list))
}

fn truth_xml(susp_name: &str, entries: &[Entry]) -> io::Result<String> {
    let mut xml = format!("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<document reference=\"{susp_name}\">\n");
    for (src_name, case) in entries.iter().flat_map(|entry| entry.cases.iter().map(|case| (&entry.pair.src, case))) {
        let Annotation { susp, src } = case.passage;
        xml += &format!(
            "  <feature name=\"plagiarism\" this_offset=\"{}\" this_length=\"{}\" source_reference=\"{src_name}\" \
             source_offset=\"{}\" source_length=\"{}\"",
            susp.offset, susp.length, src.offset, src.length
        );
        for (key, value) in case.attributes.iter() {
            xml += &attribute(key, value)?;
        }
        xml += "/>\n";
    }
    for span in entries.iter().take(1).flat_map(|entry| &entry.altered) {
        xml +=
            &format!("  <feature name=\"altered\" this_offset=\"{}\" this_length=\"{}\"/>\n", span.offset, span.length);
    }
    Ok(xml + "</document>\n")
}

fn attribute(key: &str, value: &str) -> io::Result<String> {
    let is_name = key.starts_with(|c: char| c.is_alphabetic() || c == '_')
        && key.chars().all(|c| c.is_alphanumeric() || "_-.:".contains(c));
    if !is_name || ["name", "reference", "source_reference"].contains(&key) {
        return Err(io::Error::other(format!("PAN's XML cannot have an attribute named `{key}`; rename it")));
    }
    // A parser would turn these into spaces.
    let value = escape(value).replace('\n', "&#10;").replace('\r', "&#13;").replace('\t', "&#9;");
    Ok(format!(" {key}=\"{value}\""))
}
