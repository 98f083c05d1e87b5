//! `eval --by` and `eval --rows`, from the attributes and confidences in XML.

use std::process::Command;

use plagbench_corpora::detections::to_xml;
use plagbench_corpora::{Annotation, Detection};
use serde_json::Value;

use crate::scored::{CASE, desk, pair};
use crate::support::{Desk, Outcome};

/// Writes the system `name`, which finds more of a later pair's case, is less sure of it, and stops below `threshold`.
fn write_system(desk: &Desk, name: &str, threshold: f64) {
    for n in 0..12 {
        let confidence = Some(1.0 - (n / 2) as f64 / 8.0);
        let found = Detection { passage: Annotation::new(0, n as u64 + 1, 5, 10), confidence };
        let found = Vec::from_iter((confidence >= Some(threshold)).then_some(found));
        desk.write(&format!("{name}/{}", pair(n).xml_name()), to_xml(&pair(n), &found));
    }
}

fn json(desk: &Desk, line: &str) -> Value {
    desk.run(&format!("eval corpus {line} --format json")).expect(0, &[]).json()
}

#[test]
fn recall_by_llm_is_that_of_a_truth_with_those_cases_alone() {
    let desk = desk();
    write_system(&desk, "theirs", 0.0);
    let write_truth = |n: usize, cases: &[Detection], llm: &str| {
        let truth =
            to_xml(&pair(n), cases).replace("\"detected-plagiarism\"", &format!("\"plagiarism\" llm=\"{llm}\""));
        desk.write(&format!("corpus/02-copied/{}", pair(n).xml_name()), truth);
    };
    (4..12).for_each(|n| write_truth(n, &[CASE.into()], if n < 7 { "Mistral" } else { "Llama-3" }));
    let by = json(&desk, "theirs --by llm --by length")["by"].clone();
    assert_eq!([&by["llm"]["Mistral"]["cases"], &by["length"]["<200"]["cases"]], [3, 8]);
    desk.run("eval corpus theirs --by model").expect(2, &["`model`", "length, llm"]);

    (7..12).for_each(|n| write_truth(n, &[], ""));
    assert_eq!(by["llm"]["Mistral"]["recall"], json(&desk, "theirs")["all"]["macro"]["recall"]);
}

#[test]
fn each_threshold_has_the_scores_of_the_detections_that_reach_it() {
    let desk = desk();
    write_system(&desk, "theirs", 0.0);
    let rows = json(&desk, "theirs --rows thresholds")["rows"].as_array().unwrap().clone();
    assert_eq!(rows.len(), 6);
    for row in rows {
        write_system(&desk, "kept", row["threshold"].as_f64().unwrap());
        for (figure, expected) in json(&desk, "kept")["all"]["macro"].as_object().unwrap() {
            assert!((row[figure].as_f64().unwrap() - expected.as_f64().unwrap()).abs() < 1e-12, "{figure} of {row}");
        }
    }
    desk.write(&format!("plain/{}", pair(4).xml_name()), to_xml(&pair(4), &[CASE.into()]));
    desk.run("eval corpus plain --rows thresholds").expect(1, &["no detection has a confidence"]);
}

#[test]
fn detections_that_each_match_every_case_are_scored_in_little_memory() {
    let (desk, pair) = (Desk::new(), pair(0));
    desk.write("corpus/pairs", pair.to_string());
    desk.write(&format!("corpus/susp/{}", pair.susp), "word ".repeat(6000));
    desk.write(&format!("corpus/src/{}", pair.src), "word ".repeat(6000));
    let cases = Vec::from_iter((0..500).map(|n| Annotation::new(10_000 + 20 * n, 10, 10_000 + 20 * n, 10).into()));
    desk.write(&format!("corpus/{}", pair.xml_name()), to_xml(&pair, &cases).replace("detected-", ""));
    let found = Vec::from_iter((0..10_000).map(|n| Annotation::new(n, 20_000, n, 20_000).into()));
    desk.write(&format!("theirs/{}", pair.xml_name()), to_xml(&pair, &found));

    // A list of the five million matches alone would take 160 MB.
    let mut capped = Command::new("sh");
    capped.args(["-c", r#"ulimit -d 120000 && exec "$0" eval corpus theirs --format json"#]);
    capped.arg(env!("CARGO_BIN_EXE_plagbench")).current_dir(desk.path("")).env("RAYON_NUM_THREADS", "1");
    let scores = Outcome::from(capped.output().unwrap()).expect(0, &[]).json()["all"]["macro"].clone();
    assert_eq!([&scores["precision"], &scores["recall"], &scores["granularity"]], [0.25, 1.0, 10_000.0]);
}
