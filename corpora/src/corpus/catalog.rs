//! Puts the `pairs` files and the truth together: every pair, with its categories and cases.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use super::layout::{Layout, Listed};
use super::pairs_file;
use super::truth::{self, Case, Truth};
use crate::decode::decode;
use crate::{Annotation, Error, ErrorKind, Pair};

#[derive(Default)]
pub(super) struct Record {
    pub categories: BTreeSet<String>,
    pub cases: BTreeSet<Annotation>,
    /// The cases that are said to be word-for-word copies.
    pub verbatim: BTreeSet<Annotation>,
    has_truth_file: bool,
    /// It has no truth file, and that cannot be taken to mean that it is clean.
    pub lost_truth: bool,
}

#[derive(Default)]
pub(super) struct Catalog {
    pub pairs: BTreeMap<Pair, Record>,
    pub has_truth: bool,
    /// Without a `pairs` file, any source is a candidate for any suspicious document.
    pub lists_pairs: bool,
    /// The files that could not be read. Only `corpus check` goes on past them.
    pub faults: Vec<Error>,
    pub notes: Vec<String>,
}

impl Catalog {
    pub fn read(layout: &mut Layout) -> Self {
        let mut catalog = Self { lists_pairs: !layout.pairs_files.is_empty(), ..Self::default() };
        catalog.add_pairs_files(layout);
        catalog.add_truth(layout);
        // A file that could not be read is not missing as well.
        if catalog.has_truth && catalog.faults.is_empty() {
            catalog.judge_missing_truth();
        }
        for pair in catalog.pairs.keys() {
            layout.directory.insert(pair);
        }
        catalog
    }

    fn note(&mut self, count: usize, what: &str) {
        if count > 0 {
            self.notes.push(format!("{what}: {count}"));
        }
    }

    fn add_pairs_files(&mut self, layout: &mut Layout) {
        let mut overall = HashSet::new();
        for Listed { category, file, .. } in &layout.pairs_files {
            let read = file.read(|bytes| pairs_file::parse(&decode(&bytes, layout.encoding)?, &layout.directory));
            for pair in read.map_err(|fault| self.faults.push(fault)).unwrap_or_default() {
                if category.is_none() {
                    overall.insert(pair.clone());
                }
                self.pairs.entry(pair).or_default().categories.extend(category.clone());
            }
        }
        if !overall.is_empty() {
            let added = self.pairs.len() - overall.len();
            self.note(added, "pairs that only their category's `pairs` file lists, and that take part all the same");
        }
        for pair in self.pairs.keys() {
            layout.directory.insert(pair);
        }
    }

    fn add_truth(&mut self, layout: &Layout) {
        let listing: HashSet<Option<&String>> = layout.pairs_files.iter().map(|file| file.category.as_ref()).collect();
        let mut files = Vec::new();
        for (listed, read) in truth::read_all(layout, &mut self.notes) {
            files.extend(read.map(|truth| (listed, truth)).map_err(|fault| self.faults.push(fault)));
        }

        let listed_pairs = self.pairs.len();
        for (Listed { category, .. }, truth) in &files {
            if !listing.contains(&None) && !listing.contains(&category.as_ref()) {
                for pair in truth.cases.iter().map(|case| &case.pair).chain(&truth.pair) {
                    self.pairs.entry(pair.clone()).or_default();
                }
            }
        }
        if self.pairs.len() > listed_pairs {
            let note = "no `pairs` file, so the pairs come from the truth: clean pairs are absent, \
                        except any that a truth file is named after";
            self.notes.push(if self.lists_pairs { format!("some truth has {note}") } else { note.to_owned() });
        }

        self.compare_truth_files(&files);
        let unlisted = files.iter().map(|(listed, truth)| self.add_truth_file(listed, truth)).sum();
        self.note(unlisted, "cases left out because no `pairs` file lists their pair");
        let unusable = files.iter().map(|(_, truth)| truth.unusable).sum();
        self.note(unusable, "cases left out because they have no source passage, or are empty on both sides");
        let misnamed = files.iter().map(|(_, truth)| truth.other_features).sum();
        self.note(misnamed, "features with a source passage that are no cases, as they are not named `plagiarism`");
        if let Some((listed, _)) = files.iter().find(|(_, truth)| truth.other_features > 0)
            && files.iter().all(|(_, truth)| truth.cases.is_empty())
        {
            let cause = "marks a source passage, but no feature of the corpus is named `plagiarism`";
            self.faults.push(ErrorKind::BadAnnotation(cause.to_owned()).at(&listed.file.path));
        }
        self.has_truth = self.pairs.values().any(|record| record.has_truth_file);
    }

    /// A backup, or a detector's output, must not add its annotations to a pair's cases.
    fn compare_truth_files(&mut self, files: &[(&Listed, Truth)]) {
        let mut first = BTreeMap::new();
        for (listed, truth) in files {
            let mut own: BTreeMap<&Pair, BTreeSet<Annotation>> = BTreeMap::new();
            for case in &truth.cases {
                own.entry(&case.pair).or_default().insert(case.spans);
            }
            for (pair, cases) in own {
                let (other, agreed) = first.entry(pair).or_insert_with(|| (&listed.file.path, cases.clone()));
                if *agreed != cases {
                    let kind = ErrorKind::TwoTruths { pair: Box::new(pair.clone()), other: other.to_path_buf() };
                    self.faults.push(kind.at(&listed.file.path));
                }
            }
        }
        let is_denied =
            |truth: &Truth| truth.cases.is_empty() && truth.pair.as_ref().is_some_and(|pair| first.contains_key(pair));
        let denied = files.iter().filter(|(_, truth)| is_denied(truth)).count();
        self.note(denied, "truth files that call a pair clean, overruled by another that gives it cases");
    }

    /// Returns how many of its cases belong to no pair of the corpus.
    fn add_truth_file(&mut self, listed: &Listed, truth: &Truth) -> usize {
        let mut unlisted = 0;
        let among_copies = listed.category.as_ref().is_some_and(|name| is_called(name, "no-obfuscation"));
        for Case { pair, spans, is_verbatim } in &truth.cases {
            if let Some(record) = self.pairs.get_mut(pair) {
                record.cases.insert(*spans);
                record.verbatim.extend(is_verbatim.unwrap_or(among_copies).then_some(spans));
                record.categories.extend(listed.category.clone());
                record.has_truth_file = true;
            } else if truth.pair.as_ref().is_some_and(|named| self.pairs.contains_key(named)) {
                let cause = format!("a case refers to `{pair}`, which is not the pair in the file's name");
                self.faults.push(ErrorKind::BadAnnotation(cause).at(&listed.file.path));
                break;
            } else {
                unlisted += 1;
            }
        }
        if let Some(pair) = &truth.pair {
            if let Some(record) = self.pairs.get_mut(pair) {
                record.categories.extend(listed.category.clone());
                record.has_truth_file = true;
            }
        } else {
            let first = Pair { susp: truth.susp.clone(), src: String::new() };
            for (_, record) in self.pairs.range_mut(first..).take_while(|(pair, _)| pair.susp == truth.susp) {
                record.has_truth_file = true;
            }
        }
        unlisted
    }

    /// Some corpora give clean pairs no file. In one that does, a pair without a file may have lost its cases, unless
    /// its category is known to be all clean.
    fn judge_missing_truth(&mut self) {
        let clean_pairs_have_files = self.pairs.values().any(|record| record.has_truth_file && record.cases.is_empty());
        let categories_of = |wanted: fn(&Record) -> bool| -> BTreeSet<String> {
            self.pairs.values().filter(|record| wanted(record)).flat_map(|record| record.categories.clone()).collect()
        };
        let with_files = categories_of(|record| record.has_truth_file);
        let with_cases = categories_of(|record| !record.cases.is_empty());
        let is_clean = |category: &String| {
            !with_cases.contains(category) && (with_files.contains(category) || is_called(category, "no-plagiarism"))
        };
        let mut taken_as_clean = 0;
        for record in self.pairs.values_mut().filter(|record| !record.has_truth_file) {
            let among_clean = !record.categories.is_empty() && record.categories.iter().all(is_clean);
            record.lost_truth = clean_pairs_have_files && !among_clean;
            taken_as_clean += usize::from(!record.lost_truth);
        }
        self.note(taken_as_clean, "pairs taken as clean because they have no truth file");
    }
}

/// PAN 2012 writes underscores where later corpora have hyphens.
fn is_called(category: &str, name: &str) -> bool {
    category.replace('_', "-").ends_with(name)
}
