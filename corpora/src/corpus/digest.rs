//! The digests of a selection. Stored runs are matched to their corpus by these, so their bytes must never change.

use sha2::{Digest as _, Sha256};

use super::Fingerprint;
use crate::{DocumentEntry, Entry};

/// `texts` are the suspicious document and the source of each pair in turn.
pub(super) fn of_pairs<'a>(texts: impl Iterator<Item = (&'a str, Fingerprint)>) -> String {
    hex::encode(add_texts(Sha256::new(), texts).finalize())
}

/// `texts` are the `suspicious` documents of a search, and then its sources.
pub(super) fn of_documents<'a>(suspicious: usize, texts: impl Iterator<Item = (&'a str, Fingerprint)>) -> String {
    let mut digest = Sha256::new();
    add_name(&mut digest, &format!("search of {suspicious}"));
    hex::encode(add_texts(digest, texts).finalize())
}

/// Attributes are left out, since they change no score of the whole or of a category.
pub(super) fn of_truth(entries: &[Entry], suspicious: &[DocumentEntry]) -> String {
    let mut digest = Sha256::new();
    for entry in entries {
        let names = [&*entry.pair.susp, &entry.pair.src].into_iter().chain(entry.categories.iter().map(String::as_str));
        let counts = [entry.categories.len() as u64, entry.cases.len() as u64];
        let spans = entry.cases.iter().flat_map(|case| [case.passage.susp, case.passage.src]);
        for number in counts.into_iter().chain(spans.flat_map(|span| [span.offset, span.length])) {
            digest.update(number.to_le_bytes());
        }
        names.for_each(|name| add_name(&mut digest, name));
    }
    for DocumentEntry { name, categories, .. } in suspicious {
        digest.update((categories.len() as u64).to_le_bytes());
        add_name(&mut digest, name);
        categories.iter().for_each(|name| add_name(&mut digest, name));
    }
    hex::encode(digest.finalize())
}

fn add_texts<'a>(mut digest: Sha256, texts: impl Iterator<Item = (&'a str, Fingerprint)>) -> Sha256 {
    for (name, text) in texts {
        add_name(&mut digest, name);
        digest.update(text.sha256);
    }
    digest
}

fn add_name(digest: &mut Sha256, name: &str) {
    digest.update((name.len() as u64).to_le_bytes());
    digest.update(name);
}
