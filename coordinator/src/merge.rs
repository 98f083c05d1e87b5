//! Joins the shards of a run into the folder that an unsharded run would have written.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use plagbench_corpora::Subset;

use crate::journal::Contents;
use crate::{Error, Journal, Outcome, Plan, RunFolder};

/// Merges `shards` into `out`, and gives the outcomes. Pairs that a shard has not finished stay unfinished.
pub fn merge(shards: &[PathBuf], out: &Path) -> Result<(RunFolder, Vec<Option<Outcome>>), Error> {
    let stored: Vec<Contents> = shards.iter().map(|shard| Journal::read(shard)).collect::<Result<_, _>>()?;
    let faults =
        faults(&std::iter::zip(shards, &stored).map(|(path, stored)| (&**path, &stored.plan)).collect::<Vec<_>>());
    if !faults.is_empty() {
        return Err(Error::Unmergeable(faults));
    }
    let first = stored[0].plan.clone();
    let mut pairs: Vec<_> =
        stored.into_iter().flat_map(|shard| shard.plan.subset.entries.into_iter().zip(shard.outcomes)).collect();
    pairs.sort_by(|(a, _), (b, _)| a.pair.cmp(&b.pair));
    let (entries, merged): (Vec<_>, Vec<_>) = pairs.into_iter().unzip();
    let plan = Plan { shard: None, subset: Subset { entries, ..first.subset }, ..first };

    let folder = RunFolder::claim(out, &plan)?;
    let earlier = folder.journal().outcomes()?;
    let differs = |index: &usize| {
        let (there, here) = (&earlier[*index], &merged[*index]);
        Outcome::is_done(there) && (!Outcome::is_done(here) || Outcome::detections(there) != Outcome::detections(here))
    };
    if let Some(index) = (0..merged.len()).find(differs) {
        let difference = format!("its result for `{}` is not that of these shards", plan.subset.entries[index].pair);
        return Err(Error::OtherRun { folder: out.to_owned(), differences: vec![difference] });
    }
    let news = plan.tasks().zip(merged).filter_map(|(task, outcome)| Some((task, outcome?)));
    folder.journal().record(&news.filter(|(task, _)| !Outcome::is_done(&earlier[task.index()])).collect::<Vec<_>>())?;
    let outcomes = folder.journal().outcomes()?;
    folder.restore(&outcomes)?;
    Ok((folder, outcomes))
}

/// Every missing, repeated or mismatched shard.
fn faults(runs: &[(&Path, &Plan)]) -> Vec<String> {
    let reference = runs.iter().find_map(|(path, plan)| Some((path.display(), plan, plan.shard?.count())));
    let Some((first_path, first, count)) = reference else {
        return vec!["none of them was made with --shard".to_owned()];
    };
    let mut faults = Vec::new();
    let mut holders: BTreeMap<usize, Vec<String>> = BTreeMap::new();
    for (path, plan) in runs {
        let path = path.display();
        match plan.shard {
            None => faults.push(format!("{path} is not a shard")),
            Some(shard) if shard.count() != count => {
                faults.push(format!("{path} is shard {shard}, but {first_path} is one of {count}"));
            }
            Some(shard) => holders.entry(shard.index()).or_default().push(path.to_string()),
        }
        let differences = plan.differences_but_shard(first).into_iter();
        faults.extend(differences.map(|difference| format!("{path} does not match {first_path}: {difference}")));
    }
    for (index, paths) in holders.iter().filter(|(_, paths)| paths.len() > 1) {
        faults.push(format!("shard {index}/{count} is repeated: {}", paths.join(", ")));
    }
    const MOST_NAMED: usize = 50;
    let missing = (1..=count).filter(|index| !holders.contains_key(index));
    faults.extend(missing.take(MOST_NAMED).map(|index| format!("shard {index}/{count} is missing")));
    if count - holders.len() > MOST_NAMED {
        faults.push(format!("and {} more are missing", count - holders.len() - MOST_NAMED));
    }
    faults
}
