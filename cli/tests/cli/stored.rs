//! `tests/stored/` has run folders of each released format, made by that release. They are never rewritten.

use std::collections::BTreeMap;
use std::process::Command;

use crate::rig::finish;
use crate::support::Desk;

/// The detection in `format-1` lacks the full stop of a case of 182 characters.
const RECALL: f64 = 181.0 / 182.0;
const KILLED_COMMAND: &str = "sh detector.sh {input} {out} --api-key=hush";

fn desk() -> Desk {
    let desk = Desk::new();
    let stored = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/stored/.");
    assert!(Command::new("cp").args(["-R", stored]).arg(desk.path("")).status().unwrap().success());
    desk
}

fn resume_killed(desk: &Desk) -> crate::support::Outcome {
    let mut command = desk.command("run corpus --out format-1-killed --format json");
    command.args(["--command", KILLED_COMMAND]);
    finish(command)
}

#[test]
fn a_run_folder_of_format_1_opens_whole() {
    let desk = desk();
    // `eval` reads the plain files, and `merge` the journal.
    for line in ["eval corpus format-1 --format json", "merge format-1 --out merged --format json"] {
        let scores = desk.run(line).expect(0, &[]).json();
        assert_eq!(scores["all"]["macro"]["recall"], RECALL, "{line}");
        assert_eq!(scores["all"]["clean_pairs"], 1, "{line}");
        assert!(scores["signature"].as_str().unwrap().contains("method:command|name:python3|digest:"), "{line}");
    }
    for file in ["detections/essay-diary.xml", "detections/essay-recipe.xml", "pairs.csv"] {
        assert_eq!(desk.read(&format!("merged/{file}")), desk.read(&format!("format-1/{file}")));
    }
}

#[test]
fn shards_of_format_1_merge_with_each_other_and_once_resumed_with_new_ones() {
    let desk = desk();
    let shard = |index, out| desk.run(&format!("run corpus --method pan-baseline --shard {index}/2 --out {out}"));
    let old = desk.run("merge format-1-shard-1 format-1-shard-2 --out old --format json").expect(0, &[]).json();
    shard(2, "new-2").expect(0, &[]);
    desk.run("merge format-1-shard-1 new-2 --out mixed").expect(1, &["0.1.0", "repeat the older shard's command"]);
    shard(1, "format-1-shard-1").expect(0, &["1 of 1"]);
    let mixed = desk.run("merge format-1-shard-1 new-2 --out mixed --format json").expect(0, &[]).json();
    desk.run("run corpus --method pan-baseline --out whole").expect(0, &[]);
    assert_eq!(desk.results("mixed"), desk.results("whole"));
    assert!(old["all"] == mixed["all"] && old["all"]["macro"]["recall"].as_f64().unwrap() > 0.9);
}

#[test]
fn a_killed_run_of_format_1_resumes_and_loses_its_command_line() {
    let desk = desk();
    assert!(!desk.run("eval corpus format-1-killed").expect(1, &[]).stdout.contains("hush"));
    assert_eq!(resume_killed(&desk).expect(0, &["1 of 2"]).json()["all"]["macro"]["plagdet"], 1.0);
    assert!(desk.read("format-1-killed/run.json").contains("\"format_version\": 3"));
    desk.assert_nowhere("format-1-killed", "hush");
}

#[test]
fn a_run_of_format_1_is_not_resumed_with_an_edited_detector() {
    let desk = desk();
    let (script, manifest) = (desk.read("detector.sh"), desk.read("format-1-killed/run.json"));
    desk.write("detector.sh", script.replace("this_length='182'", "this_length='100'"));
    resume_killed(&desk).expect(1, &["finds something else in `essay.txt diary.txt`", "nothing was changed"]);
    assert_eq!(desk.read("format-1-killed/run.json"), manifest);
    desk.write("detector.sh", script);
    resume_killed(&desk).expect(0, &[]);
}

#[test]
fn a_run_of_the_first_learned_is_scored_but_not_resumed() {
    let desk = desk();
    desk.run("run corpus --out format-1-learned").expect(1, &["its `learned` is that of another version"]);
    let scores = desk.run("eval corpus format-1-learned --format json").expect(0, &[]).json();
    assert!(scores["all"]["macro"]["recall"].as_f64().unwrap() > 0.9);
}

#[test]
fn an_empty_file_that_format_1_took_for_a_result_is_a_failure_until_it_is_redone() {
    let desk = desk();
    assert_eq!(desk.run("eval corpus format-1-empty --format json").expect(1, &[]).json()["failed_pairs"], 1);
    let mut command = desk.command("run corpus --out format-1-empty --format json");
    command.args(["--command", "sh detector.sh {input} {out}"]);
    assert_eq!(finish(command).expect(0, &["1 of 2"]).json()["all"]["macro"]["plagdet"], 1.0);
}

#[test]
fn a_run_and_a_search_of_format_2_open_whole() {
    let desk = desk();
    for folder in ["format-2", "format-2-search"] {
        if folder == "format-2-search" {
            std::fs::remove_file(desk.path("corpus/pairs")).unwrap();
        }
        let stored = desk.results(folder);
        let scores = desk.run(&format!("eval corpus {folder} --format json")).expect(0, &[]).json();
        assert!(scores["all"]["macro"]["recall"].as_f64().unwrap() > 0.9, "{folder}");
        // Repeating a finished run writes every plain file again from the journal.
        desk.run(&format!("run corpus --method pan-baseline --out {folder}")).expect(0, &[]);
        let again = desk.run(&format!("eval corpus {folder} --format json")).expect(0, &[]).json();
        assert_eq!(again["all"], scores["all"], "{folder}");
        assert_eq!(detections(desk.results(folder)), detections(stored), "{folder}");
        assert_eq!(again["signature"].as_str().unwrap().contains("|search:top=100|"), folder == "format-2-search");
    }
}

fn detections(mut files: BTreeMap<String, String>) -> BTreeMap<String, String> {
    files.retain(|name, _| name.ends_with(".xml"));
    files
}

/// The folder records where the collection was when it was searched.
fn point_at_essays(desk: &Desk, folder: &str) {
    let record = format!("{folder}/collections.json");
    desk.write(&record, desk.read(&record).replace("/tmp/stored/", ""));
}

#[test]
fn a_search_of_format_2_opens_with_its_findings_and_shows_what_it_hid_once_it_is_repeated() {
    let (desk, folder) = (desk(), "format-2-collection");
    point_at_essays(&desk, folder);
    desk.run(&format!("report {folder} --out report.html")).expect(0, &[]);
    // `merge` reads the journal, whose detections still have the question that all seven essays repeat.
    let merged = desk.run(&format!("merge {folder} --out merged")).expect(0, &[]).stdout;
    assert!(merged.contains("2 of 7 documents") && merged.contains("left out as boilerplate"), "{merged}");
    assert_eq!(detections(desk.results("merged")), detections(desk.results(folder)));

    let line = "search essays.jsonl --method pan-baseline --shard 1/1 --out";
    let fresh = desk.run(&format!("{line} fresh")).expect(0, &[]).stdout;
    assert_eq!(desk.run(&format!("{line} {folder}")).expect(0, &["its search is older", "done already"]).stdout, fresh);
    assert!(fresh.contains("7 of 7 documents") && desk.results(folder) == desk.results("fresh"));
}

#[test]
fn a_search_of_format_3_opens_whole_and_grows() {
    let (desk, folder) = (desk(), "format-3-collection");
    point_at_essays(&desk, folder);
    desk.run(&format!("report {folder} --out report.html")).expect(0, &[]);
    desk.run(&format!("merge {folder} --out merged")).expect(0, &[]);
    assert_eq!(detections(desk.results("merged")), detections(desk.results(folder)));
    let rows = desk.read("merged/findings.csv");
    assert!(
        rows.lines().count() == 2 && rows.contains("essay0,") && rows.ends_with(",2024-03-20,2024-03-19\n"),
        "{rows}"
    );

    desk.write("essays.jsonl", desk.read("essays.jsonl") + r#"{"id": "late", "date": "2025", "text": "Nothing new."}"#);
    let flags = "--method pan-baseline --order-by date --exclude-text question.txt --shard 1/1";
    desk.run(&format!("search essays.jsonl {flags} --out {folder}")).expect(0, &["1 added (late)", "done already"]);
    assert_eq!(desk.read(&format!("{folder}/findings.csv")), rows);
}
