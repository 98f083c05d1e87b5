//! A row for each case, pair or threshold, for the user's own analysis.

use plagbench_corpora::run::Status;
use plagbench_corpora::{Entry, Subset};

use crate::breakdown::attribute_names;
use crate::evaluation::four;
use crate::measures::Matching;
use crate::table::distinct_column;
use crate::{Cell, Curve, Format, Measure, NoTruth, System, Table};

/// What a row stands for. Scores are macro.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rows {
    Cases,
    Pairs,
    Thresholds,
}

#[derive(Debug, thiserror::Error)]
pub enum RowsError {
    #[error(transparent)]
    NoTruth(#[from] NoTruth),
    #[error("no detection has a confidence, so there are no thresholds; a detector gives it as `confidence`")]
    NoConfidences,
}

impl Rows {
    pub const ALL: [Self; 3] = [Self::Cases, Self::Pairs, Self::Thresholds];

    pub fn name(self) -> &'static str {
        match self {
            Self::Cases => "cases",
            Self::Pairs => "pairs",
            Self::Thresholds => "thresholds",
        }
    }

    /// The table to render in `format`. Only programs get the official score of a pair without cases.
    pub fn table(self, subset: &Subset, system: &System, format: Format) -> Result<Table, RowsError> {
        NoTruth::check(subset)?;
        let mut table = match self {
            Self::Cases => cases(subset, system),
            Self::Pairs => pairs(subset, system, format),
            Self::Thresholds => thresholds(subset, system, format)?,
        };
        system.all_notes().chain(subset.notes.iter().cloned()).for_each(|note| table.note(note));
        table.note(format!("signature: {}", system.signature));
        Ok(table)
    }
}

fn cases(subset: &Subset, system: &System) -> Table {
    let own = "susp src category status this_offset this_length source_offset source_length recall detections";
    let mut columns = Vec::from_iter(own.split(' ').map(str::to_owned));
    let attributes = attribute_names(subset);
    for name in &attributes {
        columns.push(distinct_column(name, "attribute", &columns));
    }
    let mut table = Table::new(columns);
    for (pair, &status) in Matching::all(subset, &system.detections).iter().zip(&system.statuses) {
        for case in &pair.cases {
            let (susp, src) = (case.passage().susp, case.passage().src);
            let mut cells = pair_cells(pair.entry, status);
            cells.extend([susp.offset, susp.length, src.offset, src.length].map(Cell::from));
            cells.extend([case.cover().into(), case.matches.into()]);
            cells.extend(attributes.iter().map(|&name| case.item.attributes.get(name).map(String::as_str).into()));
            table.row(cells);
        }
    }
    table
}

fn pairs(subset: &Subset, system: &System, format: Format) -> Table {
    let columns = "susp src category status cases detections missed_cases false_detections \
                   plagdet precision recall granularity seconds";
    let mut table = Table::new(columns.split(' '));
    for (place, pair) in Matching::all(subset, &system.detections).iter().enumerate() {
        let missed_cases = pair.cases.iter().filter(|case| case.matches == 0).count();
        let false_detections = pair.detections.iter().filter(|detection| detection.matches == 0).count();
        let has_score = format.is_for_programs() || !pair.cases.is_empty();
        let mut cells = pair_cells(pair.entry, system.statuses[place]);
        cells.extend([pair.cases.len(), pair.detections.len(), missed_cases, false_detections].map(Cell::from));
        cells.extend(four(has_score.then(|| pair.terms(Measure::Macro).scores())));
        cells.push(system.seconds.get(place).copied().filter(|_| system.statuses[place] == Status::Done).into());
        table.row(cells);
    }
    table
}

fn thresholds(subset: &Subset, system: &System, format: Format) -> Result<Table, RowsError> {
    let Curve { points, best } = Curve::new(subset, system, Measure::Macro).ok_or(RowsError::NoConfidences)?;
    let has_cases = subset.entries.iter().any(|entry| !entry.cases.is_empty());
    let columns = "threshold detections plagdet precision recall granularity false_alarms best_on_this_corpus status";
    let mut table = Table::new(columns.split(' '));
    for (place, point) in points.iter().enumerate() {
        // A rounded threshold would keep other detections than those of its row.
        let exact = Cell::Number(point.threshold.to_string());
        let mut cells = vec![if format.is_for_programs() { point.threshold.into() } else { exact }];
        cells.push(point.detections.into());
        cells.extend(four((has_cases || format.is_for_programs()).then_some(point.scores)));
        cells.extend([point.false_alarms.into(), (has_cases && place == best).then_some("yes").into()]);
        cells.push(system.signature.status().into());
        table.row(cells);
    }
    table.note("A row scores the detections whose confidence is its threshold or more.");
    table.note("The best threshold is read off the scored corpus, so its score is too high for any other data.");
    Ok(table)
}

fn pair_cells(entry: &Entry, status: Status) -> Vec<Cell> {
    let status = match status {
        Status::Done => "done",
        Status::Failed => "failed",
        Status::Pending => "pending",
        Status::NotRetrieved => "not retrieved",
    };
    [&*entry.pair.susp, &entry.pair.src, &entry.categories.join("; "), status].map(Cell::from).into()
}
