//! Scoring on a corpus without a `pairs` file, where finding the sources is part of the task.

use plagbench_corpora::detections::to_xml;
use plagbench_corpora::{Pair, PairFilter, Selection};
use serde_json::{Value, json};

use crate::scored::{self, CASE, pair, selection, write_run, write_search};
use crate::support::Desk;

/// Of the eight true pairs, the run `narrow` retrieved six and two wrong ones, and `wide` all and one wrong one.
fn desk() -> Desk {
    let desk = scored::desk();
    std::fs::remove_file(desk.path("corpus/pairs")).unwrap();
    write_search(&desk, "narrow", Selection::default(), (4..10).map(pair).chain([wrong(0), wrong(4)]));
    write_search(&desk, "wide", Selection::default(), (4..12).map(pair).chain([wrong(5)]));
    desk
}

fn wrong(susp: usize) -> Pair {
    Pair { susp: pair(susp).susp, src: pair(susp + 1).src }
}

fn json(desk: &Desk, line: &str) -> Value {
    desk.run(&format!("{line} --format json")).expect(0, &[]).json()
}

fn precision_and_recall(scores: &Value) -> [f64; 2] {
    ["precision", "recall"].map(|figure| scores["macro"][figure].as_f64().unwrap())
}

#[test]
fn a_missed_source_is_a_miss_and_a_wrong_one_a_false_alarm() {
    let desk = desk();
    let scores = json(&desk, "eval corpus narrow");
    assert_eq!((precision_and_recall(&scores["all"]), &scores["status"]), ([0.75, 0.75], &json!("complete")));
    assert_eq!(scores["all"]["retrieval"], json!({"candidates": 8, "true_pairs": 8, "retrieved": 6, "recall": 0.75}));
    let csv = desk.run("eval corpus narrow --format csv").stdout;
    assert!(csv.contains(",retrieval_recall,") && csv.ends_with(",8,8,6,0.75,1.0\n"), "{csv}");
    assert!(desk.run("eval corpus narrow").stdout.contains("retrieval recall"));
    assert_eq!(desk.run("eval corpus narrow --rows cases").stdout.matches("not retrieved").count(), 2);
}

#[test]
fn flags_narrow_a_search_and_keep_its_misses() {
    let desk = desk();
    let narrowed = |flags| precision_and_recall(&json(&desk, &format!("eval corpus narrow {flags}"))["all"]);
    assert_eq!(narrowed("--category 02-copied"), [6.0 / 7.0, 0.75]);
    assert_eq!(narrowed("--pairs with-cases"), [1.0, 0.75]);
    write_search(&desk, "part", selection(&["02-copied"], PairFilter::All, None), [pair(4)]);
    desk.run("eval corpus part --category 01-clean").expect(1, &["did not cover 4 of the 4 suspicious documents"]);
    desk.run("compare corpus part wide").expect(1, &["has 12 suspicious documents, 4 of them not in the other"]);
}

#[test]
fn systems_that_chose_different_pairs_keep_their_own_scores_in_a_comparison() {
    let desk = desk();
    for pair in [pair(4), wrong(7)] {
        desk.write(&format!("theirs/{}", pair.xml_name()), to_xml(&pair, &[CASE.into()]));
    }
    let comparison = json(&desk, "compare corpus narrow wide theirs");
    assert_eq!(comparison["unit"], "suspicious documents");
    for (place, name) in ["narrow", "wide", "theirs"].into_iter().enumerate() {
        let alone = json(&desk, &format!("eval corpus {name}"));
        assert_eq!(comparison["systems"][place]["evaluation"]["all"], alone["all"], "{name}");
        assert_eq!(comparison["all"]["scores"][place]["plagdet"], alone["all"]["macro"]["plagdet"], "{name}");
        assert_eq!(comparison["systems"][place]["caveat"], Value::Null, "{name}");
    }
    assert_eq!(precision_and_recall(&comparison["systems"][2]["evaluation"]["all"]), [0.5, 0.125]);
}

#[test]
fn a_run_that_was_given_the_true_pairs_never_passes_for_a_search() {
    let desk = desk();
    write_run(&desk, "told", selection(&[], PairFilter::WithCases, None), None, &[CASE]);
    // Version 0.1 took the pairs from the truth, and called that selection `all`.
    write_run(&desk, "old", Selection::default(), None, &[CASE]);
    for (name, mark) in [("told", "pairs=with-cases"), ("old", "|sources:given")] {
        let comparison = json(&desk, &format!("compare corpus {name} narrow"));
        let [given, searched] = [0, 1].map(|system| &comparison["systems"][system]["evaluation"]);
        assert_eq!([given, searched].map(|of| precision_and_recall(&of["all"])), [[1.0, 1.0], [0.75, 0.75]]);
        let signature = given["signature"].as_str().unwrap();
        assert!(signature.contains(mark) && !signature.contains("search"), "{signature}");
        assert_eq!(json(&desk, &format!("eval corpus {name}"))["signature"], signature);
        for flags in ["--only main --format latex", "--only tests", "--pairs with-cases", "--format csv"] {
            let table = desk.run(&format!("compare corpus {name} narrow {flags}")).expect(0, &[]).stdout;
            assert!(table.contains("GIVEN THE TRUE PAIRS"), "{table}");
        }
    }
    assert!(!desk.run("compare corpus told told").expect(0, &[]).stdout.contains("GIVEN"));
}

#[test]
fn outside_detections_pay_for_wrong_sources_also_beside_a_run_that_was_given_the_true_pairs() {
    let desk = desk();
    write_run(&desk, "told", selection(&[], PairFilter::WithCases, None), None, &[CASE]);
    for pair in [pair(4), wrong(7)] {
        desk.write(&format!("theirs/{}", pair.xml_name()), to_xml(&pair, &[CASE.into()]));
    }
    let theirs = |flags| {
        precision_and_recall(
            &json(&desk, &format!("compare corpus told theirs {flags}"))["systems"][1]["evaluation"]["all"],
        )
    };
    assert_eq!((theirs(""), theirs("--pairs with-cases")), ([0.5, 0.125], [1.0, 0.125]));
}
