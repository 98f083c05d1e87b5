//! An evaluation in every output format.

use plagbench_corpora::category_label;
use serde_json::{Value, json};

use super::Evaluation;
use crate::breakdown::Breakdown;
use crate::table::render_all;
use crate::{Cell, CharacterLevel, Counts, DIGITS, Format, Level, Scores, Table};

impl Evaluation {
    /// Every measure. As CSV, this is a run's `scores.csv`.
    pub fn render(&self, format: Format) -> String {
        self.render_with(format, DIGITS)
    }

    /// Like [`Self::render`], with `digits` decimals in the formats for people.
    pub fn render_with(&self, format: Format, digits: usize) -> String {
        match format {
            Format::Json => format!("{:#}\n", self.to_json()),
            Format::Csv if self.breakdowns.is_empty() => self.wide_table().render(format),
            Format::Csv => self.breakdowns_table().render(format),
            Format::Table | Format::Markdown | Format::Latex => {
                let optional = [self.variants_table(), self.levels_table(), self.search_table(), self.altered_table()];
                let mut tables = vec![self.macro_table()];
                tables.extend(optional.into_iter().filter(Table::has_rows));
                tables.extend(self.breakdowns.iter().map(|breakdown| breakdown.table(digits)));
                let last = tables.pop().map(|table| self.with_notes(table));
                render_all(tables.into_iter().chain(last), format, digits)
            }
        }
    }

    /// The macro scores alone, with the notes and the signature.
    pub fn summary(&self) -> Table {
        self.with_notes(self.macro_table())
    }

    /// What `--format json` prints.
    pub fn to_json(&self) -> Value {
        let mut object = json!({
            "signature": self.signature.to_string(),
            "status": self.signature.status(),
            "failed_pairs": self.signature.unfinished().failed,
            "pending_pairs": self.signature.unfinished().pending,
            "notes": self.all_notes(),
            "all": self.all,
            "categories": Value::Object(self.categories.iter().map(|(name, of)| (name.clone(), json!(of))).collect()),
        });
        if !self.breakdowns.is_empty() {
            object["by"] = Breakdown::json_of(&self.breakdowns, |by, group| group.estimates[0].to_json(by.figures()));
        }
        object
    }

    /// Where there are no cases, plagdet is 1 or 0 and says less than the false alarms, so it is left out.
    fn macro_table(&self) -> Table {
        let mut columns = vec![
            "pairs",
            "cases",
            "plagdet",
            "precision",
            "recall",
            "granularity",
            "cases per detection",
            "false alarms",
        ];
        columns.extend(self.all.retrieval.map(|_| "retrieval recall"));
        self.table(columns, |scores| {
            let Counts { pairs, cases, .. } = scores.counts;
            let mut cells = vec![pairs.into(), cases.into()];
            cells.extend(four(with_cases(scores).map(|scores| scores.r#macro)));
            cells.push(with_cases(scores).map(|scores| scores.cases_per_detection).into());
            cells.push(false_alarms(scores.counts));
            cells.extend(scores.retrieval.map(|retrieval| retrieval.recall.into()));
            Some(cells)
        })
    }

    fn variants_table(&self) -> Table {
        self.table(["micro plagdet", "precision", "recall", "normalized plagdet", "precision", "recall"], |scores| {
            let variants = [Some(with_cases(scores)?.micro), scores.normalized];
            Some(variants.into_iter().flat_map(|level| four(level).into_iter().take(3)).collect())
        })
    }

    fn levels_table(&self) -> Table {
        self.table(["case F1", "precision", "recall", "document F1", "precision", "recall"], |scores| {
            Some([three(with_cases(scores)?.case), three(scores.document)].concat())
        })
    }

    fn search_table(&self) -> Table {
        self.table(["candidates", "true pairs", "retrieved"], |scores| Some(retrieval_cells(scores)?[..3].into()))
    }

    fn altered_table(&self) -> Table {
        self.table(["altered passages", "flagged", "false alarms on them", "other false alarms"], altered_cells)
    }

    fn wide_table(&self) -> Table {
        let named = |measure: &str, figures: &[&str]| figures.iter().map(|name| format!("{measure}_{name}")).collect();
        let character_level = ["plagdet", "precision", "recall", "granularity"];
        let mut columns: Vec<Vec<String>> = vec![
            ["pairs", "cases", "detections", "clean_pairs", "false_alarms"].map(str::to_owned).into(),
            named("macro", &character_level),
            named("micro", &character_level),
            named("normalized", &character_level),
            named("case", &["f1", "precision", "recall"]),
            named("document", &["f1", "precision", "recall"]),
            ["status", "notes", "signature"].map(str::to_owned).into(),
        ];
        // Optional and newer columns come last, so that the others keep their places.
        let (retrieval, altered) = (self.all.retrieval, self.all.altered);
        columns.extend(retrieval.map(|_| named("retrieval", &["candidates", "true_pairs", "retrieved", "recall"])));
        columns
            .extend(altered.map(|_| named("altered", &["passages", "flagged", "false_alarms", "other_false_alarms"])));
        columns.push(vec!["cases_per_detection".to_owned()]);
        self.table(columns.concat(), |scores| {
            let Counts { pairs, cases, detections, clean_pairs, false_alarms } = scores.counts;
            let mut cells = Vec::from([pairs, cases, detections, clean_pairs, false_alarms].map(Cell::from));
            cells.extend([Some(scores.r#macro), Some(scores.micro), scores.normalized].into_iter().flat_map(four));
            cells.extend([scores.case, scores.document].into_iter().flat_map(three));
            cells.extend(self.provenance());
            cells.extend([retrieval_cells(scores), altered_cells(scores)].into_iter().flatten().flatten());
            cells.push(scores.cases_per_detection.into());
            Some(cells)
        })
    }

    /// A row for each attribute and group.
    fn breakdowns_table(&self) -> Table {
        let mut table = Table::new(Breakdown::columns().chain(["status", "notes", "signature"].map(str::to_owned)));
        for breakdown in &self.breakdowns {
            for row in &breakdown.rows {
                table.row(breakdown.cells(row, 0).into_iter().chain(self.provenance()));
            }
        }
        table
    }

    /// A row for each category, and one for all pairs, where `cells` gives any.
    fn table(
        &self,
        columns: impl IntoIterator<Item = impl Into<String>>,
        cells: impl Fn(&Scores) -> Option<Vec<Cell>>,
    ) -> Table {
        let mut table = Table::new(["category".to_owned()].into_iter().chain(columns.into_iter().map(Into::into)));
        for (category, cells) in self.rows().filter_map(|(category, scores)| Some((category, cells(scores)?))) {
            table.row([row_name(category).into()].into_iter().chain(cells));
        }
        table
    }

    /// The status, the notes and the signature, which a CSV repeats in every row.
    fn provenance(&self) -> [Cell; 3] {
        [self.signature.status().into(), self.all_notes().join("; ").into(), self.signature.to_string().into()]
    }

    fn with_notes(&self, mut table: Table) -> Table {
        self.all_notes().into_iter().for_each(|note| table.note(note));
        table.note(format!("signature: {}", self.signature));
        table
    }

    fn all_notes(&self) -> Vec<String> {
        [&self.system_notes[..], &self.corpus_notes].concat()
    }
}

/// What a row is called: after its category, or `all` for all pairs. No category's row has that name.
pub(crate) fn row_name(category: Option<&str>) -> String {
    category.map_or_else(|| "all".to_owned(), category_label)
}

pub(crate) fn false_alarms(Counts { false_alarms, clean_pairs, .. }: Counts) -> Cell {
    (clean_pairs > 0).then(|| format!("{false_alarms} of {clean_pairs}")).into()
}

pub(crate) fn four(level: Option<CharacterLevel>) -> [Cell; 4] {
    let figures = level.map(|level| [level.plagdet, level.precision, level.recall, level.granularity]);
    [0, 1, 2, 3].map(|place| figures.map(|figures| figures[place]).into())
}

fn three(level: Level) -> [Cell; 3] {
    [level.f1, level.precision, level.recall].map(Cell::Score)
}

fn with_cases(scores: &Scores) -> Option<&Scores> {
    (scores.counts.cases > 0).then_some(scores)
}

fn retrieval_cells(scores: &Scores) -> Option<Vec<Cell>> {
    let of = scores.retrieval?;
    Some(vec![of.candidates.into(), of.true_pairs.into(), of.retrieved.into(), of.recall.into()])
}

fn altered_cells(scores: &Scores) -> Option<Vec<Cell>> {
    let of = scores.altered?;
    Some([of.passages, of.flagged, of.false_alarms, of.other_false_alarms].map(Cell::from).into())
}
