//! Lays one system's detections over the selected pairs of a corpus.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use super::claims::{Claims, Mended};
use super::{DetectionContent, Detections, Repair, Repairs};
use crate::file_name;
use crate::run::Status;
use crate::{Corpus, Detection, Entry, Error, ErrorKind, Pair, Side, Subset};

/// Detections that are ready to be scored.
#[derive(Clone, Debug, PartialEq)]
pub struct Resolved {
    /// For each entry of the subset: sorted, distinct, inside the texts and empty on neither side.
    pub per_entry: Vec<Vec<Detection>>,
    /// For each entry, if the detections are a run's.
    pub statuses: Vec<Status>,
    /// For each entry, if the detections are a run's: the wall time in the detector.
    pub seconds: Vec<f64>,
    pub repairs: Repairs,
}

/// One pair's detections, by the file or the line that gives them.
type Versions<'a> = BTreeMap<&'a str, Mended>;

impl Detections {
    /// Adds to the subset of a search, as clean pairs, the pairs outside the truth that this system names.
    ///
    /// The system had to choose its sources itself, so what it detects in a wrong one is a false alarm.
    pub fn add_unlisted_pairs(&self, corpus: &Corpus, subset: &mut Subset) -> Result<(), Error> {
        if subset.documents.is_some() {
            let claims: Vec<_> = self.claims(corpus, subset).collect::<Result<_, _>>()?;
            let named = claims.into_iter().flat_map(|(_, claims)| claims.by_pair.into_keys());
            subset.add_clean_pairs(named.chain(self.candidates(subset)));
        }
        Ok(())
    }

    /// Detections for pairs of the corpus outside the subset are dropped without a count.
    pub fn resolve(&self, corpus: &Corpus, subset: &Subset) -> Result<Resolved, Error> {
        let mut repairs = Repairs::default();
        let mut by_file: Vec<Versions> = vec![BTreeMap::new(); subset.entries.len()];
        let (mut whole_documents, mut knows_corpus) = (HashSet::new(), false);
        let mut empty_files = Vec::new();
        let places = subset.entries.iter().map(|entry| &entry.pair).zip(0..);
        let index: HashMap<&Pair, usize> = places.filter(|(pair, _)| !subset.unlisted.contains(pair)).collect();
        for read in self.claims(corpus, subset) {
            let (name, claims) = read?;
            // A run writes no empty file, so this one was cut short.
            if claims.is_empty_file && self.manifest.is_some() {
                continue;
            }
            repairs.add(Repair::UnknownPair, claims.unknown, name);
            let mut is_selected = claims.whole_document.as_ref().is_some_and(|susp| has_document(subset, susp));
            for (pair, claimed) in &claims.by_pair {
                knows_corpus |= corpus.has_pair(pair);
                if let Some(&at) = index.get(pair) {
                    let Entry { susp_chars, src_chars, .. } = subset.entries[at];
                    by_file[at].entry(name).or_default().add(claimed, (susp_chars, src_chars), name, &mut repairs);
                    is_selected = true;
                } else if corpus.lists_pairs() && !corpus.has_pair(pair) {
                    repairs.add(Repair::UnknownPair, claimed.len(), name);
                }
            }
            if is_selected && claims.is_empty_file {
                empty_files.push(ErrorKind::EmptyFile.at(self.root.join(name)));
            } else if is_selected {
                claims.tally(name, &mut repairs);
                knows_corpus = true;
            }
            whole_documents.extend(claims.whole_document);
        }
        Error::of_all(&self.root, empty_files)?;

        let mut found = Vec::with_capacity(by_file.len());
        for (Entry { pair, .. }, versions) in std::iter::zip(&subset.entries, by_file) {
            let needs_file =
                self.manifest.is_some() || (corpus.has_pair(pair) && !whole_documents.contains(&pair.susp));
            found.push(if versions.is_empty() && needs_file { None } else { Some(self.agreed(versions)?) });
        }
        let mut resolved = Resolved { per_entry: Vec::new(), statuses: Vec::new(), seconds: Vec::new(), repairs };
        if self.manifest.is_some() {
            self.reconcile(subset, found, &mut resolved)?;
            return Ok(resolved);
        }
        let is_json =
            self.submissions.iter().any(|submission| matches!(submission.content, DetectionContent::Json { .. }));
        for (Entry { pair, .. }, found) in std::iter::zip(&subset.entries, found) {
            if found.is_none() {
                resolved.repairs.add(Repair::MissingFile, 1, &if is_json { pair.id() } else { pair.xml_name() });
            }
            resolved.per_entry.push(found.unwrap_or_default());
        }
        let pairs = subset.entries.iter().filter(|entry| corpus.has_pair(&entry.pair)).count();
        let is_all_missing = resolved.repairs.count(Repair::MissingFile) == pairs;
        // A detector that writes only what it finds rightly has nothing for clean pairs, and a search may miss every source.
        let may_be_silent = subset.documents.is_some() || subset.entries.iter().all(|entry| entry.cases.is_empty());
        let misfit = resolved.repairs.misfit(resolved.per_entry.iter().map(Vec::len).sum(), pairs);
        match misfit.filter(|_| !(knows_corpus && may_be_silent && is_all_missing)) {
            Some(cause) => Err(ErrorKind::Mismatch(cause).at(&self.root)),
            None => Ok(resolved),
        }
    }

    /// A pair's detections. Files that differ are two systems', unless one is empty and lies beside the other.
    fn agreed(&self, mut versions: Versions) -> Result<Vec<Detection>, Error> {
        let folder = |name| file_name::split(name).0;
        let with_any: HashSet<&str> =
            versions.iter().filter(|(_, kept)| !kept.is_empty()).map(|(&name, _)| folder(name)).collect();
        versions.retain(|&name, kept| !kept.is_empty() || !with_any.contains(folder(name)));
        if std::iter::zip(versions.values(), versions.values().skip(1)).all(|(one, next)| one.has_same_passages(next)) {
            return Ok(versions.into_values().next().unwrap_or_default().into_detections());
        }
        let folders: BTreeSet<&str> = versions.keys().map(|&name| folder(name)).collect();
        let places = if folders.len() > 1 { folders } else { versions.into_keys().collect() };
        Err(ErrorKind::SeveralSystems(places.iter().map(|place| self.root.join(place)).collect()).at(&self.root))
    }

    /// What each submission claims, with its name.
    fn claims<'a>(
        &'a self,
        corpus: &'a Corpus,
        subset: &Subset,
    ) -> impl Iterator<Item = Result<(&'a str, Claims), Error>> + use<'a> {
        // A run's files have the names of `xml_names`, which cannot always be taken apart again.
        let pairs = subset.entries.iter().map(|entry| &entry.pair).filter(|_| self.manifest.is_some());
        let names = |pair: &Pair| [(pair.xml_name(), pair.clone()), (pair.unique_xml_name(), pair.clone())];
        let run_files: HashMap<String, Pair> = pairs.flat_map(names).collect();
        let directory = corpus.directory();
        self.submissions.iter().map(move |submission| {
            let (name, at) = (submission.name.as_str(), |kind: ErrorKind| kind.at(&submission.path));
            let claims = match &submission.content {
                DetectionContent::Xml(document) => {
                    let named = run_files.get(name).cloned().or_else(|| directory.pair_of_file(name));
                    Claims::of_xml(name, named, document.as_ref(), directory).map_err(at)?
                }
                DetectionContent::Json { id, features } => Claims::of_json(id, features, directory),
            };
            // Where systems choose their sources, leaving out a misspelt one would hide a false alarm.
            if !corpus.lists_pairs() {
                if let Some(pair) = claims.by_pair.keys().find(|pair| directory.src.find(&pair.src).is_none()) {
                    return Err(at(ErrorKind::MissingText { side: Side::Src, name: pair.src.to_string() }));
                } else if let (DetectionContent::Json { id, .. }, 1..) = (&submission.content, claims.unknown) {
                    return Err(at(ErrorKind::Invalid(format!(
                        "`{id}` is not SUSPICIOUS-SOURCE for two documents of the corpus"
                    ))));
                }
            }
            Ok((name, claims))
        })
    }
}

fn has_document(subset: &Subset, susp: &str) -> bool {
    match &subset.documents {
        Some(documents) => documents.get(Side::Susp, susp).is_some(),
        None => subset.entries.binary_search_by(|entry| (*entry.pair.susp).cmp(susp)).is_ok(),
    }
}
