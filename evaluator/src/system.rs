//! One detector's output on a subset: what every table, plot and report is made from.

use plagbench_corpora::run::{Manifest, Status};
use plagbench_corpora::{Detection, Pair, Resolved, Subset};

use crate::Signature;

#[derive(Clone, Debug)]
pub struct System {
    pub name: String,
    /// One list for each entry of the subset.
    pub detections: Vec<Vec<Detection>>,
    /// One for each entry.
    pub statuses: Vec<Status>,
    /// The wall time in the detector for each entry. It is empty where no time was recorded.
    pub seconds: Vec<f64>,
    pub signature: Signature,
    /// What was mended in the detections.
    pub notes: Vec<String>,
}

impl System {
    /// A system of which only the detections are known. There is one list of them for each entry of `subset`.
    pub fn new(name: impl Into<String>, subset: &Subset, detections: Vec<Vec<Detection>>) -> Self {
        let (statuses, signature) = (vec![Status::Done; detections.len()], Signature::of_external(subset));
        Self { name: name.into(), detections, statuses, seconds: Vec::new(), signature, notes: Vec::new() }
    }

    /// Detections that were laid over `subset`: those of a run, if there is a `manifest`, or anyone else's.
    pub fn of(name: impl Into<String>, subset: &Subset, resolved: Resolved, manifest: Option<&Manifest>) -> Self {
        let Resolved { per_entry, statuses, seconds, repairs } = resolved;
        let plain = Self { seconds, notes: repairs.notes(), ..Self::new(name, subset, per_entry) };
        let Some(manifest) = manifest else { return plain };
        Self { signature: Signature::of_run(subset, manifest, statuses.iter().copied().collect()), statuses, ..plain }
    }

    /// The notes, after a warning if the run is incomplete.
    pub fn all_notes(&self) -> impl Iterator<Item = String> {
        self.signature.warning().into_iter().chain(self.notes.iter().cloned())
    }

    /// The mean wall time in the detector, over the pairs that it finished.
    pub fn seconds_per_pair(&self) -> Option<f64> {
        let done = || self.seconds.iter().zip(&self.statuses).filter(|&(_, &status)| status == Status::Done);
        done().next().map(|_| done().map(|(seconds, _)| seconds).sum::<f64>() / done().count() as f64)
    }

    /// Whether the system looked at the entry at `place`. Only a system that chooses its own pairs passes any over.
    pub(crate) fn is_candidate(&self, place: usize) -> bool {
        self.statuses[place] != Status::NotRetrieved
    }

    /// The same system, laid over `subset` in place of its own sorted `pairs`. It did not retrieve the other entries.
    pub(crate) fn widened(mut self, pairs: &[Pair], subset: &Subset) -> Self {
        let places = Vec::from_iter(subset.entries.iter().map(|entry| pairs.binary_search(&entry.pair).ok()));
        fn widen<T: Clone>(own: &mut Vec<T>, places: &[Option<usize>], absent: T) {
            *own = places.iter().map(|place| place.map_or(&absent, |place| &own[place]).clone()).collect();
        }
        widen(&mut self.detections, &places, Vec::new());
        widen(&mut self.statuses, &places, Status::NotRetrieved);
        if !self.seconds.is_empty() {
            widen(&mut self.seconds, &places, 0.0);
        }
        self
    }
}
