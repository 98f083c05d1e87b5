//! Carries out a whole search on this thread.

use std::collections::BTreeMap;
use std::io::Cursor;
use std::sync::Arc;

use crate::{
    Candidates, DecodeError, Encoder, Ranked, SearchPlan, SearchRequest, SearchStep, Statistics, TaskError, TaskInput,
    TaskRunner, parts,
};

/// A search with the results of all its tasks.
pub struct InMemory {
    search: Arc<SearchPlan>,
    results: BTreeMap<(SearchStep, usize), Vec<u8>>,
}

const INTACT: &str = "results that stay in memory are not damaged";

impl InMemory {
    /// `texts` has a text for each role of `request`, and `memory_bytes` is what one task may take.
    pub fn run(request: SearchRequest, texts: &[impl AsRef<str>], memory_bytes: u64) -> Self {
        Self::run_with(request, texts, memory_bytes, None).expect("a search by words cannot fail")
    }

    /// Like [`Self::run`], with the `encoder` that a search by meaning needs.
    pub fn run_with(
        request: SearchRequest,
        texts: &[impl AsRef<str>],
        memory_bytes: u64,
        encoder: Option<&dyn Encoder>,
    ) -> Result<Self, TaskError> {
        let encoder = || encoder.ok_or_else(|| "a search by meaning needs a model".to_owned());
        let sample = Statistics::sample(&request.roles);
        let statistics = Statistics::new(sample.len(), sample.iter().map(|&number| &texts[number as usize]));
        let search = Arc::new(SearchPlan::new(request, statistics, memory_bytes));
        let (mut done, mut runner) = (Self { search, results: BTreeMap::new() }, TaskRunner::default());
        for step in SearchStep::ALL {
            for (number, task) in (0..done.search.task_count(step)).map(done.search.tasks(step)).enumerate() {
                let own = Vec::from_iter(task.texts.iter().map(|&number| (number, &texts[number as usize])));
                let inputs = task.inputs.into_iter().map(|input| done.read(input).expect(INTACT)).collect();
                done.results.insert((step, number), runner.run(&task.instructions, &own, inputs, encoder)?);
            }
        }
        Ok(done)
    }

    pub fn candidates(&self) -> BTreeMap<u32, Candidates> {
        self.search.candidates(|input| self.read(input)).expect(INTACT)
    }

    pub fn rankings(&self) -> BTreeMap<u32, Vec<Ranked>> {
        self.search.rankings(|input| self.read(input)).expect(INTACT)
    }

    fn read(&self, TaskInput { step, task, part }: TaskInput) -> Result<Vec<u8>, DecodeError> {
        Ok(parts::read(Cursor::new(&self.results[&(step, task)]), part).expect(INTACT))
    }
}
