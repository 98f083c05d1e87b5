//! Says how a stored run, "there", differs from the one that is asked for, "here".

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Display;

use plagbench_corpora::Selection;
use plagbench_corpora::run::Detector;

use crate::{Detectors, Plan};

/// The differences in the pairs and in the detector's settings. Versions, shards and files are compared apart.
pub(crate) fn of_plans(there: &Plan, here: &Plan) -> Vec<String> {
    of_data(there, here).into_iter().chain(of_settings(there, here)).collect()
}

/// The differences in the detector's settings.
pub(crate) fn of_settings(there: &Plan, here: &Plan) -> Vec<String> {
    let mut differences = Vec::new();
    match (&there.detectors, &here.detectors) {
        (Detectors::Run(_), Detectors::Run(_)) | (Detectors::Grid(_), Detectors::Grid(_))
            if there.setting_count() == here.setting_count() =>
        {
            let mut each = detector_pairs(there, here).map(|(there, here)| of_detectors(there, here));
            differences.extend(each.find(|differences| !differences.is_empty()).unwrap_or_default());
        }
        (there, here) => differences.extend(difference("kind of run", kind(there), kind(here))),
    }
    differences
}

pub(crate) fn of_shards(there: &Plan, here: &Plan) -> Option<String> {
    difference("shard", or_none(there.shard), or_none(here.shard))
}

/// The names of the command's files that have changed. A file that only one side has, such as a new log, is no change.
pub(crate) fn changed_files(there: &Plan, here: &Plan) -> Vec<String> {
    let changed = detector_pairs(there, here).flat_map(|(there, here)| {
        there.files.iter().filter(|&(name, digest)| here.files.get(name).is_some_and(|other| other != digest))
    });
    Vec::from_iter(changed.map(|(name, _)| name.clone()).collect::<BTreeSet<_>>())
}

pub(crate) fn difference<T: PartialEq + Display>(what: &str, there: T, here: T) -> Option<String> {
    (there != here).then(|| format!("its {what} is {there}, not {here}"))
}

fn of_data(there: &Plan, here: &Plan) -> Option<String> {
    let given = |plan: &Plan| plan.search.candidates.map(|digest| (digest, plan.search.top));
    let difference_in_search = match (there.is_search(), here.is_search()) {
        (false, true) => Some("it was given its pairs, and did not search"),
        (true, false) => Some("it searched for its pairs, and was not given them"),
        _ if given(there) != given(here) => Some("its candidates are other ones"),
        _ if there.search.shows_boilerplate != here.search.shows_boilerplate => Some("only one shows boilerplate"),
        _ if there.search.rules != here.search.rules => Some("its groups, dates or excluded text are other ones"),
        _ => None,
    };
    if let Some(difference) = difference_in_search {
        return Some(difference.to_owned());
    }
    // Without a `pairs` file, version 0.1.0 took the true pairs as `all`. The digest tells whether they are the same.
    let is_renamed = there.program_version != here.program_version && there.subset.digest == here.subset.digest;
    let (there, here) = (&there.subset, &here.subset);
    let pairs = if is_renamed { here.selection.pairs } else { there.selection.pairs };
    // The digest follows the selection, so it says something new only where that is the same.
    difference("selection", &Selection { pairs, ..there.selection.clone() }, &here.selection)
        .or_else(|| difference("corpus", &there.digest, &here.digest))
}

fn detector_pairs<'a>(there: &'a Plan, here: &'a Plan) -> impl Iterator<Item = (&'a Detector, &'a Detector)> {
    std::iter::zip(there.detectors.as_slice(), here.detectors.as_slice())
}

fn of_detectors(there: &Detector, here: &Detector) -> Vec<String> {
    let mut differences = Vec::from_iter(difference("seed", there.seed, here.seed));
    if let Some(method) = difference("method", &there.method, &here.method) {
        differences.push(method);
        return differences;
    }
    if there.command_digest != here.command_digest {
        differences.push("its command line is another".to_owned());
    }
    if there.revision != here.revision {
        differences.push(format!("its `{}` is that of another version, which finds other passages", there.method));
        return differences;
    }
    let model = |detector: &Detector| or_none(detector.model_digest.as_ref().map(|digest| format!("{digest:.8}")));
    differences.extend(difference("model", model(there), model(here)));
    let (there, here): (BTreeMap<_, _>, BTreeMap<_, _>) = (there.settings().collect(), here.settings().collect());
    for name in there.keys().chain(here.keys()).collect::<BTreeSet<_>>() {
        differences.extend(difference(&format!("parameter {name}"), or_none(there.get(name)), or_none(here.get(name))));
    }
    differences
}

fn kind(detectors: &Detectors) -> String {
    match detectors {
        Detectors::Run(_) => "one method".to_owned(),
        Detectors::Grid(settings) => format!("a grid of {} settings", settings.len()),
    }
}

fn or_none(value: Option<impl Display>) -> String {
    value.map_or_else(|| "none".to_owned(), |value| value.to_string())
}
