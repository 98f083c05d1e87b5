//! Several systems on the same documents: scores with intervals, and a test for every two of them.

mod overview;
mod records;
mod tables;

use plagbench_corpora::Subset;

pub(crate) use self::overview::CellScore;
pub use self::overview::{CellOutcome, CorpusOutcomes, Overview};
pub use self::tables::{Layout, Part};
use crate::breakdown::Breakdown;
use crate::measures::{Matching, ScoreTerms, categories};
use crate::statistics::{Figure, GroupResults, ResampledGroup, test_family, unit_name, units};
use crate::{By, Evaluation, Format, GroupingError, Measure, NoTruth, Scores, System};

#[derive(Clone, Debug, PartialEq)]
pub struct Comparison {
    measure: Measure,
    permutations: usize,
    /// What is resampled.
    unit: &'static str,
    systems: Vec<Evaluated>,
    /// The categories by name, then all pairs, as in the rows of an evaluation.
    groups: Vec<ResampledGroup>,
    /// What a mean over several corpora resamples.
    all_pairs: GroupResults,
    pub(crate) breakdowns: Vec<Breakdown>,
}

#[derive(Clone, Debug, PartialEq)]
struct Evaluated {
    name: String,
    evaluation: Evaluation,
    seconds_per_pair: Option<f64>,
}

/// The comparison on one category, or on all pairs.
struct ComparisonRow<'a> {
    category: Option<&'a str>,
    group: &'a ResampledGroup,
    /// Every measure, for each system.
    scores: Vec<&'a Scores>,
}

impl Comparison {
    /// `systems` is not empty. With one system there are intervals and no tests.
    ///
    /// ```
    /// use plagbench_corpora::{Corpus, Entry, Selection};
    /// use plagbench_evaluator::{Comparison, Measure, System};
    ///
    /// let subset = Corpus::open("sample".as_ref(), None)?.select(&Selection::default())?;
    /// let truth = |entry: &Entry| entry.cases.iter().map(|case| case.passage.into()).collect();
    /// let systems = [
    ///     System::new("oracle", &subset, subset.entries.iter().map(truth).collect()),
    ///     System::new("idle", &subset, vec![Vec::new(); subset.entries.len()]),
    /// ];
    /// let comparison = Comparison::new(&subset, &systems, Measure::Macro)?;
    /// assert_eq!(comparison.to_json()["all"]["scores"][0]["beats"][0], "idle");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn new(subset: &Subset, systems: &[System], measure: Measure) -> Result<Self, NoTruth> {
        NoTruth::check(subset)?;
        let (mut evaluated, mut terms) = (Vec::new(), Vec::<Vec<ScoreTerms>>::new());
        for system in systems {
            let pairs = Matching::all(subset, &system.detections);
            let (evaluation, seconds_per_pair) = (Evaluation::of(subset, system, &pairs), system.seconds_per_pair());
            evaluated.push(Evaluated { name: system.name.clone(), evaluation, seconds_per_pair });
            terms.push(pairs.iter().map(|pair| pair.terms(measure)).collect());
        }

        let mut samples =
            Vec::from_iter(categories(subset).iter().map(|&(name, _)| sample(subset, Some(name), &terms)));
        // A category that holds everything would be tested twice, and make the correction stricter for nothing.
        let all_pairs = sample(subset, None, &terms);
        let same_as_all = samples.iter().position(|sample| *sample == all_pairs);
        samples.extend(same_as_all.is_none().then(|| all_pairs.clone()));
        let (mut groups, permutations) = test_family(&samples, Figure::Plagdet);
        groups.extend(same_as_all.map(|place| groups[place].clone()));
        Ok(Self {
            measure,
            permutations,
            unit: unit_name(subset),
            systems: evaluated,
            groups,
            all_pairs,
            breakdowns: Vec::new(),
        })
    }

    /// Adds the comparison on the groups of cases, for each item of `by`.
    pub fn by(self, subset: &Subset, systems: &[System], by: &[By]) -> Result<Self, GroupingError> {
        Ok(Self { breakdowns: Breakdown::each(subset, systems, by, self.measure)?, ..self })
    }

    pub fn render(&self, format: Format) -> String {
        self.render_with(format, Layout::default())
    }

    /// `layout` applies to the formats for people.
    pub fn render_with(&self, format: Format, layout: Layout) -> String {
        match format {
            Format::Json => format!("{:#}\n", self.to_json()),
            Format::Csv => self.csv_table().render(format),
            Format::Table | Format::Markdown | Format::Latex => self.render_tables(format, layout),
        }
    }

    fn rows(&self) -> Vec<ComparisonRow<'_>> {
        let categories = self.systems[0].evaluation.rows().map(|(category, _)| category);
        let mut rows = Vec::from_iter(categories.zip(&self.groups).map(|(category, group)| ComparisonRow {
            category,
            group,
            scores: vec![],
        }));
        for system in &self.systems {
            rows.iter_mut().zip(system.evaluation.rows()).for_each(|(row, (_, scores))| row.scores.push(scores));
        }
        rows
    }

    fn name(&self, system: usize) -> &str {
        &self.systems[system].name
    }

    /// Why the system's scores do not stand on a level with the others'.
    fn caveat(&self, system: usize) -> Option<String> {
        let is_given = |system: &Evaluated| system.evaluation.signature.was_given_sources();
        let own = &self.systems[system];
        let incomplete = (!own.evaluation.signature.is_complete()).then_some("INCOMPLETE");
        let given = (is_given(own) && !self.systems.iter().all(is_given)).then_some("GIVEN THE TRUE PAIRS");
        Some(Vec::from_iter(incomplete.into_iter().chain(given)).join(", ")).filter(|caveat| !caveat.is_empty())
    }
}

/// The units of one category, or all of them. `terms` has each system's terms for each entry.
fn sample(subset: &Subset, category: Option<&str>, terms: &[Vec<ScoreTerms>]) -> GroupResults {
    let is_in = |categories: &[String]| category.is_none_or(|name| categories.iter().any(|own| own == name));
    let mut members = Vec::new();
    for unit in units(subset) {
        let places = Vec::from_iter(unit.places.filter(|&place| is_in(&subset.entries[place].categories)));
        members.extend((is_in(unit.categories) || !places.is_empty()).then_some(places));
    }
    let by_unit = |pairs: &Vec<ScoreTerms>| members.iter().map(|unit| unit.iter().map(|&at| pairs[at]).sum()).collect();
    // The scores are summed pair by pair, so that they equal those of an evaluation to the last digit.
    let scores = |pairs: &Vec<ScoreTerms>| members.iter().flatten().map(|&at| pairs[at]).sum::<ScoreTerms>().scores();
    GroupResults { scores: terms.iter().map(scores).collect(), terms: terms.iter().map(by_unit).collect() }
}
