//! Several systems on several corpora: a comparison for each corpus, and each system's mean over them.

mod records;
mod tables;

use std::ops::Range;

use super::Comparison;
use crate::statistics::{Figure, GroupResults, Interval, Means, ResampledGroup, mean};
use crate::{Counts, Format, Layout, Measure};

/// The result of an experiment.
#[derive(Clone, Debug)]
pub struct Overview {
    pub(crate) measure: Measure,
    pub(crate) systems: Vec<String>,
    pub(crate) corpora: Vec<CorpusOutcomes>,
    /// The places of the systems that have a mean, by which `means` counts them.
    averaged: Vec<usize>,
    means: Means,
}

/// What became of every system on one corpus.
#[derive(Clone, Debug)]
pub struct CorpusOutcomes {
    pub name: String,
    /// It holds every run that could be scored, and is absent if there is none.
    pub comparison: Option<Comparison>,
    /// One for each system.
    pub outcomes: Vec<CellOutcome>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum CellOutcome {
    /// The experiment leaves this system out on this corpus.
    NotRun,
    /// The text says why there is nothing to score.
    Failed(String),
    /// The places of the system's runs in the comparison. It has one for each seed, and the same number on every corpus.
    Scored(Range<usize>),
}

/// A system's figure on one corpus, or its mean.
pub(crate) struct CellScore {
    /// The mean over the seeds.
    pub plagdet: f64,
    pub interval: Option<Interval>,
    /// The lowest and the highest plagdet, where there are several seeds.
    pub spread: Option<Interval>,
    /// The systems over which it has a significant win.
    beaten: Vec<usize>,
}

impl Overview {
    pub fn new(systems: Vec<String>, corpora: Vec<CorpusOutcomes>, measure: Measure) -> Self {
        let counted = Vec::from_iter(corpora.iter().filter(|corpus| !corpus.is_clean()));
        let has_mean = |&system: &usize| !counted.is_empty() && counted.iter().all(|corpus| corpus.is_complete(system));
        let averaged = Vec::from_iter((0..systems.len()).filter(has_mean));
        let sample = |corpus: &&CorpusOutcomes| {
            let GroupResults { scores, terms } = &corpus.comparison.as_ref()?.all_pairs;
            let runs = averaged.iter().flat_map(|&system| corpus.runs(system));
            let (scores, terms) = runs.map(|run| (scores[run], terms[run].clone())).unzip();
            Some(GroupResults { scores, terms })
        };
        let mut end = 0;
        let runs = averaged.iter().map(|&system| {
            let start = end;
            end += counted[0].runs(system).len();
            start..end
        });
        let means = Means::new(&Vec::from_iter(counted.iter().filter_map(sample)), &Vec::from_iter(runs));
        Self { measure, systems, corpora, averaged, means }
    }

    /// Whether every system that was to run has a result for every pair.
    pub fn is_complete(&self) -> bool {
        let is_done = |corpus: &CorpusOutcomes, system| {
            corpus.outcomes[system] == CellOutcome::NotRun || corpus.is_complete(system)
        };
        self.corpora.iter().all(|corpus| (0..self.systems.len()).all(|system| is_done(corpus, system)))
    }

    /// `layout` applies to the formats for people.
    pub fn render_with(&self, format: Format, layout: Layout) -> String {
        match format {
            Format::Json => format!("{:#}\n", self.to_json()),
            Format::Csv => self.csv_table().render(format),
            Format::Table | Format::Markdown | Format::Latex => self.render_tables(format, layout),
        }
    }

    /// `None` for a system that lacks a complete result on some corpus with cases.
    pub(crate) fn mean(&self, system: usize) -> Option<CellScore> {
        let place = self.averaged.binary_search(&system).ok()?;
        let (plagdet, interval) = self.means.estimates[place];
        let wins = self.means.tests.iter().filter(|test| test.ahead == place && test.is_significant());
        let mut beaten = Vec::from_iter(wins.map(|test| self.averaged[test.behind]));
        beaten.sort_unstable();
        Some(CellScore { plagdet, interval: Some(interval), spread: None, beaten })
    }
}

impl CorpusOutcomes {
    fn runs(&self, system: usize) -> Range<usize> {
        if let CellOutcome::Scored(runs) = &self.outcomes[system] { runs.clone() } else { 0..0 }
    }

    /// The counts of one of the comparison's runs on all pairs.
    fn counts(&self, run: usize) -> Option<Counts> {
        Some(self.comparison.as_ref()?.systems[run].evaluation.all.counts)
    }

    /// Without cases, plagdet is 1 or 0, and says less than the false alarms.
    pub(crate) fn is_clean(&self) -> bool {
        self.counts(0).is_some_and(|counts| counts.cases == 0)
    }

    pub(crate) fn is_complete(&self, system: usize) -> bool {
        let has_all = |comparison: &Comparison| {
            self.runs(system).all(|run| comparison.systems[run].evaluation.signature.is_complete())
        };
        !self.runs(system).is_empty() && self.comparison.as_ref().is_some_and(has_all)
    }

    pub(crate) fn caveat(&self, system: usize) -> Option<String> {
        self.runs(system).find_map(|run| self.comparison.as_ref()?.caveat(run))
    }

    /// The comparison on all pairs, if the system is in it.
    fn group(&self, system: usize) -> Option<&ResampledGroup> {
        self.comparison.as_ref().filter(|_| !self.runs(system).is_empty())?.groups.last()
    }

    fn figure(&self, system: usize, figure: Figure) -> Option<f64> {
        let group = self.group(system).filter(|_| !self.is_clean())?;
        Some(mean(self.runs(system).map(|run| figure.of(group.estimates[run].scores))))
    }

    /// The mean number of clean pairs with a detection, and the number of all clean pairs.
    pub(crate) fn false_alarms(&self, system: usize) -> Option<(f64, u64)> {
        let counts = Vec::from_iter(self.runs(system).filter_map(|run| self.counts(run)));
        let clean_pairs = counts.first()?.clean_pairs;
        Some((mean(counts.iter().map(|counts| counts.false_alarms as f64)), clean_pairs))
    }

    pub(crate) fn score(&self, system: usize) -> Option<CellScore> {
        let (plagdet, group, runs) = (self.figure(system, Figure::Plagdet)?, self.group(system)?, self.runs(system));
        let each = || runs.clone().map(|run| group.estimates[run].scores.plagdet);
        let spread = Interval { low: each().fold(f64::INFINITY, f64::min), high: each().fold(0.0, f64::max) };
        let first = group.estimates[runs.start];
        // A win must hold whichever seeds are taken.
        let beats = |&other: &usize| {
            let wins = |run| self.runs(other).all(|theirs| group.beaten_by(run).contains(&theirs));
            !self.runs(other).is_empty() && runs.clone().all(wins)
        };
        Some(CellScore {
            plagdet,
            interval: (runs.len() == 1 && first.units > 1).then(|| first.interval(Figure::Plagdet)),
            spread: (runs.len() > 1).then_some(spread),
            beaten: (0..self.outcomes.len()).filter(beats).collect(),
        })
    }

    fn status(&self, system: usize) -> &'static str {
        match self.outcomes[system] {
            CellOutcome::NotRun => "not run",
            CellOutcome::Failed(_) => "failed",
            CellOutcome::Scored(_) if self.is_complete(system) => "complete",
            CellOutcome::Scored(_) => "incomplete",
        }
    }

    fn error(&self, system: usize) -> Option<&str> {
        if let CellOutcome::Failed(error) = &self.outcomes[system] { Some(error) } else { None }
    }
}
