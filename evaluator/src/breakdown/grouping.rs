//! Sorts cases into groups by their length, by the value of an attribute, or by several of these together.

use std::collections::{BTreeMap, BTreeSet};
use std::convert::Infallible;
use std::fmt;
use std::str::FromStr;

use plagbench_corpora::{Case, Subset};

const LENGTH: &str = "length";
/// They are fixed, so that a range means the same on every corpus.
const LENGTH_BOUNDS: [f64; 5] = [200.0, 500.0, 1000.0, 2000.0, 5000.0];

/// An attribute with more distinct numbers than this is a measurement, and is cut into [`RANGES`] ranges.
const MOST_NUMBERS: usize = 50;
const RANGES: usize = 5;
/// The work of the tests grows with the square of the number of groups.
const MOST_VALUES: usize = 200;

/// What cases are grouped by.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum By {
    /// A case's characters in the suspicious text.
    Length,
    /// One attribute's name, or several with commas between them.
    Attribute(String),
}

impl FromStr for By {
    type Err = Infallible;

    fn from_str(name: &str) -> Result<Self, Infallible> {
        Ok(if name == LENGTH { Self::Length } else { Self::Attribute(name.to_owned()) })
    }
}

impl fmt::Display for By {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Length => LENGTH,
            Self::Attribute(name) => name,
        })
    }
}

impl By {
    /// Checks that the cases of `subset` can be grouped in this way.
    pub fn check(&self, subset: &Subset) -> Result<(), GroupingError> {
        Grouping::new(subset, self).map(drop)
    }

    /// `None` where the case lacks the attribute.
    fn value<'a>(&self, case: &'a Case) -> Option<&'a str> {
        let Self::Attribute(name) = self else { return None };
        case.attributes.get(name).map(String::as_str).filter(|value| !value.is_empty())
    }

    fn number(&self, case: &Case) -> Option<f64> {
        match self {
            Self::Length => Some(case.passage.susp.length as f64),
            Self::Attribute(_) => number(self.value(case)?),
        }
    }
}

/// Why cases cannot be grouped.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum GroupingError {
    #[error("no selected case has the attribute `{name}`; the cases can be grouped by: {}", known.join(", "))]
    UnknownAttribute { name: String, known: Vec<String> },
    #[error("the attribute `{name}` has {count} values, and the limit for a breakdown is {MOST_VALUES}")]
    TooManyValues { name: String, count: usize },
}

pub(crate) struct Grouping {
    by: By,
    rule: Rule,
    /// The groups' names, in the order in which they are shown. The last group has the cases without a value.
    pub labels: Vec<String>,
}

enum Rule {
    /// Each value's group.
    Values(BTreeMap<String, usize>),
    /// The least number of each range but the first.
    Ranges(Vec<f64>),
    /// Several groupings, and in their order each combination of their groups that has a case.
    Together(Vec<Grouping>, Vec<Vec<usize>>),
}

impl Grouping {
    pub fn new(subset: &Subset, by: &By) -> Result<Self, GroupingError> {
        let rule = match by {
            By::Length => Rule::Ranges(LENGTH_BOUNDS.into()),
            By::Attribute(names) if names.contains(',') && !attribute_names(subset).contains(&**names) => {
                rule_for_several(subset, names)?
            }
            By::Attribute(_) => rule_for_attribute(subset, by)?,
        };
        let mut labels = match &rule {
            Rule::Values(groups) => {
                let mut values = Vec::from_iter(groups.keys().cloned());
                values.sort_by_key(|value| groups[value]);
                values
            }
            Rule::Ranges(bounds) => {
                let between = bounds.windows(2).map(|ends| format!("[{}, {})", ends[0], ends[1]));
                let (first, last) = (format!("<{}", bounds[0]), format!(">={}", bounds[bounds.len() - 1]));
                [first].into_iter().chain(between).chain([last]).collect()
            }
            Rule::Together(parts, combinations) => {
                let label = |groups: &Vec<usize>| {
                    Vec::from_iter(parts.iter().zip(groups).map(|(part, &group)| &*part.labels[group])).join(", ")
                };
                combinations.iter().map(label).collect()
            }
        };
        let mut without_value = "(none)".to_owned();
        while labels.contains(&without_value) {
            without_value = format!("({without_value})");
        }
        labels.push(without_value);
        Ok(Self { by: by.clone(), rule, labels })
    }

    /// The place of the case's group in [`Self::labels`].
    pub fn group_of(&self, case: &Case) -> usize {
        let group = match &self.rule {
            Rule::Values(groups) => self.by.value(case).and_then(|value| groups.get(value).copied()),
            Rule::Ranges(bounds) => self.by.number(case).map(|number| bounds.partition_point(|&bound| bound <= number)),
            Rule::Together(parts, combinations) => combinations.binary_search(&groups_of(parts, case)).ok(),
        };
        group.unwrap_or(self.labels.len() - 1)
    }
}

/// The names of the attributes that any selected case has.
pub(crate) fn attribute_names(subset: &Subset) -> BTreeSet<&str> {
    let mut names = BTreeSet::new();
    names.extend(cases(subset).flat_map(|case| case.attributes.keys()).map(String::as_str));
    names
}

fn rule_for_attribute(subset: &Subset, by: &By) -> Result<Rule, GroupingError> {
    let (name, mut known) = (by.to_string(), attribute_names(subset));
    if !known.contains(name.as_str()) {
        known.insert(LENGTH);
        return Err(GroupingError::UnknownAttribute { name, known: known.into_iter().map(str::to_owned).collect() });
    }
    let mut values = Vec::from_iter(BTreeSet::from_iter(cases(subset).filter_map(|case| by.value(case))));
    if values.iter().all(|value| number(value).is_some()) {
        if values.len() > MOST_NUMBERS {
            return Ok(Rule::Ranges(quantiles(cases(subset).filter_map(|case| by.number(case)).collect())));
        }
        values.sort_by(|a, b| number(a).partial_cmp(&number(b)).expect("the numbers are finite"));
    }
    if values.len() > MOST_VALUES {
        return Err(GroupingError::TooManyValues { name, count: values.len() });
    }
    Ok(Rule::Values(values.into_iter().map(str::to_owned).zip(0..).collect()))
}

fn rule_for_several(subset: &Subset, names: &str) -> Result<Rule, GroupingError> {
    let part = |name: &str| Grouping::new(subset, &name.trim().parse().unwrap_or_else(|never| match never {}));
    let parts: Vec<Grouping> = names.split(',').map(part).collect::<Result<_, _>>()?;
    let combinations = BTreeSet::from_iter(cases(subset).map(|case| groups_of(&parts, case)));
    if combinations.len() > MOST_VALUES {
        return Err(GroupingError::TooManyValues { name: names.to_owned(), count: combinations.len() });
    }
    Ok(Rule::Together(parts, combinations.into_iter().collect()))
}

fn groups_of(parts: &[Grouping], case: &Case) -> Vec<usize> {
    parts.iter().map(|part| part.group_of(case)).collect()
}

/// The bounds of ranges with about equally many of `numbers`, rounded to four significant digits for the labels' sake.
fn quantiles(mut numbers: Vec<f64>) -> Vec<f64> {
    numbers.sort_unstable_by(f64::total_cmp);
    let rounded = |exact: f64| number(&format!("{exact:.3e}")).unwrap_or(exact);
    let mut bounds = Vec::from_iter((1..RANGES).map(|range| rounded(numbers[range * numbers.len() / RANGES])));
    bounds.dedup();
    bounds
}

fn cases(subset: &Subset) -> impl Iterator<Item = &Case> {
    subset.entries.iter().flat_map(|entry| &entry.cases)
}

fn number(value: &str) -> Option<f64> {
    value.trim().parse().ok().filter(|number: &f64| number.is_finite())
}
