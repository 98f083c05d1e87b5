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

#[test]
fn systems_take_the_names_that_the_user_gives_them() {
    let desk = desk();
    write_run(&desk, "n=3", Selection::default(), None, &[CASE]);
    write_run(&desk, "idle", Selection::default(), None, &[]);
    let json = desk.run("compare corpus n=3 Ours=n=3 k=0=idle --format json").expect(0, &[]).json();
    let named =
        |system: usize| ["system", "recall"].map(|key| json["all"]["scores"][system][key].to_string()).join(" ");
    assert_eq!([0, 1, 2].map(named), [r#""n=3" 1.0"#, r#""Ours" 1.0"#, r#""k=0" 0.0"#]);
    desk.run("compare corpus Ours=idle Ours=n=3").expect(2, &["two systems are named `Ours`"]);
    desk.run("compare corpus idle Ours=nonesuch").expect(1, &["error: nonesuch: "]);
}

#[test]
fn the_main_table_comes_alone_with_the_chosen_digits() {
    let desk = desk();
    write_run(&desk, "good", Selection::default(), None, &[CASE]);
    write_run(&desk, "idle", Selection::default(), None, &[]);
    let expected = r"\begin{tabular}{lll}
\hline
category & (a) Ours & (b) idle \\
\hline
01-clean & false alarms: 0 of 4 & false alarms: 0 of 4 \\
02-copied & \textbf{1.00 [1.00, 1.00] *} & 0.00 [0.00, 0.00] \\
all & \textbf{1.00 [1.00, 1.00] *} & 0.00 [0.00, 0.00] \\
\hline
\end{tabular}
";
    let line = "compare corpus Ours=good idle";
    assert_eq!(desk.run(&format!("{line} --only main --digits 2 --format latex")).expect(0, &[]).stdout, expected);
    desk.run(&format!("{line} --only main --format csv")).expect(2, &["--only"]);
    desk.run(&format!("{line} --digits 2 --format json")).expect(2, &["--digits"]);
    desk.run(&format!("{line} --only by")).expect(2, &["--by"]);
}
