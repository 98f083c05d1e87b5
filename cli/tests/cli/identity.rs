//! A score belongs to one version of a detector, and nothing that is for sharing holds its command line.

use std::process::Command;

use crate::rig::{Background, TEMPLATE, finish, rig};
use crate::support::{Desk, Outcome};

/// The rig's detector is now an imported module: it lies beside the script that the command names.
const IMPORTED: &str = "sh importer.sh {pairs} {src} {susp} {out}";
/// The rig's detector is now like an installed library, which no digest covers.
const WRAPPED: &str = "sh bin/wrapper.sh {pairs} {src} {susp} {out}";

fn desk(orders: &[&str]) -> Desk {
    let desk = rig(orders);
    desk.write("importer.sh", r#"sh "$(dirname "$0")/detector.sh" "$@""#);
    desk.write("bin/wrapper.sh", r#"sh "$(dirname "$0")/../detector.sh" "$@""#);
    desk
}

fn command(desk: &Desk, template: &str, flags: &str) -> Command {
    let mut command = desk.command(&format!("run corpus --format json {flags}"));
    command.args(["--command", template]);
    command
}

fn run(desk: &Desk, template: &str, flags: &str) -> Outcome {
    finish(command(desk, template, flags))
}

/// The edit replaces the file, so that a shell that is running it is not disturbed.
fn edit(desk: &Desk) {
    desk.write("edited", desk.read("detector.sh").replace("this_length='5'", "this_length='3'"));
    std::fs::rename(desk.path("edited"), desk.path("detector.sh")).unwrap();
}

#[test]
fn an_edited_detector_neither_keeps_its_old_score_nor_its_signature() {
    for (template, words) in [(TEMPLATE, "another version of detector.sh"), (WRAPPED, "finds something else")] {
        let desk = desk(&[""; 6]);
        let first = run(&desk, template, "--out a").expect(0, &[]).json();
        assert_eq!(run(&desk, template, "--out a").expect(0, &["redoing 4 finished pairs"]).json(), first);
        let before = desk.results("a");
        edit(&desk);
        assert_eq!(run(&desk, template, "--out a").expect(1, &[words, "nothing was changed"]).stdout, "");
        assert_eq!(desk.results("a"), before);
        let second = run(&desk, template, "--out b").expect(0, &[]).json();
        let recalls = [&first, &second].map(|scores| scores["all"]["macro"]["recall"].as_f64().unwrap());
        assert!(recalls[0] == 1.0 && (recalls[1] - 0.8).abs() < 1e-12, "{recalls:?}");
        assert_ne!(first["signature"], second["signature"]);
    }
}

#[test]
fn an_edit_of_a_module_is_noticed_though_it_changes_no_pair_that_is_done_again() {
    let desk = desk(&["", ""]);
    let first = run(&desk, IMPORTED, "--out a").expect(0, &[]).json();
    desk.write("plot.sh", "another script of the user's");
    assert_eq!(run(&desk, IMPORTED, "--out a").expect(0, &[]).json(), first);
    desk.write("detector.sh", desk.read("detector.sh") + "# edited");
    run(&desk, IMPORTED, "--out a").expect(1, &["another version of detector.sh", "nothing was changed"]);
    assert_ne!(run(&desk, IMPORTED, "--out b").expect(0, &[]).json()["signature"], first["signature"]);
}

#[test]
fn shards_from_both_sides_of_an_edit_do_not_merge() {
    for (template, words) in [(TEMPLATE, "another version of detector.sh"), (WRAPPED, "not made by the same detector")]
    {
        let desk = desk(&[""; 4]);
        run(&desk, template, "--shard 1/2 --out s1").expect(0, &[]);
        edit(&desk);
        run(&desk, template, "--shard 2/2 --out s2").expect(0, &[]);
        desk.run("merge s1 s2 --out merged").expect(1, &[words]);
        assert!(!desk.path("merged").exists());
    }
}

#[test]
fn a_detector_that_is_declared_random_resumes_and_merges_unchecked() {
    let desk = desk(&[""; 4]);
    run(&desk, WRAPPED, "--shard 1/2 --out s1").expect(0, &[]);
    edit(&desk);
    run(&desk, WRAPPED, "--shard 1/2 --out s1").expect(1, &["--nondeterministic"]);
    run(&desk, WRAPPED, "--shard 1/2 --out s1 --nondeterministic").expect(0, &["2 of 2"]);
    run(&desk, WRAPPED, "--shard 2/2 --out s2").expect(0, &[]);
    desk.run("merge s1 s2 --out merged --nondeterministic").expect(0, &[]);
}

#[test]
fn an_edit_during_the_run_withholds_its_results_and_loses_none() {
    for (template, evidence) in [(TEMPLATE, "detector.sh has changed"), (IMPORTED, "detector.sh has changed")] {
        let desk = desk(&["", "GATE", "", "", "", "", "", "", "", ""]);
        let process = Background::start(command(&desk, template, "--out a --workers 1 --batch 1"));
        desk.lines("workers", 1);
        edit(&desk);
        desk.write("open", "");
        assert_eq!(process.finish().expect(1, &["edited during the run", evidence]).stdout, "");
        assert_eq!(desk.statuses("a"), ["failed"; 10]);
        assert!(desk.run("eval corpus a").expect(1, &[]).stdout.contains("INCOMPLETE"));
        run(&desk, template, "--out a --ignore-file detector.sh").expect(1, &["edited during the run"]);
        run(&desk, template, "--out a --ignore-file detector.sh --nondeterministic").expect(0, &["10 of 10"]);
    }
}

#[test]
fn a_shard_without_its_common_pairs_does_not_merge_unasked() {
    let desk = desk(&[""; 4]);
    run(&desk, WRAPPED, "--shard 1/2 --out s1 --nondeterministic").expect(0, &[]);
    run(&desk, WRAPPED, "--shard 2/2 --out s2").expect(0, &[]);
    desk.run("merge s1 s2 --out merged").expect(1, &["s1 has no result", "--nondeterministic"]);
}

#[test]
fn a_detector_that_writes_files_only_for_hits_may_have_none_in_a_shard() {
    let desk = desk(&["", "MUTE"]);
    // The detector is silent on unrelated texts too.
    desk.write("detector.sh", desk.read("detector.sh").replace("*MUTE*)", "*MUTE*|Bread*)"));
    for flags in ["--out whole", "--shard 1/2 --out s1", "--shard 2/2 --out s2"] {
        run(&desk, TEMPLATE, flags).expect(0, &[]);
    }
    desk.run("merge s1 s2 --out merged").expect(0, &[]);
    assert_eq!(desk.results("merged"), desk.results("whole"));
}

#[test]
fn a_log_that_the_command_names_is_no_edit() {
    let desk = desk(&["", ""]);
    desk.write("started", "");
    let template = format!("{TEMPLATE} started");
    run(&desk, &template, "--out a").expect(0, &[]);
    run(&desk, &template, "--out a").expect(1, &["another version of started", "--ignore-file"]);
    run(&desk, &template, "--out a --ignore-file started").expect(0, &["2 of 2"]);
}

#[test]
fn a_worker_with_another_copy_of_the_script_is_refused() {
    let (desk, elsewhere) = (desk(&[""]), desk(&[]));
    edit(&elsewhere);
    let coordinator = Background::start(desk.with_detector("coordinator corpus --out a --join-file join"));
    let worker = format!("worker --join-file {}", desk.path("join").display());
    finish(elsewhere.command(&worker)).expect(1, &["copy of detector.sh is not the coordinator's"]);
    finish(desk.command(&worker)).expect(0, &[]);
    assert!(coordinator.finish().expect(0, &["copy of detector.sh"]).stdout.contains("1.0000"));
}

#[test]
fn a_secret_on_the_command_line_is_in_no_output() {
    let desk = desk(&["", "CRASH"]);
    let outcome = run(&desk, &format!("{TEMPLATE} --api-key=hush --token hush.txt"), "--out a --name mine");
    assert!(outcome.json()["signature"].as_str().unwrap().contains("|name:mine|digest:"));
    assert!(!outcome.stdout.contains("hush") && !outcome.stderr.contains("hush"));
    desk.run("report corpus a --out a/report.html");
    assert!(desk.path("a/report.html").exists());
    desk.assert_nowhere("a", "hush");
}
