//! Holds a run's detection files against its `pairs.csv`.

use std::collections::HashMap;

use super::{Detections, Resolved};
use crate::run::{PAIRS_FILE, PairRow, Status};
use crate::spreadsheet::text_cell;
use crate::{Detection, Entry, Error, ErrorKind, Subset};

impl Detections {
    /// Fills `resolved` from `found`, which is `None` for each entry without a file.
    pub(super) fn reconcile(
        &self,
        subset: &Subset,
        found: Vec<Option<Vec<Detection>>>,
        resolved: &mut Resolved,
    ) -> Result<(), Error> {
        let rows: HashMap<(&str, &str), &PairRow> =
            self.pair_rows.iter().map(|row| ((&*row.susp, &*row.src), row)).collect();
        for (Entry { pair, .. }, found) in std::iter::zip(&subset.entries, found) {
            let row = rows.get(&(&*text_cell(&pair.susp), &*text_cell(&pair.src))).copied();
            let row = row.ok_or_else(|| ErrorKind::Edited.at(self.root.with_file_name(PAIRS_FILE)))?;
            let (status, detections) = match (row.status, found) {
                (Status::Failed, _) => (Status::Failed, Vec::new()),
                (Status::Done, Some(found)) => {
                    if PairRow::checksum_of(&found) != row.checksum {
                        return Err(ErrorKind::Edited.at(self.root.join(pair.xml_name())));
                    }
                    resolved.repairs.add_counts(&row.repairs, pair);
                    (Status::Done, found)
                }
                // A run that was killed leaves its rows behind its files, and writes a file only for a durable result.
                (Status::Pending, Some(found)) => (Status::Done, found),
                (_, None) => (Status::Pending, Vec::new()),
            };
            resolved.statuses.push(status);
            resolved.per_entry.push(detections);
        }
        Ok(())
    }
}
