//! Puts the `pairs` files and the truth together: every pair, with its categories and cases.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::sync::Arc;

use super::layout::{FolderLayout, Listed};
use super::pairs_file;
use super::truth::{self, Truth};
use crate::decode::decode;
use crate::names::Directory;
use crate::{Annotation, Case, Entry, Error, ErrorKind, Pair, Selection, Span};

/// What the corpus says about one pair.
#[derive(Default)]
pub(super) struct PairRecord {
    pub categories: BTreeSet<String>,
    /// Each case with its attributes.
    pub cases: BTreeMap<Annotation, Arc<BTreeMap<String, String>>>,
    /// The cases that are said to be word-for-word copies.
    pub verbatim: BTreeSet<Annotation>,
    pub altered: BTreeSet<Span>,
    /// The `pairs` file of the whole corpus lists it, and not only that of a category.
    is_in_overall_list: bool,
    has_truth_file: bool,
    /// The truth of its suspicious document gives it cases, and no `pairs` file lists it.
    pub is_unlisted: bool,
    /// It has no truth file, and that cannot be taken to mean that it is clean.
    pub lost_truth: bool,
}

impl PairRecord {
    /// A repeated case counts once, and one that marks no character does not count.
    pub fn add_case(&mut self, case: &Case, category: Option<&str>) {
        if !case.passage.is_empty() {
            self.cases.entry(case.passage).or_insert_with(|| case.attributes.clone());
            self.verbatim.extend(is_verbatim(case, category).then_some(case.passage));
        }
    }

    pub fn passages(&self) -> impl ExactSizeIterator<Item = Annotation> {
        self.cases.keys().copied()
    }

    /// The entry of this pair, still without its lengths.
    pub fn entry(&self, pair: &Pair, selection: &Selection) -> Entry {
        Entry {
            pair: pair.clone(),
            categories: selection.among(&self.categories),
            cases: self.cases.iter().map(|(&passage, shared)| Case { passage, attributes: shared.clone() }).collect(),
            altered: self.altered.iter().copied().collect(),
            susp_chars: 0,
            src_chars: 0,
        }
    }
}

#[derive(Default)]
pub(super) struct Catalog {
    pub pairs: BTreeMap<Pair, PairRecord>,
    /// Each suspicious document that a truth file is about, with the categories of those files.
    pub annotated: BTreeMap<Arc<str>, BTreeSet<String>>,
    pub has_truth: bool,
    /// Without a `pairs` file, any source is a candidate for any suspicious document.
    pub lists_pairs: bool,
    has_pairs_from_truth: bool,
    /// The files that could not be read. Only a check of the corpus goes on past them.
    pub faults: Vec<Error>,
    pub notes: Vec<String>,
}

impl Catalog {
    /// The pairs are also added to `directory`.
    pub fn read(layout: &FolderLayout, directory: &mut Directory) -> Self {
        let mut catalog = Self { lists_pairs: !layout.pairs_files.is_empty(), ..Self::default() };
        catalog.add_pairs_files(layout, directory);
        catalog.pairs.keys().for_each(|pair| directory.insert(pair));
        catalog.add_truth(layout, directory);
        // A file that could not be read is not missing as well.
        if catalog.has_truth && catalog.faults.is_empty() {
            catalog.judge_missing_truth();
        }
        if catalog.has_pairs_from_truth {
            catalog.pairs.keys().for_each(|pair| directory.insert(pair));
        }
        catalog
    }

    /// What a score on the pairs of the truth leaves out.
    pub fn note_on_pairs_from_truth(&self) -> Option<String> {
        let note = "no `pairs` file, so the pairs come from the truth: clean pairs are absent, \
                    except any that a truth file is named after";
        self.has_pairs_from_truth
            .then(|| if self.lists_pairs { format!("some truth has {note}") } else { note.to_owned() })
    }

    fn note(&mut self, count: usize, what: &str) {
        if count > 0 {
            self.notes.push(format!("{what}: {count}"));
        }
    }

    fn add_pairs_files(&mut self, layout: &FolderLayout, directory: &Directory) {
        for Listed { category, file, .. } in &layout.pairs_files {
            let read = file.read(|bytes| pairs_file::parse(&decode(&bytes, layout.encoding)?, directory));
            for pair in read.map_err(|fault| self.faults.push(fault)).unwrap_or_default() {
                let record = self.pairs.entry(pair).or_default();
                record.categories.extend(category.clone());
                record.is_in_overall_list |= category.is_none();
            }
        }
        let added = self.pairs.values().filter(|record| !record.is_in_overall_list).count();
        if added < self.pairs.len() {
            self.note(added, "pairs that only their category's `pairs` file lists, and that take part all the same");
        }
    }

    fn add_truth(&mut self, layout: &FolderLayout, directory: &Directory) {
        let listing: HashSet<Option<&String>> = layout.pairs_files.iter().map(|file| file.category.as_ref()).collect();
        let mut files = Vec::new();
        for (listed, read) in truth::read_all(layout, directory, &mut self.notes) {
            files.extend(read.map(|truth| (listed, truth)).map_err(|fault| self.faults.push(fault)));
        }

        let listed_pairs = self.pairs.len();
        for (Listed { category, .. }, truth) in &files {
            if !listing.contains(&None) && !listing.contains(&category.as_ref()) {
                for pair in truth.cases.iter().map(|(pair, _)| pair).chain(&truth.pair) {
                    self.pairs.entry(pair.clone()).or_default();
                }
            }
        }
        self.has_pairs_from_truth = self.pairs.len() > listed_pairs;

        self.add_unlisted_pairs(&files, directory);

        self.compare_truth_files(&files);
        let unlisted = files.iter().map(|(listed, truth)| self.add_truth_file(listed, truth)).sum();
        self.note(unlisted, "cases left out because no `pairs` file lists their pair");
        let unusable = files.iter().map(|(_, truth)| truth.unusable).sum();
        self.note(unusable, "cases left out because they have no source passage, or are empty on both sides");
        let covers_a_pair = self.pairs.values().any(|record| record.has_truth_file);
        self.has_truth = covers_a_pair || (!self.lists_pairs && !self.annotated.is_empty());
    }

    /// A truth per suspicious document makes finding the sources part of the task, so `pairs` cannot excuse a miss.
    fn add_unlisted_pairs(&mut self, files: &[(&Listed, Truth)], directory: &Directory) {
        let listed = self.pairs.len();
        for (pair, _) in files.iter().filter(|(_, truth)| truth.pair.is_none()).flat_map(|(_, truth)| &truth.cases) {
            if directory.pair(&pair.susp, &pair.src).is_some() {
                self.pairs
                    .entry(pair.clone())
                    .or_insert_with(|| PairRecord { is_unlisted: true, ..PairRecord::default() });
            }
        }
        self.note(self.pairs.len() - listed, "true pairs that no `pairs` file lists, whose cases are misses");
    }

    /// A backup, or a detector's output, must not add its annotations to a pair's cases.
    fn compare_truth_files(&mut self, files: &[(&Listed, Truth)]) {
        let mut first = BTreeMap::new();
        for (listed, truth) in files {
            let mut own: BTreeMap<&Pair, BTreeSet<Annotation>> = BTreeMap::new();
            for (pair, case) in &truth.cases {
                own.entry(pair).or_default().insert(case.passage);
            }
            for (pair, cases) in own {
                let (other, agreed) = first.entry(pair).or_insert_with(|| (*listed, cases.clone()));
                if *agreed != cases {
                    let kind = ErrorKind::TwoTruths { pair: Box::new(pair.clone()), other: other.file.path.clone() };
                    self.faults.push(kind.at(&listed.file.path));
                }
            }
        }
        // A category may list as clean a pair that has cases in another. Any other folder has no such standing.
        let mut overruled = 0;
        for (listed, truth) in files.iter().filter(|(_, truth)| truth.cases.is_empty()) {
            let Some((pair, (other, _))) = truth.pair.as_ref().and_then(|pair| first.get_key_value(pair)) else {
                continue;
            };
            if self
                .pairs
                .get(*pair)
                .is_some_and(|record| other.category.iter().any(|name| record.categories.contains(name)))
            {
                overruled += 1;
            } else {
                let kind = ErrorKind::TwoTruths { pair: Box::new((*pair).clone()), other: other.file.path.clone() };
                self.faults.push(kind.at(&listed.file.path));
            }
        }
        self.note(overruled, "truth files that call a pair clean, overruled by a category that lists it with cases");
    }

    /// Returns how many of its cases belong to no pair of the corpus.
    fn add_truth_file(&mut self, listed: &Listed, truth: &Truth) -> usize {
        let mut unlisted = 0;
        self.annotated.entry(truth.susp.clone()).or_default().extend(listed.category.clone());
        for (pair, case) in &truth.cases {
            if let Some(record) = self.pairs.get_mut(pair) {
                record.add_case(case, listed.category.as_deref());
                record.categories.extend(listed.category.clone());
                record.has_truth_file = true;
            } else if truth.pair.as_ref().is_some_and(|named| self.pairs.contains_key(named)) {
                let cause = format!("a case refers to `{pair}`, which is not the pair in the file's name");
                self.faults.push(ErrorKind::Invalid(cause).at(&listed.file.path));
                break;
            } else {
                unlisted += 1;
            }
        }
        if let Some(pair) = &truth.pair {
            if let Some(record) = self.pairs.get_mut(pair) {
                record.categories.extend(listed.category.clone());
                record.altered.extend(&truth.altered);
                record.has_truth_file = true;
            }
        } else {
            let first = Pair { susp: truth.susp.clone(), src: Arc::default() };
            for (_, record) in self.pairs.range_mut(first..).take_while(|(pair, _)| pair.susp == truth.susp) {
                record.altered.extend(&truth.altered);
                record.has_truth_file = true;
            }
        }
        unlisted
    }

    /// Some corpora give clean pairs no file. In one that does, a pair without a file may have lost its cases, unless
    /// its category is known to be all clean.
    fn judge_missing_truth(&mut self) {
        let clean_pairs_have_files = self.pairs.values().any(|record| record.has_truth_file && record.cases.is_empty());
        let categories_of = |wanted: fn(&PairRecord) -> bool| -> BTreeSet<String> {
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

/// PAN-PC says `obfuscation="none"` also of translations and of rewriting by people.
fn is_verbatim(case: &Case, category: Option<&str>) -> bool {
    let is = |key, value| case.attributes.get(key).is_some_and(|found: &String| found.starts_with(value));
    let is_rewritten = is("type", "translation") || is("type", "simulated") || is("translation", "true");
    match case.attributes.get("obfuscation") {
        Some(kind) => kind == "none" && !is_rewritten,
        None => category.is_some_and(|name| is_called(name, "no-obfuscation")),
    }
}

/// PAN 2012 writes underscores where later corpora have hyphens.
fn is_called(category: &str, name: &str) -> bool {
    category.replace('_', "-").ends_with(name)
}
