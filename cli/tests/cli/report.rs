//! What the page does in a browser is tested by `scripts/test/report.py`.

use std::process::Command;

use plagbench_corpora::detections::to_xml;
use plagbench_corpora::{Annotation, Detection, Selection};

use crate::scored::{CASE, desk, pair, write_run};
use crate::support::{Desk, Outcome};

#[test]
fn a_report_replaces_an_earlier_report_and_nothing_else() {
    let desk = desk();
    write_run(&desk, "<!--old", Selection::default(), None, &[CASE]);
    write_run(&desk, "new", Selection::default(), None, &[]);
    desk.run("report corpus <!--old --out pages/r.html").expect(0, &["pages/r.html"]);
    assert!(desk.read("pages/r.html").contains(r#""name":"\u003c!--old""#));
    desk.run("report corpus new --out pages/r.html").expect(0, &[]);
    assert!(desk.read("pages/r.html").contains(r#""name":"new""#));

    desk.write("thesis.html", "<!doctype html>\nYears of work");
    desk.run("report corpus new --out thesis.html").expect(1, &["thesis.html", "not a plagbench report"]);
    assert_eq!(desk.read("thesis.html"), "<!doctype html>\nYears of work");
    desk.run("report corpus new --out pages").expect(1, &["pages", "folder"]);
}

#[test]
fn a_report_that_cannot_be_written_whole_leaves_the_earlier_one() {
    let desk = desk();
    write_run(&desk, "run", Selection::default(), None, &[CASE]);
    desk.run("report corpus run --out r.html").expect(0, &[]);
    let earlier = desk.read("r.html");
    // A limit on the size of files fails a write part of the way through, as a full disk does.
    let mut limited = Command::new("sh");
    limited.args(["-c", r#"trap '' XFSZ; ulimit -f 8; exec "$0" report corpus run --out r.html"#]);
    let outcome = limited.arg(env!("CARGO_BIN_EXE_plagbench")).current_dir(desk.path("")).output().unwrap();
    Outcome::from(outcome).expect(1, &["cannot write r.html"]);
    assert!(desk.read("r.html") == earlier);
}

#[test]
fn plots_are_written_without_a_page_and_replace_only_earlier_plots() {
    let desk = desk();
    write_run(&desk, "run", Selection::default(), None, &[CASE]);
    desk.run("report corpus A&B=run --plots figures").expect(0, &["7 SVG files"]);
    assert!(desk.read("figures/category-02-copied-recall.svg").contains(">A&amp;B</text>"));
    desk.run("report corpus run --plots figures").expect(0, &[]);
    assert!(desk.read("figures/all-plagdet.svg").contains(">run</text>"));

    desk.write("figures/all-recall.svg", "<svg>Drawn by hand</svg>");
    desk.run("report corpus run --plots figures").expect(1, &["all-recall.svg", "not a plagbench plot"]);
    assert_eq!(desk.read("figures/all-recall.svg"), "<svg>Drawn by hand</svg>");
}

#[test]
fn only_the_folder_of_a_search_can_stand_without_a_corpus() {
    let desk = desk();
    write_run(&desk, "run", Selection::default(), None, &[CASE]);
    for alone in ["corpus", "run"] {
        desk.run(&format!("report {alone} --out r.html")).expect(2, &["CORPUS DETECTIONS"]);
    }
}

#[test]
fn the_report_of_one_collection_holds_each_text_of_a_finding_once_and_names_texts_that_moved() {
    let shared = "The lighthouse keeper climbed the granite tower every evening to trim the lamp. \
        Storms from the western ocean battered the lighthouse through the long winter. \
        Supply boats reached the granite tower only when the ocean lay calm.";
    let desk = Desk::new();
    desk.write("essays/a.txt", shared);
    desk.write("essays/late/b.txt", format!("An essay about lights.\n\n{shared}"));
    desk.write("essays/c.txt", "Bread wants flour, water, salt and time, and an oven that is hotter than most.");
    desk.run("search essays --out found").expect(0, &[]);
    desk.run("report found --out r.html").expect(0, &[]);
    let held = |name: &str| desk.read("r.html").matches(&format!(r#"{{"name":"{name}","block""#)).count();
    assert_eq!(["a.txt", "late/b.txt", "c.txt"].map(held), [1, 1, 0]);

    std::fs::rename(desk.path("essays"), desk.path("moved")).unwrap();
    desk.run("report found --out r.html").expect(1, &["essays", "collections.json"]);
}

#[test]
fn millions_of_matches_are_refused() {
    let desk = Desk::new();
    let text = "word ".repeat(1000);
    let nested = Vec::from_iter((0..2300).map(|start| Detection::from(Annotation::new(start, 2500, start, 2500))));
    let xml = to_xml(&pair(0), &nested);
    desk.write("corpus/susp/s00.txt", &text);
    desk.write("corpus/src/t00.txt", &text);
    desk.write("corpus/pairs", "s00.txt t00.txt");
    desk.write("corpus/truth/s00-t00.xml", xml.replace("detected-plagiarism", "plagiarism"));
    desk.write("found/s00-t00.xml", xml);
    desk.run("report corpus found --out r.html").expect(1, &["matches", "--limit"]);
}
