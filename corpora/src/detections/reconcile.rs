//! Holds a run's detection files against its `pairs.csv`.

use std::collections::HashMap;

use super::{Detections, Resolved};
use crate::run::{PairRow, Status};
use crate::spreadsheet::text_cell;
use crate::{Annotation, Entry, Error, ErrorKind, Subset};

impl Detections {
    /// Fills `resolved` from `found`, which is `None` for each entry without a file.
    pub(super) fn reconcile(
        &self,
        subset: &Subset,
        found: Vec<Option<Vec<Annotation>>>,
        resolved: &mut Resolved,
    ) -> Result<(), Error> {
        let rows: HashMap<(&str, &str), &PairRow> =
            self.pair_rows.iter().map(|row| ((&*row.susp, &*row.src), row)).collect();
        for (Entry { pair, .. }, found) in std::iter::zip(&subset.entries, found) {
            let row = rows.get(&(&*text_cell(&pair.susp), &*text_cell(&pair.src))).copied();
            let (status, detections) = match (row, found) {
                (Some(PairRow { status: Status::Failed, .. }), _) => (Status::Failed, Vec::new()),
                (Some(row @ PairRow { status: Status::Done, .. }), Some(found)) => {
                    if found.len() != row.detections {
                        let kind = ErrorKind::Edited { found: found.len(), recorded: row.detections };
                        return Err(kind.at(self.root.join(pair.xml_name())));
                    }
                    resolved.repairs.add_counts(&row.repairs, pair);
                    (Status::Done, found)
                }
                // A run that was killed leaves its rows behind its files, and writes a file only for a durable result.
                (_, Some(found)) => (Status::Done, found),
                (_, None) => (Status::Pending, Vec::new()),
            };
            resolved.statuses.push(status);
            resolved.per_entry.push(detections);
        }
        Ok(())
    }
}
