//! One system's scores, per category and for all pairs, in every output format.

use plagbench_corpora::{Detection, Subset};
use serde_json::{Map, Value, json};

use crate::measures::{Matching, categories};
use crate::{Cell, CharacterLevel, Counts, Format, Level, NoTruth, Scores, Signature, Table};

/// The name of the row for every selected pair.
pub(crate) const ALL: &str = "all";

#[derive(Clone, Debug, PartialEq)]
pub struct Evaluation {
    pub all: Scores,
    /// Sorted by name.
    pub categories: Vec<(String, Scores)>,
    pub signature: Signature,
    pub corpus_notes: Vec<String>,
    /// What was mended in the detections.
    pub notes: Vec<String>,
}

impl Evaluation {
    /// `detections` has one list for each entry of `subset`.
    pub fn new(subset: &Subset, detections: &[Vec<Detection>], signature: Signature) -> Result<Self, NoTruth> {
        let pairs = Matching::all(subset, detections)?;
        let score = |(name, places): (&str, Vec<usize>)| {
            (name.to_owned(), Scores::of(&places.iter().map(|&place| &pairs[place]).collect::<Vec<_>>()))
        };
        let categories = categories(subset).into_iter().map(score).collect();
        let all = Scores::of(&pairs.iter().collect::<Vec<_>>());
        Ok(Self { all, categories, signature, corpus_notes: subset.notes.clone(), notes: Vec::new() })
    }

    /// Every measure. As CSV, this is a run's `scores.csv`.
    pub fn render(&self, format: Format) -> String {
        match format {
            Format::Json => format!("{:#}\n", self.to_json()),
            Format::Csv => self.wide_table().render(format),
            Format::Table | Format::Markdown | Format::Latex => {
                let tables = [self.macro_table(), self.variants_table(), self.with_notes(self.levels_table())];
                tables.map(|table| table.render(format)).join("\n")
            }
        }
    }

    /// The macro scores alone, with the notes and the signature.
    pub fn summary(&self) -> Table {
        self.with_notes(self.macro_table())
    }

    fn macro_table(&self) -> Table {
        let columns = ["pairs", "cases", "plagdet", "precision", "recall", "granularity", "false alarms"];
        self.table(columns.map(str::to_owned), |scores| {
            let Counts { pairs, cases, .. } = scores.counts;
            [pairs.into(), cases.into()]
                .into_iter()
                .chain(four(scores.r#macro))
                .chain([false_alarms(scores.counts)])
                .collect()
        })
    }

    fn variants_table(&self) -> Table {
        let columns = ["micro plagdet", "precision", "recall", "normalized plagdet", "precision", "recall"];
        self.table(columns.map(str::to_owned), |scores| {
            [scores.micro, scores.normalized].into_iter().flat_map(|level| four(level).into_iter().take(3)).collect()
        })
    }

    fn levels_table(&self) -> Table {
        let columns = ["case F1", "precision", "recall", "document F1", "precision", "recall"];
        self.table(columns.map(str::to_owned), |scores| [three(scores.case), three(scores.document)].concat())
    }

    fn wide_table(&self) -> Table {
        let named = |measure: &str, figures: &[&str]| figures.iter().map(|name| format!("{measure}_{name}")).collect();
        let character_level = ["plagdet", "precision", "recall", "granularity"];
        let columns: [Vec<String>; 7] = [
            ["pairs", "cases", "detections", "clean_pairs", "false_alarms"].map(str::to_owned).into(),
            named("macro", &character_level),
            named("micro", &character_level),
            named("normalized", &character_level),
            named("case", &["f1", "precision", "recall"]),
            named("document", &["f1", "precision", "recall"]),
            ["status", "notes", "signature"].map(str::to_owned).into(),
        ];
        self.table(columns.concat(), |scores| {
            let Counts { pairs, cases, detections, clean_pairs, false_alarms } = scores.counts;
            let mut cells = Vec::from([pairs, cases, detections, clean_pairs, false_alarms].map(Cell::from));
            cells.extend([scores.r#macro, scores.micro, scores.normalized].into_iter().flat_map(four));
            cells.extend([scores.case, scores.document].into_iter().flat_map(three));
            let notes = Vec::from_iter(self.all_notes()).join("; ");
            cells.extend([self.signature.status().into(), notes.into(), self.signature.to_string().into()]);
            cells
        })
    }

    fn table(&self, columns: impl IntoIterator<Item = String>, cells: impl Fn(&Scores) -> Vec<Cell>) -> Table {
        let mut table = Table::new(["category".to_owned()].into_iter().chain(columns));
        let categories = self.categories.iter().map(|(name, scores)| (name.as_str(), scores));
        for (name, scores) in categories.chain([(ALL, &self.all)]) {
            table.row([name.into()].into_iter().chain(cells(scores)));
        }
        table
    }

    fn with_notes(&self, mut table: Table) -> Table {
        self.all_notes().for_each(|note| table.note(note));
        table.note(format!("signature: {}", self.signature));
        table
    }

    fn all_notes(&self) -> impl Iterator<Item = String> {
        self.system_notes().chain(self.corpus_notes.iter().cloned())
    }

    pub(crate) fn system_notes(&self) -> impl Iterator<Item = String> {
        self.signature.warning().into_iter().chain(self.notes.iter().cloned())
    }

    pub(crate) fn to_json(&self) -> Value {
        let categories: Map<_, _> =
            self.categories.iter().map(|(name, scores)| (name.clone(), json!(scores))).collect();
        json!({
            "signature": self.signature.to_string(),
            "status": self.signature.status(),
            "failed_pairs": self.signature.unfinished().failed,
            "pending_pairs": self.signature.unfinished().pending,
            "notes": self.all_notes().collect::<Vec<_>>(),
            "all": self.all,
            "categories": categories,
        })
    }
}

pub(crate) fn false_alarms(Counts { false_alarms, clean_pairs, .. }: Counts) -> Cell {
    if clean_pairs == 0 { Cell::Empty } else { format!("{false_alarms} of {clean_pairs}").into() }
}

pub(crate) fn four(level: CharacterLevel) -> [Cell; 4] {
    [level.plagdet, level.precision, level.recall, level.granularity].map(Cell::Score)
}

fn three(level: Level) -> [Cell; 3] {
    [level.f1, level.precision, level.recall].map(Cell::Score)
}
