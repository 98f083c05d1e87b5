//! Tells which documents of a search were added, changed or removed since it was stored.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use plagbench_corpora::{Corpus, DocumentEntry, Documents, Side};
use serde::{Deserialize, Serialize};

/// So many documents are named for each kind of change.
const MOST_NAMED: usize = 5;

/// The start of the SHA-256 of each text of a search, in the order of its [`Documents`].
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct TextDigests {
    pub(crate) suspicious: Vec<u64>,
    pub(crate) sources: Vec<u64>,
}

impl TextDigests {
    pub fn of(corpus: &Corpus, documents: &Documents) -> Result<Self, plagbench_corpora::Error> {
        let of_side = |side, list: &[DocumentEntry]| -> Result<Vec<u64>, _> {
            let start = |sha256: [u8; 32]| u64::from_be_bytes(*sha256.first_chunk().expect("it is long enough"));
            list.iter()
                .map(|document| corpus.fingerprint(side, &document.name).map(|text| start(text.sha256)))
                .collect()
        };
        Ok(Self {
            suspicious: of_side(Side::Susp, &documents.suspicious)?,
            sources: of_side(Side::Src, &documents.sources)?,
        })
    }
}

/// The names of the documents that differ between two searches.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Changes {
    added: Vec<Arc<str>>,
    changed: Vec<Arc<str>>,
    removed: Vec<Arc<str>>,
}

impl Changes {
    /// A shard holds only some of the suspicious documents, so with `is_shard` none of these counts as added.
    pub(crate) fn between(
        (before, old): (&Documents, &TextDigests),
        (after, new): (&Documents, &TextDigests),
        is_shard: bool,
    ) -> Self {
        let mut changes = Self::default();
        if !(before.is_one_collection && after.is_one_collection) {
            changes.add((&before.suspicious, &old.suspicious), (&after.suspicious, &new.suspicious));
            changes.added.retain(|_| !is_shard);
        }
        changes.add((&before.sources, &old.sources), (&after.sources, &new.sources));
        changes
    }

    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    fn add(&mut self, before: (&[DocumentEntry], &[u64]), after: (&[DocumentEntry], &[u64])) {
        let mut stored = BTreeMap::from_iter(before.0.iter().map(|document| &document.name).zip(before.1));
        for (DocumentEntry { name, .. }, digest) in after.0.iter().zip(after.1) {
            match stored.remove(name) {
                None => self.added.push(name.clone()),
                Some(old) if old != digest => self.changed.push(name.clone()),
                Some(_) => {}
            }
        }
        self.removed.extend(stored.into_keys().cloned());
    }
}

/// Such as `2 added (a.txt, b.txt), 1 changed (c.txt)`.
impl fmt::Display for Changes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let kinds = [("added", &self.added), ("changed", &self.changed), ("removed", &self.removed)];
        let parts = kinds.into_iter().filter(|(_, names)| !names.is_empty()).map(|(kind, names)| {
            let more = if names.len() > MOST_NAMED { ", ..." } else { "" };
            format!("{} {kind} ({}{more})", names.len(), names[..names.len().min(MOST_NAMED)].join(", "))
        });
        f.write_str(&Vec::from_iter(parts).join(", "))
    }
}
