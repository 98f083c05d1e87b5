//! The gRPC server: admits workers, and runs the engine until the run is over.

use std::net::{IpAddr, Ipv4Addr};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use plagbench_corpora::Corpus;
use plagbench_proto::coordinator_server::{Coordinator, CoordinatorServer};
use plagbench_proto::{self as proto, FromWorker, MAX_MESSAGE_BYTES, SECRET_HEADER, ToWorker, VERSION, VERSION_HEADER};
use subtle::ConstantTimeEq;
use tokio::sync::mpsc::{self, UnboundedSender};
use tonic::codegen::tokio_stream::wrappers::ReceiverStream;
use tonic::metadata::MetadataMap;
use tonic::transport::server::TcpIncoming;
use tonic::transport::{Server, ServerTlsConfig};
use tonic::{Request, Response, Status, Streaming};

use crate::engine::Engine;
use crate::scheduler::{Batching, Scheduler};
use crate::session::{Session, Shared};
use crate::{Error, Event, Listener, Outcome, RunFolder, WorkerId};

/// So that a few late heartbeats cost a worker nothing.
const HEARTBEATS_PER_LEASE: u32 = 5;

/// Settings that change how a run goes, and never what it finds.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// How long a silent worker keeps its pairs.
    pub lease: Duration,
    /// How long a detector may take over one batch.
    pub timeout: Duration,
    pub batching: Batching,
}

/// Has workers compute what `folder` lacks, until every task has an outcome or `stop` resolves. Gives the outcomes.
pub async fn serve(
    folder: Arc<RunFolder>,
    corpus: Arc<Corpus>,
    listener: Listener,
    limits: Limits,
    events: UnboundedSender<Event>,
    stop: impl Future<Output = ()>,
) -> Result<Vec<Option<Outcome>>, Error> {
    let plan = folder.plan();
    let earlier = folder.journal().outcomes()?;
    folder.restore(&earlier)?;
    let is_done: Vec<bool> = earlier.into_iter().map(|outcome| Outcome::is_done(&outcome)).collect();
    let _ = events.send(Event::Started { done: plan.tasks().filter(|task| is_done[task.index()]).collect() });
    let tasks = plan.tasks().map(|task| plan.size(task)).zip(is_done);
    let scheduler = Scheduler::new(tasks, folder.journal().count_start()?, limits.batching, limits.lease);

    let heartbeat = limits.lease / HEARTBEATS_PER_LEASE;
    let welcome = proto::Welcome {
        countersign: listener.join_file().countersign.clone(),
        run: folder.journal().run().to_owned(),
        detectors: plan.detectors.as_slice().iter().map(detector).collect(),
        heartbeat_millis: heartbeat.as_millis() as u64,
        timeout_millis: limits.timeout.as_millis() as u64,
    };
    let (inputs, engine_inputs) = mpsc::unbounded_channel();
    let door = Door {
        shared: Arc::new(Shared { corpus, folder: Arc::clone(&folder), inputs, welcome }),
        secret: listener.join_file().secret.clone(),
        sessions: AtomicU64::new(0),
        events: events.clone(),
    };
    let engine = Engine::new(scheduler, Arc::clone(&folder), events);
    tokio::select! {
        outcome = engine.run(engine_inputs, heartbeat, stop) => outcome?,
        outcome = listen(listener, door, limits.lease) => outcome?,
    }
    let outcomes = folder.journal().outcomes()?;
    folder.write_pairs(&outcomes)?;
    Ok(outcomes)
}

async fn listen(listener: Listener, door: Door, lease: Duration) -> Result<(), Error> {
    // Pings free the connections of machines that vanished.
    let mut server =
        Server::builder().http2_keepalive_interval(Some(lease * 2)).http2_keepalive_timeout(Some(lease * 2));
    if let Some(identity) = listener.identity {
        server = server.tls_config(ServerTlsConfig::new().identity(identity))?;
    }
    // Open to all: probes cannot carry a secret, and it tells only that the server is up.
    let (health, health_service) = tonic_health::server::health_reporter();
    health.set_serving::<CoordinatorServer<Door>>().await;
    let socket = tokio::net::TcpListener::from_std(listener.socket).expect("called on a runtime with I/O");
    let router = server
        .add_service(health_service)
        .add_service(CoordinatorServer::new(door).max_decoding_message_size(MAX_MESSAGE_BYTES));
    Ok(router.serve_with_incoming(TcpIncoming::from(socket).with_nodelay(Some(true))).await?)
}

fn detector(detector: &plagbench_corpora::run::Detector) -> proto::Detector {
    proto::Detector {
        method: detector.method.clone(),
        parameters: detector.settings().map(|(name, value)| (name.to_owned(), value)).collect(),
        seed: detector.seed,
        command: detector.command.clone(),
    }
}

struct Door {
    shared: Arc<Shared>,
    secret: String,
    sessions: AtomicU64,
    events: UnboundedSender<Event>,
}

impl Door {
    fn admit(&self, metadata: &MetadataMap) -> Result<(), Status> {
        let header = |name| metadata.get(name).map_or(&[][..], |value| value.as_bytes());
        if !bool::from(header(SECRET_HEADER).ct_eq(self.secret.as_bytes())) {
            return Err(Status::unauthenticated("the secret is wrong or missing"));
        }
        match String::from_utf8_lossy(header(VERSION_HEADER)) {
            version if version == VERSION => Ok(()),
            version => Err(Status::failed_precondition(format!(
                "the worker is version {version}, but the coordinator is version {VERSION}"
            ))),
        }
    }
}

#[tonic::async_trait]
impl Coordinator for Door {
    type AttendStream = ReceiverStream<Result<ToWorker, Status>>;

    async fn attend(&self, request: Request<Streaming<FromWorker>>) -> Result<Response<Self::AttendStream>, Status> {
        let address = request.remote_addr().map_or(IpAddr::from(Ipv4Addr::UNSPECIFIED), |address| address.ip());
        self.admit(request.metadata()).inspect_err(|status| {
            let _ = self
                .events
                .send(Event::Refused { reason: format!("refused a worker on {address}: {}", status.message()) });
        })?;
        let (outbound, stream) = mpsc::channel(1);
        let worker = WorkerId(self.sessions.fetch_add(1, Ordering::Relaxed));
        tokio::spawn(Session { shared: Arc::clone(&self.shared), worker, outbound }.run(address, request.into_inner()));
        Ok(Response::new(ReceiverStream::new(stream)))
    }
}
