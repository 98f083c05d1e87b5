//! Finding the coordinator, waiting for it if need be, and opening a session.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use plagbench_proto::coordinator_client::CoordinatorClient;
use plagbench_proto::{
    FromWorker, JoinFile, MAX_MESSAGE_BYTES, SECRET_HEADER, TLS_NAME, ToWorker, VERSION, VERSION_HEADER, Welcome,
    from_worker, to_worker,
};
use tokio::sync::mpsc::{self, UnboundedSender};
use tonic::codegen::tokio_stream::wrappers::UnboundedReceiverStream;
use tonic::transport::{Certificate, ClientTlsConfig, Endpoint};
use tonic::{Code, Request, Streaming};

use crate::{Error, WorkerEvent};

const CONNECT_TIME: Duration = Duration::from_secs(3);
const WELCOME_TIME: Duration = Duration::from_secs(20);
const PING_INTERVAL: Duration = Duration::from_secs(5);
const PING_TIME: Duration = Duration::from_secs(15);
const FIRST_PAUSE: Duration = Duration::from_millis(20);
const LONGEST_PAUSE: Duration = Duration::from_secs(1);
/// A run that finished this shortly before a worker started is taken for the one that the worker was meant for,
const RECENT: Duration = Duration::from_secs(60);
/// unless a new coordinator takes the join file over within this time.
const GRACE: Duration = Duration::from_secs(10);

/// Where a worker learns of its coordinator.
pub enum Join {
    /// Read again at each try, because a coordinator that comes back may have moved.
    File(PathBuf),
    Given(JoinFile),
}

pub(crate) struct Connection {
    outbound: UnboundedSender<FromWorker>,
    inbound: Streaming<ToWorker>,
}

impl Connection {
    /// A broken connection shows in [`Self::receive`].
    pub fn send(&self, message: from_worker::Message) {
        let _ = self.outbound.send(message.into());
    }

    /// `None` once the session is over.
    pub async fn receive(&mut self) -> Option<to_worker::Message> {
        self.inbound.message().await.ok()??.message
    }

    /// Hangs up, and gives what was sent a moment to arrive.
    pub async fn close(self) {
        let Self { outbound, mut inbound } = self;
        drop(outbound);
        let drain = async { while let Ok(Some(_)) = inbound.message().await {} };
        let _ = tokio::time::timeout(LONGEST_PAUSE, drain).await;
    }
}

enum Miss {
    NotYet(String),
    WrongSecret(String),
    Fatal(Error),
}

impl Join {
    /// Opens a session, trying for as long as `patience`. `None` means that the run has finished.
    ///
    /// `run` is the [`engagement`] that this worker has served so far.
    pub(crate) async fn connect(
        &self,
        run: Option<&str>,
        patience: Duration,
        report: &impl Fn(WorkerEvent),
    ) -> Result<Option<(Connection, Welcome)>, Error> {
        let started = Instant::now();
        let at_start = self.read()?;
        let finished_lately = matches!(self, Self::File(path) if is_recent(path));
        let (mut pause, mut told) = (FIRST_PAUSE, None);
        loop {
            let waited = started.elapsed();
            let reason = match self.read()? {
                None => "the join file does not exist".to_owned(),
                Some(join) if run.zip(join.run.as_deref()).is_some_and(|(own, named)| own != named) => {
                    return Err(Error::OtherRun);
                }
                Some(join) if join.finished => {
                    if run.is_some() || Some(join) != at_start || (finished_lately && waited >= GRACE.min(patience)) {
                        return Ok(None);
                    }
                    "the join file is that of a run that has finished".to_owned()
                }
                Some(join) => match call_any(&join).await {
                    Ok((_, welcome)) if run.is_some_and(|own| own != engagement(&welcome)) => {
                        return Err(Error::OtherRun);
                    }
                    Ok(session) => return Ok(Some(session)),
                    Err(Miss::Fatal(error)) => return Err(error),
                    Err(Miss::WrongSecret(reason)) if self.read()? == Some(join) => return Err(Error::Refused(reason)),
                    Err(Miss::WrongSecret(reason) | Miss::NotYet(reason)) => reason,
                },
            };
            if waited >= patience {
                return Err(Error::NoCoordinator { waited, reason });
            }
            if waited >= LONGEST_PAUSE && told.as_ref() != Some(&reason) {
                report(WorkerEvent::Waiting { reason: reason.clone() });
                told = Some(reason);
            }
            tokio::time::sleep(pause).await;
            pause = (pause * 2).min(LONGEST_PAUSE);
        }
    }

    fn read(&self) -> Result<Option<JoinFile>, Error> {
        match self {
            Self::File(path) => Ok(JoinFile::read(path)?),
            Self::Given(join) => Ok(Some(join.clone())),
        }
    }
}

/// The name of what a worker stays with: a series of runs, or else one run.
pub(crate) fn engagement(welcome: &Welcome) -> &str {
    if welcome.series.is_empty() { &welcome.run } else { &welcome.series }
}

fn is_recent(path: &Path) -> bool {
    // A time in the future is another machine's clock, and recent too.
    path.metadata().and_then(|file| file.modified()).is_ok_and(|time| time.elapsed().unwrap_or_default() < RECENT)
}

async fn call_any(join: &JoinFile) -> Result<(Connection, Welcome), Miss> {
    let mut reasons = Vec::new();
    for address in &join.addresses {
        match tokio::time::timeout(WELCOME_TIME, call(join, address)).await {
            Ok(Err(Miss::NotYet(reason))) => reasons.push(format!("{address}: {reason}")),
            Err(_) => reasons.push(format!("{address}: no answer")),
            Ok(outcome) => return outcome,
        }
    }
    Err(Miss::NotYet(reasons.join("; ")))
}

async fn call(join: &JoinFile, address: &str) -> Result<(Connection, Welcome), Miss> {
    let channel = endpoint(join, address)
        .map_err(Miss::Fatal)?
        .connect()
        .await
        .map_err(|error| Miss::NotYet(root_cause(&error)))?;
    let (outbound, stream) = mpsc::unbounded_channel();
    let mut request = Request::new(UnboundedReceiverStream::new(stream));
    request
        .metadata_mut()
        .insert(SECRET_HEADER, join.secret.parse().map_err(|_| Miss::Fatal(Error::Credential("secret")))?);
    request.metadata_mut().insert(VERSION_HEADER, VERSION.parse().expect("a version is ASCII"));
    let mut client = CoordinatorClient::new(channel).max_decoding_message_size(MAX_MESSAGE_BYTES);
    let response = client.session(request).await.map_err(|status| match status.code() {
        Code::Unauthenticated => Miss::WrongSecret(status.message().to_owned()),
        Code::FailedPrecondition => Miss::Fatal(Error::Refused(status.message().to_owned())),
        _ => Miss::NotYet(root_cause(&status)),
    })?;
    let mut connection = Connection { outbound, inbound: response.into_inner() };
    match connection.receive().await {
        Some(to_worker::Message::Welcome(welcome)) if welcome.countersign == join.countersign => {
            Ok((connection, welcome))
        }
        Some(_) => Err(Miss::NotYet("what answers there is not this run's coordinator".to_owned())),
        None => Err(Miss::NotYet("it hung up".to_owned())),
    }
}

fn endpoint(join: &JoinFile, address: &str) -> Result<Endpoint, Error> {
    let scheme = if join.certificate.is_some() { "https" } else { "http" };
    let endpoint = Endpoint::from_shared(format!("{scheme}://{address}"))
        .map_err(|_| Error::Credential("address"))?
        .connect_timeout(CONNECT_TIME)
        .http2_keep_alive_interval(PING_INTERVAL)
        .keep_alive_timeout(PING_TIME);
    let Some(certificate) = &join.certificate else { return Ok(endpoint) };
    let pinned = ClientTlsConfig::new().ca_certificate(Certificate::from_pem(certificate)).domain_name(TLS_NAME);
    endpoint.tls_config(pinned).map_err(|_| Error::Credential("certificate"))
}

/// tonic's own message is only "transport error".
fn root_cause(error: &dyn std::error::Error) -> String {
    error.source().map_or_else(|| error.to_string(), root_cause)
}
