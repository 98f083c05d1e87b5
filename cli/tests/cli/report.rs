//! What the page does in a browser is tested by `scripts/check_report.py`.

use plagbench_corpora::Selection;

use crate::scored::{CASE, desk, write_run};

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
