//! One worker's gRPC stream: turns its messages into the engine's inputs, and the engine's orders into messages.

use std::fmt;
use std::net::IpAddr;
use std::sync::Arc;

use plagbench_corpora::{Annotation, Corpus, Side, Span};
use plagbench_proto::{self as proto, FromWorker, ToWorker, from_worker, task_report, to_worker};
use tokio::sync::mpsc::{self, Sender, UnboundedReceiver, UnboundedSender};
use tonic::{Status, Streaming};

use crate::engine::{Input, Order};
use crate::scheduler::{Departure, Failure};
use crate::{Error, Found, LeaseId, RunFolder, TaskId, WorkerId};

/// A lease is sent in parts of about this size, so that a thousand sessions hold few texts at once.
const PART_CHARS: u64 = 32 << 10;

/// A worker process, as a person would look for it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Peer {
    pub address: IpAddr,
    pub pid: u32,
}

impl fmt::Display for Peer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "worker {} on {}", self.pid, self.address)
    }
}

/// What all sessions share.
pub(crate) struct Shared {
    pub corpus: Arc<Corpus>,
    pub folder: Arc<RunFolder>,
    pub inputs: UnboundedSender<Input>,
    pub welcome: proto::Welcome,
}

pub(crate) struct Session {
    pub shared: Arc<Shared>,
    pub worker: WorkerId,
    pub outbound: Sender<Result<ToWorker, Status>>,
}

/// The session cannot go on.
struct Over;

impl Session {
    pub async fn run(self, address: IpAddr, mut inbound: Streaming<FromWorker>) {
        let _ = self.send(to_worker::Message::Welcome(self.shared.welcome.clone())).await;
        let Some(from_worker::Message::Hello(hello)) = next(&mut inbound).await else { return };
        let (orders, ordered) = mpsc::unbounded_channel();
        let held =
            hello.held.into_iter().map(|held| (LeaseId(held.lease), held.tasks.into_iter().map(TaskId).collect()));
        let (worker, peer) = (self.worker, Peer { address, pid: hello.pid });
        self.tell(Input::Join { worker, peer, slots: hello.slots as usize, held: held.collect(), orders });
        let reason = tokio::select! {
            // Listening comes first, so that a goodbye is not taken for a lost connection.
            biased;
            reason = self.listen(&mut inbound) => reason,
            _ = self.obey(ordered) => Departure::Disconnected,
        };
        self.tell(Input::Leave { worker, reason });
    }

    async fn listen(&self, inbound: &mut Streaming<FromWorker>) -> Departure {
        let worker = self.worker;
        loop {
            match next(inbound).await {
                Some(from_worker::Message::Heartbeat(_)) => self.tell(Input::Heartbeat { worker }),
                Some(from_worker::Message::Report(report)) => {
                    let results = report.tasks.into_iter().filter_map(result).collect();
                    self.tell(Input::Report { worker, lease: LeaseId(report.lease), results });
                }
                Some(from_worker::Message::Goodbye(_)) => return Departure::Goodbye,
                Some(from_worker::Message::Hello(_)) | None => return Departure::Disconnected,
            }
        }
    }

    async fn obey(&self, mut orders: UnboundedReceiver<Order>) -> Result<(), Over> {
        while let Some(order) = orders.recv().await {
            match order {
                Order::Grant { lease, tasks } => self.grant(lease, &tasks).await?,
                Order::Ack { lease } => self.send(to_worker::Message::Ack(proto::Ack { lease: lease.0 })).await?,
                Order::Finished => self.send(to_worker::Message::Finished(proto::Finished {})).await?,
            }
        }
        Ok(())
    }

    async fn grant(&self, lease: LeaseId, mut tasks: &[TaskId]) -> Result<(), Over> {
        while !tasks.is_empty() {
            let mut chars = 0;
            let is_full = |&task: &TaskId| {
                chars += self.shared.folder.plan().size(task);
                chars >= PART_CHARS
            };
            let (part, rest) = tasks.split_at(tasks.iter().position(is_full).map_or(tasks.len(), |last| last + 1));
            tasks = rest;
            // Texts are read only once there is room to send them.
            let permit = self.outbound.reserve().await.map_err(|_| Over)?;
            let (shared, part) = (Arc::clone(&self.shared), part.to_vec());
            let read = tokio::task::spawn_blocking(move || part.into_iter().map(|task| shared.task(task)).collect());
            let read: Result<Vec<proto::Task>, Error> = read.await.map_err(|_| Over)?;
            let part = read.map_err(|error| {
                self.tell(Input::Abort(error));
                Over
            })?;
            permit.send(Ok(to_worker::Message::Grant(proto::Grant {
                lease: lease.0,
                tasks: part,
                last_part: rest.is_empty(),
            })
            .into()));
        }
        Ok(())
    }

    async fn send(&self, message: to_worker::Message) -> Result<(), Over> {
        self.outbound.send(Ok(message.into())).await.map_err(|_| Over)
    }

    fn tell(&self, input: Input) {
        // The engine is gone only when the run is over.
        let _ = self.shared.inputs.send(input);
    }
}

impl Shared {
    fn task(&self, id: TaskId) -> Result<proto::Task, Error> {
        let plan = self.folder.plan();
        let pair = &plan.entry(id).pair;
        let document = |side, name: &str| {
            self.corpus.text(side, name).map(|text| proto::Document { name: name.to_owned(), text: text.to_string() })
        };
        Ok(proto::Task {
            id: id.0,
            detector: plan.detector_index(id) as u32,
            susp: Some(document(Side::Susp, &pair.susp)?),
            src: Some(document(Side::Src, &pair.src)?),
        })
    }
}

async fn next(inbound: &mut Streaming<FromWorker>) -> Option<from_worker::Message> {
    inbound.message().await.ok()??.message
}

fn result(report: proto::TaskReport) -> Option<(TaskId, Result<Found, Failure>)> {
    let annotation = |passage: proto::Passage| Annotation {
        susp: Span { offset: passage.susp_offset, length: passage.susp_length },
        src: Span { offset: passage.src_offset, length: passage.src_length },
    };
    let result = match report.outcome? {
        task_report::Outcome::Found(proto::Found { passages, seconds, repairs, output }) => {
            let repairs = if repairs.is_empty() { Default::default() } else { serde_json::from_str(&repairs).ok()? };
            Ok(Found {
                detections: passages.into_iter().map(|passage| annotation(passage).into()).collect(),
                seconds,
                repairs,
                output,
            })
        }
        task_report::Outcome::Failure(proto::Failure { error, conclusive }) => Err(Failure { error, conclusive }),
    };
    Some((TaskId(report.id), result))
}
