use plagbench_corpora::{PairFilter, Selection};

use crate::scored::{CASE, desk, selection, write_run};

#[test]
fn runs_over_different_pairs_are_refused_until_narrowed_to_the_same() {
    let desk = desk();
    write_run(&desk, "good", Selection::default(), None, &[CASE]);
    write_run(&desk, "idle", selection(&[], PairFilter::WithCases, None), None, &[]);
    let how = ["good (categories=all,pairs=all) has 12 pairs, 4 of them not in the other", "with-cases) has 8 pairs"];
    desk.run("compare corpus good idle").expect(1, &how);

    let json = desk
        .run("compare corpus good idle --pairs with-cases --measure normalized --format json")
        .expect(0, &[])
        .json();
    let test = &json["all"]["tests"][0];
    assert_eq!([&json["measure"], &test["ahead"], &test["behind"]], ["normalized", "good", "idle"]);
    assert_eq!((&test["difference"], &test["significant"]), (&1.0.into(), &true.into()));
}

#[test]
fn an_incomplete_run_is_named_in_every_format() {
    let desk = desk();
    write_run(&desk, "whole", Selection::default(), None, &[CASE]);
    write_run(&desk, "cut", Selection::default(), None, &[CASE]);
    std::fs::remove_file(desk.path("cut/detections/s05-t05.xml")).unwrap();
    for format in ["table", "json", "csv", "markdown", "latex"] {
        let outcome = desk.run(&format!("compare corpus whole cut --format {format}")).expect(1, &[]);
        assert!(outcome.stdout.contains("incomplete:failed=0,"), "{outcome:?}");
    }
}

#[test]
fn one_system_is_wrong_usage() {
    desk().run("compare corpus run").expect(2, &["two or more"]);
}
