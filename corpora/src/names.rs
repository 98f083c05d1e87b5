//! Finds the document that a name means, though it has a folder, another letter case or Unicode form, or no `.txt`.

use std::collections::{HashMap, HashSet};

use unicode_normalization::UnicodeNormalization;

use crate::annotation::stem;
use crate::{Pair, tree};

/// The documents of one side.
#[derive(Default)]
pub(crate) struct Names {
    exact: HashSet<String>,
    /// `None` where several documents have the same key.
    loose: HashMap<String, Option<String>>,
}

impl Names {
    pub fn insert(&mut self, name: &str) {
        if self.exact.insert(name.to_owned()) {
            self.loose.entry(loose(name)).and_modify(|found| *found = None).or_insert_with(|| Some(name.to_owned()));
        }
    }

    pub fn find(&self, written: &str) -> Option<&str> {
        let exact = self.exact.get(written).or_else(|| self.exact.get(file_name(written)));
        exact.or_else(|| self.loose.get(&loose(written))?.as_ref()).map(String::as_str)
    }

    /// The document's real name or, where there is no such document, the name as written.
    pub fn spell(&self, written: &str) -> String {
        self.find(written).unwrap_or(file_name(written)).to_owned()
    }
}

/// The documents of both sides, and the pairs that they form.
#[derive(Default)]
pub(crate) struct Directory {
    pub susp: Names,
    pub src: Names,
    by_xml_name: HashMap<String, Pair>,
}

impl Directory {
    pub fn of_names<'a>(suspicious: impl Iterator<Item = &'a str>, sources: impl Iterator<Item = &'a str>) -> Self {
        let mut directory = Self::default();
        suspicious.for_each(|name| directory.susp.insert(name));
        sources.for_each(|name| directory.src.insert(name));
        directory
    }

    pub fn insert(&mut self, pair: &Pair) {
        self.susp.insert(&pair.susp);
        self.src.insert(&pair.src);
        self.by_xml_name.insert(pair.xml_name().to_lowercase(), pair.clone());
    }

    /// The pair that an XML file is named after, listed or not.
    pub fn pair_of_file(&self, path: &str) -> Option<Pair> {
        let name = tree::split(path).1;
        self.by_xml_name.get(&name.to_lowercase()).cloned().or_else(|| self.split(stem(name)))
    }

    /// The pair of this [`Pair::id`], listed or not.
    pub fn pair_of_id(&self, id: &str) -> Option<Pair> {
        let is_shared = self.susp.exact.contains(id) && self.src.exact.contains(id);
        let listed = || self.by_xml_name.get(&format!("{id}.xml").to_lowercase()).filter(|pair| pair.susp != pair.src);
        if is_shared { self.pair(id, id) } else { listed().cloned().or_else(|| self.split(id)) }
    }

    /// The two documents whose names, with a hyphen between them, make up `both`.
    fn split(&self, both: &str) -> Option<Pair> {
        both.match_indices('-').find_map(|(at, _)| self.pair(&both[..at], &both[at + 1..]))
    }

    /// The suspicious document that an XML file is named after.
    pub fn susp_of_file(&self, path: &str) -> Option<&str> {
        self.susp.find(stem(tree::split(path).1))
    }

    pub fn pair(&self, susp: &str, src: &str) -> Option<Pair> {
        Some(Pair { susp: self.susp.find(susp)?.to_owned(), src: self.src.find(src)?.to_owned() })
    }
}

fn file_name(written: &str) -> &str {
    written.rsplit(['/', '\\']).next().unwrap_or(written)
}

fn loose(name: &str) -> String {
    String::from_iter(file_name(name).trim().nfc()).to_lowercase().trim_end_matches(".txt").to_owned()
}
