//! The end of a run: its scores, what it lacks, and its exit status.

use std::process::ExitCode;

use anyhow::bail;
use plagbench_coordinator::{Outcome, RunFolder};
use plagbench_corpora::Repairs;
use plagbench_corpora::run::{DETECTIONS_FOLDER, SCORES_FILE};
use plagbench_evaluator::{Format, Signature, System};

use crate::cmd::flags::corpus as corpus_flags;
use crate::cmd::output;

/// The rest are in `pairs.csv`.
const MOST_NAMED: usize = 20;

/// Writes `scores.csv` and prints the scores.
pub fn conclude(folder: &RunFolder, outcomes: &[Option<Outcome>], format: Format) -> anyhow::Result<ExitCode> {
    let plan = folder.plan();
    let repairs = repairs_of(folder, outcomes)?;
    if plan.subset.entries.is_empty() {
        output::log("this shard has no pairs");
    } else if plan.subset.has_truth() {
        let signature =
            Signature::of_run(&plan.subset, &plan.manifest(0), outcomes.iter().map(Outcome::status).collect());
        let detections: Vec<_> = outcomes.iter().map(|outcome| Outcome::detections(outcome).to_vec()).collect();
        let evaluation = System { signature, notes: repairs.notes(), ..System::new("", &plan.subset, detections) }
            .evaluate(&plan.subset)?;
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

/// Tells what was mended in a command's output. If that leaves nothing to score, every pair is set aside.
fn repairs_of(folder: &RunFolder, outcomes: &[Option<Outcome>]) -> anyhow::Result<Repairs> {
    let (mut repairs, mut kept, mut printed) = (Repairs::default(), 0, None);
    for (entry, outcome) in std::iter::zip(&folder.plan().subset.entries, outcomes) {
        let Some(found) = outcome.as_ref().and_then(Outcome::found) else { continue };
        repairs.add_counts(&found.repairs, &entry.pair);
        kept += found.detections.len();
        if printed.is_none() && !found.output.is_empty() {
            printed = Some(format!("with no file for `{}`, its output ends:\n{}", entry.pair, found.output));
        }
    }
    let is_over = !outcomes.is_empty() && !outcomes.contains(&None);
    if let Some(cause) = repairs.misfit(kept, outcomes.len()).filter(|_| is_over) {
        let error = format!("the detector's output cannot be scored: {cause}");
        // Every row of `pairs.csv` gets it, so it is kept short.
        folder.set_all_aside(error.lines().next().unwrap_or_default())?;
        bail!("{error}{}", printed.map(|printed| format!("\n{printed}")).unwrap_or_default());
    }
    corpus_flags::log_notes(&Vec::from_iter(repairs.notes().into_iter().chain(printed)));
    Ok(repairs)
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
