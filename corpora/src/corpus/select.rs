//! Applies a selection to a corpus: to its pairs, or to its suspicious documents for a search.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use sha2::{Digest as _, Sha256};

use super::catalog::PairRecord;
use super::{Corpus, Fingerprint, digest};
use crate::{Digest, DocumentEntry, Documents, Entry, Error, ErrorKind, Pair, PairFilter, Selection, Side, Subset};

/// Changing it changes every `--limit` sample.
const SAMPLE_SEED: &str = "plagbench sample 1";

impl Corpus {
    /// Selects pairs. Where the corpus lists none, they are those of its truth.
    ///
    /// Every selected text is read and checked, so that bad input shows before any long work.
    pub fn select(&self, selection: &Selection) -> Result<Subset, Error> {
        Error::of_all(&self.root, self.catalog.faults.clone())?;
        if self.catalog.pairs.is_empty() {
            return Err(ErrorKind::NoPairs.at(&self.root));
        }
        let selection = self.spell(selection)?;
        let is_chosen = |(_, record): &(&Pair, &PairRecord)| {
            let passes = selection.pairs == PairFilter::All || !record.cases.is_empty() || record.lost_truth;
            passes && selection.takes(&record.categories)
        };
        let chosen = self.catalog.pairs.iter().filter(is_chosen).map(|(pair, record)| record.entry(pair, &selection));
        let (listed, unlisted): (Vec<_>, Vec<_>) = chosen.partition(|entry| self.has_pair(&entry.pair));
        // A sample takes the same share of the unlisted pairs as of the listed ones.
        let share = |limit: usize| (limit as f64 * unlisted.len() as f64 / listed.len() as f64).round() as usize;
        let unlisted_limit = selection.limit.map(share);
        let unlisted = sample(unlisted, unlisted_limit, describe_entry);
        let entries = self.unless_empty(sample(listed, selection.limit, describe_entry), &selection)?;
        let mut faults = Vec::from_iter(self.obstacles(entries.iter().map(|entry| &entry.pair)));
        let texts = digest::of_pairs(self.read_all(entries.iter().flat_map(|entry| sides(&entry.pair)), &mut faults));
        Error::of_all(&self.root, faults)?;
        let unlisted_pairs = unlisted.iter().map(|entry| entry.pair.clone()).collect();
        let mut entries = Vec::from_iter(entries.into_iter().chain(unlisted));
        entries.sort_by(|a, b| a.pair.cmp(&b.pair));
        let mut subset = Subset { unlisted: unlisted_pairs, ..self.subset(selection, texts, entries, None)? };
        subset.notes.extend(self.catalog.note_on_pairs_from_truth());
        Ok(subset)
    }

    /// Selects the documents of a search. The selection chooses suspicious documents, and all sources take part.
    ///
    /// The entries are the true pairs of the chosen documents, if there are any. Every document is read and checked.
    pub fn select_documents(&self, selection: &Selection) -> Result<Subset, Error> {
        let selection = self.spell(selection)?;
        let with_cases = BTreeSet::from_iter(self.true_pairs().map(|(pair, _)| &*pair.susp));
        let chosen = self.suspicious_documents().into_iter().filter(|(name, categories)| {
            (selection.pairs == PairFilter::All || with_cases.contains(name)) && selection.takes(categories)
        });
        let chosen = chosen.map(|(name, categories)| (name, selection.among(&categories))).collect();
        let chosen = sample(chosen, selection.limit, |(name, categories)| ((*name).to_owned(), categories));
        let chosen = self.unless_empty(chosen, &selection);
        // A file that could not be read may be the reason that nothing is left.
        let chosen = chosen.or_else(|empty| Error::of_all(&self.root, self.catalog.faults.clone()).and(Err(empty)))?;
        let chosen = BTreeMap::from_iter(chosen);

        let true_pairs = self.true_pairs().filter(|(pair, _)| chosen.contains_key(&*pair.susp));
        let entries: Vec<Entry> = true_pairs.map(|(pair, record)| record.entry(pair, &selection)).collect();
        // A source that the truth names is listed even if its file is gone, so that it is reported as missing.
        let sources =
            BTreeSet::from_iter(self.texts.names(Side::Src).chain(entries.iter().map(|entry| &*entry.pair.src)));
        let names = chosen.keys().map(|&name| (Side::Susp, name)).chain(sources.iter().map(|&name| (Side::Src, name)));
        let mut faults = self.catalog.faults.clone();
        faults.extend(self.lost_truth_files(chosen.keys().copied()));

        let mut documents = Documents {
            suspicious: Vec::with_capacity(chosen.len()),
            sources: Vec::with_capacity(sources.len()),
            is_one_collection: self.is_one_collection,
            also_sources: if self.is_one_collection { BTreeMap::new() } else { self.texts.shared_files() },
        };
        let list = |&(name, Fingerprint { chars, bytes, .. }): &(&str, Fingerprint)| {
            if documents.suspicious.len() < chosen.len() {
                let categories = chosen.get(name).cloned().unwrap_or_default();
                documents.suspicious.push(DocumentEntry { name: name.into(), chars, bytes, categories });
            } else {
                let name = documents.get(Side::Susp, name).map_or_else(|| name.into(), |same| same.name.clone());
                documents.sources.push(DocumentEntry { name, chars, bytes, categories: Vec::new() });
            }
        };
        let texts = digest::of_documents(chosen.len(), self.read_all(names, &mut faults).inspect(list));
        Error::of_all(&self.root, faults)?;
        self.subset(selection, texts, entries, Some(documents))
    }

    /// What keeps these pairs from being run or scored together, their texts aside.
    pub(super) fn obstacles<'a>(&self, pairs: impl Iterator<Item = &'a Pair>) -> impl Iterator<Item = Error> {
        let mut ids = HashMap::with_capacity(pairs.size_hint().0);
        pairs.filter_map(move |pair| {
            let kind = match ids.insert(pair.id(), pair) {
                Some(other) => ErrorKind::SameId(other.clone(), pair.clone()),
                // Only a corpus with truth can have lost some, and that test spares the others a lookup.
                None if self.catalog.has_truth && self.catalog.pairs[pair].lost_truth => {
                    ErrorKind::MissingTruth(pair.xml_name())
                }
                None => return None,
            };
            Some(kind.at(&self.root))
        })
    }

    /// Where even clean documents have a truth file, a document without one may have lost its cases.
    pub(super) fn lost_truth_files<'a>(
        &self,
        suspicious: impl Iterator<Item = &'a str>,
    ) -> impl Iterator<Item = Error> {
        let annotated = &self.catalog.annotated;
        let with_cases = BTreeSet::from_iter(self.true_pairs().map(|(pair, _)| &pair.susp));
        let all_have_files = self.catalog.faults.is_empty() && annotated.len() > with_cases.len();
        let lost = suspicious.filter(move |&name| all_have_files && !annotated.contains_key(name));
        lost.map(|name| ErrorKind::MissingTruth(format!("{}.xml", crate::annotation::stem(name))).at(&self.root))
    }

    pub(super) fn true_pairs(&self) -> impl Iterator<Item = (&Pair, &PairRecord)> {
        self.catalog.pairs.iter().filter(|(_, record)| !record.cases.is_empty())
    }

    /// Each with its categories, which are those of its truth files and of its pairs.
    fn suspicious_documents(&self) -> BTreeMap<&str, BTreeSet<String>> {
        let mut documents = BTreeMap::from_iter(self.texts.names(Side::Susp).map(|name| (name, BTreeSet::new())));
        for (pair, record) in &self.catalog.pairs {
            documents.entry(&pair.susp).or_default().extend(record.categories.iter().cloned());
        }
        for (name, categories) in &self.catalog.annotated {
            documents.entry(name).and_modify(|own| own.extend(categories.iter().cloned()));
        }
        documents
    }

    /// The selection with its categories as the corpus spells them.
    fn spell(&self, selection: &Selection) -> Result<Selection, Error> {
        if selection.pairs == PairFilter::WithCases && !self.catalog.has_truth {
            Error::of_all(&self.root, self.catalog.faults.clone())?;
            return Err(ErrorKind::NoTruth.at(&self.root));
        }
        let known = self.categories();
        let spell = |typed: &String| {
            let name = typed.trim_start_matches("./").trim_end_matches(['/', '\\']);
            let found = known.get(typed.as_str()).or_else(|| known.get(name));
            let found = found.or_else(|| known.iter().find(|known| known.eq_ignore_ascii_case(name)));
            found.map(|&found| found.to_owned()).ok_or_else(|| {
                let known =
                    if known.is_empty() { "(none)".to_owned() } else { Vec::from_iter(known.clone()).join(", ") };
                ErrorKind::UnknownCategory { name: typed.clone(), known }.at(&self.root)
            })
        };
        let typed = if selection.categories.is_empty() { self.category.as_slice() } else { &selection.categories };
        let categories = Vec::from_iter(typed.iter().map(spell).collect::<Result<BTreeSet<_>, _>>()?);
        Ok(Selection {
            categories,
            as_published: selection.as_published && self.shift().is_some(),
            ..selection.clone()
        })
    }

    fn unless_empty<T>(&self, items: Vec<T>, selection: &Selection) -> Result<Vec<T>, Error> {
        if items.is_empty() { Err(ErrorKind::EmptySelection(selection.to_string()).at(&self.root)) } else { Ok(items) }
    }

    /// Reads these texts. Each one that cannot be used is left out, and added to `faults` once.
    fn read_all<'a>(
        &self,
        names: impl Iterator<Item = (Side, &'a str)>,
        faults: &mut Vec<Error>,
    ) -> impl Iterator<Item = (&'a str, Fingerprint)> {
        let mut failed = BTreeSet::new();
        names.filter_map(move |(side, name)| {
            if failed.contains(&(side, name)) {
                return None;
            }
            let read = self.texts.fingerprint(side, name).map_err(|fault| {
                failed.insert((side, name));
                faults.push(fault);
            });
            Some((name, read.ok()?))
        })
    }

    /// Fills in the entries' lengths and the digest of their truth, unless that truth has shifted.
    fn subset(
        &self,
        selection: Selection,
        texts: String,
        mut entries: Vec<Entry>,
        documents: Option<Documents>,
    ) -> Result<Subset, Error> {
        if let Some(shift) = self.shift().filter(|_| !selection.as_published) {
            return Err(ErrorKind::Shifted(Box::new(shift.clone())).at(&self.root));
        }
        for Entry { pair, susp_chars, src_chars, .. } in &mut entries {
            *susp_chars = self.texts.fingerprint(Side::Susp, &pair.susp)?.chars;
            *src_chars = self.texts.fingerprint(Side::Src, &pair.src)?.chars;
        }
        let suspicious = documents.as_ref().map_or(&[][..], |documents| &documents.suspicious);
        let truth = self.catalog.has_truth.then(|| digest::of_truth(&entries, suspicious));
        let shifted = self.shift().map(|shift| format!("the truth is scored as published, though {shift}"));
        let notes = self.notes().iter().cloned().chain(shifted).chain(note_on_flawed_cases(&entries)).collect();
        Ok(Subset { selection, digest: Digest { texts, truth }, entries, unlisted: BTreeSet::new(), documents, notes })
    }
}

/// At most `limit` of the items, in their order. `describe` gives an item's name and its categories.
///
/// It takes from the categories in turn, each in an order fixed by the names, so a larger sample holds a smaller one.
fn sample<T>(items: Vec<T>, limit: Option<usize>, describe: fn(&T) -> (String, &Vec<String>)) -> Vec<T> {
    let Some(limit) = limit else { return items };
    let mut order = Vec::from_iter(0..items.len());
    let shuffled = |name: String| <[u8; 32]>::from(Sha256::digest(format!("{SAMPLE_SEED} {name}")));
    order.sort_by_cached_key(|&index| shuffled(describe(&items[index]).0));
    let mut taken = BTreeMap::new();
    let mut turn = |index: usize| *taken.entry(describe(&items[index]).1.first()).and_modify(|n| *n += 1).or_insert(0);
    let mut by_turn: Vec<(usize, usize)> = order.into_iter().map(|index| (turn(index), index)).collect();
    by_turn.sort_by_key(|&(turn, _)| turn);
    let sample = BTreeSet::from_iter(by_turn.into_iter().take(limit).map(|(_, index)| index));
    (0..).zip(items).filter(|(index, _)| sample.contains(index)).map(|(_, item)| item).collect()
}

fn describe_entry(entry: &Entry) -> (String, &Vec<String>) {
    (entry.pair.to_string(), &entry.categories)
}

fn sides(pair: &Pair) -> [(Side, &str); 2] {
    [(Side::Susp, &pair.susp), (Side::Src, &pair.src)]
}

fn note_on_flawed_cases(entries: &[Entry]) -> Option<String> {
    let flawed =
        |entry: &Entry| entry.cases.iter().filter(|case| !case.passage.fits(entry.susp_chars, entry.src_chars)).count();
    let count: usize = entries.iter().map(flawed).sum();
    (count > 0)
        .then(|| format!("cases that are empty on one side or end past their text, scored as they stand: {count}"))
}
