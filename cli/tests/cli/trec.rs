//! `eval` on a ranking. `scripts/test/trec_measures.py` holds the measures to ir_measures.

use crate::support::Desk;

const QRELS: &str = "\u{feff}q1 0 a 2\nq1 0 b 1\rq1 0 c 0\nq1 0 \u{e9} 0\nq2 0 a 1\n";
/// The ranks are ignored, and `c` wins its tie with `b` by its name. So q1's order is `c`, `b`, `a`.
const RUN: &str = "q1 Q0 a 1 0.5 mine\nq1 Q0 b 2 2 mine\r\n\nq1\tQ0\tc\t3\t2.0\tmine\nq3 Q0 a 1 1 mine\n";

fn desk() -> Desk {
    let desk = Desk::new();
    desk.write("task/qrels.txt", QRELS);
    desk.write("run.txt", RUN);
    desk
}

#[test]
fn a_ranking_is_scored_against_a_qrels_file_or_its_folder() {
    let desk = desk();
    let ndcg = (1.0 / 3f64.log2() + 2.0 / 2.0) / (2.0 + 1.0 / 3f64.log2());
    for qrels in ["task", "task/qrels.txt"] {
        let outcome = desk.run(&format!("eval {qrels} run.txt --format json"));
        let scores = outcome.expect(0, &["which score 0: 1", "which are left out: 1"]).json();
        assert!((scores["ndcg_at_10"].as_f64().unwrap() - ndcg / 2.0).abs() < 1e-12);
        let others = ["queries", "recall_at_10", "recall_at_100", "reciprocal_rank"];
        assert_eq!(others.map(|name| scores[name].as_f64().unwrap()), [2.0, 0.5, 0.5, 0.25]);
    }
}

#[test]
fn comments_further_fields_and_close_scores_are_read_as_trec_eval_10_reads_them() {
    let desk = desk();
    desk.write("qrels.txt", "# judged in 2024\nq1 0 a#1 1 # by Ann\n");
    desk.write("run.txt", "# my run\nq1 Q0 b 1 1.00000001 t more words\nq1 Q0 a#1 2 1.00000002 t 7\n");
    let scores = desk.run("eval qrels.txt run.txt --format json").expect(0, &[]).json();
    assert_eq!(["queries", "reciprocal_rank"].map(|name| scores[name].as_f64().unwrap()), [1.0, 1.0]);

    let piped = r#""$0" eval task/qrels.txt /dev/stdin --format csv"#;
    let script = format!("echo q1 Q0 a 1 1 t | {piped}");
    let mut shell = std::process::Command::new("sh");
    let output = shell.args(["-c", &script, env!("CARGO_BIN_EXE_plagbench")]).current_dir(desk.path("")).output();
    assert!(String::from_utf8(output.unwrap().stdout).unwrap().trim_end().ends_with(",0.25,0.25,0.5"));
}

#[test]
fn faults_in_a_ranking_or_its_qrels_are_named() {
    let desk = desk();
    for (run, message) in [
        ("q1 Q0 a 1 1 t\nq1 Q0 my essay 2 0 t\n", "line 2"),
        ("q1 Q0 chapter 1 1 0.5 t\n", "`chapter 1` seems to hold a space"),
        ("q1 Q0 a.txt 1 1 t\n", "`a.txt` where the qrels have `a`, which differ in their extension"),
        ("q1 Q0 src/A.txt 1 1 t\n", "`src/A.txt` where the qrels have `a`"),
        ("q1 Q0 a 1 2 t\nq1 Q0 e\u{301} 2 1 t\n", "Unicode form"),
        ("q1 Q0 a 1 0,5 t\n", "the score `0,5` is not a number"),
        ("q1 Q0 a 1 2 t\nq1 Q0 a 2 1 t\n", "`a` is ranked twice"),
        ("q1.txt Q0 a 1 1 t\n", "the run has `q1.txt`, for example, and the qrels have `q1`"),
    ] {
        desk.write("bad.txt", run);
        desk.run("eval task bad.txt").expect(1, &[message]);
    }
    desk.write("twice.txt", "q1 0 a 2\nq1 0 a 1\n");
    desk.write("texts/a.txt", "No judgements here.");
    desk.run("eval twice.txt run.txt").expect(1, &["line 2", "already been judged 2"]);
    desk.run("eval run.txt task/qrels.txt").expect(1, &["run.txt", "QUERY ITERATION DOCUMENT RELEVANCE"]);
    desk.run("eval texts run.txt").expect(1, &["holds no `qrels.txt`"]);
    desk.run("eval task/qrels.txt texts").expect(1, &["--format trec"]);
    desk.run("eval task run.txt --limit 1").expect(2, &["not for a TREC run"]);
}
