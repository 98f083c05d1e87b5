use plagbench_corpora::Span;
use plagbench_corpora::run::{Detector, Manifest, Status};
use plagbench_evaluator::{Altered, CharacterLevel, Comparison, Format, Measure, PlainPair, Scores, Signature, System};
use serde_json::{Value, json};

use crate::support::{annotation, entry, evaluate, finding, subset};

const CASE: [u64; 4] = [100, 100, 200, 300];

fn score(cases: &[[u64; 4]], detections: &[[u64; 4]]) -> Scores {
    evaluate(
        &subset(vec![entry(0, 0, "c", cases)]),
        &[detections.iter().copied().map(|found| annotation(found).into()).collect()],
    )
    .all
}

#[test]
fn macro_scores_follow_the_official_rules() {
    let check = |rule: &str, cases: &[[u64; 4]], detections: &[[u64; 4]], expected: [f64; 3]| {
        let CharacterLevel { precision, recall, granularity, .. } = score(cases, detections).r#macro;
        assert_eq!([precision, recall, granularity], expected, "{rule}");
    };
    check("nothing to find, nothing found", &[], &[], [1.0, 1.0, 1.0]);
    check("one false alarm", &[], &[CASE], [0.0, 0.0, 1.0]);
    check("nothing found", &[CASE], &[], [0.0, 0.0, 1.0]);
    check("sides are pooled", &[CASE], &[[100, 100, 200, 100]], [1.0, 0.5, 1.0]);
    check("touching is no match", &[CASE], &[[200, 50, 200, 300]], [0.0, 0.0, 1.0]);
    check("one side earns nothing", &[CASE], &[[100, 100, 900, 300]], [0.0, 0.0, 1.0]);
    check("repeats count once", &[CASE, CASE], &[CASE, CASE], [1.0, 1.0, 1.0]);
    check("pieces raise granularity", &[CASE], &[[100, 50, 200, 300], [150, 50, 200, 300]], [1.0, 1.0, 2.0]);
    check("empty annotations are left out", &[CASE, [7, 0, 7, 0]], &[CASE, [150, 0, 250, 0]], [1.0, 1.0, 1.0]);
}

#[test]
fn a_detection_that_bridges_cases_shows_in_every_format_of_an_evaluation_and_a_comparison() {
    let cases = [0, 100, 200, 300, 900].map(|offset| [offset, 50, offset, 50]);
    let subset = subset(vec![entry(0, 0, "c", &cases)]);
    let found = [[0, 350, 0, 350], [900, 50, 900, 50], [5000, 50, 5000, 50]].map(|found| annotation(found).into());
    let evaluation = evaluate(&subset, &[found.into()]);
    assert_eq!((evaluation.all.cases_per_detection, evaluation.all.r#macro.granularity), (2.5, 1.0));
    let system = System::new("bridging", &subset, vec![found.into()]);
    let comparison = Comparison::new(&subset, &[system], Measure::Macro).unwrap();
    for text in Format::ALL.into_iter().flat_map(|format| [evaluation.render(format), comparison.render(format)]) {
        assert!(text.replace('_', " ").contains("cases per detection") && text.contains("2.5"), "{text}");
    }
}

#[test]
fn micro_scores_count_a_shared_source_passage_once() {
    let subset = subset(vec![entry(0, 0, "c", &[CASE]), entry(1, 0, "c", &[CASE])]);
    let scores = evaluate(&subset, &finding(&subset, |place| place == 0)).all;
    assert_eq!((scores.r#macro.recall, scores.micro.recall), (0.5, 0.8));
}

#[test]
fn inputs_that_break_the_official_scripts_have_scores() {
    let whole = [0, 10_000, 0, 10_000];
    assert_eq!(score(&[CASE], &[[900, 10, 900, 10]]).micro.plagdet, 0.0);
    assert_eq!(score(&[whole], &[whole]).normalized.unwrap().plagdet, 1.0);
    assert_eq!(score(&[whole], &[CASE]).normalized.unwrap().plagdet, 0.0);
    assert_eq!(score(&[CASE], &[whole]).normalized.unwrap().precision, 0.0);
    assert_eq!(score(&[[9_000, 5_000, 0, 20_000]], &[[9_000, 5_000, 0, 20_000]]).normalized.unwrap().plagdet, 1.0);
    assert_eq!(score(&[[9_000, 5_000, 9_000, 5_000]], &[[100, 9_900, 100, 9_900]]).normalized.unwrap().recall, 0.0);
    assert_eq!(score(&[], &[]).case.f1, 1.0);
}

#[test]
fn json_has_every_category_and_counts_false_alarms_by_pair() {
    let subset = subset(vec![entry(0, 0, "clean", &[]), entry(1, 1, "clean", &[]), entry(2, 2, "copied", &[CASE])]);
    let found = [vec![annotation(CASE).into(), annotation([0, 1, 0, 1]).into()], vec![], vec![annotation(CASE).into()]];
    let json: Value = serde_json::from_str(&evaluate(&subset, &found).render(Format::Json)).unwrap();
    for measure in ["macro", "micro", "normalized"] {
        let perfect = json!({"plagdet": 1.0, "precision": 1.0, "recall": 1.0, "granularity": 1.0});
        assert_eq!(json["categories"]["copied"][measure], perfect);
    }
    assert_eq!(json["all"]["macro"]["plagdet"], 0.5);
    assert_eq!((&json["all"]["false_alarms"], &json["all"]["clean_pairs"]), (&json!(1), &json!(2)));
}

#[test]
fn an_incomplete_run_says_so_in_every_format() {
    let subset = subset(vec![entry(0, 0, "c", &[CASE])]);
    let manifest = Manifest {
        format_version: 1,
        program_version: "0.0.1".into(),
        corpus_digest: subset.digest.clone(),
        selection: subset.selection.clone(),
        shard: "2/3".parse().ok(),
        search: None,
        detector: Detector {
            method: "m".into(),
            parameters: [("k".into(), 3.into())].into(),
            seed: 7,
            ..Detector::default()
        },
        output_digest: None,
    };
    let signature = |status| Signature::of_run(&subset, &manifest, [status].into_iter().collect());
    assert_eq!(
        signature(Status::Done).to_string(),
        format!(
            "corpus:aaaaaaaa-bbbbbbbb|selection:categories=all,pairs=all|shard:2/3|method:m|parameters:k=3|seed:7|\
             version:0.0.1|scorer:{}",
            env!("CARGO_PKG_VERSION")
        )
    );
    for format in Format::ALL {
        for (status, says_so) in [(Status::Done, false), (Status::Failed, true), (Status::Pending, true)] {
            let system = System { signature: signature(status), ..System::new("run", &subset, vec![vec![]]) };
            let text = system.evaluate(&subset).unwrap().render(format);
            assert_eq!(text.contains("incomplete"), says_so, "{text}");
        }
    }
}

#[test]
fn a_corpus_without_truth_has_no_scores() {
    let mut subset = subset(vec![entry(0, 0, "c", &[])]);
    subset.digest.truth = None;
    assert!(System::new("any", &subset, vec![vec![]]).evaluate(&subset).is_err());
}

#[test]
fn a_category_of_clean_pairs_shows_people_its_false_alarms_only() {
    let subset = subset(vec![entry(0, 0, "clean", &[]), entry(1, 1, "clean", &[]), entry(2, 2, "copied", &[CASE])]);
    let evaluation = evaluate(&subset, &[vec![annotation(CASE).into()], vec![], vec![]]);
    let table = evaluation.render(Format::Markdown);
    let rows = Vec::from_iter(table.lines().filter(|line| line.starts_with("| clean")));
    assert_eq!(rows, ["| clean | 2 | 0 |  |  |  |  |  | 1 of 2 |"]);
    assert!(evaluation.render(Format::Csv).contains("\nclean,2,0,1,2,1,0.0,0.0,0.0,1.0,"));
    assert_eq!(evaluation.to_json()["categories"]["clean"]["macro"]["plagdet"], 0.0);
}

#[test]
fn false_alarms_on_altered_passages_are_counted_apart() {
    let mut subset = subset(vec![entry(0, 0, "c", &[CASE]), entry(0, 1, "c", &[]), entry(1, 1, "c", &[])]);
    subset.entries[0].altered = [200, 1000, 2000, 3000].map(|offset| Span { offset, length: 100 }).into();
    let found = |passages: &[[u64; 4]]| passages.iter().map(|&passage| annotation(passage).into()).collect();
    // The first detection matches the case and runs on over an altered passage. The third only touches one.
    let first = found(&[[100, 200, 200, 300], [1090, 50, 0, 9], [3100, 50, 0, 9]]);
    let evaluation = evaluate(&subset, &[first, found(&[[2000, 50, 0, 9]]), found(&[[3000, 100, 0, 9]])]);
    assert_eq!(
        evaluation.all.altered,
        Some(Altered { passages: 4, flagged: 2, false_alarms: 2, other_false_alarms: 2 })
    );
    assert!(evaluation.render(Format::Markdown).contains("| all | 4 | 2 | 2 | 2 |"));
    assert!(evaluation.render(Format::Csv).contains(",4,2,2,2,"));
}

#[test]
fn plain_passages_score_as_in_a_corpus_and_are_mended_alike() {
    let plain = |chars, detections: &[[u64; 4]]| {
        let detections = detections.iter().copied().map(annotation).collect();
        plagbench_evaluator::score([PlainPair {
            pair: entry(0, 0, "c", &[]).pair,
            chars,
            cases: vec![annotation(CASE)],
            detections,
        }])
    };
    let expected = score(&[CASE], &[[150, 9_850, 200, 100]]);
    assert_eq!(plain(Some([10_000; 2]), &[[150, 20_000, 200, 100], [120, 0, 200, 100]]), expected);
    assert_eq!(plain(None, &[[150, 9_850, 200, 100]]), Scores { normalized: None, ..expected });
}
