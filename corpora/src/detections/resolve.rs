//! Lays one system's detections over the selected pairs of a corpus.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use super::claims::{Claims, mend};
use super::{Detections, Repair, Repairs};
use crate::run::Status;
use crate::{Annotation, Corpus, Detection, Entry, Error, ErrorKind, Pair, PairFilter, Side, Subset, tree};

/// Detections that are ready to be scored.
#[derive(Clone, Debug, PartialEq)]
pub struct Resolved {
    /// For each entry of the subset: sorted, distinct, inside the texts and empty on neither side.
    pub per_entry: Vec<Vec<Detection>>,
    /// For each entry, if the detections are a run's.
    pub statuses: Vec<Status>,
    pub repairs: Repairs,
}

/// One pair's detections, by the file that gives them.
type Versions<'a> = BTreeMap<&'a str, BTreeSet<Annotation>>;

impl Detections {
    /// Adds to `subset`, as clean pairs, the unlisted pairs that this system raises alarms on. [`Self::resolve`] leaves
    /// out, and counts, the detections on any that were not added.
    ///
    /// It only acts on a corpus without a `pairs` file. There the system had to choose the sources itself, so a wrong
    /// choice is a false alarm. The digest stays that of the selection.
    pub fn add_unlisted_pairs(&self, corpus: &Corpus, subset: &mut Subset) -> Result<(), Error> {
        let mut unlisted = BTreeMap::new();
        for read in self.claims(corpus) {
            let (_, claims) = read?;
            for pair in claims.by_pair.into_keys().filter(|pair| is_false_lead(corpus, subset, pair)) {
                let length = |side| corpus.length(side, pair.name(side));
                let categories = entries_of(subset, &pair.susp).iter().flat_map(|entry| &entry.categories);
                let entry = Entry {
                    categories: Vec::from_iter(categories.cloned().collect::<BTreeSet<_>>()),
                    cases: Vec::new(),
                    altered: Vec::new(),
                    susp_chars: length(Side::Susp)?,
                    src_chars: length(Side::Src)?,
                    pair: pair.clone(),
                };
                unlisted.insert(pair, entry);
            }
        }
        subset.entries.extend(unlisted.into_values());
        subset.entries.sort_by(|a, b| a.pair.cmp(&b.pair));
        subset.entries.dedup_by(|a, b| a.pair == b.pair);
        Ok(())
    }

    /// Detections for pairs of the corpus outside the subset are dropped without a count.
    pub fn resolve(&self, corpus: &Corpus, subset: &Subset) -> Result<Resolved, Error> {
        let mut repairs = Repairs::default();
        let mut by_file: Vec<Versions> = vec![BTreeMap::new(); subset.entries.len()];
        let (mut whole_documents, mut knows_corpus) = (HashSet::new(), false);
        let index: HashMap<&Pair, usize> = subset.entries.iter().map(|entry| &entry.pair).zip(0..).collect();
        for read in self.claims(corpus) {
            let (name, claims) = read?;
            // A run writes no empty file, so this one was cut short.
            if claims.is_empty_file && self.manifest.is_some() {
                continue;
            }
            repairs.add(Repair::UnknownPair, claims.unknown, name);
            let mut is_selected =
                claims.whole_document.as_ref().is_some_and(|susp| !entries_of(subset, susp).is_empty());
            for (pair, claimed) in &claims.by_pair {
                knows_corpus |= corpus.has_pair(pair);
                if let Some(&at) = index.get(pair) {
                    let Entry { susp_chars, src_chars, .. } = subset.entries[at];
                    mend(claimed, (susp_chars, src_chars), by_file[at].entry(name).or_default(), name, &mut repairs);
                    is_selected = true;
                } else if corpus.lists_pairs() && !corpus.has_pair(pair) {
                    repairs.add(Repair::UnknownPair, claimed.len(), name);
                } else if is_false_lead(corpus, subset, pair) {
                    repairs.add(Repair::UnlistedPair, claimed.len(), name);
                }
            }
            if is_selected {
                claims.tally(name, &mut repairs);
            }
            whole_documents.extend(claims.whole_document);
        }

        let mut found = Vec::with_capacity(by_file.len());
        for (Entry { pair, .. }, versions) in std::iter::zip(&subset.entries, by_file) {
            let is_missing = versions.is_empty() && !whole_documents.contains(&pair.susp) && corpus.has_pair(pair);
            found.push(if is_missing { None } else { Some(self.agreed(versions)?) });
        }
        let mut resolved = Resolved { per_entry: Vec::new(), statuses: Vec::new(), repairs };
        if self.manifest.is_some() {
            self.reconcile(subset, found, &mut resolved)?;
            return Ok(resolved);
        }
        for (entry, found) in std::iter::zip(&subset.entries, found) {
            resolved.repairs.add(Repair::MissingFile, usize::from(found.is_none()), &entry.pair.xml_name());
            resolved.per_entry.push(found.unwrap_or_default());
        }
        let pairs = subset.entries.iter().filter(|entry| corpus.has_pair(&entry.pair)).count();
        // A detector that writes files only where it finds something rightly has none for clean pairs.
        let is_all_clean = subset.entries.iter().all(|entry| entry.cases.is_empty());
        let is_rightly_silent = knows_corpus && is_all_clean && resolved.repairs.count(Repair::MissingFile) == pairs;
        match resolved
            .repairs
            .misfit(resolved.per_entry.iter().map(Vec::len).sum(), pairs)
            .filter(|_| !is_rightly_silent)
        {
            Some(cause) => Err(ErrorKind::Mismatch(cause).at(&self.root)),
            None => Ok(resolved),
        }
    }

    /// A pair's detections. Files that differ are two systems', unless one is empty and lies beside the other.
    fn agreed(&self, mut versions: Versions) -> Result<Vec<Detection>, Error> {
        let folder = |name| tree::split(name).0;
        let with_any: HashSet<&str> =
            versions.iter().filter(|(_, kept)| !kept.is_empty()).map(|(&name, _)| folder(name)).collect();
        versions.retain(|&name, kept| !kept.is_empty() || !with_any.contains(folder(name)));
        if BTreeSet::from_iter(versions.values()).len() == 1 || versions.is_empty() {
            return Ok(versions.into_values().next().unwrap_or_default().into_iter().map(Detection::from).collect());
        }
        let folders: BTreeSet<&str> = versions.keys().map(|&name| folder(name)).collect();
        let places = if folders.len() > 1 { folders } else { versions.into_keys().collect() };
        Err(ErrorKind::SeveralSystems(places.iter().map(|place| self.root.join(place)).collect()).at(&self.root))
    }

    fn claims(&self, corpus: &Corpus) -> impl Iterator<Item = Result<(&str, Claims), Error>> {
        self.files.iter().map(move |(name, document)| {
            let at = |kind: ErrorKind| kind.at(self.root.join(name));
            let claims = Claims::of(name, document.as_ref(), corpus.directory()).map_err(at)?;
            // Where systems choose their sources, leaving out a misspelt one would hide a false alarm.
            let is_unknown = |pair: &&Pair| !corpus.lists_pairs() && corpus.directory().src.find(&pair.src).is_none();
            match claims.by_pair.keys().find(is_unknown) {
                Some(pair) => Err(at(ErrorKind::MissingText { side: Side::Src, name: pair.src.clone() })),
                None => Ok((name.as_str(), claims)),
            }
        })
    }
}

/// Whether a system that chose its own sources chose this one wrongly, for a suspicious document of the selection.
fn is_false_lead(corpus: &Corpus, subset: &Subset, pair: &Pair) -> bool {
    let selection = &subset.selection;
    let takes_all = selection.categories.is_empty() && selection.limit.is_none();
    !corpus.lists_pairs()
        && !corpus.has_pair(pair)
        && selection.pairs == PairFilter::All
        && (takes_all || !entries_of(subset, &pair.susp).is_empty())
}

fn entries_of<'a>(subset: &'a Subset, susp: &str) -> &'a [Entry] {
    let from = &subset.entries[subset.entries.partition_point(|entry| entry.pair.susp.as_str() < susp)..];
    &from[..from.partition_point(|entry| entry.pair.susp == susp)]
}
