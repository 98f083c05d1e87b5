//! The end of a run: its scores or, for a search without truth, its findings.

use plagbench_coordinator::{Results, RunFolder};
use plagbench_corpora::Resolved;
use plagbench_corpora::run::{FINDINGS_FILE, SCORES_FILE};
use plagbench_evaluator::{Evaluation, Findings, Format, System, mirror};

use super::Error;

pub enum Conclusion {
    Scores(Box<Evaluation>),
    Findings(Box<Findings>),
    /// The corpus lists its pairs and has no truth, so there are only the detections.
    Detections,
    /// The run is an empty shard, or a search that was stopped before it had its candidates.
    Nothing,
}

/// Writes `scores.csv` or `findings.csv`. If nothing of an outside detector's output can be used, every pair is set aside.
pub fn conclude(folder: &mut RunFolder) -> Result<Conclusion, Error> {
    let results = folder.results();
    let mut subset = results.subset();
    let resolved = results.resolved(&subset, 0);
    if let Some(cause) = misfit(results, &resolved) {
        let error = Error::UnusableOutput(cause);
        // Every row of `pairs.csv` gets the error, so it is kept short.
        folder.set_all_aside(error.to_string().lines().next().unwrap_or_default())?;
        return Err(error);
    }
    let document_count = subset.documents.as_ref().map(|documents| documents.suspicious.len());
    if !results.has_pairs() || document_count.unwrap_or(subset.entries.len()) == 0 {
        return Ok(Conclusion::Nothing);
    }
    let mut system = System::of("", &subset, resolved, Some(&results.manifest(0)));
    if subset.has_truth() {
        let evaluation = system.evaluate(&subset)?;
        folder.write(SCORES_FILE, evaluation.render(Format::Csv).as_bytes())?;
        return Ok(Conclusion::Scores(Box::new(evaluation)));
    }
    let Some(document_count) = document_count else { return Ok(Conclusion::Detections) };
    if subset.documents.as_ref().is_some_and(|listed| listed.is_one_collection) && results.details().order_by.is_none()
    {
        system = mirror(subset.to_mut(), system);
    }
    let mut findings = Findings::new(&subset, &system, results.details().clone());
    if let count @ 1.. = results.documents_with_boilerplate() {
        let why = "it is left out as boilerplate, which `plagbench search` shows";
        findings.notes.push(format!("{count} of {document_count} hold text that many sources have; {why}"));
    }
    findings.notes.extend(system.all_notes().chain([format!("signature: {}", system.signature)]));
    folder.write(FINDINGS_FILE, findings.render(Format::Csv).as_bytes())?;
    Ok(Conclusion::Findings(Box::new(findings)))
}

/// Why a finished run's output says more about a slip than about its detector.
fn misfit(results: &Results, resolved: &Resolved) -> Option<String> {
    let found = results.tasks().filter_map(|(pair, outcome)| Some((pair, outcome?.found()?)));
    let kept = found.clone().map(|(_, found)| found.detections.len()).sum();
    let pairs = results.tasks().len();
    // A detector that writes files only for hits may have none in this shard. Its control pairs show that it works.
    if kept == 0 && results.has_control_hits() {
        return None;
    }
    let cause = resolved.repairs.misfit(kept, pairs).filter(|_| pairs > 0 && results.is_finished())?;
    let printed = found.into_iter().find(|(_, found)| !found.output.is_empty());
    let printed =
        printed.map(|(pair, found)| format!("\nwith no file for `{pair}`, its output ends:\n{}", found.output));
    Some(cause + &printed.unwrap_or_default())
}
