//! The numbers by which a run's documents cross the wire.

use std::collections::BTreeSet;
use std::sync::Arc;

use plagbench_corpora::{Corpus, Pair, Side};
use plagbench_proto as proto;
use rustc_hash::FxHashMap;

use crate::control_pairs::ControlPair;
use crate::{Error, Plan, SearchScope};

struct StoredDocument {
    side: Side,
    name: Arc<str>,
    chars: u64,
}

/// Every document that a plan can need. The ids of a search's documents are their numbers in its [`SearchScope`].
pub(crate) struct RunDocuments {
    corpus: Arc<Corpus>,
    list: Vec<StoredDocument>,
    susp_ids: FxHashMap<Arc<str>, u32>,
    src_ids: FxHashMap<Arc<str>, u32>,
}

impl RunDocuments {
    pub fn new(plan: &Plan, scope: Option<&SearchScope>, corpus: Arc<Corpus>) -> Result<Self, Error> {
        let mut documents =
            Self { corpus, list: Vec::new(), susp_ids: FxHashMap::default(), src_ids: FxHashMap::default() };
        if let Some((listed, scope)) = plan.subset.documents.as_ref().zip(scope) {
            listed.sources.iter().for_each(|source| documents.add(Side::Src, &source.name, source.chars));
            if listed.is_one_collection {
                documents.susp_ids = documents.src_ids.clone();
            }
            scope.suspicious.iter().for_each(|susp| documents.add(Side::Susp, &susp.name, susp.chars));
        }
        for entry in &plan.subset.entries {
            documents.add(Side::Susp, &entry.pair.susp, entry.susp_chars);
            documents.add(Side::Src, &entry.pair.src, entry.src_chars);
        }
        let controls = plan.control_pairs.iter().flat_map(ControlPair::documents);
        for (side, name) in BTreeSet::from_iter(controls) {
            let chars = documents.corpus.fingerprint(side, name)?.chars;
            documents.add(side, &name.into(), chars);
        }
        Ok(documents)
    }

    pub fn id(&self, side: Side, name: &str) -> u32 {
        match side {
            Side::Susp => self.susp_ids[name],
            Side::Src => self.src_ids[name],
        }
    }

    /// The ids of the suspicious document and of the source.
    pub fn ids(&self, pair: &Pair) -> [u32; 2] {
        [self.id(Side::Susp, &pair.susp), self.id(Side::Src, &pair.src)]
    }

    pub fn control_ids(&self, control: &ControlPair) -> [u32; 2] {
        control.documents().map(|(side, name)| self.id(side, name))
    }

    pub fn name(&self, id: u32) -> &str {
        &self.list[id as usize].name
    }

    pub fn chars(&self, id: u32) -> u64 {
        self.list[id as usize].chars
    }

    /// This may read a file.
    pub fn text(&self, id: u32) -> Result<Arc<str>, Error> {
        let StoredDocument { side, name, .. } = &self.list[id as usize];
        Ok(self.corpus.text(*side, name)?)
    }

    /// This may read a file.
    pub fn message(&self, id: u32) -> Result<proto::Document, Error> {
        Ok(proto::Document { id, name: self.name(id).to_owned(), text: self.text(id)?.as_ref().to_owned() })
    }

    fn add(&mut self, side: Side, name: &Arc<str>, chars: u64) {
        let ids = if side == Side::Susp { &mut self.susp_ids } else { &mut self.src_ids };
        if !ids.contains_key(name) {
            ids.insert(name.clone(), self.list.len() as u32);
            self.list.push(StoredDocument { side, name: name.clone(), chars });
        }
    }
}
