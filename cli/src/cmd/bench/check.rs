//! Checks an experiment's corpora and detectors before any work, so that no slip shows only after hours.

use std::collections::HashSet;

use anyhow::ensure;
use plagbench_evaluator::{By, GroupingError, NoTruth};

use super::cells::CellRunner;
use super::experiment::{CellPlan, Experiment};
use super::faults::Faults;
use crate::cmd::output::Usage;
use crate::job::Job;

pub fn check(experiment: &Experiment, runner: &CellRunner, by: &[By]) -> Result<(), Usage> {
    let (mut faults, mut checked) = (Faults::default(), HashSet::new());
    let mut groupings = vec![Vec::new(); by.len()];
    for column in &experiment.corpora {
        let opened =
            column.open().and_then(|(_, subset)| if subset.has_truth() { Ok(subset) } else { Err(NoTruth.into()) });
        let subset =
            faults.keep(opened.map_err(|error| (column.line, format!("the corpus `{}`: {error:#}", column.name))));
        by.iter().zip(&mut groupings).for_each(|(by, each)| each.extend(subset.iter().map(|subset| by.check(subset))));
        for (system, cell) in experiment.systems.iter().zip(&column.cells) {
            match cell {
                // A path may lead into a zip.
                CellPlan::Detections { line, path }
                    if !path.exists() && !path.ancestors().any(|outer| outer.is_file()) =>
                {
                    faults.add((*line, format!("the detections of `{system}`: {} does not exist", path.display())));
                }
                CellPlan::Runs { line, keys, .. } => {
                    let mut check = || {
                        let (spec, options) = (keys.detector.spec(), runner.options(column, keys)?);
                        let lists_pairs = subset.as_ref().is_some_and(|subset| subset.documents.is_none());
                        ensure!(
                            keys.candidates.is_none() || !lists_pairs,
                            "`candidates` take the place of a search, and the corpus `{}` gives its pairs",
                            column.name
                        );
                        // Checking a method hashes its model, so that is done once.
                        if checked.insert((system, format!("{spec:?}"))) {
                            Job::new(spec, options)?;
                        }
                        Ok(())
                    };
                    faults.keep(check().map_err(|error| (*line, format!("the system `{system}`: {error:#}"))));
                }
                _ => {}
            }
        }
    }
    faults.into_result(&experiment.file)?;
    // It is enough that one corpus has an attribute.
    for each in groupings {
        let is_known = each.iter().any(Result::is_ok);
        let matters = |error: &GroupingError| !is_known || matches!(error, GroupingError::TooManyValues { .. });
        each.into_iter().filter_map(Result::err).find(matters).map_or(Ok(()), Err)?;
    }
    Ok(())
}
