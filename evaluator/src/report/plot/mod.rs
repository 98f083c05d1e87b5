//! A comparison's plots, as self-contained SVG. The page shows and saves these same files.

mod axis;
mod canvas;
mod curves;
mod intervals;
mod overview;

use std::collections::HashSet;

use plagbench_corpora::category_label;
use serde::Serialize;
use serde_json::Value;

use self::curves::Trace;
use self::intervals::{PlottedEstimate, RowGroup};
use crate::{Curve, Measure};

/// How every plot begins, by which it can be told from a user's own file.
pub const PLOT_START: &str = "<!-- plagbench plot -->\n";

/// The characters of a category's or an attribute's name that go into a file name.
const NAME_CHARS: usize = 48;

/// One plot of a report.
#[derive(Clone, Debug, Serialize)]
pub struct Plot {
    /// A file name that is safe on any system, and that no other plot of the report has.
    pub file: String,
    pub svg: String,
    #[serde(flatten)]
    topic: PlotPlace,
}

/// Where the page shows a plot.
#[derive(Clone, Debug, Serialize)]
#[serde(tag = "topic", rename_all = "lowercase")]
enum PlotPlace {
    /// The plot of a clean category has no `figure`, and is shown whichever is chosen.
    Category {
        figure: Option<&'static str>,
    },
    Attribute {
        attribute: String,
    },
    Curve,
}

/// Draws every plot. It reads the JSON of `compare`, as the page's tables do, so both show the same figures.
pub(super) fn draw_all(comparison: &Value, measure: Measure, curves: &[Option<Curve>]) -> Vec<Plot> {
    let mut plots = Plots::new(measure);
    for (category, _) in members(&comparison["categories"]) {
        let file = format!("category-{}", safe(category));
        plots.group(comparison, &file, &category_label(category), |figures| &figures["categories"][category]);
    }
    plots.group(comparison, "all", "all", |figures| &figures["all"]);
    plots.attributes(comparison, "");
    if curves.iter().any(Option::is_some) {
        plots.curves(comparison, curves);
    }
    plots.drawn
}

struct Plots {
    measure: Measure,
    drawn: Vec<Plot>,
    /// The file names so far in lower case, because some file systems ignore case.
    files: HashSet<String>,
}

impl Plots {
    fn new(measure: Measure) -> Self {
        Self { measure, drawn: Vec::new(), files: HashSet::new() }
    }

    /// Draws a category, or all pairs. `pick` finds it in the comparison, and in each system's evaluation.
    fn group(&mut self, comparison: &Value, file: &str, heading: &str, pick: impl Fn(&Value) -> &Value) {
        let (systems, measure) = (labels(comparison), self.measure);
        let counts = Vec::from_iter(items(&comparison["systems"]).map(|system| pick(&system["evaluation"])));
        let mut add = |figure, name: &str, estimates| {
            let svg = intervals::draw(heading, name, &systems, &[RowGroup { heading: heading.to_owned(), estimates }]);
            self.add(&format!("{file}-{}", safe(name)), PlotPlace::Category { figure }, svg);
        };
        if counts[0]["cases"] == 0 {
            let share = |counts: &&Value| number(&counts["false_alarms"]) / number(&counts["clean_pairs"]).max(1.0);
            let estimates = counts.iter().map(|counts| Some(PlottedEstimate { value: share(counts), interval: None }));
            return add(None, "share of pairs with a false alarm", estimates.collect());
        }
        for figure in ["plagdet", "precision", "recall"] {
            add(Some(figure), &figure_name(measure, figure), estimates(pick(comparison), figure));
        }
    }

    /// Draws the groups of each attribute, into files whose names begin with `prefix`.
    fn attributes(&mut self, comparison: &Value, prefix: &str) {
        let systems = labels(comparison);
        for (attribute, groups) in members(&comparison["by"]) {
            let topic = PlotPlace::Attribute { attribute: attribute.clone() };
            let is_defined = |figure: &&str| members(groups).any(|(_, group)| group["scores"][0][figure].is_number());
            for figure in ["recall", "granularity", "precision", "plagdet"].into_iter().filter(is_defined) {
                let block = |(value, group)| RowGroup {
                    heading: format!("{attribute}: {value}"),
                    estimates: estimates(group, figure),
                };
                let (name, blocks) = (figure_name(self.measure, figure), Vec::from_iter(members(groups).map(block)));
                let file = format!("{prefix}by-{}-{}", safe(attribute), safe(&name));
                self.add(&file, topic.clone(), intervals::draw(attribute, &name, &systems, &blocks));
                if let ("recall" | "plagdet", Some(traces)) = (figure, level_traces(&systems, groups, figure)) {
                    let svg = curves::draw(&format!("{name} against {attribute}"), [attribute, &name], &traces);
                    self.add(&format!("{file}-curve"), topic.clone(), svg);
                }
            }
        }
    }

    fn curves(&mut self, comparison: &Value, curves: &[Option<Curve>]) {
        let marked = |[recall, value]: [f64; 2]| vec![(recall, PlottedEstimate { value, interval: None })];
        let trace = |((name, curve), score): ((&String, &Option<Curve>), &Value)| match curve {
            Some(Curve { points: thresholds, best, .. }) => {
                let points =
                    Vec::from_iter(thresholds.iter().map(|point| [point.scores.recall, point.scores.precision]));
                Trace {
                    label: format!("{name}, marked at its best threshold on this corpus"),
                    marked: marked(points[*best]),
                    points,
                }
            }
            None => {
                let marked = marked(["recall", "precision"].map(|figure| number(&score[figure])));
                Trace { label: format!("{name}, which gives no confidences"), points: Vec::new(), marked }
            }
        };
        let (systems, measure) = (labels(comparison), self.measure.name());
        let traces = systems.iter().zip(curves).zip(items(&comparison["all"]["scores"])).map(trace);
        let [across, up] = ["recall", "precision"].map(|figure| format!("{measure} {figure}"));
        let svg = curves::draw(&format!("{up} against recall"), [&across, &up], &Vec::from_iter(traces));
        self.add(&safe(&figure_name(self.measure, "precision-recall")), PlotPlace::Curve, svg);
    }

    fn add(&mut self, stem: &str, topic: PlotPlace, svg: String) {
        let mut names = [format!("{stem}.svg")].into_iter().chain((2..).map(|copy| format!("{stem}-{copy}.svg")));
        let file = names.find(|name| self.files.insert(name.to_lowercase())).expect("the names never run out");
        self.drawn.push(Plot { file, svg: PLOT_START.to_owned() + &svg, topic });
    }
}

/// The plain name of a figure is PAN's official one. Granularity is the same in every variant.
fn figure_name(measure: Measure, figure: &str) -> String {
    if measure == Measure::Macro || figure == "granularity" {
        figure.to_owned()
    } else {
        format!("{} {figure}", measure.name())
    }
}

fn estimates(group: &Value, figure: &str) -> Vec<Option<PlottedEstimate>> {
    items(&group["scores"]).map(|score| Some(estimate(group, score, figure))).collect()
}

fn estimate(group: &Value, score: &Value, figure: &str) -> PlottedEstimate {
    let interval = ["low", "high"].map(|end| number(&score["intervals"][figure][end]));
    // The resamples of a single pair all agree, and prove nothing.
    PlottedEstimate { value: number(&score[figure]), interval: (group["units"] != 1).then_some(interval) }
}

/// The systems' names, with their caveats.
fn labels(comparison: &Value) -> Vec<String> {
    let label = |system: &Value| {
        let name = system["name"].as_str().unwrap_or_default();
        system["caveat"].as_str().map_or_else(|| name.to_owned(), |caveat| format!("{name} ({caveat})"))
    };
    items(&comparison["systems"]).map(label).collect()
}

/// Each system's `figure` against the level. `None` unless the groups are those of two or more numbers.
fn level_traces(systems: &[String], groups: &Value, figure: &str) -> Option<Vec<Trace>> {
    // The group of the cases without a value is in brackets.
    let levels = members(groups).filter(|(label, _)| !label.starts_with("(none"));
    let levels = levels.map(|(label, group)| Some((label.trim().parse().ok().filter(|n: &f64| n.is_finite())?, group)));
    let levels = levels.collect::<Option<Vec<_>>>().filter(|levels| levels.len() > 1)?;
    let trace = |(system, label): (usize, &String)| {
        let at_level = |&(level, group): &(f64, &Value)| (level, estimate(group, &group["scores"][system], figure));
        let marked = Vec::from_iter(levels.iter().map(at_level));
        let points = marked.iter().map(|(level, estimate)| [*level, estimate.value]).collect();
        Trace { label: label.clone(), points, marked }
    };
    Some(systems.iter().enumerate().map(trace).collect())
}

fn safe(name: &str) -> String {
    name.chars().take(NAME_CHARS).map(|c| if c.is_alphanumeric() || c == '_' { c } else { '-' }).collect()
}

fn number(figure: &Value) -> f64 {
    figure.as_f64().expect("the comparison has this figure")
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

fn members(object: &Value) -> impl Iterator<Item = (&String, &Value)> {
    object.as_object().into_iter().flatten()
}
