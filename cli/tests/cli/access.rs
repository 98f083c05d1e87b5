use std::net::TcpListener;
use std::os::unix::fs::PermissionsExt;

use plagbench_proto::coordinator_client::CoordinatorClient;
use plagbench_proto::from_worker::Message;
use plagbench_proto::task_report::Outcome;
use plagbench_proto::{Found, Hello, JoinFile, Report, SECRET_HEADER, TaskReport, VERSION, VERSION_HEADER};
use tonic::transport::Endpoint;
use tonic::{Code, Request, Status};
use tonic_health::pb::health_check_response::ServingStatus;
use tonic_health::pb::{HealthCheckRequest, health_client::HealthClient};

use crate::rig::{Background, rig};
use crate::support::Desk;

fn coordinator(desk: &Desk, flags: &str) -> (Background, JoinFile) {
    let process =
        Background::start(desk.with_detector(&format!("coordinator corpus --out a --join-file join {flags}")));
    desk.lines("a/run.json", 1);
    (process, JoinFile::read(&desk.path("join")).unwrap().unwrap())
}

fn block_on<T>(future: impl Future<Output = T>) -> T {
    tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap().block_on(future)
}

/// Asks for work, and reports that the first pair has no detections.
async fn intrude(address: &str, headers: &[(&'static str, &str)]) -> Status {
    let report =
        Report { lease: 0, tasks: vec![TaskReport { id: 0, outcome: Some(Outcome::Found(Found::default())) }] };
    let messages = [Message::Hello(Hello { slots: 1, ..Hello::default() }), Message::Report(report)];
    let mut request = Request::new(tonic::codegen::tokio_stream::iter(messages.map(Into::into)));
    for (name, value) in headers {
        request.metadata_mut().insert(*name, value.parse().unwrap());
    }
    CoordinatorClient::connect(format!("http://{address}")).await.unwrap().session(request).await.unwrap_err()
}

#[test]
fn a_wrong_secret_or_version_gets_no_text_and_records_nothing() {
    let desk = rig(&[""]);
    let (process, join) = coordinator(&desk, "");
    let (address, secret) = (&join.addresses[0], join.secret.as_str());
    assert!(join.addresses.len() == 1 && address.starts_with("127.0.0.1:"));
    assert_eq!(desk.path("join").metadata().unwrap().permissions().mode() & 0o777, 0o600);
    for wrong in [None, Some(""), Some(&secret[1..]), Some(&join.countersign)] {
        let headers: Vec<_> =
            wrong.map(|wrong| (SECRET_HEADER, wrong)).into_iter().chain([(VERSION_HEADER, VERSION)]).collect();
        assert_eq!(block_on(intrude(address, &headers)).code(), Code::Unauthenticated);
    }
    let status = block_on(intrude(address, &[(SECRET_HEADER, secret), (VERSION_HEADER, "0.0.1")]));
    assert!(
        status.code() == Code::FailedPrecondition
            && status.message().contains("0.0.1")
            && status.message().contains(VERSION)
    );
    desk.write("wrong", JoinFile { secret: "guess".to_owned(), ..join.clone() }.to_line());
    desk.run("worker --join-file wrong").expect(1, &["secret is wrong"]);

    desk.run("worker --join-file join").expect(0, &[]);
    process.finish().expect(0, &["refused a worker"]);
    assert!(desk.read("a/detections/s0-r0.xml").contains("detected-plagiarism"));
    assert!(!String::from_utf8_lossy(&std::fs::read(desk.path("a/journal.redb")).unwrap()).contains(secret));
}

#[test]
fn a_worker_runs_no_command_for_a_server_without_the_countersign() {
    let desk = rig(&[""]);
    let (_process, join) = coordinator(&desk, "");
    desk.write("other", JoinFile { countersign: "another".to_owned(), ..join }.to_line());
    desk.run("worker --join-file other --wait 0.5").expect(1, &["not this run's coordinator"]);
    assert!(!desk.path("started").exists());
}

#[test]
fn the_health_service_answers() {
    let desk = rig(&[""]);
    let (_process, join) = coordinator(&desk, "");
    let status = block_on(async {
        let channel = Endpoint::from_shared(format!("http://{}", join.addresses[0])).unwrap().connect().await.unwrap();
        HealthClient::new(channel).check(HealthCheckRequest::default()).await.unwrap().into_inner().status()
    });
    assert_eq!(status, ServingStatus::Serving);
}

#[test]
fn credentials_made_in_advance_give_tls_with_only_their_own_certificate() {
    let desk = rig(&[""]);
    let address = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
    for name in ["join", "other"] {
        desk.run(&format!("credentials --address {address} --join-file {name}")).expect(0, &["plagbench-key"]);
    }
    let before = desk.read("join");
    let (process, join) = coordinator(&desk, &format!("--listen {address}"));
    let other = JoinFile::read(&desk.path("other")).unwrap().unwrap();
    for certificate in [other.certificate, None] {
        desk.write("wrong", JoinFile { certificate, ..join.clone() }.to_line());
        desk.run("worker --join-file wrong --wait 0.3").expect(1, &["no coordinator answered"]);
    }
    desk.run("worker --join-file join").expect(0, &[]);
    process.finish().expect(0, &[]);
    assert_eq!(desk.read("join"), before);
}

#[test]
fn a_file_that_is_no_join_file_is_not_replaced() {
    let desk = rig(&[""]);
    desk.write("notes", "mine");
    desk.run("coordinator corpus --join-file notes").expect(1, &["notes is not a join file"]);
    desk.run("credentials --address host:1 --join-file notes").expect(1, &["notes is not a join file"]);
    assert_eq!(desk.read("notes"), "mine");
}
