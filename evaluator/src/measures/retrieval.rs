//! How many of the true sources a search handed to the aligner.

use serde::Serialize;

use super::Matching;

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Retrieval {
    /// The pairs that the search chose.
    pub candidates: u64,
    /// The pairs with at least one case.
    pub true_pairs: u64,
    /// The true pairs among the candidates.
    pub retrieved: u64,
    /// The share of the true pairs that were retrieved. It is absent where there are none.
    pub recall: Option<f64>,
}

impl Retrieval {
    /// Each pair comes with whether the search chose it.
    pub(crate) fn of<'a>(pairs: impl Iterator<Item = (&'a Matching<'a>, bool)>) -> Self {
        let (mut candidates, mut true_pairs, mut retrieved) = (0, 0, 0);
        for (pair, is_candidate) in pairs {
            candidates += u64::from(is_candidate);
            true_pairs += u64::from(!pair.cases.is_empty());
            retrieved += u64::from(is_candidate && !pair.cases.is_empty());
        }
        Self {
            candidates,
            true_pairs,
            retrieved,
            recall: (true_pairs > 0).then(|| retrieved as f64 / true_pairs as f64),
        }
    }
}
