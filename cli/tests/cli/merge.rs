use std::fs;

use crate::rig::{finish, rig};
use crate::support::Desk;

#[test]
fn shards_merge_to_the_unsharded_run_without_the_corpus() {
    let desk = rig(&[""; 3]);
    finish(desk.with_detector("run corpus --out whole")).expect(0, &[]);
    // More shards than pairs leaves one empty.
    for index in 1..=4 {
        finish(desk.with_detector(&format!("run corpus --shard {index}/4 --out s{index}"))).expect(0, &[]);
    }
    fs::remove_dir_all(desk.path("corpus")).unwrap();
    desk.run("merge s3 s1 s4 s2 --out merged").expect(0, &[]);
    assert_eq!(desk.results("merged"), desk.results("whole"));
}

#[test]
fn missing_repeated_and_mismatched_shards_are_named() {
    let desk = Desk::new();
    for (out, flags) in [("a", "--shard 1/3"), ("b", "--shard 2/3 --seed 5"), ("c", "--shard 1/2"), ("d", "")] {
        desk.run(&format!("run sample --method topic --set sweeps=5 --out {out} {flags}")).expect(0, &[]);
    }
    let words = [
        "shard 3/3 is missing",
        "shard 1/3 is repeated",
        "b does not match a: its seed is 5, not 1",
        "c is shard 1/2",
        "d is not a shard",
    ];
    desk.run("merge a a b c d --out merged").expect(1, &words);
    desk.run("merge a nowhere --out merged").expect(1, &["nowhere is not a run folder"]);
    assert!(!desk.path("merged").exists());
}

#[test]
fn an_incomplete_shard_makes_an_incomplete_run() {
    let desk = rig(&["", "CRASH"]);
    finish(desk.with_detector("run corpus --shard 1/2 --out s1")).expect(0, &[]);
    finish(desk.with_detector("run corpus --shard 2/2 --out s2")).expect(1, &[]);
    assert!(desk.run("merge s1 s2 --out merged").expect(1, &["set aside s1.txt"]).stdout.contains("INCOMPLETE"));
}

#[test]
fn an_earlier_merge_of_other_results_is_not_passed_off_as_this_one() {
    let desk = rig(&["", ""]);
    // No digest covers the file that is edited.
    desk.write("bin/wrapper.sh", r#"sh "$(dirname "$0")/../detector.sh" "$@""#);
    for out in ["old", "new"] {
        let mut command = desk.command(&format!("run corpus --shard 1/1 --out {out}"));
        command.args(["--command", "sh bin/wrapper.sh {pairs} {src} {susp} {out}"]);
        finish(command).expect(0, &[]);
        desk.write("detector.sh", desk.read("detector.sh").replace("this_length='5'", "this_length='4'"));
    }
    for _ in 0..2 {
        desk.run("merge old --out merged").expect(0, &[]);
    }
    desk.run("merge new --out merged").expect(1, &["s0.txt r0.txt", "nothing was changed"]);
}

#[test]
fn a_damaged_journal_is_named_and_changes_no_result() {
    let desk = rig(&["", ""]);
    let run = || finish(desk.with_detector("run corpus --shard 1/1 --out a"));
    run().expect(0, &[]);
    let (sound, results) = (fs::read(desk.path("a/journal.redb")).unwrap(), desk.results("a"));
    let zeroed =
        (0..sound.len()).step_by(4096).map(|page| [&sound[..page], &[0; 4096], &sound[page + 4096..]].concat());
    let mut altered = sound.clone();
    for at in (0..sound.len()).filter(|&at| sound[at..].starts_with(b"_length\":5")) {
        altered[at + 9] = b'4';
    }
    assert_ne!(altered, sound);
    for (number, damaged) in zeroed.chain([altered, Vec::new()]).enumerate() {
        desk.write("a/journal.redb", damaged);
        for outcome in [desk.run(&format!("merge a --out m{number}")), run()] {
            if outcome.code == Some(0) {
                assert!(outcome.stdout.contains("1.0000     1.0000  1.0000"), "{}", outcome.stdout);
            } else {
                outcome.expect(1, &["journal.redb is damaged"]);
            }
        }
        assert_eq!(desk.results("a"), results);
    }
}
