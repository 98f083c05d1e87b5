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
    assert_eq!(desk.lines("started", 6).len(), 6);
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
