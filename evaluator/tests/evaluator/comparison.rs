use plagbench_corpora::Subset;
use plagbench_evaluator::{Comparison, Format, Measure, System};
use serde_json::{Value, json};

use crate::support::{annotation, entry, finding, subset};

fn corpus(pairs: usize) -> Subset {
    subset((0..pairs).map(|n| entry(n, n, "c", &[[0, 100, 0, 100]])).collect())
}

fn system(subset: &Subset, name: &str, finds: impl Fn(usize) -> bool) -> System {
    System::new(name, subset, finding(subset, finds))
}

fn compare(subset: &Subset, systems: &[System], measure: Measure) -> Value {
    serde_json::from_str(&Comparison::new(subset, systems, measure).unwrap().render(Format::Json)).unwrap()
}

#[test]
fn the_interval_is_plagdet_at_the_binomial_quantiles_of_recall() {
    let subset = corpus(40);
    let json = compare(&subset, &[system(&subset, "half", |n| n % 2 == 0)], Measure::Macro);
    // Of 40 fair coins, the 2.5% and 97.5% quantiles are 14 and 26. A mean of per-pair plagdet would equal recall.
    let intervals = &json["all"]["scores"][0]["intervals"];
    assert_eq!(intervals["recall"], json!({"low": 0.35, "high": 0.65}));
    assert_eq!(intervals["plagdet"], json!({"low": 0.7 / 1.35, "high": 1.3 / 1.65}));
}

#[test]
fn finding_nothing_never_scores_on_a_resample() {
    let subset = subset(vec![entry(0, 0, "c", &[[0, 9, 0, 9]]), entry(1, 1, "c", &[])]);
    let json = compare(&subset, &[system(&subset, "idle", |_| false)], Measure::Macro);
    assert_eq!(json["all"]["scores"][0]["intervals"]["plagdet"], json!({"low": 0.0, "high": 0.0}));
}

#[test]
fn only_significant_wins_are_marked() {
    let subset = corpus(30);
    let finds = [("weak", 2), ("good", 16), ("alike", 15), ("best", 30)];
    let systems = finds.map(|(name, pairs)| system(&subset, name, |n| n < pairs));
    let comparison = Comparison::new(&subset, &systems, Measure::Macro).unwrap();

    let json: Value = serde_json::from_str(&comparison.render(Format::Json)).unwrap();
    let beats: Value = json["all"]["scores"].as_array().unwrap().iter().map(|score| score["beats"].clone()).collect();
    assert_eq!(beats, json!([[], ["weak"], ["weak"], ["weak", "good", "alike"]]));
    let clearest = &json["all"]["tests"][2];
    assert_eq!(clearest["behind"], "weak");
    assert_eq!(clearest["p_holm"], 6.0 * (1.0 / 10_001.0), "the only category and `all` are one family of six");

    let table = comparison.render(Format::Table);
    let row = table.lines().find(|line| line.starts_with("all ")).unwrap();
    assert_eq!((row.matches("] >a").count(), row.matches('*').count()), (2, 1), "{row}");
    assert!(comparison.render(Format::Latex).contains(r"\textbf{1.0000 [1.0000, 1.0000] *}"));
    assert!(comparison.render(Format::Csv).contains(",weak; good; alike,"));
}

#[test]
fn the_thread_count_changes_no_number() {
    let subset = corpus(12);
    let systems = [system(&subset, "a", |n| n % 2 == 0), system(&subset, "b", |n| n % 3 == 0)];
    let [one, three] = [1, 3].map(|threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| Comparison::new(&subset, &systems, Measure::Macro).unwrap())
    });
    assert_eq!(one, three);
}

#[test]
fn the_normalized_measure_gives_no_credit_for_marking_whole_documents() {
    let subset = subset(vec![entry(0, 0, "c", &[[0, 5_000, 0, 5_000]])]);
    let greedy = [System {
        detections: vec![vec![annotation([0, 10_000, 0, 10_000]).into()]],
        ..system(&subset, "a", |_| true)
    }];
    let precision = |measure| compare(&subset, &greedy, measure)["all"]["scores"][0]["precision"].clone();
    assert_eq!([precision(Measure::Macro), precision(Measure::Normalized)], [0.5, 0.0]);
}
