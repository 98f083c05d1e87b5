//! Divides a search into tasks, each a block of suspicious documents against a block of sources, and ranks the result.

use std::collections::HashSet;
use std::ops::Range;

use plagbench_corpora::{self as corpora, DocumentEntry, Side};
use plagbench_proto::{self as proto, task::Work};
use plagbench_search::{Index, MEMORY_PER_BYTE, Partial, Ranking, Statistics};

use crate::documents::RunDocuments;
use crate::error::AtPath;
use crate::journal::Journal;
use crate::remaining_uses::RemainingUses;
use crate::scheduler::{Batching, Task};
use crate::workload::Workload;
use crate::{Error, Stage, TaskId};

/// An empty document counts as this long, so that a block cannot hold more documents than an index.
const LEAST_BYTES: u64 = (Index::MAX_BYTES / Index::MAX_DOCUMENTS) as u64;

/// Scanning costs far more than indexing, so it is the suspicious side that is cut small to keep many workers busy.
const SUSPICIOUS_BLOCK_DIVISOR: u64 = 16;

pub(crate) struct Retrieval<'a> {
    listed: &'a corpora::Documents,
    documents: &'a RunDocuments,
    top: usize,
    /// The size of a block is part of each task's id, so that a run can be resumed with other blocks.
    block_kib: usize,
    /// Each block is a range of places in `listed`.
    suspicious_blocks: Vec<Range<usize>>,
    source_blocks: Vec<Range<usize>>,
}

impl<'a> Retrieval<'a> {
    /// `memory_bytes` is what one task may take on a worker.
    pub fn new(listed: &'a corpora::Documents, documents: &'a RunDocuments, top: usize, memory_bytes: u64) -> Self {
        // A task holds the index of the sources and their texts, and a smaller block of suspicious texts.
        let block_kib = (memory_bytes as usize / (MEMORY_PER_BYTE + 2)).min(Index::MAX_BYTES) >> 10;
        let source_bytes = (block_kib as u64) << 10;
        let source_blocks = divide(&listed.sources, source_bytes);
        let suspicious_blocks = divide(&listed.suspicious, source_bytes / SUSPICIOUS_BLOCK_DIVISOR);
        Self { listed, documents, top, block_kib, suspicious_blocks, source_blocks }
    }

    /// The tasks that `journal` has no result for.
    pub fn workload(&self, journal: &Journal) -> Result<Workload, Error> {
        let done: HashSet<TaskId> = journal.retrieved_tasks()?;
        let (suspicious, sources) = (self.suspicious_ids(), Vec::from_iter(self.source_blocks.iter().map(source_ids)));
        let chars = |blocks: &[Vec<u32>]| -> Vec<u64> {
            blocks.iter().map(|ids| ids.iter().map(|&id| self.documents.chars(id)).sum()).collect()
        };
        let (suspicious_chars, source_chars) = (chars(&suspicious), chars(&sources));
        let mut tasks = Vec::new();
        for (source_block, source_chars) in source_chars.into_iter().enumerate() {
            for (suspicious_block, suspicious_chars) in suspicious_chars.iter().enumerate() {
                let id = self.task(suspicious_block, source_block);
                tasks.push(Task { id, size: source_chars + suspicious_chars + 1, group: source_block as u32 });
            }
        }
        let count = tasks.len();
        tasks.retain(|task| !done.contains(&task.id));

        let (statistics, top) = (self.statistics()?.to_bytes(), self.top as u32);
        let work = move |task: TaskId| {
            let place = task.number() as u32 as usize;
            Work::Retrieval(proto::Retrieval {
                suspicious: suspicious[place / sources.len()].clone(),
                sources: sources[place % sources.len()].clone(),
                top,
                statistics: statistics.clone(),
            })
        };
        Ok(Workload {
            stage: Stage::Retrieval,
            done_before: count - tasks.len(),
            tasks,
            batching: Batching::Fixed { most_tasks: 1, expected_slots: 1 },
            may_give_up: false,
            // The sources are kept, since the candidates among them are aligned next.
            uses: RemainingUses::default(),
            work: Box::new(work),
        })
    }

    /// Each suspicious document's ranking, once `journal` has the result of every task.
    pub fn rank(&self, journal: &Journal) -> Result<Vec<Ranking>, Error> {
        let mut rankings = Vec::new();
        for (suspicious_block, ids) in self.suspicious_ids().into_iter().enumerate() {
            let mut total = Partial::default();
            for source_block in 0..self.source_blocks.len() {
                let bytes = journal.retrieved(self.task(suspicious_block, source_block))?;
                total.merge(Partial::from_bytes(&bytes).at(journal.path())?);
            }
            let mut ranked = total.rank(self.listed.is_one_collection);
            rankings.extend(ids.iter().map(|id| ranked.remove(id).unwrap_or_default()));
        }
        for (susp, ranking) in self.listed.suspicious.iter().zip(&mut rankings) {
            ranking
                .sources
                .retain(|ranked| !self.listed.is_one_document(&susp.name, self.documents.name(ranked.source)));
        }
        Ok(rankings)
    }

    fn task(&self, suspicious_block: usize, source_block: usize) -> TaskId {
        TaskId::new(
            Stage::Retrieval,
            self.block_kib << 32 | (suspicious_block * self.source_blocks.len() + source_block),
        )
    }

    fn suspicious_ids(&self) -> Vec<Vec<u32>> {
        let id = |document: &DocumentEntry| self.documents.id(Side::Susp, &document.name);
        self.suspicious_blocks
            .iter()
            .map(|block| self.listed.suspicious[block.clone()].iter().map(id).collect())
            .collect()
    }

    fn statistics(&self) -> Result<Statistics, Error> {
        let (count, mut fault) = (self.listed.sources.len() as u32, None);
        // The texts are read one at a time, because the sample may be a thousand books.
        let texts =
            Statistics::sample(count).map_while(|id| self.documents.text(id).map_err(|error| fault = Some(error)).ok());
        let statistics = Statistics::new(count, texts);
        fault.map_or(Ok(statistics), Err)
    }
}

fn source_ids(block: &Range<usize>) -> Vec<u32> {
    block.clone().map(|place| place as u32).collect()
}

/// Consecutive blocks of at most `most_bytes`, except that a longer document is a block of its own.
fn divide(documents: &[DocumentEntry], most_bytes: u64) -> Vec<Range<usize>> {
    let (mut blocks, mut filled): (Vec<Range<usize>>, u64) = (Vec::new(), 0);
    for (place, document) in documents.iter().enumerate() {
        let bytes = document.bytes.max(LEAST_BYTES);
        filled += bytes;
        match blocks.last_mut() {
            Some(block) if filled <= most_bytes => block.end = place + 1,
            _ => {
                blocks.push(place..place + 1);
                filled = bytes;
            }
        }
    }
    blocks
}
