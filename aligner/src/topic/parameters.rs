//! What `--set` and `--preset` can change in the paper's pipeline.

use super::sampler::MAX_TOPICS;
use crate::{Parameter, ParameterKind, Preset};

const PRIOR: ParameterKind = ParameterKind::Real { min: 1e-6, max: 1000.0 };
const GAP: ParameterKind = ParameterKind::Count { min: 0, max: 100_000 };

pub(super) const SWEEPS: Parameter = Parameter {
    name: "sweeps",
    kind: ParameterKind::Count { min: 1, max: 100_000 },
    default: "2000",
    about: "Gibbs sweeps in each run",
};

pub(super) const PARAMETERS: [Parameter; 9] = [
    Parameter {
        name: "window",
        kind: ParameterKind::Count { min: 1, max: 100 },
        default: "3",
        about: "sentences in the sliding window",
    },
    Parameter {
        name: "topics",
        kind: ParameterKind::Count { min: 1, max: MAX_TOPICS },
        default: "10",
        about: "topics that LDA looks for",
    },
    Parameter { name: "alpha", kind: PRIOR, default: "0.1", about: "Dirichlet prior on a window's topics" },
    Parameter { name: "beta", kind: PRIOR, default: "0.1", about: "Dirichlet prior on a topic's words" },
    SWEEPS,
    Parameter {
        name: "runs",
        kind: ParameterKind::Count { min: 1, max: 100 },
        default: "10",
        about: "independent runs of LDA",
    },
    Parameter {
        name: "minsup",
        kind: ParameterKind::Count { min: 1, max: 100 },
        default: "2",
        about: "runs that must agree for an itemset to be frequent",
    },
    Parameter {
        name: "max_gap_same_meaning",
        kind: GAP,
        default: "3",
        about: "windows of one itemset merge when fewer sentences apart than this",
    },
    Parameter {
        name: "max_gap_differ_meaning",
        kind: GAP,
        default: "40",
        about: "passages of different itemsets merge when fewer sentences apart than this",
    },
];

/// The settings of the paper's section IV.C.
pub(super) const PRESETS: &[Preset] = &[
    Preset { name: "summary", values: &[("topics", "10"), ("minsup", "2")] },
    Preset { name: "cheema", values: &[("topics", "10"), ("minsup", "2")] },
    Preset { name: "alvi", values: &[("topics", "30"), ("minsup", "3")] },
];
