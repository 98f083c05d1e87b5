//! Applies a selection to a corpus, and digests what it leaves.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use sha2::{Digest as _, Sha256};

use super::Corpus;
use super::catalog::Record;
use crate::{Digest, Entry, Error, ErrorKind, Pair, PairFilter, Selection, Side, Subset};

/// Changing it changes every `--limit` sample.
const SAMPLE_SEED: &str = "plagbench sample 1";
const MAX_NAME_BYTES: usize = 255;

impl Corpus {
    /// Reads and checks every selected text, so that bad input shows before any long work.
    pub fn select(&self, selection: &Selection) -> Result<Subset, Error> {
        if let Some(fault) = self.catalog.faults.first() {
            return Err(fault.clone());
        }
        let selection = Selection { categories: self.spell_categories(&selection.categories)?, ..selection.clone() };
        let mut entries = self.choose(&selection)?;
        if let Some(obstacle) = self.obstacles(entries.iter().map(|entry| &entry.pair)).next() {
            return Err(obstacle);
        }
        let texts = self.measure_texts(&mut entries)?;
        let truth = self.catalog.has_truth.then(|| digest_truth(&entries));
        let notes = self.notes().iter().cloned().chain(note_on_flawed_cases(&entries)).collect();
        Ok(Subset { selection, digest: Digest { texts, truth }, entries, documents: None, notes })
    }

    /// What keeps these pairs from being run or scored together, their texts aside.
    pub(super) fn obstacles<'a>(&self, pairs: impl Iterator<Item = &'a Pair>) -> impl Iterator<Item = Error> {
        let mut xml_names = HashMap::new();
        pairs.filter_map(move |pair| {
            // Many file systems ignore letter case.
            let kind = match xml_names.insert(pair.xml_name().to_lowercase(), pair) {
                Some(other) => ErrorKind::SameXmlName(other.clone(), pair.clone()),
                None if self.catalog.pairs[pair].lost_truth => ErrorKind::MissingTruth(pair.clone()),
                None if pair.xml_name().len() > MAX_NAME_BYTES => ErrorKind::LongXmlName(pair.clone()),
                None => return None,
            };
            Some(kind.at(&self.root))
        })
    }

    fn spell_categories(&self, typed: &[String]) -> Result<Vec<String>, Error> {
        let known = self.categories();
        let spell = |typed: &String| {
            let name = typed.trim_start_matches("./").trim_end_matches(['/', '\\']);
            let found = known.get(name).or_else(|| known.iter().find(|known| known.eq_ignore_ascii_case(name)));
            found.map(|&found| found.to_owned()).ok_or_else(|| {
                let known =
                    if known.is_empty() { "(none)".to_owned() } else { Vec::from_iter(known.clone()).join(", ") };
                ErrorKind::UnknownCategory { name: typed.clone(), known }.at(&self.root)
            })
        };
        let typed = if typed.is_empty() { self.category.as_slice() } else { typed };
        Ok(Vec::from_iter(typed.iter().map(spell).collect::<Result<BTreeSet<_>, _>>()?))
    }

    /// The entries, still without their lengths.
    fn choose(&self, selection: &Selection) -> Result<Vec<Entry>, Error> {
        if selection.pairs == PairFilter::WithCases && !self.catalog.has_truth {
            return Err(ErrorKind::NoTruth.at(&self.root));
        }
        let every_category = selection.categories.is_empty();
        let entry = |(pair, record): (&Pair, &Record)| {
            let selected = |category: &&String| every_category || selection.categories.contains(category);
            let categories: Vec<String> = record.categories.iter().filter(selected).cloned().collect();
            let passes = selection.pairs == PairFilter::All || !record.cases.is_empty() || record.lost_truth;
            (passes && (every_category || !categories.is_empty())).then(|| Entry {
                pair: pair.clone(),
                categories,
                cases: record.cases.iter().map(|&passage| passage.into()).collect(),
                altered: Vec::new(),
                susp_chars: 0,
                src_chars: 0,
            })
        };
        let mut entries: Vec<Entry> = self.catalog.pairs.iter().filter_map(entry).collect();
        if let Some(limit) = selection.limit {
            entries = sample(entries, limit);
        }
        if entries.is_empty() {
            Err(ErrorKind::EmptySelection(selection.to_string()).at(&self.root))
        } else {
            Ok(entries)
        }
    }

    /// Fills in the lengths, and returns the digest of the texts.
    fn measure_texts(&self, entries: &mut [Entry]) -> Result<String, Error> {
        let mut digest = Sha256::new();
        for Entry { pair, susp_chars, src_chars, .. } in entries {
            for (side, length) in [(Side::Susp, susp_chars), (Side::Src, src_chars)] {
                let name = pair.name(side);
                let text = self.texts.fingerprint(side, name)?;
                *length = text.chars;
                add_name(&mut digest, name);
                digest.update(text.sha256);
            }
        }
        Ok(hex::encode(digest.finalize()))
    }
}

fn note_on_flawed_cases(entries: &[Entry]) -> Option<String> {
    let flawed =
        |entry: &Entry| entry.cases.iter().filter(|case| !case.passage.fits(entry.susp_chars, entry.src_chars)).count();
    let count: usize = entries.iter().map(flawed).sum();
    let what = "cases that are empty on one side or end past their text, scored as they stand";
    (count > 0).then(|| format!("{what}: {count} (`plagbench corpus check` lists them)"))
}

/// Takes from the categories in turn, each in an order fixed by the pairs' names. A larger sample holds a smaller one.
fn sample(mut entries: Vec<Entry>, limit: usize) -> Vec<Entry> {
    entries.sort_by_cached_key(|entry| <[u8; 32]>::from(Sha256::digest(format!("{SAMPLE_SEED} {}", entry.pair))));
    let mut taken = BTreeMap::new();
    let mut turn = |entry: &Entry| *taken.entry(entry.categories.first().cloned()).and_modify(|n| *n += 1).or_insert(0);
    let mut by_turn: Vec<(usize, Entry)> = entries.into_iter().map(|entry| (turn(&entry), entry)).collect();
    by_turn.sort_by_key(|&(turn, _)| turn);
    let mut sample: Vec<Entry> = by_turn.into_iter().take(limit).map(|(_, entry)| entry).collect();
    sample.sort_by(|a, b| a.pair.cmp(&b.pair));
    sample
}

fn digest_truth(entries: &[Entry]) -> String {
    let mut digest = Sha256::new();
    for entry in entries {
        let names = [&entry.pair.susp, &entry.pair.src].into_iter().chain(&entry.categories);
        let counts = [entry.categories.len() as u64, entry.cases.len() as u64];
        let spans = entry.cases.iter().flat_map(|case| [case.passage.susp, case.passage.src]);
        for number in counts.into_iter().chain(spans.flat_map(|span| [span.offset, span.length])) {
            digest.update(number.to_le_bytes());
        }
        names.for_each(|name| add_name(&mut digest, name));
    }
    hex::encode(digest.finalize())
}

fn add_name(digest: &mut Sha256, name: &str) {
    digest.update((name.len() as u64).to_le_bytes());
    digest.update(name);
}
