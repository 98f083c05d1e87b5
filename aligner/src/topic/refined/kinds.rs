//! The three ways in which a chain can reuse its source, and what each move costs in them.
//!
//! Costs are in nats. They were tuned on the training corpora, as were all constants of this method.

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum ReuseKind {
    Copy,
    Paraphrase,
    Summary,
}

pub(super) struct Costs {
    pub kind: ReuseKind,
    /// The cost of starting a chain.
    pub open: f32,
    /// The costs of a function word, and of a content word, that gets no link.
    pub miss: [f32; 2],
    /// How much of such a word's affinity to the source is given back.
    pub affinity: f32,
    /// The cost of a step to the source's very next word.
    pub next: f32,
    /// The cost of a step to a word nearby, beside the logarithm of how far off it is.
    pub near: f32,
    /// The cost of a step to anywhere, beside the logarithm of the source's length.
    pub jump: f32,
    /// The cost of going on past a blank line.
    pub paragraph: f32,
}

const NEVER: f32 = f32::INFINITY;

#[rustfmt::skip]
pub(super) const KINDS: [Costs; 3] = [
    Costs { kind: ReuseKind::Copy,
        open: 20.0, miss: [3.0, 3.0],  affinity: 0.0, next: 1.0, near: 6.0, jump: NEVER, paragraph: 0.0 },
    Costs { kind: ReuseKind::Paraphrase,
        open: 15.0, miss: [1.0, 0.8],  affinity: 0.0, next: 1.7, near: 2.7, jump: NEVER, paragraph: 0.0 },
    Costs { kind: ReuseKind::Summary,
        open: 15.0, miss: [0.35, 1.0], affinity: 1.0, next: 2.0, near: 2.7, jump: 1.5,   paragraph: 14.0 },
];
