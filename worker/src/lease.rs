//! A lease's tasks, with their documents at hand.

use std::collections::HashMap;
use std::sync::Arc;

use plagbench_corpora::run::Failure;
use plagbench_proto::{self as proto, task::Work};
use plagbench_search::TaskRunner;

use crate::method::LoadedMethod;
use crate::pair::{NamedText, PairTask};

/// A lease holds pairs, or one retrieval task.
pub(crate) enum LeasedWork {
    Pairs(Vec<PairTask>),
    Retrieval(RetrievalTask),
}

pub(crate) struct RetrievalTask {
    instructions: Vec<u8>,
    texts: Vec<(u32, Arc<str>)>,
    inputs: Vec<Vec<u8>>,
}

impl LeasedWork {
    /// This is `None` where the coordinator has not sent one of the documents.
    pub fn new(tasks: Vec<proto::Task>, documents: &HashMap<u32, Arc<NamedText>>) -> Option<Self> {
        let document = |id: u32| documents.get(&id).cloned();
        let mut pairs = Vec::new();
        for task in tasks {
            match task.work? {
                Work::Pair(proto::Pair { setting, susp, src }) => {
                    pairs.push(PairTask { setting: setting as usize, susp: document(susp)?, src: document(src)? });
                }
                Work::Retrieval(proto::Retrieval { instructions, texts, inputs }) => {
                    let texts = texts.into_iter().map(|id| Some((id, document(id)?.text.clone())));
                    return Some(Self::Retrieval(RetrievalTask {
                        instructions,
                        texts: texts.collect::<Option<_>>()?,
                        inputs,
                    }));
                }
            }
        }
        Some(Self::Pairs(pairs))
    }
}

impl RetrievalTask {
    /// `method` is the run's detector, unless that is an outside one.
    pub fn run(self, runner: &mut TaskRunner, method: Option<&LoadedMethod>) -> Result<Vec<u8>, Failure> {
        let encoder = || method.ok_or("only a built-in method searches by meaning")?.encoder();
        runner.run(&self.instructions, &self.texts, self.inputs, encoder).map_err(Failure::conclusive)
    }
}
