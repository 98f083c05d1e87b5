//! Cuts a search into tasks.

use std::collections::BTreeSet;
use std::sync::Arc;

use crate::excluded::ExcludedText;
use crate::meaning::{CELL_BYTES, CELLS_PER_WINDOW};
use crate::ranking::{MEMORY_PER_BYTE, SourceIndex};
use crate::roles::TextRole;
use crate::seeds::Thresholds;
use crate::statistics::Statistics;
use crate::task::{Allowance, Instructions, Pairing};
use crate::{boilerplate, parts};

/// The ranking adds candidates only where the smaller side has at most this much text, which keeps its time linear in
/// the larger side.
const MOST_RANKED_BYTES: u64 = 32 << 20;
/// A search spends the aligning of about so many characters on pairs with only weak evidence, whatever its size.
const WEAK_PAIR_CHARS: u64 = 16 << 20;
/// For the candidates, the ranking keeps so many sources that are only similar as wholes.
const SIMILAR_SOURCES: usize = 4;
/// The tasks that read texts get blocks that are this many times smaller than an index, to keep many workers busy.
const SMALL_BLOCK_DIVISOR: u64 = 16;
/// Vectors take many times the memory of their text.
const EMBEDDED_BLOCK_DIVISOR: u64 = 64;
/// An empty text counts as this long, so that a block cannot hold more texts than an index.
const LEAST_BYTES: u64 = (SourceIndex::MAX_BYTES / SourceIndex::MAX_DOCUMENTS) as u64;

/// What a search is to give.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Goal {
    /// Pairs that link all occurrences of each passage.
    Findings,
    /// The same without boilerplate, which a corpus's truth does not mark.
    FindingsToScore,
    /// Up to so many ranked sources for each document.
    Ranking(usize),
}

/// All that decides a search's result, besides the texts.
pub struct SearchRequest {
    /// There is one for each text, of which there are fewer than 2^24.
    pub roles: Vec<TextRole>,
    /// Whether each pair stands for its reverse too, as in one collection that has no dates.
    pub is_mirrored: bool,
    pub excluded: ExcludedText,
    pub goal: Goal,
    /// Whether sources are also looked for by meaning, which needs an [`crate::Encoder`].
    pub by_meaning: bool,
    /// The documents whose results are wanted, sorted. A shard wants only some.
    pub wanted: Vec<u32>,
}

impl SearchRequest {
    /// Asks for the findings of all documents.
    pub fn new(roles: Vec<TextRole>) -> Self {
        let wanted = (0..).zip(&roles).filter(|(_, role)| role.is_document).map(|(number, _)| number).collect();
        Self {
            roles,
            is_mirrored: false,
            excluded: ExcludedText::default(),
            goal: Goal::Findings,
            by_meaning: false,
            wanted,
        }
    }
}

/// The steps of a search. Each needs the results of those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum SearchStep {
    Extract,
    Join,
    Weigh,
    Rank,
    Embed,
    Compare,
}

impl SearchStep {
    pub const ALL: [Self; 6] = [Self::Extract, Self::Join, Self::Weigh, Self::Rank, Self::Embed, Self::Compare];
}

/// What a [`crate::Runner`] needs for one task.
pub struct SearchTask {
    pub instructions: Arc<[u8]>,
    /// The numbers of its texts.
    pub texts: Vec<u32>,
    pub inputs: Vec<TaskInput>,
}

/// One part of the result of an earlier task.
#[derive(Clone, Copy, Debug)]
pub struct TaskInput {
    pub step: SearchStep,
    pub task: usize,
    pub part: usize,
}

pub struct SearchPlan {
    pub(crate) pairing: Pairing,
    statistics: Statistics,
    excluded: ExcludedText,
    pub(crate) goal: Goal,
    pub(crate) wanted: Vec<u32>,
    pub(crate) thresholds: Thresholds,
    pub(crate) allowance: Allowance,
    /// The blocks of all texts from which seeds are extracted.
    text_blocks: Vec<Vec<u32>>,
    /// Into how many parts the seeds are sorted, and the hits.
    pub(crate) part_count: usize,
    pub(crate) document_blocks: Vec<Vec<u32>>,
    source_blocks: Vec<Vec<u32>>,
    /// The documents whose sources are looked for by meaning.
    embedded_documents: Vec<u32>,
    /// The blocks of these documents and of the sources.
    embedded_blocks: Vec<Vec<u32>>,
    /// The places of the blocks whose documents are compared with a cell in one task.
    pub(crate) compared_blocks: Vec<Vec<usize>>,
    pub(crate) cell_count: usize,
}

impl SearchPlan {
    /// `statistics` are those of the sources, and `memory_bytes` is what one task may take.
    pub fn new(request: SearchRequest, statistics: Statistics, memory_bytes: u64) -> Self {
        let SearchRequest { roles, is_mirrored, excluded, goal, by_meaning, wanted } = request;
        // A task holds the index of the sources and their texts, and a smaller block of documents.
        let block_bytes = (memory_bytes / (MEMORY_PER_BYTE as u64 + 2)).clamp(2, SourceIndex::MAX_BYTES as u64);
        let numbers = |is_chosen: fn(&TextRole) -> bool| {
            Vec::from_iter((0..).zip(&roles).filter(|(_, role)| is_chosen(role)).map(|(number, _)| number))
        };
        let (documents, sources) = (numbers(|role| role.is_document), numbers(|role| role.is_source));
        let sum = |numbers: &[u32], size: fn(TextRole) -> u32| -> u64 {
            numbers.iter().map(|&number| u64::from(size(roles[number as usize]))).sum()
        };
        let bytes = |numbers: &[u32]| sum(numbers, |role| role.bytes);
        let is_ranking = matches!(goal, Goal::Ranking(_));
        // Another shard's document may propose a pair that is aligned in reverse, and so belongs to this one.
        let asking = if is_mirrored && !is_ranking { &documents } else { &wanted };
        let ranked =
            if is_ranking || bytes(&documents).min(bytes(&sources)) <= MOST_RANKED_BYTES { &asking[..] } else { &[] };
        let seeded = if is_ranking { Vec::new() } else { numbers(|_| true) };

        let embedded_documents = if by_meaning { asking.clone() } else { Vec::new() };
        let embedded =
            BTreeSet::from_iter(embedded_documents.iter().chain(sources.iter().filter(|_| by_meaning)).copied());
        let embedded_blocks = divide(&Vec::from_iter(embedded), &roles, block_bytes / EMBEDDED_BLOCK_DIVISOR);
        let cell_count = bytes(&sources).div_ceil(CELL_BYTES).max(1) as usize;
        let has_document =
            |&block: &usize| embedded_blocks[block].iter().any(|text| asking.binary_search(text).is_ok());
        let with_documents = Vec::from_iter((0..embedded_blocks.len()).filter(has_document));
        Self {
            thresholds: Thresholds::new(&roles),
            allowance: Allowance {
                chars: WEAK_PAIR_CHARS / documents.len().max(1) as u64,
                mean_source_chars: sum(&sources, |role| role.chars) / sources.len().max(1) as u64,
            },
            text_blocks: divide(&seeded, &roles, block_bytes / SMALL_BLOCK_DIVISOR),
            part_count: (bytes(&seeded) + seeded.len() as u64).div_ceil(block_bytes / 2) as usize,
            document_blocks: divide(ranked, &roles, block_bytes / SMALL_BLOCK_DIVISOR),
            source_blocks: divide(&sources, &roles, block_bytes),
            // With many cells, each has only some of a block's windows.
            compared_blocks: with_documents.chunks(cell_count.div_ceil(CELLS_PER_WINDOW)).map(<[_]>::to_vec).collect(),
            embedded_documents,
            embedded_blocks,
            cell_count,
            pairing: Pairing { roles, is_mirrored },
            statistics,
            excluded,
            goal,
            wanted,
        }
    }

    pub fn task_count(&self, step: SearchStep) -> usize {
        match step {
            SearchStep::Extract => self.text_blocks.len(),
            SearchStep::Join | SearchStep::Weigh => self.part_count,
            SearchStep::Rank => self.source_blocks.len() * self.document_blocks.len(),
            SearchStep::Embed => self.embedded_blocks.len(),
            SearchStep::Compare => self.compared_blocks.len() * self.cell_count,
        }
    }

    /// A function that makes each task of `step` from its number.
    pub fn tasks(self: &Arc<Self>, step: SearchStep) -> impl Fn(usize) -> SearchTask + Send + use<> {
        let search = Arc::clone(self);
        let shared: Option<Arc<[u8]>> = (step != SearchStep::Rank).then(|| self.instructions(step, 0));
        move |number| {
            let parts_of = |step| Vec::from_iter(search.results(step, number));
            let (texts, sources, inputs) = match step {
                SearchStep::Extract => (&search.text_blocks[number][..], &[][..], Vec::new()),
                SearchStep::Join => (&[][..], &[][..], parts_of(SearchStep::Extract)),
                SearchStep::Weigh => (&[][..], &[][..], parts_of(SearchStep::Join)),
                SearchStep::Embed => (&search.embedded_blocks[number][..], &[][..], Vec::new()),
                SearchStep::Compare => {
                    let (blocks, cell) =
                        (&search.compared_blocks[number / search.cell_count], number % search.cell_count);
                    let documents = blocks.iter().map(|&task| TaskInput {
                        step: SearchStep::Embed,
                        task,
                        part: search.cell_count + cell,
                    });
                    (&[][..], &[][..], search.results(SearchStep::Embed, cell).chain(documents).collect())
                }
                SearchStep::Rank => {
                    let blocks = search.document_blocks.len();
                    (
                        &search.document_blocks[number % blocks][..],
                        &search.source_blocks[number / blocks][..],
                        Vec::new(),
                    )
                }
            };
            let instructions = shared.clone().unwrap_or_else(|| search.instructions(step, sources.len()));
            SearchTask { instructions, texts: [texts, sources].concat(), inputs }
        }
    }

    pub(crate) fn top(&self) -> usize {
        if let Goal::Ranking(top) = self.goal { top } else { SIMILAR_SOURCES }
    }

    fn instructions(&self, step: SearchStep, sources: usize) -> Arc<[u8]> {
        let Self { thresholds, allowance, part_count, .. } = *self;
        let (statistics, excluded, roles) = (self.statistics.clone(), self.excluded.clone(), &self.pairing.roles);
        let instructions = match step {
            SearchStep::Extract => {
                let keeps_tokens = part_count <= 2 && !self.document_blocks.is_empty();
                Instructions::Extract { statistics, excluded, thresholds, part_count, keeps_tokens }
            }
            SearchStep::Join => {
                let boilerplate_holders =
                    (self.goal == Goal::FindingsToScore).then(|| boilerplate::fewest_holders(roles));
                Instructions::Join { roles: roles.clone(), boilerplate_holders, part_count }
            }
            SearchStep::Weigh => Instructions::Weigh { roles: roles.clone(), thresholds, allowance },
            SearchStep::Rank => {
                Instructions::Rank { statistics, excluded, pairing: self.pairing.clone(), sources, top: self.top() }
            }
            SearchStep::Embed => {
                let documents = self.embedded_documents.clone();
                Instructions::Embed { roles: roles.clone(), documents, excluded, cell_count: self.cell_count }
            }
            SearchStep::Compare => {
                Instructions::Compare { pairing: self.pairing.clone(), source_inputs: self.embedded_blocks.len() }
            }
        };
        parts::encode(&instructions).into()
    }

    /// One part of the result of each task of `step`.
    pub(crate) fn results(&self, step: SearchStep, part: usize) -> impl Iterator<Item = TaskInput> + use<> {
        (0..self.task_count(step)).map(move |task| TaskInput { step, task, part })
    }
}

/// Consecutive blocks of at most `most_bytes`, except that a longer text is a block of its own.
fn divide(numbers: &[u32], roles: &[TextRole], most_bytes: u64) -> Vec<Vec<u32>> {
    let (mut blocks, mut filled): (Vec<Vec<u32>>, u64) = (Vec::new(), 0);
    for &number in numbers {
        let bytes = u64::from(roles[number as usize].bytes).max(LEAST_BYTES);
        filled += bytes;
        match blocks.last_mut() {
            Some(block) if filled <= most_bytes => block.push(number),
            _ => {
                blocks.push(vec![number]);
                filled = bytes;
            }
        }
    }
    blocks
}
