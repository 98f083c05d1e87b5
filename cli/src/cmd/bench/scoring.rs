//! Scores an experiment's cells: each corpus's systems are compared as `compare` does it.

use anyhow::{anyhow, ensure};
use plagbench_corpora::Subset;
use plagbench_evaluator::{By, CellOutcome, Comparison, CorpusOutcomes, Measure, Overview, SystemPath};

use super::cells::{Stored, failure};
use super::experiment::{Experiment, ExperimentCorpus};
use crate::Benchmark;

pub fn score(experiment: &Experiment, stored: Vec<Vec<Stored>>, measure: Measure, by: &[By]) -> Overview {
    let of_corpus = |(column, mut cells): (&ExperimentCorpus, Vec<Stored>)| {
        let comparison = compare(column, &cells, measure, by).unwrap_or_else(|_| {
            // Each system is read alone to find those at fault. The others are then compared without them.
            fail_where(&experiment.systems, column, &mut cells, |paths| load(column, paths).map(drop));
            compare(column, &cells, measure, by).unwrap_or_else(|error| {
                fail_where(&experiment.systems, column, &mut cells, |_| Err(anyhow!("{error:#}")));
                None
            })
        });
        let mut runs = 0;
        let outcome = |cell: Stored| match cell {
            Err(error) => CellOutcome::Failed(error),
            Ok(paths) if paths.is_empty() => CellOutcome::NotRun,
            Ok(paths) => {
                runs += paths.len();
                CellOutcome::Scored(runs - paths.len()..runs)
            }
        };
        CorpusOutcomes { name: column.name.clone(), comparison, outcomes: cells.into_iter().map(outcome).collect() }
    };
    Overview::new(experiment.systems.clone(), experiment.corpora.iter().zip(stored).map(of_corpus).collect(), measure)
}

fn fail_where(
    systems: &[String],
    column: &ExperimentCorpus,
    cells: &mut [Stored],
    check: impl Fn(&[SystemPath]) -> anyhow::Result<()>,
) {
    for (system, cell) in systems.iter().zip(cells) {
        if let Some(Err(error)) = cell.as_deref().ok().filter(|paths| !paths.is_empty()).map(&check) {
            *cell = Err(failure(system, column, &error));
        }
    }
}

/// `None` where no system has anything to score.
fn compare(
    column: &ExperimentCorpus,
    cells: &[Stored],
    measure: Measure,
    by: &[By],
) -> anyhow::Result<Option<Comparison>> {
    let paths = Vec::from_iter(cells.iter().flatten().flatten().cloned());
    if paths.is_empty() {
        return Ok(None);
    }
    let benchmark = load(column, &paths)?;
    let by = Vec::from_iter(by.iter().filter(|by| by.check(benchmark.subset()).is_ok()).cloned());
    Ok(Some(benchmark.compare(benchmark.stored(), measure, &by)?))
}

fn load(column: &ExperimentCorpus, paths: &[SystemPath]) -> anyhow::Result<Benchmark> {
    let (_, whole) = column.open()?;
    let benchmark = Benchmark::load(&column.path, paths, column.selection.narrowing(), column.selection.encoding())?;
    // `compare` scores a run of a sample or a shard on its own pairs. Under the corpus's name, that would mislead.
    let size = |subset: &Subset| {
        let cases: usize = subset.entries.iter().map(|entry| entry.cases.len()).sum();
        (cases, subset.documents.as_ref().map_or(subset.entries.len(), |documents| documents.suspicious.len()))
    };
    ensure!(size(benchmark.subset()) == size(&whole), "its detections are those of a run on only a part of the corpus");
    Ok(benchmark)
}
