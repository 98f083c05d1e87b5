//! Searches: `search` on plain collections, and `run` on a corpus without a list of pairs.

use std::fs;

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
    assert!(table.contains("5 of 8 documents"), "{table}");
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
fn in_one_collection_a_document_is_not_its_own_source_and_a_common_question_is_no_finding() {
    let desk = Desk::new();
    let question = text(99, 60);
    for number in 0..30 {
        let copied = if number < 2 { text(98, 80) } else { String::new() };
        desk.write(&format!("essays/{number:02}.txt"), format!("{question}{}{copied}", text(number, 300)));
    }
    desk.run(&format!("search essays {METHOD} --out a")).expect(0, &[]);
    let mut files: Vec<_> =
        fs::read_dir(desk.path("a/detections")).unwrap().map(|file| file.unwrap().file_name()).collect();
    files.sort();
    assert_eq!(files, ["00-01.xml", "01-00.xml"]);
    assert_eq!(desk.read("a/detections/00-01.xml").matches("<feature").count(), 1);
}

#[test]
fn an_outside_detector_aligns_the_candidates_of_a_search() {
    let (desk, rig) = (desk(), crate::rig::rig(&[]));
    desk.write("detector.sh", rig.read("detector.sh"));
    finish(desk.with_detector("run corpus --out a")).expect(0, &[]);
    let mut started = desk.lines("started", 4);
    started.sort();
    assert_eq!(started, ["essay0.txt", "essay1.txt", "essay2.txt", "essay3.txt"]);
}
