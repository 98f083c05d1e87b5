//! The tasks of one stage, in the order in which they are best dealt out.

use std::cmp::Reverse;

use plagbench_proto::{self as proto, task::Work};

use crate::documents::RunDocuments;
use crate::remaining_uses::RemainingUses;
use crate::scheduler::{Batching, Task};
use crate::{Stage, TaskId};

pub(crate) struct Workload {
    pub stage: Stage,
    pub tasks: Vec<Task>,
    /// How many more tasks were done before.
    pub done_before: usize,
    pub batching: Batching,
    /// Whether to stop trying if the first tasks all fail.
    pub may_give_up: bool,
    pub uses: RemainingUses,
    /// What a worker is to do for a task. Messages are made late, because a grid has millions of tasks.
    pub work: Box<dyn Fn(TaskId) -> Work + Send>,
}

impl Workload {
    /// The tasks with these `numbers`, where each pair of document `ids` in turn has a task for each of `settings`.
    pub fn of_pairs(
        stage: Stage,
        ids: Vec<[u32; 2]>,
        settings: usize,
        numbers: Vec<usize>,
        documents: &RunDocuments,
        batching: Batching,
    ) -> Self {
        let task = |number: usize| {
            let [susp, src] = ids[number / settings].map(|id| (documents.chars(id), id));
            let group = match batching {
                // A command is started with one setting.
                Batching::Fixed { .. } => (number % settings) as u32,
                // The longer document costs more to send and to prepare.
                Batching::Timed => src.max(susp).1,
            };
            Task { id: TaskId::new(stage, number), size: susp.0 + src.0 + 1, group }
        };
        let uses = RemainingUses::count(numbers.iter().flat_map(|number| ids[number / settings]));
        let mut tasks: Vec<Task> = numbers.into_iter().map(task).collect();
        match batching {
            Batching::Fixed { .. } => tasks.sort_by_key(|task| (task.group, task.id)),
            // The longest documents go first, so that no long pair is left for the end.
            Batching::Timed => tasks.sort_by_key(|task| (Reverse(documents.chars(task.group)), task.group, task.id)),
        }
        let work = move |task: TaskId| {
            let [susp, src] = ids[task.number() / settings];
            Work::Pair(proto::Pair { setting: (task.number() % settings) as u32, susp, src })
        };
        Self { stage, tasks, done_before: 0, batching, may_give_up: false, uses, work: Box::new(work) }
    }
}
