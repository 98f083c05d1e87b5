//! Holds a run's detection files against its `pairs.csv`.

use std::collections::HashMap;
use std::sync::Arc;

use super::{Detections, Resolved};
use crate::run::{MANIFEST_FILE, PAIRS_FILE, PairRow, Search, Status, hidden_failure, is_written_clean};
use crate::spreadsheet::text_cell;
use crate::{Detection, DocumentEntry, Entry, Error, ErrorKind, Pair, Subset};

impl Detections {
    /// The pairs of `subset`'s documents that this run chose to align, if it searched.
    pub(super) fn candidates(&self, subset: &Subset) -> Vec<Pair> {
        let Some(documents) = subset.documents.as_ref().filter(|_| self.search().is_some()) else { return Vec::new() };
        let (suspicious, sources) = (names_by_cell(&documents.suspicious), names_by_cell(&documents.sources));
        let pair = |row: &PairRow| {
            Some(Pair { susp: suspicious.get(&*row.susp)?.clone(), src: sources.get(&*row.src)?.clone() })
        };
        self.pair_rows.iter().filter_map(pair).collect()
    }

    /// Fills `resolved` from `found`, which is `None` for each entry without a file.
    pub(super) fn reconcile(
        &self,
        subset: &Subset,
        found: Vec<Option<Vec<Detection>>>,
        resolved: &mut Resolved,
    ) -> Result<(), Error> {
        let search = self.search();
        if search.is_some_and(|search| !search.is_ranked) {
            let cause = "its search was stopped before any pair was aligned; repeat the run's command to go on";
            return Err(ErrorKind::Unreadable(cause.to_owned()).at(self.root.with_file_name(MANIFEST_FILE)));
        }
        let rows: HashMap<(&str, &str), &PairRow> =
            self.pair_rows.iter().map(|row| ((&*row.susp, &*row.src), row)).collect();
        let mut done = self.pair_rows.iter().filter(|row| row.status == Status::Done);
        // A search's rows count the detections that are left once common text is taken out, and so prove nothing.
        let writes_clean_pairs = search.is_none() && done.any(|row| is_written_clean(row.detections, &row.repairs));
        let has_failed =
            |row: &PairRow| row.status == Status::Failed || hidden_failure(&row.repairs, writes_clean_pairs).is_some();
        for (Entry { pair, .. }, found) in std::iter::zip(&subset.entries, found) {
            let row = rows.get(&(&*text_cell(&pair.susp), &*text_cell(&pair.src))).copied();
            let (status, detections) = match (row, found) {
                _ if subset.unlisted.contains(pair) => (Status::NotRetrieved, Vec::new()),
                (None, found) if search.is_some() && found.as_ref().is_none_or(Vec::is_empty) => {
                    (Status::NotRetrieved, Vec::new())
                }
                (None, _) => return Err(ErrorKind::Edited.at(self.root.with_file_name(PAIRS_FILE))),
                (Some(row), _) if has_failed(row) => (Status::Failed, Vec::new()),
                // A search writes no file for a candidate without detections.
                (Some(row), found)
                    if row.status == Status::Done && (found.is_some() || (search.is_some() && row.detections == 0)) =>
                {
                    let found = found.unwrap_or_default();
                    if PairRow::checksum_of(&found) != row.checksum {
                        return Err(ErrorKind::Edited.at(self.root.join(pair.xml_name())));
                    }
                    resolved.repairs.add_counts(&row.repairs, pair);
                    (Status::Done, found)
                }
                // A run that was killed leaves its rows behind its files, and writes a file only for a durable result.
                (Some(_), Some(found)) => (Status::Done, found),
                (Some(_), None) => (Status::Pending, Vec::new()),
            };
            resolved.statuses.push(status);
            resolved.seconds.push(row.map_or(0.0, |row| row.seconds));
            resolved.per_entry.push(detections);
        }
        Ok(())
    }

    fn search(&self) -> Option<Search> {
        self.manifest.as_ref()?.search
    }
}

/// The names of `documents`, by their spelling in `pairs.csv`.
fn names_by_cell(documents: &[DocumentEntry]) -> HashMap<String, Arc<str>> {
    documents.iter().map(|document| (text_cell(&document.name).to_string(), document.name.clone())).collect()
}
