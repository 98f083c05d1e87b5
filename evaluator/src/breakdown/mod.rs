//! Scores for each group of cases, such as those that one language model wrote.
//!
//! Recall and granularity are means over cases, so every group has them. A detection has no attributes: it can be
//! charged to a group only through its unit, and only if all cases of a unit are in one group.

mod grouping;

use std::collections::BTreeMap;

use plagbench_corpora::Subset;
use serde_json::{Value, json};

pub use self::grouping::{By, GroupingError};
pub(crate) use self::grouping::{Grouping, attribute_names};
use crate::measures::{Matching, ScoreTerms};
use crate::statistics::{Figure, GroupResults, RESAMPLES, ResampledGroup, test_family, unit_name, units};
use crate::{Cell, Measure, System, Table};

/// The systems' scores by one attribute. Its tests are on recall, and are a family of their own.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Breakdown {
    pub by: By,
    /// The groups that have cases.
    pub rows: Vec<BreakdownRow>,
    has_precision: bool,
    measure: Measure,
    unit: &'static str,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct BreakdownRow {
    pub label: String,
    pub cases: u64,
    pub group: ResampledGroup,
}

impl BreakdownRow {
    pub fn heading_cells(&self) -> [Cell; 3] {
        [self.label.as_str().into(), self.units().into(), self.cases.into()]
    }

    fn units(&self) -> usize {
        self.group.estimates[0].units
    }
}

impl Breakdown {
    /// One for each distinct item of `by`.
    pub fn each(subset: &Subset, systems: &[System], by: &[By], measure: Measure) -> Result<Vec<Self>, GroupingError> {
        let distinct = by.iter().enumerate().filter(|&(place, one)| !by[..place].contains(one));
        distinct.map(|(_, by)| Self::new(subset, systems, by, measure)).collect()
    }

    fn new(subset: &Subset, systems: &[System], by: &By, measure: Measure) -> Result<Self, GroupingError> {
        let grouping = Grouping::new(subset, by)?;
        let (mut samples, mut has_precision) = (BTreeMap::<usize, GroupResults>::new(), true);
        for system in systems {
            let pairs = Matching::all(subset, &system.detections);
            let mut groups = BTreeMap::<usize, Vec<ScoreTerms>>::new();
            for unit in units(subset) {
                let in_unit = terms_by_group(&pairs[unit.places], &grouping, measure);
                has_precision &= in_unit.len() <= 1;
                in_unit.into_iter().for_each(|(group, terms)| groups.entry(group).or_default().push(terms));
            }
            for (group, terms) in groups {
                let sample = samples.entry(group).or_default();
                sample.scores.push(terms.iter().copied().sum::<ScoreTerms>().scores());
                sample.terms.push(terms);
            }
        }
        let (places, samples): (Vec<usize>, Vec<GroupResults>) = samples.into_iter().unzip();
        let (groups, _) = test_family(&samples, Figure::Recall);
        let row = |((place, sample), group): ((usize, &GroupResults), ResampledGroup)| BreakdownRow {
            label: grouping.labels[place].clone(),
            cases: sample.terms[0].iter().map(|terms| terms.cases as u64).sum(),
            group,
        };
        let rows = places.into_iter().zip(&samples).zip(groups).map(row).collect();
        Ok(Self { by: by.clone(), rows, has_precision, measure, unit: unit_name(subset) })
    }

    /// The figures that have a sound definition here.
    pub fn figures(&self) -> &'static [Figure] {
        &[Figure::Recall, Figure::Granularity, Figure::Precision, Figure::Plagdet]
            [..if self.has_precision { 4 } else { 2 }]
    }

    /// What the figures mean.
    pub fn notes(&self) -> [String; 2] {
        let Self { by, unit, .. } = self;
        let what = if *by == By::Length { "length (characters in the suspicious text)".into() } else { by.to_string() };
        let precision = if self.has_precision {
            format!("Precision and plagdet are over the {unit} with such cases, so clean {unit} play no part.")
        } else {
            format!(
                "There is no precision by {by}: some {unit} have cases in several groups, and a detection is in none."
            )
        };
        let measure = self.measure.name();
        [
            format!("Cases by {what}: {measure} scores with 95% intervals from {RESAMPLES} resamples of the {unit}."),
            precision,
        ]
    }

    /// The first columns of a table for a person, which [`BreakdownRow::heading_cells`] fills.
    pub fn headings(&self) -> [String; 3] {
        [self.by.to_string(), self.unit.to_owned(), "cases".to_owned()]
    }

    /// The first system's scores, for a person.
    pub fn table(&self, digits: usize) -> Table {
        let figures = self.figures().iter().map(|figure| figure.name().to_owned());
        let mut table = Table::new(self.headings().into_iter().chain(figures));
        for row in &self.rows {
            let figures = self.figures().iter().map(|&figure| row.group.estimates[0].to_text(figure, digits).into());
            table.row(row.heading_cells().into_iter().chain(figures));
        }
        self.notes().into_iter().for_each(|note| table.note(note));
        table
    }

    /// The columns that [`Self::cells`] fills.
    pub fn columns() -> impl Iterator<Item = String> {
        let figures = "attribute value units cases recall recall_low recall_high granularity granularity_low \
                       granularity_high precision precision_low precision_high plagdet plagdet_low plagdet_high";
        figures.split(' ').map(str::to_owned)
    }

    /// One system's scores in one group, for CSV.
    pub fn cells(&self, row: &BreakdownRow, system: usize) -> Vec<Cell> {
        let mut cells = vec![self.by.to_string().into()];
        cells.extend(row.heading_cells());
        let estimate = row.group.estimates[system];
        for &figure in self.figures() {
            let interval = estimate.interval(figure);
            cells.extend([figure.of(estimate.scores), interval.low, interval.high].map(Cell::from));
        }
        cells.resize(Self::columns().count(), Cell::Empty);
        cells
    }

    /// An object from each breakdown's attribute to its groups, each of which has its counts and the keys of `scores`.
    pub fn json_of(breakdowns: &[Self], scores: impl Fn(&Self, &ResampledGroup) -> Value) -> Value {
        let groups = |breakdown: &Self| -> Value {
            let group = |row: &BreakdownRow| {
                joined(json!({ "cases": row.cases, "units": row.units() }), scores(breakdown, &row.group))
            };
            breakdown.rows.iter().map(|row| (row.label.as_str(), group(row))).collect()
        };
        breakdowns.iter().map(|breakdown| (breakdown.by.to_string(), groups(breakdown))).collect()
    }
}

/// The keys of two JSON objects in one.
pub(crate) fn joined(mut first: Value, second: Value) -> Value {
    if let (Value::Object(first), Value::Object(second)) = (&mut first, second) {
        first.extend(second);
    }
    first
}

/// For each group with a case in one unit's `pairs`: the terms of those cases and of all the unit's detections.
fn terms_by_group(pairs: &[Matching], grouping: &Grouping, measure: Measure) -> BTreeMap<usize, ScoreTerms> {
    let detections: ScoreTerms = (pairs.iter())
        .flat_map(|pair| pair.detections.iter().map(|detection| detection.detection_terms(pair.entry, measure)))
        .sum();
    let mut groups = BTreeMap::new();
    for pair in pairs {
        for case in &pair.cases {
            let terms = groups.entry(grouping.group_of(case.item)).or_insert(detections);
            *terms = *terms + case.case_terms(pair.entry, measure);
        }
    }
    groups
}
