//! What a worker is told to do, and how it does that.

use std::ops::Range;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::cache::{SharedIndex, TaskCache};
use crate::excluded::ExcludedText;
use crate::meaning::{self, Encoder};
use crate::ranking::SourceIndex;
use crate::roles::TextRole;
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
        /// Whether a ranking follows, and all tokens fit into memory until then.
        keeps_tokens: bool,
    },
    Join {
        roles: Vec<TextRole>,
        boilerplate_holders: Option<usize>,
        part_count: usize,
    },
    Weigh {
        roles: Vec<TextRole>,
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
    /// Only the sorted `documents` are wanted as such.
    Embed {
        roles: Vec<TextRole>,
        documents: Vec<u32>,
        excluded: ExcludedText,
        cell_count: usize,
    },
    /// So many of the inputs are the sources' windows, and the rest are the documents'.
    Compare {
        pairing: Pairing,
        source_inputs: usize,
    },
}

/// How much aligning each document may spend on pairs with only weak evidence.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Allowance {
    pub chars: u64,
    pub mean_source_chars: u64,
}

impl Allowance {
    pub fn weak_sources(self, document: TextRole) -> usize {
        (self.chars / (u64::from(document.chars) + self.mean_source_chars).max(1)) as usize
    }
}

/// Which texts may be paired.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Pairing {
    pub roles: Vec<TextRole>,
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

/// Why a task has no result.
#[derive(Debug, thiserror::Error)]
pub enum TaskError {
    #[error(transparent)]
    Damaged(#[from] DecodeError),
    #[error("{0}")]
    Model(String),
}

/// Carries out the tasks of one search. Each thread of a worker has a clone, and these share their work.
#[derive(Clone, Default)]
pub struct TaskRunner {
    cache: Arc<TaskCache>,
    /// The latest index is kept, since consecutive tasks mostly have the same block.
    index: Option<Arc<SharedIndex>>,
}

impl TaskRunner {
    /// Frees the memory, once the search is over.
    pub fn clear(&mut self) {
        self.index = None;
        self.cache.clear();
    }

    /// Gives the task's result. It gets the `texts` and the `inputs` that the task lists, in their order.
    ///
    /// `encoder` is called only for a task of a search by meaning.
    pub fn run<'a>(
        &mut self,
        instructions: &[u8],
        texts: &[(u32, impl AsRef<str>)],
        inputs: Vec<Vec<u8>>,
        encoder: impl FnOnce() -> Result<&'a dyn Encoder, String>,
    ) -> Result<Vec<u8>, TaskError> {
        let latest = self.index.take();
        let numbered = |range: Range<usize>| texts[range].iter().map(|(number, text)| (*number, text));
        let cache = &*self.cache;
        let tokens = |range, keep| {
            numbered(range).map(move |(number, text)| (number, cache.tokens(number, text.as_ref(), keep)))
        };
        let result = match postcard::from_bytes(instructions).map_err(DecodeError)? {
            Instructions::Extract { statistics, excluded, thresholds, part_count, keeps_tokens } => {
                let texts = tokens(0..texts.len(), keeps_tokens);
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
                let latest = latest.filter(|latest| latest.0 == numbers);
                let (_, index) = &**self.index.insert(latest.unwrap_or_else(|| cache.index(numbers)));
                let index = index.get_or_init(|| SourceIndex::new(statistics.frequencies(), tokens(sources, false)));
                let may_pair = |document, source| pairing.pair(document, source).is_some();
                vec![parts::encode(&index.scan(tokens(documents, false), &excluded, may_pair, top))]
            }
            Instructions::Embed { roles, documents, excluded, cell_count } => {
                let sides = |text: u32| [roles[text as usize].is_source, documents.binary_search(&text).is_ok()];
                let embed =
                    |encoder| meaning::embed::embed(numbered(0..texts.len()), sides, &excluded, cell_count, encoder);
                encoder().and_then(embed).map_err(TaskError::Model)?
            }
            Instructions::Compare { pairing, source_inputs } => {
                let (sources, documents) = inputs.split_at(source_inputs);
                let may_pair = |document, source| pairing.pair(document, source).is_some();
                vec![meaning::compare::compare(sources, documents, may_pair, encoder().map_err(TaskError::Model)?)?]
            }
        };
        Ok(parts::pack(result))
    }
}
