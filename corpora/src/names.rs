//! Finds the document that a name means, though it has a folder, another letter case or Unicode form, or no `.txt`.

use std::collections::{HashMap, HashSet};
use std::sync::{Arc, OnceLock};

use unicode_normalization::UnicodeNormalization;

use crate::Pair;
use crate::annotation::stem;
use crate::file_name;

/// The documents of one side.
#[derive(Default)]
pub(crate) struct Names {
    exact: HashSet<Arc<str>>,
    /// `None` where several documents have the same key.
    loose: HashMap<String, Option<Arc<str>>>,
}

impl Names {
    pub fn insert(&mut self, name: &str) {
        if !self.exact.contains(name) {
            let name: Arc<str> = name.into();
            self.loose.entry(loose(&name)).and_modify(|found| *found = None).or_insert_with(|| Some(name.clone()));
            self.exact.insert(name);
        }
    }

    pub fn find(&self, written: &str) -> Option<&Arc<str>> {
        let exact = self.exact.get(written).or_else(|| self.exact.get(file_name(written)));
        exact.or_else(|| self.loose.get(&loose(written))?.as_ref())
    }

    /// The document's real name or, where there is no such document, the name as written.
    pub fn spell(&self, written: &str) -> Arc<str> {
        self.find(written).cloned().unwrap_or_else(|| file_name(written).into())
    }
}

/// The documents of both sides, and the pairs that they form.
#[derive(Default)]
pub(crate) struct Directory {
    pub susp: Names,
    pub src: Names,
    listed: Vec<Pair>,
    /// This is built on first use, since a run on a corpus without truth never needs it.
    by_xml_name: OnceLock<HashMap<String, Pair>>,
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
        self.listed.push(pair.clone());
        self.by_xml_name.take();
    }

    /// The listed pair whose XML file has this name, in any letter case.
    fn pair_of_xml_name(&self, xml_name: &str) -> Option<&Pair> {
        let index = || self.listed.iter().map(|pair| (pair.xml_name().to_lowercase(), pair.clone())).collect();
        self.by_xml_name.get_or_init(index).get(&xml_name.to_lowercase())
    }

    /// The pair that an XML file is named after, listed or not.
    pub fn pair_of_file(&self, path: &str) -> Option<Pair> {
        let name = file_name::split(path).1;
        self.pair_of_xml_name(name).cloned().or_else(|| self.split(stem(name)))
    }

    /// The pair of this [`Pair::id`], listed or not.
    pub fn pair_of_id(&self, id: &str) -> Option<Pair> {
        let is_shared = self.susp.exact.contains(id) && self.src.exact.contains(id);
        let listed = || self.pair_of_xml_name(&format!("{id}.xml")).filter(|pair| pair.susp != pair.src);
        if is_shared { self.pair(id, id) } else { listed().cloned().or_else(|| self.split(id)) }
    }

    /// The two documents whose names, with a hyphen between them, make up `both`.
    fn split(&self, both: &str) -> Option<Pair> {
        both.match_indices('-').find_map(|(at, _)| self.pair(&both[..at], &both[at + 1..]))
    }

    /// The suspicious document that an XML file is named after.
    pub fn susp_of_file(&self, path: &str) -> Option<&Arc<str>> {
        self.susp.find(stem(file_name::split(path).1))
    }

    pub fn pair(&self, susp: &str, src: &str) -> Option<Pair> {
        Some(Pair { susp: self.susp.find(susp)?.clone(), src: self.src.find(src)?.clone() })
    }
}

fn file_name(written: &str) -> &str {
    written.rsplit(['/', '\\']).next().unwrap_or(written)
}

fn loose(name: &str) -> String {
    String::from_iter(file_name(name).trim().nfc()).to_lowercase().trim_end_matches(".txt").to_owned()
}
