//! Joins the shards of a run into the folder that an unsharded run would have written.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use plagbench_corpora::Pair;

use crate::results::Rankings;
use crate::run_files::{self, DetectionWriter};
use crate::{Error, Outcome, Plan, Results, RunFolder, TextDigests, differences, recheck};

const MOST_NAMED_SHARDS: usize = 50;

/// Merges `shards` into `out`. Pairs that a shard has not finished stay unfinished.
///
/// Unless the detector `is_nondeterministic`, the shards must agree on their control pairs.
pub fn merge(shards: &[PathBuf], out: &Path, is_nondeterministic: bool) -> Result<RunFolder, Error> {
    let stored: Vec<Results> = shards.iter().map(|shard| RunFolder::read(shard)).collect::<Result<_, _>>()?;
    let runs: Vec<(&Path, &Results)> = shards.iter().map(PathBuf::as_path).zip(&stored).collect();
    let faults = faults(&runs);
    if !faults.is_empty() {
        return Err(Error::Unmergeable(faults));
    }
    if !is_nondeterministic {
        compare_controls(&runs)?;
    }
    let mut whole = join(stored);
    for (task, outcome) in whole.hidden_failures() {
        whole.outcomes[task] = Some(outcome);
    }

    let mut folder = RunFolder::claim(out, whole.plan.clone())?;
    let earlier = &folder.results;
    let differs = |&task: &usize| {
        let is_kept = earlier.pairs == whole.pairs && whole.found(task).is_some();
        earlier.found(task).is_some() && !(is_kept && earlier.detections(task) == whole.detections(task))
    };
    if let Some(task) = (0..earlier.outcomes.len()).find(differs) {
        let difference = format!("its result for `{}` is not that of these shards", earlier.pair(task));
        return Err(Error::OtherRun { folder: out.to_owned(), differences: vec![difference] });
    }
    folder.results = whole;
    folder.rewrite_journal()?;
    run_files::write_summary(out, &folder.results)?;
    DetectionWriter::new(out, &folder.results)?.finish(&folder.results)?;
    Ok(folder)
}

fn join(mut shards: Vec<Results>) -> Results {
    shards.sort_by_key(|shard| shard.plan.shard.map(|shard| shard.index()));
    let mut plan = Plan { shard: None, control_pairs: Vec::new(), ..shards[0].plan.clone() };
    plan.subset.entries = shards.iter().flat_map(|shard| shard.plan.subset.entries.clone()).collect();
    plan.subset.entries.sort_by(|a, b| a.pair.cmp(&b.pair));
    if let Some(documents) = &mut plan.subset.documents {
        let own = by_document(&shards, |shard| Some(&shard.plan.subset.documents.as_ref()?.suspicious));
        documents.suspicious = own.unwrap_or_default();
    }
    let digests = by_document(&shards, |shard| Some(&shard.plan.digests.as_ref()?.suspicious));
    plan.digests = plan.digests.zip(digests).map(|(first, suspicious)| TextDigests { suspicious, ..first });

    let mut whole = Results::new(plan).with_candidates(by_document(&shards, |shard| shard.candidates.as_ref()));
    whole.rankings = shards[0].rankings.as_ref().and_then(|&Rankings { top, .. }| {
        let sources = by_document(&shards, |shard| Some(&shard.rankings.as_ref().filter(|it| it.top == top)?.sources))?;
        Some(Rankings { top, sources })
    });
    whole.details = shards[0].details.clone();
    let mut outcomes = BTreeMap::<Pair, _>::new();
    for shard in shards {
        whole.details.merge(shard.details);
        outcomes.extend(shard.pairs.into_iter().zip(shard.outcomes));
    }
    Results { outcomes: whole.pairs.iter().map(|pair| outcomes.remove(pair).flatten()).collect(), ..whole }
}

/// Joins a `list` that each shard of a search has for its suspicious documents, if all have it.
fn by_document<T: Clone>(shards: &[Results], list: impl Fn(&Results) -> Option<&Vec<T>>) -> Option<Vec<T>> {
    let mut all = BTreeMap::new();
    for shard in shards {
        let names = shard.plan.subset.documents.as_ref()?.suspicious.iter().map(|document| &document.name);
        all.extend(names.zip(list(shard)?));
    }
    Some(all.into_values().cloned().collect())
}

/// Every missing, repeated or mismatched shard.
fn faults(runs: &[(&Path, &Results)]) -> Vec<String> {
    let reference = runs.iter().find_map(|(path, run)| Some((path.display(), &run.plan, run.plan.shard?.count())));
    let Some((first_path, first, count)) = reference else {
        return vec!["none of them is a shard".to_owned()];
    };
    let mut faults = Vec::new();
    let mut holders: BTreeMap<usize, Vec<String>> = BTreeMap::new();
    for (path, run) in runs {
        let (path, plan) = (path.display(), &run.plan);
        match plan.shard {
            None => faults.push(format!("{path} is not a shard")),
            Some(shard) if shard.count() != count => {
                faults.push(format!("{path} is shard {shard}, but {first_path} is one of {count}"));
            }
            Some(shard) => holders.entry(shard.index()).or_default().push(path.to_string()),
        }
        faults.extend(run.edit_during_run.iter().map(|edit| format!("the detector was edited during {path}: {edit}")));
        if !run.has_pairs() && !runs.iter().all(|(_, run)| run.rankings.is_some()) {
            faults.push(format!("{path} has not finished its search"));
        }
        let mut differences = differences::of_plans(plan, first);
        let version = differences::difference("version", &plan.program_version, &first.program_version);
        differences
            .extend(version.map(|version| version + "; repeat the older shard's command to bring it up to date"));
        differences.extend(differences::difference("search's revision", plan.search.revision, first.search.revision));
        let files = differences::changed_files(plan, first).into_iter();
        differences.extend(files.map(|file| format!("it ran with another version of {file}")));
        faults.extend(differences.iter().map(|difference| format!("{path} does not match {first_path}: {difference}")));
    }
    for (index, paths) in holders.iter().filter(|(_, paths)| paths.len() > 1) {
        faults.push(format!("shard {index}/{count} is repeated: {}", paths.join(", ")));
    }
    let missing = (1..=count).filter(|index| !holders.contains_key(index));
    faults.extend(missing.take(MOST_NAMED_SHARDS).map(|index| format!("shard {index}/{count} is missing")));
    if count - holders.len() > MOST_NAMED_SHARDS {
        faults.push(format!("and {} more are missing", count - holders.len() - MOST_NAMED_SHARDS));
    }
    faults
}

fn compare_controls(runs: &[(&Path, &Results)]) -> Result<(), Error> {
    let lacks_controls = |run: &Results| {
        !run.controls.is_empty()
            && run.has_any_result()
            && run.controls.iter().flatten().all(|control| control.found().is_none())
    };
    if let Some((path, _)) = runs.iter().find(|(_, run)| lacks_controls(run)) {
        return Err(Error::NoControls(path.to_path_buf()));
    }
    for (control, pair) in runs[0].1.plan.control_pairs.iter().enumerate() {
        let mut answers = runs
            .iter()
            .filter_map(|&(path, run)| Some((path, run.controls.get(control)?.as_ref().and_then(Outcome::found)?)));
        let Some((first, expected)) = answers.next() else { continue };
        if let Some((other, _)) = answers.find(|(_, found)| !recheck::agree(expected, found)) {
            return Err(Error::ShardsDisagree {
                shards: [first.to_owned(), other.to_owned()],
                pair: pair.documents().map(|(_, name)| name).join(" "),
            });
        }
    }
    Ok(())
}
