use std::fs;

use crate::rig::{finish, rig};
use crate::support::Desk;

const QUICK: &str = "--method topic --set sweeps=20";

#[test]
fn the_default_method_finds_the_samples_cases_and_eval_agrees() {
    let desk = Desk::new();
    let scores = desk.run("run sample --out a --format json").expect(0, &[]).json();
    assert!(scores["all"]["macro"]["plagdet"].as_f64().unwrap() > 0.7, "{scores}");
    assert_eq!(scores["all"], desk.run("eval sample a --format json").expect(0, &[]).json()["all"]);
    assert_eq!(desk.statuses("a"), ["done"; 12]);
}

#[test]
fn detections_depend_on_the_seed_and_not_on_workers_threads_or_the_selection() {
    let desk = Desk::new();
    for (out, flags) in [
        ("a", "--workers 1 --threads 1"),
        ("b", "--workers 3"),
        ("c", "--workers 1 --threads 4"),
        ("part", "--limit 4"),
        ("other", "--seed 2"),
    ] {
        desk.run(&format!("run sample {QUICK} --out {out} {flags}")).expect(0, &[]);
    }
    let detections = |run| desk.results(run).into_iter().filter(|(name, _)| name.ends_with(".xml")).collect::<Vec<_>>();
    assert_eq!(desk.results("a"), desk.results("b"));
    assert_eq!(desk.results("a"), desk.results("c"));
    assert_eq!(detections("part").iter().filter(|file| detections("a").contains(file)).count(), 4);
    assert_ne!(detections("a"), detections("other"));
}

#[test]
fn wrong_usage_names_the_word_and_writes_nothing() {
    let desk = Desk::new();
    for (flags, words) in [
        ("--method topik", ["topik", "topic"]),
        ("--method topic --set sweep=3", ["`sweep`", "sweeps"]),
        ("--method topic --set sweeps=many", ["sweeps", "many"]),
        ("--method topic --set sweeps", ["sweeps", "`=`"]),
        ("--method topic --preset alvy", ["alvy", "alvi"]),
        ("--category 09-none", ["09-none", "04-summary"]),
        ("--shard 0/3", ["0/3", "from 1"]),
        ("--workers 0", ["--workers", "0"]),
        ("--command {src}", ["lacks", "{pairs}"]),
    ] {
        desk.run(&format!("run sample --out a {flags}")).expect(2, &words);
        assert!(!desk.path("a").exists());
    }
}

#[test]
fn a_missing_text_is_named_before_any_work() {
    let desk = rig(&["", ""]);
    fs::remove_file(desk.path("corpus/src/r1.txt")).unwrap();
    desk.run("run corpus --out a").expect(1, &["r1.txt"]);
    assert!(!desk.path("a").exists());
}

#[test]
fn a_folder_that_holds_anything_else_is_left_alone() {
    let desk = Desk::new();
    desk.write("a/scores.csv", "mine");
    desk.run("run sample --out a").expect(1, &["scores.csv", "nothing was changed"]);
    assert_eq!((desk.read("a/scores.csv").as_str(), fs::read_dir(desk.path("a")).unwrap().count()), ("mine", 1));
    desk.run("run sample --out a/scores.csv").expect(1, &["a/scores.csv"]);
    assert_eq!(desk.read("a/scores.csv"), "mine");
}

#[test]
fn another_run_is_refused_with_what_differs() {
    let desk = rig(&["", ""]);
    desk.run(&format!("run corpus --out a {QUICK}")).expect(0, &[]);
    let before = desk.results("a");
    for (line, words) in [
        (format!("corpus {QUICK} --seed 7"), "seed is 1, not 7"),
        (format!("corpus {QUICK} --set sweeps=21"), "sweeps is 20, not 21"),
        (format!("corpus {QUICK} --limit 1"), "selection"),
        (format!("corpus {QUICK} --shard 1/2"), "shard is none, not 1/2"),
        (format!("sample {QUICK}"), "its corpus is"),
    ] {
        desk.run(&format!("run {line} --out a")).expect(1, &[words]);
    }
    finish(desk.with_detector("run corpus --out a")).expect(1, &["method is topic, not command"]);
    desk.write("corpus/src/r1.txt", "Hello THERE");
    desk.run(&format!("run corpus --out a {QUICK}")).expect(1, &["its corpus is"]);
    assert_eq!(desk.results("a"), before);
}

#[test]
fn repeating_a_run_mends_its_files_from_the_journal() {
    let desk = rig(&["", ""]);
    desk.run(&format!("run corpus --out a {QUICK}")).expect(0, &[]);
    let before = desk.results("a");
    desk.write("a/detections/s0-r0.xml", "<docu");
    fs::remove_file(desk.path("a/detections/s1-r1.xml")).unwrap();
    desk.run(&format!("run corpus --out a {QUICK}")).expect(0, &["2 of 2"]);
    assert_eq!(desk.results("a"), before);
}

#[test]
fn without_out_each_run_gets_a_new_folder() {
    let desk = rig(&[""]);
    desk.run(&format!("run corpus {QUICK}")).expect(0, &["runs/corpus-topic\n"]);
    desk.run(&format!("run corpus {QUICK}")).expect(0, &["runs/corpus-topic-2\n"]);
}

#[test]
fn a_corpus_without_truth_gets_detections_and_no_scores() {
    let desk = rig(&[""]);
    fs::remove_dir_all(desk.path("corpus/01-all")).unwrap();
    desk.run("run corpus --out a").expect(0, &["no truth"]);
    assert!(desk.path("a/detections/s0-r0.xml").exists() && !desk.path("a/scores.csv").exists());
}

#[test]
fn every_method_is_listed_and_takes_odd_texts() {
    let desk = rig(&["", "", ""]);
    fs::remove_dir_all(desk.path("corpus/01-all")).unwrap();
    for (index, text) in ["", "The of and. It is the a.", "Nul\0 bytes \0\0 stay in. They count."].iter().enumerate() {
        desk.write(&format!("corpus/susp/s{index}.txt"), text);
        desk.write(&format!("corpus/src/r{index}.txt"), text);
    }
    let listing = desk.run("methods").expect(0, &[]).stdout;
    for method in plagbench_aligner::METHODS {
        assert!(
            listing.contains(method.name) && method.parameters.iter().all(|parameter| listing.contains(parameter.name))
        );
        let outcome = desk.run(&format!("run corpus --method {0} --out {0}", method.name));
        // These tests have no sentence model, so `semantic` can only say how to get one.
        if method.name == "semantic" {
            outcome.expect(1, &["hf download"]);
        } else {
            outcome.expect(0, &[]);
        }
    }
}
