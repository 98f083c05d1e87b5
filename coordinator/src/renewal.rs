//! Takes a stored search over for collections or rules that have changed since, and keeps the alignments that hold.

use plagbench_corpora::{DocumentEntry, Side};
use rustc_hash::FxHashSet;

use crate::results::EarlierResults;
use crate::{Changes, Plan, Results};

/// Says what differs if `plan` is a later state of the `stored` search. A search of other collections is none.
pub(crate) fn difference(stored: &Plan, plan: &Plan) -> Option<String> {
    if !plan.search.shows_boilerplate || stored.subset.has_truth() {
        return None;
    }
    let (before, after, new) =
        (stored.subset.documents.as_ref()?, plan.subset.documents.as_ref()?, plan.digests.as_ref()?);
    if stored.subset.digest == plan.subset.digest && before == after {
        let is_same_version = stored.search.revision == plan.search.revision;
        let what =
            if is_same_version { "the groups, dates or excluded text are other ones" } else { "its search is older" };
        return (stored.search != plan.search).then(|| what.to_owned());
    }
    let old = stored.digests.as_ref()?;
    let shares_name =
        |before: &[DocumentEntry], side| before.iter().any(|document| after.get(side, &document.name).is_some());
    let shares_text = |old: &[u64], new: &[u64]| !FxHashSet::from_iter(old).is_disjoint(&FxHashSet::from_iter(new));
    let (same_suspicious, same_source) =
        (shares_text(&old.suspicious, &new.suspicious), shares_text(&old.sources, &new.sources));
    // A shard's part of the documents changes with the whole.
    let keeps_suspicious = same_suspicious || shares_name(&before.suspicious, Side::Susp) || plan.shard.is_some();
    let keeps_sources = same_source || shares_name(&before.sources, Side::Src);
    if !(keeps_suspicious && keeps_sources && (same_suspicious || same_source)) {
        return None;
    }
    let changes = Changes::between((before, old), (after, new), plan.shard.is_some());
    Some(if changes.is_empty() { "the collections are other ones".to_owned() } else { changes.to_string() })
}

/// The results in `stored` that can serve again.
pub(crate) fn earlier_results(stored: &Results) -> EarlierResults {
    if stored.edit_during_run.is_some() {
        return EarlierResults::new();
    }
    let own =
        (0..stored.outcomes.len()).filter_map(|task| Some((stored.text_digests(task)?, stored.aligned(task)?.clone())));
    stored.earlier.clone().into_iter().chain(own).collect()
}
