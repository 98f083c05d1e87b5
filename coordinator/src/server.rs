//! The gRPC server, which admits workers for as long as the run lasts.

use std::net::{IpAddr, Ipv4Addr};
use std::pin::{Pin, pin};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use plagbench_corpora::Corpus;
use plagbench_proto::coordinator_server::{Coordinator, CoordinatorServer};
use plagbench_proto::{self as proto, FromWorker, MAX_MESSAGE_BYTES, SECRET_HEADER, ToWorker, VERSION, VERSION_HEADER};
use subtle::ConstantTimeEq;
use tokio::sync::mpsc::{self, UnboundedSender};
use tonic::codegen::tokio_stream::wrappers::ReceiverStream;
use tonic::service::interceptor::InterceptedService;
use tonic::transport::server::TcpIncoming;
use tonic::transport::{Server, ServerTlsConfig};
use tonic::{Request, Response, Status, Streaming};

use crate::documents::RunDocuments;
use crate::engine::Engine;
use crate::scheduler::Scheduler;
use crate::session::{Session, SessionContext};
use crate::stages::Stages;
use crate::{CoordinatorEvent, Error, Listener, RunFolder, RunOptions, WorkerId};

/// With so many, a few late heartbeats cost a worker nothing.
const HEARTBEATS_PER_LEASE: u32 = 5;

/// Has workers compute what `folder` lacks, until every task has an outcome or `stop` resolves.
///
/// The future is boxed so that it is compiled in this crate, with this crate's optimisation.
pub fn serve<'a>(
    folder: &'a mut RunFolder,
    corpus: Arc<Corpus>,
    listener: Listener,
    options: &'a RunOptions<'_>,
    events: UnboundedSender<CoordinatorEvent>,
    stop: Pin<Box<dyn Future<Output = ()> + 'a>>,
) -> Pin<Box<dyn Future<Output = Result<(), Error>> + 'a>> {
    Box::pin(serve_until(folder, corpus, listener, options, events, stop))
}

async fn serve_until(
    folder: &mut RunFolder,
    corpus: Arc<Corpus>,
    listener: Listener,
    options: &RunOptions<'_>,
    events: UnboundedSender<CoordinatorEvent>,
    stop: impl Future<Output = ()>,
) -> Result<(), Error> {
    let heartbeat = options.lease / HEARTBEATS_PER_LEASE;
    let welcome = proto::Welcome {
        countersign: listener.join_file().countersign.clone(),
        run: folder.run().to_owned(),
        series: options.series.unwrap_or_default().to_owned(),
        detector: Some(options.detector.clone()),
        heartbeat_millis: heartbeat.as_millis() as u64,
        timeout_millis: options.timeout.as_millis() as u64,
    };
    let documents = Arc::new(RunDocuments::new(&folder.results.plan, options.scope, Arc::clone(&corpus))?);
    let (inputs, engine_inputs) = mpsc::unbounded_channel();
    let shared =
        Arc::new(SessionContext { documents: Arc::clone(&documents), inputs, events: events.clone(), welcome });
    let (scheduler, stop) = (Scheduler::new(folder.journal.count_start()?, options.lease), pin!(stop));
    let engine = Engine::new(scheduler, Arc::clone(&documents), engine_inputs, events, heartbeat, stop);
    let stages = Stages { folder, corpus, documents, engine, options };
    tokio::select! {
        outcome = stages.run() => outcome,
        outcome = listen(listener, shared, options.lease) => outcome,
    }
}

async fn listen(listener: Listener, shared: Arc<SessionContext>, lease: Duration) -> Result<(), Error> {
    let (secret, events) = (listener.join_file().secret.clone(), shared.events.clone());
    // This runs before a call is routed, so that a worker of any other version is told why it is refused.
    let admit = move |request: Request<()>| match check_credentials(&request, &secret) {
        Ok(()) => Ok(request),
        Err(status) => {
            let reason = format!("refused a worker on {}: {}", address_of(&request), status.message());
            let _ = events.send(CoordinatorEvent::Refused { reason });
            Err(status)
        }
    };
    // Pings free the connections of machines that vanished.
    let mut server =
        Server::builder().http2_keepalive_interval(Some(lease * 2)).http2_keepalive_timeout(Some(lease * 2));
    if let Some(identity) = listener.identity {
        server = server.tls_config(ServerTlsConfig::new().identity(identity))?;
    }
    // This is open to all, because probes cannot carry a secret. It tells only that the server is up.
    let (health, health_service) = tonic_health::server::health_reporter();
    health.set_serving::<CoordinatorServer<Service>>().await;
    let service = CoordinatorServer::new(Service { shared, sessions: AtomicU64::new(0) });
    let service = InterceptedService::new(service.max_decoding_message_size(MAX_MESSAGE_BYTES), admit);
    let socket = tokio::net::TcpListener::from_std(listener.socket).expect("called on a runtime with I/O");
    let router = server.add_service(health_service).add_service(service);
    Ok(router.serve_with_incoming(TcpIncoming::from(socket).with_nodelay(Some(true))).await?)
}

fn check_credentials(request: &Request<()>, secret: &str) -> Result<(), Status> {
    let header = |name| request.metadata().get(name).map_or(&[][..], |value| value.as_bytes());
    if !bool::from(header(SECRET_HEADER).ct_eq(secret.as_bytes())) {
        return Err(Status::unauthenticated("the secret is wrong or missing"));
    }
    match String::from_utf8_lossy(header(VERSION_HEADER)) {
        version if version == VERSION => Ok(()),
        version => Err(Status::failed_precondition(format!(
            "the worker is version {version}, but the coordinator is version {VERSION}"
        ))),
    }
}

fn address_of<T>(request: &Request<T>) -> IpAddr {
    request.remote_addr().map_or(IpAddr::from(Ipv4Addr::UNSPECIFIED), |address| address.ip())
}

struct Service {
    shared: Arc<SessionContext>,
    sessions: AtomicU64,
}

#[tonic::async_trait]
impl Coordinator for Service {
    type SessionStream = ReceiverStream<Result<ToWorker, Status>>;

    async fn session(&self, request: Request<Streaming<FromWorker>>) -> Result<Response<Self::SessionStream>, Status> {
        let (outbound, stream) = mpsc::channel(1);
        let worker = WorkerId(self.sessions.fetch_add(1, Ordering::Relaxed));
        let session = Session { shared: Arc::clone(&self.shared), worker, outbound };
        tokio::spawn(session.run(address_of(&request), request.into_inner()));
        Ok(Response::new(ReceiverStream::new(stream)))
    }
}
