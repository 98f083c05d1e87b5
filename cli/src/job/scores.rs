//! The end of a run: its scores, what it lacks, and its exit status.

use std::collections::BTreeMap;
use std::process::ExitCode;

use anyhow::bail;
use plagbench_coordinator::{Outcome, RunFolder};
use plagbench_corpora::detections::Repair;
use plagbench_corpora::run::{DETECTIONS_FOLDER, SCORES_FILE};
use plagbench_evaluator::{Evaluation, Format, Signature};

use crate::output;

/// The rest are in `pairs.csv`.
const MOST_NAMED: usize = 20;

/// Writes `scores.csv` and prints the scores.
pub fn conclude(folder: &RunFolder, outcomes: &[Option<Outcome>], format: Format) -> anyhow::Result<ExitCode> {
    let plan = folder.plan();
    let mut repairs: BTreeMap<&str, u64> = BTreeMap::new();
    for (repair, count) in outcomes.iter().flatten().filter_map(Outcome::found).flat_map(|found| &found.repairs) {
        *repairs.entry(repair).or_default() += count;
    }
    // Silence on every pair is a detector that writes somewhere else, unless these pairs are only a shard.
    if plan.shard.is_none() && repairs.get(&*Repair::MissingFile.to_string()) == Some(&(outcomes.len() as u64)) {
        let error = "the detector wrote no XML file into {out} for any pair";
        folder.set_all_aside(error)?;
        bail!("{error}, so there is nothing to score");
    }
    for (repair, count) in repairs {
        output::log(format_args!("note: {repair}: {count}"));
    }

    if plan.subset.entries.is_empty() {
        output::log("this shard has no pairs");
    } else if plan.subset.has_truth() {
        let signature =
            Signature::of_run(&plan.subset, &plan.manifest(0), outcomes.iter().map(Outcome::status).collect());
        let detections: Vec<_> = outcomes.iter().map(|outcome| Outcome::detections(outcome).to_vec()).collect();
        let evaluation = Evaluation::new(&plan.subset, &detections, signature)?;
        folder.write(SCORES_FILE, evaluation.render(Format::Csv).as_bytes())?;
        output::print(&if format == Format::Table {
            evaluation.summary().render(format)
        } else {
            evaluation.render(format)
        })?;
    } else {
        let detections = folder.path().join(DETECTIONS_FOLDER);
        output::log(format_args!(
            "the corpus has no truth, so there are no scores; the detections are in {}",
            detections.display()
        ));
    }
    Ok(exit_status(folder, outcomes))
}

/// Names the pairs that were set aside, and counts those not reached. Either makes the job a failure.
pub fn exit_status(folder: &RunFolder, outcomes: &[Option<Outcome>]) -> ExitCode {
    let plan = folder.plan();
    let set_aside = plan.tasks().zip(outcomes).filter_map(|(task, outcome)| Some((task, outcome.as_ref()?.error()?)));
    for (task, error) in set_aside.clone().take(MOST_NAMED) {
        output::log(format_args!("set aside {}: {error}", plan.entry(task).pair));
    }
    let (failed, pending) = (set_aside.count(), outcomes.iter().filter(|outcome| outcome.is_none()).count());
    if failed + pending == 0 {
        return ExitCode::SUCCESS;
    }
    output::log(format_args!(
        "incomplete: of {} pairs, {failed} were set aside and {pending} not reached; to go on, repeat the run with --out {}",
        outcomes.len(),
        folder.path().display()
    ));
    ExitCode::FAILURE
}
