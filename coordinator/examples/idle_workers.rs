//! Simulated workers whose method does nothing, for `scripts/bench_coordinator.py`.
//!
//! Usage: `idle_workers JOIN_FILE COUNT SECONDS`. They claim SECONDS for each pair, which decides the size of their leases.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use plagbench_proto::coordinator_client::CoordinatorClient;
use plagbench_proto::task_report::Outcome;
use plagbench_proto::{
    Found, Hello, JoinFile, Report, SECRET_HEADER, TaskReport, VERSION, VERSION_HEADER, from_worker, to_worker,
};
use tokio::sync::{Barrier, mpsc};
use tokio::task::JoinSet;
use tonic::codegen::tokio_stream::wrappers::UnboundedReceiverStream;

type Fallible = Result<(), Box<dyn std::error::Error + Send + Sync>>;

#[tokio::main(flavor = "current_thread")]
async fn main() -> Fallible {
    let arguments: Vec<String> = std::env::args().collect();
    let [_, join_path, count, seconds] = &arguments[..] else {
        return Err("usage: idle_workers JOIN_FILE COUNT SECONDS".into());
    };
    let (count, seconds) = (count.parse()?, seconds.parse()?);
    let join = loop {
        match JoinFile::read(Path::new(join_path))? {
            Some(join) => break join,
            None => tokio::time::sleep(Duration::from_millis(10)).await,
        }
    };
    let all_connected = Arc::new(Barrier::new(count));
    let mut workers: JoinSet<Fallible> =
        (0..count).map(|_| work(join.clone(), Arc::clone(&all_connected), seconds)).collect();
    // One failure ends them all, since the others would wait at the barrier for ever.
    while let Some(outcome) = workers.join_next().await {
        outcome??;
    }
    Ok(())
}

async fn work(join: JoinFile, all_connected: Arc<Barrier>, seconds: f64) -> Fallible {
    let (outbound, stream) = mpsc::unbounded_channel();
    let mut request = tonic::Request::new(UnboundedReceiverStream::new(stream));
    request.metadata_mut().insert(SECRET_HEADER, join.secret.parse()?);
    request.metadata_mut().insert(VERSION_HEADER, VERSION.parse()?);
    let mut client = CoordinatorClient::connect(format!("http://{}", join.addresses[0])).await?;
    let mut inbound = client.session(request).await?.into_inner();
    all_connected.wait().await;
    outbound.send(from_worker::Message::Hello(Hello { slots: 1, ..Hello::default() }).into())?;

    while let Some(message) = inbound.message().await? {
        match message.message {
            Some(to_worker::Message::Grant(grant)) => {
                let nothing = || Some(Outcome::Found(Found { seconds, ..Found::default() }));
                let tasks = grant.tasks.iter().map(|task| TaskReport { id: task.id, outcome: nothing() }).collect();
                outbound.send(from_worker::Message::Report(Report { lease: grant.lease, tasks }).into())?;
            }
            Some(to_worker::Message::Finished(_)) => return Ok(()),
            _ => {}
        }
    }
    Err("the coordinator hung up".into())
}
