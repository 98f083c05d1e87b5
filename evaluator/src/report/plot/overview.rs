//! The plots of an experiment: its table, and each corpus's groups of cases.

use super::intervals::{self, PlottedEstimate, RowGroup};
use super::{Plot, PlotPlace, Plots, figure_name, safe};
use crate::Overview;
use crate::comparison::{CellScore, CorpusOutcomes};

impl Overview {
    pub fn plots(&self) -> Vec<Plot> {
        let mut plots = Plots::new(self.measure);
        let block = |heading: &str, estimate: &dyn Fn(usize) -> Option<PlottedEstimate>| RowGroup {
            heading: heading.to_owned(),
            estimates: (0..self.systems.len()).map(estimate).collect(),
        };
        // A plot has no room to say that a figure is that of an incomplete run, so it leaves the figure out.
        let complete = |corpus: &CorpusOutcomes, estimate: &dyn Fn(usize) -> Option<PlottedEstimate>| {
            block(&corpus.name, &|system| estimate(system).filter(|_| corpus.is_complete(system)))
        };
        let (clean, with_cases): (Vec<_>, Vec<_>) = self.corpora.iter().partition(|corpus| corpus.is_clean());

        let scores = with_cases.iter().map(|corpus| complete(corpus, &|system| corpus.score(system).map(estimate)));
        let mean = (with_cases.len() > 1).then(|| block("mean", &|system| self.mean(system).map(estimate)));
        let share =
            |(flagged, pairs): (f64, u64)| PlottedEstimate { value: flagged / pairs.max(1) as f64, interval: None };
        let alarms = clean.iter().map(|corpus| complete(corpus, &|system| corpus.false_alarms(system).map(share)));
        for (name, blocks) in [
            (figure_name(self.measure, "plagdet"), Vec::from_iter(scores.chain(mean))),
            ("share of pairs with a false alarm".to_owned(), alarms.collect()),
        ] {
            if !blocks.is_empty() {
                let svg = intervals::draw("every corpus", &name, &self.systems, &blocks);
                plots.add(&safe(&name), PlotPlace::Category { figure: None }, svg);
            }
        }
        for CorpusOutcomes { name, comparison, .. } in &self.corpora {
            comparison
                .iter()
                .for_each(|comparison| plots.attributes(&comparison.to_json(), &format!("{}-", safe(name))));
        }
        plots.drawn
    }
}

/// With several seeds, the bar runs from the lowest to the highest.
fn estimate(score: CellScore) -> PlottedEstimate {
    PlottedEstimate {
        value: score.plagdet,
        interval: score.interval.or(score.spread).map(|ends| [ends.low, ends.high]),
    }
}
