//! What `--set` can change: the paper's parameters, with fewer sweeps, and what a passage needs to be kept.

use crate::topic::parameters::{PARAMETERS as PAPER, SWEEPS};
use crate::{Parameter, ParameterKind};

const EVIDENCE: ParameterKind = ParameterKind::Real { min: 0.0, max: 1e9 };

pub(super) const PARAMETERS: [Parameter; 12] = {
    let [window, topics, alpha, beta, _, runs, minsup, same_meaning, differ_meaning] = PAPER;
    let sweeps = Parameter { default: "200", ..SWEEPS };
    [
        window,
        topics,
        alpha,
        beta,
        sweeps,
        runs,
        minsup,
        same_meaning,
        differ_meaning,
        Parameter {
            name: "min_words",
            kind: ParameterKind::Count { min: 1, max: 100_000 },
            default: "25",
            about: "words of the suspicious text in the shortest passage",
        },
        Parameter {
            name: "min_evidence",
            kind: EVIDENCE,
            default: "15",
            about: "nats by which shared words must bear out a passage that the topics align",
        },
        Parameter {
            name: "min_evidence_unaligned",
            kind: EVIDENCE,
            default: "35",
            about: "the same for a passage that the topics do not align",
        },
    ]
};
