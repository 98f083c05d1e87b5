//! What a run is to compute. The JSON form is part of the run folder's format.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Display;

use plagbench_corpora::run::{Detector, FORMAT_VERSION, Manifest, Shard};
use plagbench_corpora::{Entry, Subset};
use serde::{Deserialize, Serialize};

use crate::TaskId;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Detectors {
    Run(Detector),
    /// The settings of a grid, which write no detection files.
    Grid(Vec<Detector>),
}

impl Detectors {
    pub fn as_slice(&self) -> &[Detector] {
        match self {
            Self::Run(detector) => std::slice::from_ref(detector),
            Self::Grid(detectors) => detectors,
        }
    }
}

/// Holds the truth too, so that shards can be merged and scored without the corpus.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Plan {
    pub program_version: String,
    pub detectors: Detectors,
    pub shard: Option<Shard>,
    /// Its digest is that of the whole selection; its entries are the shard's.
    pub subset: Subset,
}

impl Plan {
    pub fn new(detectors: Detectors, mut subset: Subset, shard: Option<Shard>) -> Self {
        if let Some(shard) = shard {
            subset.entries = shard.take(subset.entries);
        }
        Self { program_version: plagbench_proto::VERSION.to_owned(), detectors, shard, subset }
    }

    pub fn task_count(&self) -> usize {
        self.subset.entries.len() * self.detectors.as_slice().len()
    }

    pub fn tasks(&self) -> impl Iterator<Item = TaskId> + Clone + use<> {
        (0..self.task_count() as u32).map(TaskId)
    }

    /// The tasks of the detector with this index, in the order of the entries.
    pub fn tasks_of(&self, detector: usize) -> impl Iterator<Item = TaskId> + use<> {
        self.tasks().skip(detector).step_by(self.detectors.as_slice().len())
    }

    pub fn entry(&self, task: TaskId) -> &Entry {
        &self.subset.entries[task.index() / self.detectors.as_slice().len()]
    }

    pub fn detector_index(&self, task: TaskId) -> usize {
        task.index() % self.detectors.as_slice().len()
    }

    /// The task's characters, which stand for its cost. Never 0.
    pub fn size(&self, task: TaskId) -> u64 {
        let entry = self.entry(task);
        entry.susp_chars + entry.src_chars + 1
    }

    pub fn is_grid(&self) -> bool {
        matches!(self.detectors, Detectors::Grid(_))
    }

    /// What `run.json` holds for a run of the detector with this index.
    pub fn manifest(&self, detector: usize) -> Manifest {
        Manifest {
            format_version: FORMAT_VERSION,
            program_version: self.program_version.clone(),
            corpus_digest: self.subset.digest.clone(),
            selection: self.subset.selection.clone(),
            shard: self.shard,
            detector: self.detectors.as_slice()[detector].clone(),
        }
    }

    /// Each way in which `self`, "there", is not the run `other`, "here".
    pub(crate) fn differences(&self, other: &Self) -> Vec<String> {
        let shard = |plan: &Self| or_none(plan.shard);
        let mut differences = self.differences_but_shard(other);
        differences.extend(difference("shard", shard(self), shard(other)));
        differences
    }

    pub(crate) fn differences_but_shard(&self, other: &Self) -> Vec<String> {
        let (there, here) = (&self.subset, &other.subset);
        let mut differences = Vec::from_iter(difference("version", &self.program_version, &other.program_version));
        // The digest follows the selection, so it says something new only where that is the same.
        match difference("selection", &there.selection, &here.selection) {
            Some(selection) => differences.push(selection),
            None => differences.extend(difference("corpus", &there.digest, &here.digest)),
        }
        match (&self.detectors, &other.detectors) {
            (Detectors::Run(there), Detectors::Run(here)) => differences.extend(detector_differences(there, here)),
            (Detectors::Grid(there), Detectors::Grid(here)) if there.len() == here.len() => {
                let first = std::iter::zip(there, here).find(|(there, here)| there != here);
                differences.extend(first.into_iter().flat_map(|(there, here)| detector_differences(there, here)));
            }
            (there, here) => differences.extend(difference("kind of run", kind(there), kind(here))),
        }
        differences
    }
}

fn detector_differences(there: &Detector, here: &Detector) -> Vec<String> {
    let mut differences = Vec::from_iter(difference("seed", there.seed, here.seed));
    if let Some(method) = difference("method", &there.method, &here.method) {
        differences.push(method);
        return differences;
    }
    differences.extend(difference("command", or_none(there.command.as_ref()), or_none(here.command.as_ref())));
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

fn difference<T: PartialEq + Display>(what: &str, there: T, here: T) -> Option<String> {
    (there != here).then(|| format!("its {what} is {there}, not {here}"))
}
