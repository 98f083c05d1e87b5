//! Searches: `search` on plain collections, and `run` on a corpus without a list of pairs.

mod collections;

use std::fs;

use serde_json::json;

use crate::rig::{Background, finish, until};
use crate::support::Desk;

const METHOD: &str = "--method pan-baseline";
const SOURCES: u64 = 12;

/// Sentences of made-up words. Texts of different seeds share next to nothing.
fn text(seed: u64, words: usize) -> String {
    let mut state = seed.wrapping_mul(0x9e37_79b9_7f4a_7c15) | 1;
    let mut letter = || {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        char::from(b'a' + ((state >> 33) % 26) as u8)
    };
    let word = |index: usize| (0..6).map(|_| letter()).collect::<String>() + if index % 10 == 9 { ". " } else { " " };
    (0..words).map(word).collect()
}

/// A corpus of six essays without a `pairs` file. Each of the first four copies the start of the source of its number.
///
/// The truth also gives the fifth a case, of which it holds no word.
fn desk() -> Desk {
    let desk = Desk::new();
    // The sources are so long that the least `--search-memory` divides them into several blocks.
    (0..SOURCES).for_each(|number| desk.write(&format!("corpus/src/source{number}.txt"), text(number, 3000)));
    for number in 0..6 {
        let (own, copied) = (text(100 + number, 1500), text(if number < 4 { number } else { 200 + number }, 100));
        desk.write(&format!("corpus/susp/essay{number}.txt"), format!("{own}{copied}"));
        let case = format!(
            "<feature name='plagiarism' this_offset='{}' this_length='{length}' source_reference='source{number}.txt' \
             source_offset='0' source_length='{length}'/>",
            own.len(),
            length = copied.len() - 2
        );
        let case = if number < 5 { &case } else { "" };
        desk.write(
            &format!("corpus/susp/essay{number}.xml"),
            format!("<document reference='essay{number}.txt'>{case}</document>"),
        );
    }
    desk
}

fn remove_truth(desk: &Desk) {
    (0..6).for_each(|number| fs::remove_file(desk.path(&format!("corpus/susp/essay{number}.xml"))).unwrap());
}

fn detections(desk: &Desk, run: &str) -> Vec<(String, String)> {
    desk.results(run).into_iter().filter(|(name, _)| name.ends_with(".xml")).collect()
}

#[test]
fn a_corpus_without_pairs_is_searched_and_an_unretrieved_case_is_a_miss() {
    let desk = desk();
    let scores = desk.run(&format!("run corpus {METHOD} --out a --format json")).expect(0, &["searching"]).json();
    assert!((scores["all"]["macro"]["recall"].as_f64().unwrap() - 0.8).abs() < 0.01, "{scores}");
    assert_eq!(desk.run("eval corpus a --format json").expect(0, &[]).json(), scores);
    assert_eq!(detections(&desk, "a").len(), 4);
    desk.run(&format!("run corpus {METHOD} --out given --pairs with-cases")).expect(0, &["running 5 pairs"]);
    desk.run(&format!("run corpus {METHOD} --out given")).expect(1, &["did not search", "--pairs with-cases"]);

    remove_truth(&desk);
    desk.run(&format!("run corpus {METHOD} --out blind")).expect(0, &[]);
    assert_eq!(detections(&desk, "blind"), detections(&desk, "a"));
}

#[test]
fn workers_blocks_shards_and_a_kill_do_not_change_a_search() {
    let desk = desk();
    let line = |out: &str, flags: &str| format!("run corpus {METHOD} --out {out} {flags}");
    desk.run(&line("one", "--workers 1 --threads 1")).expect(0, &[]);
    desk.run(&line("three", "--workers 3 --search-memory 1")).expect(0, &[]);
    for index in 1..=7 {
        desk.run(&line(&format!("s{index}"), &format!("--shard {index}/7"))).expect(0, &[]);
    }
    desk.run("merge s1 s2 s3 s4 s5 s6 s7 --out merged").expect(0, &[]);
    // A coordinator without workers stays in its retrieval.
    let stalled =
        Background::start(desk.command(&line("killed", "--join-file join").replacen("run", "coordinator", 1)));
    until("the start of the search", || desk.path("killed/run.json").exists());
    stalled.signal("KILL");
    stalled.finish();
    desk.run("eval corpus killed").expect(1, &["search was stopped"]);
    desk.run(&line("killed", "--search-memory 2")).expect(0, &[]);
    for run in ["three", "merged", "killed"] {
        assert_eq!(desk.results(run), desk.results("one"), "{run}");
    }
}

#[test]
fn plain_folders_give_documents_by_their_share_and_a_ranking() {
    let desk = desk();
    remove_truth(&desk);
    desk.write("corpus/susp/late/all copied.txt", text(7, 300));
    desk.write("corpus/susp/empty.txt", "");
    let line = format!("search corpus/susp corpus/src {METHOD} --out a");
    let ranking = desk.run(&format!("{line} --format trec")).expect(0, &[]).stdout;
    assert!(ranking.lines().any(|row| row.starts_with("essay2.txt Q0 source2.txt 1 ")), "{ranking}");
    assert!(!desk.path("a/detections").exists());

    let table = desk.run(&line).expect(0, &[]).stdout;
    assert!(table.contains("5 of 7 documents"), "{table}");
    let findings = desk.read("a/findings.csv");
    let first = findings.lines().nth(1).unwrap();
    assert!(first.starts_with("late/all copied.txt,") && first.contains("source7.txt"), "{findings}");
    assert_eq!(fs::read_dir(desk.path("a/detections")).unwrap().count(), 5);

    assert_eq!(desk.run(&format!("{line} --format trec")).expect(0, &[]).stdout, ranking);
    assert_eq!(desk.read("a/findings.csv"), findings);
    desk.write("corpus/src/source3.txt", "Edited since.");
    desk.run("report a --out a.html").expect(1, &["1 changed (source3.txt)"]);
}

#[test]
fn the_csv_of_an_incomplete_search_says_so() {
    let desk = desk();
    remove_truth(&desk);
    let mut command = desk.command("search corpus/susp corpus/src --out a --format csv");
    command.args(["--command", "false {input} {out}"]);
    let csv = finish(command).expect(1, &[]).stdout;
    assert!(csv.lines().next().unwrap().contains(",status") && csv.contains(",incomplete"), "{csv}");
    assert_eq!(desk.read("a/findings.csv"), csv);
}

#[test]
fn boilerplate_costs_no_precision() {
    let desk = desk();
    let licence = text(300, 80);
    let documents = (0..SOURCES).map(|n| format!("src/source{n}")).chain((0..6).map(|n| format!("susp/essay{n}")));
    for name in documents.map(|name| format!("corpus/{name}.txt")) {
        desk.write(
            &name,
            format!("{}{}{licence}", desk.read(&name), text(name.bytes().map(u64::from).sum::<u64>() * 2, 30)),
        );
    }
    let scores = desk.run(&format!("run corpus {METHOD} --out a --format json")).expect(0, &[]).json();
    assert!(scores["all"]["macro"]["precision"].as_f64().unwrap() > 0.98, "{scores}");
}

#[test]
fn given_candidates_are_aligned_and_scored_against_the_whole_truth() {
    let desk = desk();
    let rows =
        ["essay0.txt Q0 source0.txt 1 9", "essay1 Q0 source5 1 9", "essay1 Q0 source1 2 2", "other Q0 source1 1 1"];
    desk.write("run.trec", String::from_iter(rows.map(|row| format!("{row} mine\n"))));
    let line = format!("run corpus {METHOD} --candidates run.trec --format json");
    for (flags, candidates, retrieved) in [("--out all", 3, 2), ("--out best --top 1", 2, 1)] {
        let scores = desk.run(&format!("{line} {flags}")).expect(0, &[]).json();
        let recall = f64::from(retrieved) / 5.0;
        let expected = json!({"candidates": candidates, "true_pairs": 5, "retrieved": retrieved, "recall": recall});
        assert_eq!(scores["all"]["retrieval"], expected);
        assert!((scores["all"]["macro"]["recall"].as_f64().unwrap() - recall).abs() < 0.01, "{scores}");
        assert!(scores["signature"].as_str().unwrap().contains("|search:given="));
        assert_eq!(desk.run(&format!("eval corpus {} --format json", flags.split(' ').nth(1).unwrap())).json(), scores);
    }
    desk.run(&format!("{line} --out all --top 1")).expect(1, &["its candidates are other ones"]);
    desk.write("run.trec", "essay0 Q0 book 1 1 t\n");
    desk.run(&line).expect(1, &["`book`", "no source"]);
    desk.write("run.trec", "q1 Q0 source0 1 1 t\n");
    desk.run(&line).expect(1, &["`q1`", "essay0.txt"]);
}

#[test]
fn an_outside_detector_aligns_the_candidates_of_a_search() {
    let (desk, rig) = (desk(), crate::rig::rig(&[]));
    desk.write("detector.sh", rig.read("detector.sh"));
    finish(desk.with_detector("run corpus --out a")).expect(0, &[]);
    let rows = desk.read("a/pairs.csv");
    assert!((0..4).all(|number| rows.contains(&format!("essay{number}.txt,source{number}.txt,done,1,"))), "{rows}");
    assert!(desk.lines("started", 4).len() <= 4 + 2 * 6, "each essay may get two weak sources");
}
