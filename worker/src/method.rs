//! Runs built-in methods on a rayon pool, away from the thread that talks to the coordinator.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::time::{Duration, Instant};

use plagbench_aligner::{Aligner, Setup};
use plagbench_proto::task_report::Outcome;
use plagbench_proto::{Detector, Found, Passage, Task};
use rayon::{ThreadPool, ThreadPoolBuilder};
use tokio::sync::oneshot;

use crate::Error;
use crate::detectors::{Batch, conclusive, overdue};

pub(crate) struct Methods {
    aligners: Arc<[Aligner]>,
    pool: ThreadPool,
}

impl Methods {
    pub fn new(detectors: &[Detector], threads: usize) -> Result<Self, Error> {
        let aligner = |detector: &Detector| {
            Setup::new(&detector.method, None, &Vec::from_iter(detector.parameters.clone()), detector.seed)?.load()
        };
        Ok(Self {
            aligners: detectors.iter().map(aligner).collect::<Result<_, _>>()?,
            pool: ThreadPoolBuilder::new().num_threads(threads).build()?,
        })
    }

    pub async fn run(&self, ids: &[u32], tasks: Vec<Task>, timeout: Duration) -> Batch {
        let (sender, receiver) = oneshot::channel();
        let aligners = Arc::clone(&self.aligners);
        self.pool.spawn(move || {
            let outcomes: Vec<Outcome> =
                tasks.into_iter().map(|task| align(&aligners[task.detector as usize], task)).collect();
            let _ = sender.send(outcomes);
        });
        match tokio::time::timeout(timeout, receiver).await {
            Ok(outcomes) => Batch::new(ids, outcomes.expect("the pool answers")),
            Err(_) => Batch { thread_is_lost: true, ..Batch::failed(ids, conclusive(overdue(timeout))) },
        }
    }
}

fn align(aligner: &Aligner, task: Task) -> Outcome {
    let (susp, src) = (task.susp.unwrap_or_default().text, task.src.unwrap_or_default().text);
    let started = Instant::now();
    match catch_unwind(AssertUnwindSafe(|| aligner.align_texts(&susp, &src))) {
        Ok(Ok(passages)) => {
            let passages = passages.into_iter().map(passage).collect();
            Outcome::Found(Found { passages, seconds: started.elapsed().as_secs_f64(), ..Found::default() })
        }
        Ok(Err(refusal)) => Outcome::Failure(conclusive(refusal)),
        Err(panic) => {
            let message = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
            Outcome::Failure(conclusive(format_args!("the method panicked: {}", message.unwrap_or_default())))
        }
    }
}

fn passage(plagbench_aligner::Passage { susp, src, .. }: plagbench_aligner::Passage) -> Passage {
    Passage {
        susp_offset: susp.offset as u64,
        susp_length: susp.length as u64,
        src_offset: src.offset as u64,
        src_length: src.length as u64,
    }
}
