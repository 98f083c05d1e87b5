//! The units that are resampled, and on which two systems' detections are swapped.
//!
//! A unit is a pair where the pairs are given. Where systems choose their own pairs, only the suspicious documents are
//! the same for all of them, so a unit is a suspicious document with all its pairs.

use std::ops::Range;

use plagbench_corpora::Subset;

pub(crate) struct ResampledUnit<'a> {
    /// The places of its entries. A suspicious document may have none.
    pub places: Range<usize>,
    pub categories: &'a [String],
}

pub(crate) fn units(subset: &Subset) -> Vec<ResampledUnit<'_>> {
    let entries = &subset.entries;
    let Some(documents) = &subset.documents else {
        return (0..entries.len())
            .map(|at| ResampledUnit { places: at..at + 1, categories: &entries[at].categories })
            .collect();
    };
    let places = |name: &str| {
        entries.partition_point(|entry| *entry.pair.susp < *name)
            ..entries.partition_point(|entry| *entry.pair.susp <= *name)
    };
    documents
        .suspicious
        .iter()
        .map(|susp| ResampledUnit { places: places(&susp.name), categories: &susp.categories })
        .collect()
}

pub(crate) fn unit_name(subset: &Subset) -> &'static str {
    if subset.documents.is_some() { "suspicious documents" } else { "pairs" }
}
