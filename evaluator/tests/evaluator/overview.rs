use plagbench_corpora::Subset;
use plagbench_evaluator::{CellOutcome, Comparison, CorpusOutcomes, Format, Layout, Measure, Overview, System};
use serde_json::json;

use crate::support::{annotation, entry, finding, subset};

fn corpus(pairs: usize) -> Subset {
    subset((0..pairs).map(|n| entry(n, n, "c", &[[0, 100, 0, 100]])).collect())
}

/// Each system has a run for each number, which finds the cases of so many pairs. A system without any has failed.
fn outcomes(name: &str, pairs: usize, systems: &[&[usize]]) -> CorpusOutcomes {
    let (subset, mut runs, mut outcomes) = (corpus(pairs), Vec::new(), Vec::new());
    for hits in systems {
        let first = runs.len();
        for &hits in *hits {
            runs.push(System::new(runs.len().to_string(), &subset, finding(&subset, |pair| pair < hits)));
        }
        outcomes.push(if hits.is_empty() {
            CellOutcome::Failed("it crashed".into())
        } else {
            CellOutcome::Scored(first..runs.len())
        });
    }
    CorpusOutcomes { name: name.into(), comparison: Comparison::new(&subset, &runs, Measure::Macro).ok(), outcomes }
}

fn overview(corpora: Vec<CorpusOutcomes>) -> Overview {
    let names = ["A", "B", "C"].map(str::to_owned);
    Overview::new(names[..corpora[0].outcomes.len()].to_vec(), corpora, Measure::Macro)
}

#[test]
fn the_mean_of_one_corpus_is_its_comparison() {
    let json = overview(vec![outcomes("x", 30, &[&[25], &[17]])]).to_json();
    let all = &json["corpora"]["x"]["all"];
    assert_eq!(json["mean"]["A"]["plagdet"], all["scores"][0]["plagdet"]);
    assert_eq!(json["mean"]["B"]["interval"], all["scores"][1]["intervals"]["plagdet"]);
    for key in ["difference", "interval", "p"] {
        assert_eq!(json["tests"][0][key], all["tests"][0][key]);
    }
}

#[test]
fn corpora_count_equally_and_together_show_a_win_that_neither_shows_alone() {
    // Finding all scores 1. A third of the cases scores 0.5, and three fifths score 0.75.
    let json = overview(vec![outcomes("x", 6, &[&[6], &[2]]), outcomes("y", 10, &[&[10], &[6]])]).to_json();
    assert!((json["mean"]["B"]["plagdet"].as_f64().unwrap() - 0.625).abs() < 1e-12);
    assert_eq!([&json["cells"]["x"]["A"]["beats"], &json["cells"]["y"]["A"]["beats"]], [&json!([]); 2]);
    assert_eq!(json["mean"]["A"], json!({"plagdet": 1.0, "interval": {"low": 1.0, "high": 1.0}, "beats": ["B"]}));
    // The systems differ on eight pairs, all of which A wins.
    assert!((json["tests"][0]["p"].as_f64().unwrap() - 2.0 / 256.0).abs() < 0.003);
}

#[test]
fn two_corpora_that_are_alike_are_resampled_apart() {
    let width = |copies: usize| {
        let json = overview((0..copies).map(|copy| outcomes(&copy.to_string(), 200, &[&[100]])).collect()).to_json();
        let [low, high] = ["low", "high"].map(|end| json["mean"]["A"]["interval"][end].as_f64().unwrap());
        high - low
    };
    assert!((width(4) / width(1) - 0.5).abs() < 0.05);
}

#[test]
fn seeds_give_their_mean_and_spread_and_win_only_if_every_seed_does() {
    let overview = overview(vec![outcomes("x", 60, &[&[60, 20], &[20], &[0]])]);
    let json = overview.to_json();
    assert_eq!(json["cells"]["x"]["A"]["spread"], json!({"low": 0.5, "high": 1.0}));
    assert_eq!([&json["cells"]["x"]["A"]["beats"], &json["mean"]["A"]["beats"]], [&json!(["C"]); 2]);
    let table = overview.render_with(Format::Markdown, Layout { digits: 2, only: None });
    assert!(table.contains("| (a) A | 0.75 (0.50 to 1.00) \\>c | 0.75 \\["), "{table}");
}

#[test]
fn a_failed_cell_costs_its_system_the_mean_and_a_clean_corpus_shows_false_alarms_instead() {
    let clean = subset((0..4).map(|n| entry(n, n, "c", &[])).collect());
    let flags =
        |pairs: usize| (0..4).map(|n| Vec::from_iter((n < pairs).then(|| annotation([0, 9, 0, 9]).into()))).collect();
    let systems = [System::new("A", &clean, flags(3)), System::new("B", &clean, flags(0))];
    let honest = CorpusOutcomes {
        name: "honest".into(),
        comparison: Comparison::new(&clean, &systems, Measure::Macro).ok(),
        outcomes: vec![CellOutcome::Scored(0..1), CellOutcome::Scored(1..2)],
    };
    let overview = overview(vec![outcomes("x", 4, &[&[4], &[4]]), outcomes("y", 4, &[&[], &[4]]), honest]);
    assert!(!overview.is_complete());
    let table = overview.render_with(Format::Markdown, Layout { digits: 1, only: None }).replace('\\', "");
    assert!(table.contains("| (a) A | 1.0 [1.0, 1.0] | FAILED | 3 of 4 flagged | none |"), "{table}");
    assert!(table.contains("| 0 of 4 flagged | 1.0 [1.0, 1.0] |") && table.contains("A on y: it crashed"), "{table}");
    let csv = overview.render_with(Format::Csv, Layout::default());
    assert!(
        csv.contains("\ny,A,macro,,,,,,,,,,,,failed,,it crashed,\n") && csv.contains("\nmean,B,macro,1.0,"),
        "{csv}"
    );
    let files = Vec::from_iter(overview.plots().into_iter().map(|plot| plot.file));
    assert_eq!(files, ["plagdet.svg", "share-of-pairs-with-a-false-alarm.svg"]);
}
