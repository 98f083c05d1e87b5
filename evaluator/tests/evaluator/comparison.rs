use plagbench_corpora::run::Status;
use plagbench_corpora::{DocumentEntry, Documents, Subset};
use plagbench_evaluator::{Comparison, Format, Layout, Measure, Part, System};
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

#[test]
fn a_category_named_all_and_a_clean_one_keep_rows_of_their_own() {
    let case = [[0, 100, 0, 100]];
    let subset = subset(vec![entry(0, 0, "all", &case), entry(1, 1, "b", &case), entry(2, 2, "clean", &[])]);
    let systems = [system(&subset, "x", |n| n == 0), system(&subset, "y", |_| false)];
    let comparison = Comparison::new(&subset, &systems, Measure::Macro).unwrap();
    let expected = "\
| category | (a) x | (b) y |
| --- | --- | --- |
| all/ | 1.0 | 0.0 |
| b | 0.0 | 0.0 |
| clean | false alarms: 0 of 1 | false alarms: 0 of 1 |
| all | 0.7 (0.0, 1.0) | 0.0 (0.0, 0.0) |
";
    let main = comparison.render_with(Format::Markdown, Layout { digits: 1, only: Some(Part::Main) });
    assert_eq!(main.replace(r"\[", "(").replace(r"\]", ")"), expected);
    assert_eq!(comparison.to_json()["categories"]["clean"]["scores"][0]["plagdet"], 1.0);
    for csv in [comparison.render(Format::Csv), systems[0].evaluate(&subset).unwrap().render(Format::Csv)] {
        let mut names = Vec::from_iter(csv.lines().map(|line| line.split(',').next().unwrap()));
        names.dedup();
        assert_eq!(names, ["category", "all/", "b", "clean", "all"]);
    }
}

#[test]
fn the_totals_have_micro_plagdet_the_pan_2025_score_and_the_time_of_the_finished_pairs() {
    let subset = subset(vec![entry(0, 0, "c", &[[0, 300, 0, 300]]), entry(1, 1, "c", &[[0, 100, 0, 100]])]);
    let timed = System {
        statuses: vec![Status::Done, Status::Failed],
        seconds: vec![0.25, 60.0],
        ..system(&subset, "timed", |n| n == 0)
    };
    let comparison = Comparison::new(&subset, &[timed, system(&subset, "other", |_| true)], Measure::Macro).unwrap();
    // Precision is 1. Recall is 1/2 over the cases and 3/4 over the characters, so plagdet is 2/3 and 6/7.
    let (json, pan25) = (comparison.to_json(), (2.0 + 0.5 + 0.75 + 2.0 / 3.0 + 6.0 / 7.0) / 6.0);
    assert_eq!(json["all"]["scores"][0]["micro_plagdet"], 6.0 / 7.0);
    assert!((json["all"]["scores"][0]["pan25_score"].as_f64().unwrap() - pan25).abs() < 1e-12);
    assert_eq!([0, 1].map(|system| json["systems"][system]["seconds_per_pair"].as_f64()), [Some(0.25), None]);
    let totals = comparison.render_with(Format::Markdown, Layout { digits: 3, only: Some(Part::Totals) });
    assert!(
        totals.contains("| (a) timed | 0.667 | 1.000 | 0.500 | 1.000 | 1.000 | 0.857 | 0.796 | 250.00 |"),
        "{totals}"
    );
}

#[test]
fn a_search_is_resampled_by_suspicious_documents() {
    let mut subset = subset((0..120).map(|n| entry(100 + n / 3, n % 3, "c", &[[0, 100, 0, 100]])).collect());
    let document =
        |n| DocumentEntry { name: format!("susp{n}.txt").into(), chars: 1, bytes: 1, categories: Vec::new() };
    subset.documents = Some(Documents { suspicious: (100..140).map(document).collect(), ..Documents::default() });
    let systems = [system(&subset, "half", |n| n < 60), system(&subset, "less", |n| n < 51)];
    let json = compare(&subset, &systems, Measure::Macro);
    assert_eq!(json["unit"], "suspicious documents");
    // These are the quantiles of 40 fair coins, and not of 120.
    assert_eq!(json["all"]["scores"][0]["intervals"]["recall"], json!({"low": 0.35, "high": 0.65}));
    // Winning three documents has a p-value of 1/4. Winning their nine pairs would have one of 1/256.
    assert!((json["all"]["tests"][0]["p_holm"].as_f64().unwrap() - 0.25).abs() < 0.02);
}
