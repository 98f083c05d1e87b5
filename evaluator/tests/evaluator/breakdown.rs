use std::sync::Arc;

use plagbench_corpora::{Detection, Subset};
use plagbench_evaluator::{By, Comparison, Format, GroupingError, Measure, Report, System};
use serde_json::{Value, json};

use crate::support::{annotation, entry, evaluate, finding, subset};

const TWO_CASES: [[u64; 4]; 2] = [[0, 100, 0, 100], [1000, 600, 1000, 600]];

/// Pairs with two cases each. `value` gives the attribute `key` from the places of the pair and of the case.
fn corpus(pairs: usize, value: impl Fn(usize, usize) -> Option<String>) -> Subset {
    let mut subset = subset((0..pairs).map(|n| entry(n, n, "c", &TWO_CASES)).collect());
    for (pair, entry) in subset.entries.iter_mut().enumerate() {
        for (place, case) in entry.cases.iter_mut().enumerate() {
            case.attributes = Arc::new(value(pair, place).map(|value| ("key".to_owned(), value)).into_iter().collect());
        }
    }
    subset
}

fn by(subset: &Subset, found: Vec<Vec<Detection>>, name: &str) -> Result<Value, GroupingError> {
    let system = System::new("system", subset, found);
    let evaluation = system.evaluate(subset).unwrap().by(subset, &system, &[name.parse().unwrap()])?;
    Ok(evaluation.to_json()["by"][name].clone())
}

fn groups(by: &Value) -> Vec<(&str, u64)> {
    by.as_object().unwrap().iter().map(|(label, group)| (label.as_str(), group["cases"].as_u64().unwrap())).collect()
}

/// Pieces of both cases that differ from pair to pair, a detection across both, and a false one.
fn uneven(pairs: usize) -> Vec<Vec<Detection>> {
    let passages = |n: u64| [[0, 10 + n, 0, 20], [50, 960 + 7 * n, 40, 1100], [1500, 30, 1500, n + 1], [5000, 9, 0, 9]];
    (0..pairs).map(|n| passages(n as u64)[..n % 5].iter().map(|&found| annotation(found).into()).collect()).collect()
}

#[test]
fn recall_and_granularity_by_an_attribute_are_those_of_a_truth_filtered_to_its_cases() {
    let subset = corpus(12, |pair, case| Some(["x", "y", "z"][(pair + case) % 3].to_owned()));
    let by = by(&subset, uneven(12), "key").unwrap();
    for value in ["x", "y", "z"] {
        let mut filtered = subset.clone();
        filtered.entries.iter_mut().for_each(|entry| entry.cases.retain(|case| case.attributes["key"] == value));
        let expected = evaluate(&filtered, &uneven(12)).all;
        assert!(0.0 < expected.r#macro.recall && expected.r#macro.granularity > 1.0);
        assert_eq!(by[value]["cases"], expected.counts.cases);
        assert_eq!(by[value]["recall"], expected.r#macro.recall);
        assert_eq!(by[value]["granularity"], expected.r#macro.granularity);
        assert_eq!(by[value].get("precision"), None, "a pair has cases of two values");
    }
}

#[test]
fn precision_and_plagdet_by_an_attribute_of_whole_pairs_are_those_of_those_pairs() {
    let subset = corpus(12, |pair, _| Some(if pair < 5 { "low" } else { "high" }.to_owned()));
    let low = Subset { entries: subset.entries[..5].into(), ..subset.clone() };
    let (group, expected) = (&by(&subset, uneven(12), "key").unwrap()["low"], evaluate(&low, &uneven(5)).all.r#macro);
    assert!((group["precision"].as_f64().unwrap() - expected.precision).abs() < 1e-12);
    assert!((group["plagdet"].as_f64().unwrap() - expected.plagdet).abs() < 1e-12);
}

#[test]
fn attributes_together_give_a_group_for_each_combination_that_has_cases() {
    let subset =
        corpus(3, |pair, case| [Some("10"), Some("9"), None][pair].filter(|_| pair + case < 2).map(str::to_owned));
    let together = by(&subset, finding(&subset, |pair| pair == 0), "key,length").unwrap();
    let expected =
        [("9, <200", 1), ("10, <200", 1), ("10, [500, 1000)", 1), ("(none), <200", 1), ("(none), [500, 1000)", 2)];
    assert_eq!(groups(&together), expected);
    assert_eq!([&together["9, <200"]["recall"], &together["10, <200"]["recall"]], [0.0, 1.0]);
    assert!(by(&subset, uneven(3), "key,kye").unwrap_err().to_string().contains("`kye`"));
}

#[test]
fn only_an_attribute_of_numbers_gets_a_curve() {
    let curve = |values: [&str; 3]| {
        let subset = corpus(9, |pair, _| Some(values[pair / 3].to_owned()));
        let systems = [System::new("ours", &subset, finding(&subset, |pair| pair < 4))];
        let report = Report::new(&subset, &systems, Measure::Macro, &[By::Attribute("key".into())]).unwrap();
        report.plots().unwrap().iter().find(|plot| plot.file == "by-key-plagdet-curve.svg").map(|plot| plot.svg.clone())
    };
    let svg = curve(["0", "0.05", "0.2"]).unwrap();
    for point in ["key 0.0000, plagdet 1.0000", "key 0.0500, plagdet 0.5000", "key 0.2000, plagdet 0.0000"] {
        assert!(svg.contains(point), "{svg}");
    }
    assert_eq!(curve(["0", "low", "0.2"]), None);
}

#[test]
fn the_interval_resamples_pairs_and_not_their_cases() {
    let subset = corpus(40, |_, _| Some("x".to_owned()));
    let by = by(&subset, finding(&subset, |n| n % 2 == 0), "key").unwrap();
    assert_eq!([&by["x"]["units"], &by["x"]["cases"]], [40, 80]);
    // These are the quantiles of 40 fair coins. Those of 80 are 0.39 and 0.61.
    assert_eq!(by["x"]["intervals"]["recall"], json!({"low": 0.35, "high": 0.65}));
}

#[test]
fn groups_come_in_their_natural_order_and_cases_without_a_value_come_last() {
    let of = |subset: Subset, name| by(&subset, finding(&subset, |_| true), name).unwrap();
    assert_eq!(groups(&of(corpus(3, |_, _| None), "length")), [("<200", 3), ("[500, 1000)", 3)]);
    let numbers = corpus(2, |pair, case| [Some("10"), Some("9"), None, Some("")][2 * pair + case].map(str::to_owned));
    assert_eq!(groups(&of(numbers, "key")), [("9", 1), ("10", 1), ("(none)", 2)]);
    let alike = corpus(1, |_, case| (case == 0).then(|| "(none)".to_owned()));
    assert_eq!(groups(&of(alike, "key")), [("(none)", 1), ("((none))", 1)]);
    let measured = of(corpus(30, |pair, case| Some((2 * pair + case).to_string())), "key");
    assert_eq!(groups(&measured), ["<12", "[12, 24)", "[24, 36)", "[36, 48)", ">=48"].map(|range| (range, 12)));
}

#[test]
fn an_unknown_attribute_lists_the_known_ones_and_too_many_values_are_refused() {
    let subset = corpus(101, |pair, case| Some(format!("title {pair} {case}")));
    let error = |name| by(&subset, finding(&subset, |_| true), name).unwrap_err();
    assert!(error("kye").to_string().ends_with(": key, length"));
    assert_eq!(error("key"), GroupingError::TooManyValues { name: "key".into(), count: 202 });
}

#[test]
fn a_win_in_one_group_is_found_there_alone_and_changes_no_other_test() {
    let subset = corpus(12, |_, case| Some(["short", "long"][case].to_owned()));
    let short_only = vec![vec![annotation(TWO_CASES[0]).into()]; 12];
    let systems = [System::new("some", &subset, short_only), System::new("both", &subset, finding(&subset, |_| true))];
    let plain = Comparison::new(&subset, &systems, Measure::Macro).unwrap();
    let key = By::Attribute("key".into());
    let comparison = plain.clone().by(&subset, &systems, &[key.clone(), key]).unwrap();
    let json = comparison.to_json();
    let beats = |value: &str| json["by"]["key"][value]["scores"][1]["beats"].clone();
    assert_eq!([beats("long"), beats("short")], [json!(["some"]), json!([])]);
    assert_eq!(json["by"]["key"]["long"]["tests"][0]["difference"], 1.0);
    assert_eq!(json["all"], plain.to_json()["all"]);
    let csv = comparison.render(Format::Csv);
    assert_eq!(csv.lines().count(), 5, "{csv}");
    assert!(csv.contains("\nboth,macro,key,long,12,12,1.0,1.0,1.0,1.0,1.0,1.0,,,,,,,some,"), "{csv}");
}
