//! `tests/stored/` has a run folder in each released format. They are never rewritten.

use std::process::Command;

use crate::support::Desk;

/// The detection lacks the full stop of a case of 182 characters.
const RECALL: f64 = 181.0 / 182.0;

#[test]
fn a_run_folder_of_format_1_opens_whole() {
    let desk = Desk::new();
    let stored = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/stored/.");
    assert!(Command::new("cp").args(["-R", stored]).arg(desk.path("")).status().unwrap().success());

    // `eval` reads the plain files, and `merge` the journal.
    for line in ["eval corpus format-1 --format json", "merge format-1 --out merged --format json"] {
        let scores = desk.run(line).expect(0, &[]).json();
        assert_eq!(scores["all"]["macro"]["recall"], RECALL, "{line}");
        assert_eq!(scores["all"]["clean_pairs"], 1, "{line}");
        assert!(scores["signature"].as_str().unwrap().contains("python3 detector.py"), "{line}");
    }
    for file in ["detections/essay-diary.xml", "detections/essay-recipe.xml", "pairs.csv"] {
        assert_eq!(desk.read(&format!("merged/{file}")), desk.read(&format!("format-1/{file}")));
    }
}
