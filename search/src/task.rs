//! What a worker is told to do, and how it does that.

use serde::{Deserialize, Serialize};

use crate::excluded::ExcludedText;
use crate::ranking::Index;
use crate::roles::Role;
use crate::seeds::{self, Thresholds};
use crate::statistics::Statistics;
use crate::{DecodeError, parts};

/// The instructions of a task. They are the same for all tasks of a step, but for the blocks of a ranking.
#[derive(Serialize, Deserialize)]
pub(crate) enum Instructions {
    Extract {
        statistics: Statistics,
        excluded: ExcludedText,
        thresholds: Thresholds,
        part_count: usize,
    },
    Join {
        roles: Vec<Role>,
        boilerplate_holders: Option<usize>,
        part_count: usize,
    },
    Weigh {
        roles: Vec<Role>,
        thresholds: Thresholds,
        allowance: Allowance,
    },
    /// The task's texts are the documents, and then so many sources.
    Rank {
        statistics: Statistics,
        excluded: ExcludedText,
        pairing: Pairing,
        sources: usize,
        top: usize,
    },
}

/// How much aligning each document may spend on pairs with only weak evidence.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Allowance {
    pub chars: u64,
    pub mean_source_chars: u64,
}

impl Allowance {
    pub fn weak_sources(self, document: Role) -> usize {
        (self.chars / (u64::from(document.chars) + self.mean_source_chars).max(1)) as usize
    }
}

/// Which texts may be paired.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Pairing {
    pub roles: Vec<Role>,
    pub is_mirrored: bool,
}

impl Pairing {
    /// The document and the source as which these two are aligned, if they may be.
    pub fn pair(&self, document: u32, source: u32) -> Option<(u32, u32)> {
        let may_use = |document: u32, source: u32| self.roles[document as usize].may_use(self.roles[source as usize]);
        match may_use(document, source) {
            true => Some((document, source)),
            false => (self.is_mirrored && may_use(source, document)).then_some((source, document)),
        }
    }
}

/// Carries out the tasks of one search.
#[derive(Default)]
pub struct Runner {
    /// The latest index with the numbers of its sources. Consecutive tasks mostly have the same block.
    index: Option<(Vec<u32>, Index)>,
}

impl Runner {
    /// Gives the task's result. It gets the `texts` and the `inputs` that the task lists, in their order.
    pub fn run(
        &mut self,
        instructions: &[u8],
        texts: &[(u32, impl AsRef<str>)],
        inputs: Vec<Vec<u8>>,
    ) -> Result<Vec<u8>, DecodeError> {
        let latest = self.index.take();
        let numbered = |range: std::ops::Range<usize>| texts[range].iter().map(|(number, text)| (*number, text));
        let result = match postcard::from_bytes(instructions)? {
            Instructions::Extract { statistics, excluded, thresholds, part_count } => {
                let texts = numbered(0..texts.len());
                seeds::extract::extract(texts, &statistics.frequencies(), &excluded, thresholds, part_count)
            }
            Instructions::Join { roles, boilerplate_holders, part_count } => {
                seeds::join::join(inputs, &roles, boilerplate_holders, part_count)?
            }
            Instructions::Weigh { roles, thresholds, allowance } => {
                vec![seeds::chains::weigh(inputs, &roles, thresholds, |role| allowance.weak_sources(role))?]
            }
            Instructions::Rank { statistics, excluded, pairing, sources, top } => {
                let (documents, sources) = (0..texts.len() - sources, texts.len() - sources..texts.len());
                let numbers = Vec::from_iter(numbered(sources.clone()).map(|(number, _)| number));
                let latest = latest.filter(|(indexed, _)| *indexed == numbers);
                let new = || (numbers, Index::new(statistics.frequencies(), numbered(sources)));
                let (_, index) = self.index.insert(latest.unwrap_or_else(new));
                let may_pair = |document, source| pairing.pair(document, source).is_some();
                vec![parts::encode(&index.scan(numbered(documents), &excluded, may_pair, top))]
            }
        };
        Ok(parts::pack(result))
    }
}
