use crate::rig::{Background, finish, is_gone, rig, signal, until};
use crate::support::Desk;

const ORDERS: [&str; 5] = ["", "", "GATE", "", ""];
const RUN: &str = "run corpus --out a --workers 1 --threads 1 --batch 1";

/// Starts `RUN`, and waits until the first two pairs are recorded and the third is in the detector. Gives its worker.
fn halfway(desk: &Desk, flags: &str) -> (Background, String) {
    let run = Background::start(desk.with_detector(&format!("{RUN} {flags}")));
    let worker = desk.lines("workers", 1).remove(0);
    desk.lines("a/detections/s1-r1.xml", 1);
    (run, worker)
}

/// Also checks that the pairs after the one that was interrupted ran only once.
#[track_caller]
fn assert_undisturbed(desk: &Desk) {
    let mut started = desk.lines("started", 5);
    started.retain(|name| name.as_str() > "s2.txt");
    assert_eq!(started, ["s3.txt", "s4.txt"]);
    finish(desk.with_detector("run corpus --out calm")).expect(0, &[]);
    assert_eq!(desk.results("a"), desk.results("calm"));
}

#[test]
fn a_run_that_is_stopped_or_killed_leaves_no_worker_and_resumes() {
    for name in ["INT", "TERM", "KILL"] {
        let desk = rig(&ORDERS);
        let (run, worker) = halfway(&desk, "");
        run.signal(name);
        let outcome = run.finish();
        if name != "KILL" {
            assert!(outcome.expect(1, &["3 not reached"]).stdout.contains("INCOMPLETE"));
        }
        until("the end of the worker", || is_gone(&worker));
        assert!(desk.run("eval corpus a").expect(1, &[]).stdout.contains("INCOMPLETE"));
        desk.write("open", "");
        finish(desk.with_detector(RUN)).expect(0, &["2 of 5"]);
        assert_undisturbed(&desk);
    }
}

#[test]
fn a_worker_that_is_killed_or_frozen_is_replaced() {
    for (name, words) in [("KILL", "died"), ("STOP", "stopped answering")] {
        let desk = rig(&ORDERS);
        let (run, worker) = halfway(&desk, "--lease 3");
        assert!(signal(name, &worker));
        desk.write("open", "");
        run.finish().expect(0, &[words]);
        assert!(is_gone(&worker));
        assert_undisturbed(&desk);
    }
}

#[test]
fn two_coordinators_cannot_share_a_folder() {
    let desk = rig(&ORDERS);
    let (run, _) = halfway(&desk, "");
    finish(desk.with_detector(RUN)).expect(1, &["in use by another coordinator"]);
    desk.write("open", "");
    run.finish().expect(0, &[]);
    assert_undisturbed(&desk);
}

#[test]
fn a_pair_that_kills_its_worker_is_set_aside_and_the_rest_finishes() {
    let desk = rig(&["", "KILL", "", "", "", ""]);
    finish(desk.with_detector("run corpus --out a --workers 1 --threads 2"))
        .expect(1, &["set aside s1.txt r1.txt: its worker died"]);
    assert_eq!(desk.statuses("a"), ["done", "failed", "done", "done", "done", "done"]);
}

#[test]
fn a_pair_that_hangs_a_built_in_method_is_set_aside() {
    let desk = rig(&["", ""]);
    let text: String = (0..3000).map(|index| format!("Sentence word{index} follows word{}. ", index / 2)).collect();
    desk.write("corpus/susp/s0.txt", &text);
    desk.write("corpus/src/r0.txt", &text);
    finish(desk.command("run corpus --out a --method topic --set sweeps=100000 --timeout 2"))
        .expect(1, &["set aside s0.txt r0.txt", "time limit"]);
    assert_eq!(desk.statuses("a"), ["failed", "done"]);
}

#[test]
fn a_run_whose_workers_all_die_ends() {
    let desk = rig(&["", ""]);
    let mut command = desk.with_detector("run corpus --out a");
    command.env("TMPDIR", desk.path("nowhere"));
    finish(command).expect(1, &["cannot write a scratch folder", "keep dying"]);
    assert_eq!(desk.statuses("a"), ["pending"; 2]);
}

#[test]
fn a_worker_may_come_first_and_keeps_its_work_through_a_coordinators_death() {
    // Without the recheck, no pair is started twice.
    const COORDINATOR: &str = "coordinator corpus --out a --batch 1 --join-file join --nondeterministic";
    let desk = rig(&ORDERS);
    let worker = Background::start(desk.command("worker --join-file join --threads 1"));
    let coordinator = Background::start(desk.with_detector(COORDINATOR));
    desk.lines("workers", 1);
    desk.lines("a/detections/s1-r1.xml", 1);
    coordinator.signal("KILL");
    coordinator.finish();
    desk.write("open", "");
    finish(desk.with_detector(COORDINATOR)).expect(0, &["2 of 5"]);
    worker.finish().expect(0, &["lost the coordinator", "the run is over"]);
    assert_eq!(desk.lines("started", 5).len(), 5);
    assert_undisturbed(&desk);
    desk.run("worker --join-file join --wait 0.1").expect(0, &["the run is over"]);
}

#[test]
fn a_coordinator_that_a_scheduler_stops_says_so_by_its_exit_status() {
    let desk = rig(&[""]);
    let coordinator = Background::start(desk.with_detector("coordinator corpus --out a --join-file join"));
    desk.lines("a/run.json", 1);
    coordinator.signal("TERM");
    coordinator.finish().expect(143, &["1 not reached"]);
}
