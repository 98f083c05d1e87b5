use std::fs;

use crate::rig::{finish, is_gone, rig, until};

#[test]
fn a_detector_runs_in_batches_and_is_scored() {
    let desk = rig(&[""; 10]);
    let scores = finish(desk.with_detector("run corpus --out a --workers 2 --format json")).expect(0, &[]).json();
    assert_eq!(scores["all"]["macro"]["plagdet"], 1.0);
    assert_eq!(desk.lines("started", 10).len(), 10);
}

#[test]
fn a_crash_a_hang_or_bad_xml_fails_only_its_own_pair() {
    let desk = rig(&["", "CRASH", "", "GARBLE", "HANG", "", "MUTE", "", "", ""]);
    let outcome = finish(desk.with_detector("run corpus --out a --workers 1 --timeout 3")).expect(
        1,
        &[
            "set aside s1.txt r1.txt",
            "the detector's own words",
            "set aside s3.txt r3.txt: out/s3-r3.xml",
            "ran out of ink",
            "lost for words",
            "time limit",
            "XML file is missing",
        ],
    );
    assert_eq!(
        desk.statuses("a"),
        ["done", "failed", "done", "failed", "failed", "done", "done", "done", "done", "done"]
    );
    assert!(outcome.stdout.contains("INCOMPLETE") && desk.read("a/scores.csv").contains("incomplete"));
    assert!(desk.run("eval corpus a").expect(1, &[]).stdout.contains("INCOMPLETE"));
    until("the end of the detector's children", || desk.lines("sleepers", 1).iter().all(|pid| is_gone(pid)));
}

#[test]
fn a_detector_that_writes_nothing_usable_gets_no_score_even_in_a_shard() {
    for (order, words) in
        [("MUTE", ["no selected pair has an XML", "lost for words"]), ("RENAME", ["none of", "named"])]
    {
        for shard in ["", "--shard 1/2"] {
            let desk = rig(&[order, order]);
            let line = format!("run corpus --out a {shard}");
            assert_eq!(finish(desk.with_detector(&line)).expect(1, &words).stdout, "");
            desk.run("eval corpus a").expect(1, &["no detection XML"]);
            desk.write("detector.sh", desk.read("detector.sh").replace(order, "NEVER"));
            finish(desk.with_detector(&line)).expect(0, &[]);
        }
    }
}

#[test]
fn what_was_mended_stays_with_the_run() {
    let desk = rig(&["", "MUTE", "RENAME"]);
    let notes = finish(desk.with_detector("run corpus --out a --format json")).expect(0, &[]).json()["notes"].clone();
    assert!(notes[0].as_str().unwrap().contains("s1-r1.xml") && notes[1].as_str().unwrap().contains("s2-r2.xml"));
    assert_eq!(desk.run("eval corpus a --format json").expect(0, &[]).json()["notes"], notes);
    assert!(desk.read("a/pairs.csv").contains("lost for words"));
}

#[test]
fn the_scratch_folder_holds_the_texts_and_nothing_else_and_is_removed() {
    let desk = rig(&[""]);
    desk.write("look.sh", r#"{ pwd; find . -type f | sort; } > "$(dirname "$0")/seen"; sh "$(dirname "$0")/detector.sh" "$1/pairs" "$1/src" "$1/susp" "$2""#);
    let mut command = desk.command("run corpus --out a");
    command.args(["--command", "sh look.sh {input} {out}"]);
    finish(command).expect(0, &[]);
    let seen = desk.lines("seen", 1);
    assert_eq!(seen[1..], ["./input/pairs", "./input/src/r0.txt", "./input/susp/s0.txt"]);
    assert!(!std::path::Path::new(&seen[0]).exists());
}

#[test]
fn file_names_stay_text() {
    let desk = rig(&[""]);
    let name = "=$(touch x);`id`";
    fs::rename(desk.path("corpus/susp/s0.txt"), desk.path(&format!("corpus/susp/{name}.txt"))).unwrap();
    fs::remove_file(desk.path("corpus/pairs")).unwrap();
    desk.write("corpus/01-all/s0-r0.xml", desk.read("corpus/01-all/s0-r0.xml").replace("s0", name));
    let scores = finish(desk.with_detector("run corpus --out a --format json")).expect(0, &[]).json();
    assert_eq!(scores["all"]["macro"]["plagdet"], 1.0);
    assert!(desk.read("a/pairs.csv").contains(&format!("\n'{name}.txt,")));
    assert!(desk.path(&format!("a/detections/{name}-r0.xml")).exists());
}

#[test]
fn a_program_that_is_not_there_is_named_at_once() {
    let desk = rig(&[""]);
    let mut command = desk.command("run corpus --out a");
    command.args(["--command", "./no-such-detector {input} {out}"]);
    finish(command).expect(2, &["no-such-detector", "not found"]);
}

#[test]
fn texts_above_the_default_message_size_of_grpc_arrive() {
    let desk = rig(&[""]);
    desk.write("corpus/src/r0.txt", "Hello there. ".repeat(400_000));
    let scores = finish(desk.with_detector("run corpus --out a --format json")).expect(0, &[]).json();
    assert_eq!(scores["all"]["macro"]["plagdet"], 1.0);
}
