//! Conversions between the messages and the types that coordinator and worker use.

use plagbench_corpora::{self as corpora, Annotation, Span, run};
use serde_json::Value;

use crate::{Detection, Failure, Found, FromWorker, Task, ToWorker, from_worker, task, task_report, to_worker};

impl From<from_worker::Message> for FromWorker {
    fn from(message: from_worker::Message) -> Self {
        Self { message: Some(message) }
    }
}

impl From<to_worker::Message> for ToWorker {
    fn from(message: to_worker::Message) -> Self {
        Self { message: Some(message) }
    }
}

impl Task {
    /// The ids of the documents that the task needs.
    pub fn documents(&self) -> Vec<u32> {
        match &self.work {
            Some(task::Work::Pair(pair)) => vec![pair.susp, pair.src],
            Some(task::Work::Retrieval(retrieval)) => retrieval.texts.clone(),
            None => Vec::new(),
        }
    }
}

impl From<Result<run::Found, run::Failure>> for task_report::Outcome {
    fn from(result: Result<run::Found, run::Failure>) -> Self {
        match result {
            Ok(found) => Self::Found(found.into()),
            Err(run::Failure { error, conclusive }) => Self::Failure(Failure { error, conclusive }),
        }
    }
}

impl From<run::Found> for Found {
    fn from(run::Found { detections, seconds, repairs, output }: run::Found) -> Self {
        let detection = |corpora::Detection { passage: Annotation { susp, src }, confidence }| Detection {
            susp_offset: susp.offset,
            susp_length: susp.length,
            src_offset: src.offset,
            src_length: src.length,
            confidence,
        };
        let named = |(repair, count)| (run::as_typed(&serde_json::json!(repair)), count as u64);
        Self {
            detections: detections.into_iter().map(detection).collect(),
            seconds,
            repairs: repairs.into_iter().map(named).collect(),
            output,
        }
    }
}

impl TryFrom<Found> for run::Found {
    /// The name of a repair is unknown.
    type Error = serde_json::Error;

    fn try_from(Found { detections, seconds, repairs, output }: Found) -> Result<Self, Self::Error> {
        let detection = |found: Detection| corpora::Detection {
            passage: Annotation {
                susp: Span { offset: found.susp_offset, length: found.susp_length },
                src: Span { offset: found.src_offset, length: found.src_length },
            },
            confidence: found.confidence,
        };
        let repair = |(name, count)| Ok((serde_json::from_value(Value::String(name))?, count as usize));
        Ok(Self {
            detections: detections.into_iter().map(detection).collect(),
            seconds,
            repairs: repairs.into_iter().map(repair).collect::<Result<_, Self::Error>>()?,
            output,
        })
    }
}
