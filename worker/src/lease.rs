//! A lease's tasks, with their documents at hand.

use std::collections::HashMap;
use std::sync::Arc;

use plagbench_corpora::run::Failure;
use plagbench_proto::{self as proto, task::Work};
use plagbench_search::{Index, Statistics};

use crate::pair::{Document, PairTask};

/// A lease holds pairs, or one retrieval task.
pub(crate) enum Lease {
    Pairs(Vec<PairTask>),
    Retrieval(RetrievalTask),
}

pub(crate) struct RetrievalTask {
    suspicious: Vec<Arc<Document>>,
    sources: Vec<Arc<Document>>,
    top: usize,
    statistics: Vec<u8>,
}

/// The index of a block of sources. Consecutive tasks mostly have the same block.
pub(crate) struct SourceIndex {
    ids: Vec<u32>,
    index: Index,
}

impl Lease {
    /// This is `None` where the coordinator has not sent one of the documents.
    pub fn new(tasks: Vec<proto::Task>, documents: &HashMap<u32, Arc<Document>>) -> Option<Self> {
        let document = |id: u32| documents.get(&id).cloned();
        let mut pairs = Vec::new();
        for task in tasks {
            match task.work? {
                Work::Pair(proto::Pair { setting, susp, src }) => {
                    pairs.push(PairTask { setting: setting as usize, susp: document(susp)?, src: document(src)? });
                }
                Work::Retrieval(proto::Retrieval { suspicious, sources, top, statistics }) => {
                    let all = |ids: Vec<u32>| ids.into_iter().map(document).collect::<Option<Vec<_>>>();
                    let (suspicious, sources) = (all(suspicious)?, all(sources)?);
                    return Some(Self::Retrieval(RetrievalTask { suspicious, sources, top: top as usize, statistics }));
                }
            }
        }
        Some(Self::Pairs(pairs))
    }
}

impl RetrievalTask {
    /// Gives the encoded partial ranking. `latest` is reused if it is of the same sources, and replaced otherwise.
    pub fn run(self, latest: &mut Option<SourceIndex>) -> Result<Vec<u8>, Failure> {
        let numbered =
            |documents: Vec<Arc<Document>>| documents.into_iter().map(|document| (document.id, document.text.clone()));
        let statistics = Statistics::from_bytes(&self.statistics).map_err(Failure::conclusive)?;
        let ids: Vec<u32> = self.sources.iter().map(|source| source.id).collect();
        latest.take_if(|latest| latest.ids != ids);
        let sources =
            latest.get_or_insert_with(|| SourceIndex { ids, index: Index::new(&statistics, numbered(self.sources)) });
        Ok(sources.index.scan(numbered(self.suspicious), self.top).to_bytes())
    }
}
