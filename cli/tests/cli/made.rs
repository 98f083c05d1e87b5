//! `plagbench corpus make`, `obfuscate` and `convert`.

use crate::support::Desk;

/// A desk with the sample in the folder `pan`, whose sources serve as plain texts.
fn desk() -> Desk {
    let desk = Desk::new();
    desk.run("corpus convert sample --to pan --out pan").expect(0, &["12 pairs"]);
    desk
}

#[test]
fn plain_texts_become_a_corpus_a_robustness_table_and_a_curve() {
    let desk = desk();
    let make = |more: &str| {
        desk.run(&format!("corpus make pan/src --pairs 18 --obfuscate ocr=0,0.1,0.4 {more}")).expect(0, &["18 pairs"])
    };
    ["--out a.jsonl --seed 2", "--out b.jsonl --seed 2", "--out c.jsonl"].into_iter().for_each(|more| drop(make(more)));
    assert!(desk.read("a.jsonl") == desk.read("b.jsonl") && desk.read("a.jsonl") != desk.read("c.jsonl"));
    desk.run("corpus check a.jsonl").expect(0, &[]);

    desk.write("noise.toml", "corpora = { made = 'a.jsonl', plain = 'sample' }\nsystems.Base = 'pan-baseline'");
    let bench = desk.run("bench noise.toml --by ocr --format json").expect(0, &[]).json();
    let recall = |level: &str| bench["corpora"]["made"]["by"]["ocr"][level]["scores"][0]["recall"].as_f64().unwrap();
    assert!(recall("0") > 0.95 && recall("0.4") == 0.0, "{bench:#}");
    assert_eq!(bench["corpora"]["made"]["systems"][0]["evaluation"]["all"]["false_alarms"], 0);
    assert!(desk.read("runs/noise/plots/made-by-ocr-plagdet-curve.svg").contains(">ocr</text>"));
    assert!(desk.run("bench noise.toml --by ocr --only by --format latex").stdout.contains("made: ocr & pairs"));
}

#[test]
fn a_corpus_for_a_search_lists_no_pairs_and_converts_to_qrels() {
    let desk = desk();
    desk.run("corpus make pan/src --search --out search.jsonl").expect(0, &["6 suspicious documents, 6 sources"]);
    let scores = desk.run("run search.jsonl --method pan-baseline --out run --format json").expect(0, &[]).json();
    assert_eq!([&scores["all"]["retrieval"]["true_pairs"], &scores["all"]["retrieval"]["retrieved"]], [4, 4]);
    desk.run("corpus convert search.jsonl --to qrels --out qrels.txt").expect(0, &["4 judgements"]);
    assert!(
        desk.read("qrels.txt").lines().all(|line| line.starts_with("suspicious-document") && line.ends_with(".txt 1"))
    );
}

#[test]
fn a_run_has_every_score_on_the_converted_corpus_and_at_level_0() {
    let desk = desk();
    desk.run("run sample --method pan-baseline --out run").expect(0, &[]);
    desk.run("corpus convert sample --to jsonl --out lines.jsonl").expect(0, &[]);
    desk.run("corpus convert lines.jsonl --to pan --out back").expect(0, &[]);
    desk.run("corpus obfuscate sample --obfuscate shuffle=0 --obfuscate ocr=0 --out same.jsonl").expect(0, &[]);
    let scores =
        |corpus: &str| desk.run(&format!("eval {corpus} run --by obfuscation --format json")).expect(0, &[]).json();
    for corpus in ["lines.jsonl", "back", "same.jsonl"] {
        assert_eq!(scores(corpus), scores("sample"), "{corpus}");
    }
}

#[test]
fn wrong_flags_and_too_little_text_are_named_and_nothing_is_written() {
    let desk = desk();
    for (flags, code, words) in [
        ("--obfuscate orc=0.1", 2, "the kinds are"),
        ("--obfuscate ocr=5", 2, "from 0 to 1"),
        ("--obfuscate ocr=0.1,0.10", 2, "different"),
        ("--obfuscate ocr=0.1 --obfuscate ocr=0.2", 2, "given already"),
        ("--obfuscate rewrite=1", 2, "--rewriter"),
        ("--rewriter false", 1, "the rewriter ended"),
        ("--pairs 500", 1, "needs 33 sections"),
        ("--pairs 2 --obfuscate ocr=0,0.1,0.2", 1, "size of 5"),
    ] {
        desk.run(&format!("corpus make pan/src --out new.jsonl {flags}")).expect(code, &[words]);
    }
    desk.run("corpus obfuscate sample --out new.jsonl").expect(2, &["--obfuscate"]);
    assert!(!desk.path("new.jsonl").exists());
    desk.run("corpus obfuscate sample --rewriter cat --out new.jsonl").expect(0, &[]);
    desk.run("corpus obfuscate new.jsonl --obfuscate ocr=0.1 --out ./new.jsonl").expect(2, &["the corpus itself"]);
}
