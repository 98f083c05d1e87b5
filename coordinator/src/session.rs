//! One worker's gRPC stream: turns its messages into the engine's inputs, and the engine's orders into messages.

use std::net::IpAddr;
use std::sync::Arc;

use plagbench_corpora::run::Failure;
use plagbench_proto::{self as proto, FromWorker, ToWorker, from_worker, task_report, to_worker};
use tokio::sync::mpsc::{self, Sender, UnboundedReceiver, UnboundedSender};
use tonic::{Status, Streaming};

use crate::documents::RunDocuments;
use crate::engine::{Order, SessionInput};
use crate::scheduler::Departure;
use crate::sent_documents::SentDocuments;
use crate::{CoordinatorEvent, Error, LeaseId, Outcome, Peer, TaskId, WorkerId};

/// Documents are sent in messages of about this size, so that a thousand sessions hold few texts at once.
const MESSAGE_CHARS: u64 = 128 << 10;

/// What all sessions share.
pub(crate) struct SessionContext {
    pub documents: Arc<RunDocuments>,
    pub inputs: UnboundedSender<SessionInput>,
    pub events: UnboundedSender<CoordinatorEvent>,
    pub welcome: proto::Welcome,
}

pub(crate) struct Session {
    pub shared: Arc<SessionContext>,
    pub worker: WorkerId,
    pub outbound: Sender<Result<ToWorker, Status>>,
}

/// The session cannot go on.
struct Closed;

impl Session {
    pub async fn run(self, address: IpAddr, mut inbound: Streaming<FromWorker>) {
        let _ = self.send(to_worker::Message::Welcome(self.shared.welcome.clone())).await;
        let hello = match next(&mut inbound).await {
            Some(from_worker::Message::Hello(hello)) => hello,
            Some(from_worker::Message::Goodbye(goodbye)) => return self.pass_on(address, goodbye),
            _ => return,
        };
        let (orders, ordered) = mpsc::unbounded_channel();
        let held =
            hello.held.into_iter().map(|held| (LeaseId(held.lease), held.tasks.into_iter().map(TaskId).collect()));
        let (worker, peer) = (self.worker, Peer { address, pid: hello.pid });
        self.tell(SessionInput::Join { worker, peer, slots: hello.slots as usize, held: held.collect(), orders });
        let reason = tokio::select! {
            // Listening comes first, so that a goodbye is not taken for a lost connection.
            biased;
            reason = self.listen(address, &mut inbound) => reason,
            _ = self.send_orders(ordered) => Departure::Disconnected,
        };
        self.tell(SessionInput::Leave { worker, reason });
    }

    async fn listen(&self, address: IpAddr, inbound: &mut Streaming<FromWorker>) -> Departure {
        let worker = self.worker;
        loop {
            match next(inbound).await {
                Some(from_worker::Message::Heartbeat(_)) => self.tell(SessionInput::Heartbeat { worker }),
                Some(from_worker::Message::Report(report)) => {
                    let results = report.tasks.into_iter().filter_map(result).collect();
                    self.tell(SessionInput::Report { worker, lease: LeaseId(report.lease), results });
                }
                Some(from_worker::Message::Goodbye(goodbye)) => {
                    self.pass_on(address, goodbye);
                    return Departure::Goodbye;
                }
                Some(from_worker::Message::Hello(_)) | None => return Departure::Disconnected,
            }
        }
    }

    async fn send_orders(&self, mut orders: UnboundedReceiver<Order>) -> Result<(), Closed> {
        let mut sent = SentDocuments::new();
        while let Some(order) = orders.recv().await {
            let message = match order {
                Order::Grant { lease, tasks, last_used } => {
                    self.send_documents(&tasks, &mut sent).await?;
                    to_worker::Message::Grant(proto::Grant { lease: lease.0, tasks, forget: sent.evict(last_used) })
                }
                Order::Ack { lease } => to_worker::Message::Ack(proto::Ack { lease: lease.0 }),
                Order::Finished => to_worker::Message::Finished(proto::Finished {}),
            };
            self.send(message).await?;
        }
        Ok(())
    }

    /// Sends those documents of `tasks` that the worker does not hold.
    async fn send_documents(&self, tasks: &[proto::Task], sent: &mut SentDocuments) -> Result<(), Closed> {
        let (mut ids, mut chars) = (Vec::new(), 0);
        for id in tasks.iter().flat_map(proto::Task::documents) {
            if sent.require(id, self.shared.documents.chars(id)) {
                ids.push(id);
                chars += self.shared.documents.chars(id);
            }
            if chars >= MESSAGE_CHARS {
                self.read_and_send(std::mem::take(&mut ids)).await?;
                chars = 0;
            }
        }
        if ids.is_empty() { Ok(()) } else { self.read_and_send(ids).await }
    }

    async fn read_and_send(&self, ids: Vec<u32>) -> Result<(), Closed> {
        // Texts are read only once there is room to send them.
        let permit = self.outbound.reserve().await.map_err(|_| Closed)?;
        let documents = Arc::clone(&self.shared.documents);
        let read = tokio::task::spawn_blocking(move || ids.into_iter().map(|id| documents.message(id)).collect());
        let read: Result<Vec<proto::Document>, Error> = read.await.map_err(|_| Closed)?;
        let documents = read.map_err(|error| {
            self.tell(SessionInput::Abort(error));
            Closed
        })?;
        permit.send(Ok(to_worker::Message::Documents(proto::Documents { documents }).into()));
        Ok(())
    }

    async fn send(&self, message: to_worker::Message) -> Result<(), Closed> {
        self.outbound.send(Ok(message.into())).await.map_err(|_| Closed)
    }

    /// Reports why a worker cannot take part, since its own log is on another machine.
    fn pass_on(&self, address: IpAddr, proto::Goodbye { error }: proto::Goodbye) {
        if !error.is_empty() {
            let _ = self
                .shared
                .events
                .send(CoordinatorEvent::Refused { reason: format!("a worker on {address} cannot go on: {error}") });
        }
    }

    fn tell(&self, input: SessionInput) {
        // The engine is gone only when the run is over.
        let _ = self.shared.inputs.send(input);
    }
}

async fn next(inbound: &mut Streaming<FromWorker>) -> Option<from_worker::Message> {
    inbound.message().await.ok()??.message
}

fn result(report: proto::TaskReport) -> Option<(TaskId, Result<Outcome, Failure>)> {
    let result = match report.outcome? {
        task_report::Outcome::Found(found) => Ok(Outcome::Done(found.try_into().ok()?)),
        task_report::Outcome::Retrieved(bytes) => Ok(Outcome::Retrieved(bytes)),
        task_report::Outcome::Failure(proto::Failure { error, conclusive }) => Err(Failure { error, conclusive }),
    };
    Some((TaskId(report.id), result))
}
