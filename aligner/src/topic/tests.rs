//! The method from end to end.

use serde_json::json;

use crate::{Aligner, CharSpan, Passage, Setup};

fn topic(overrides: &[(&str, &str)]) -> Aligner {
    let overrides: Vec<_> = overrides.iter().map(|&(name, value)| (name.to_owned(), value.to_owned())).collect();
    Setup::new("topic", None, &overrides, 0).unwrap().load().unwrap()
}

/// Twelve sentences over a vocabulary of the subject's own.
fn about(subject: &str) -> String {
    let sentence =
        |n: usize| (0..6).map(|i| format!("{subject}{}", (n * 5 + i * 3) % 11)).collect::<Vec<_>>().join(" ");
    (0..12).map(|n| format!("The {}. ", sentence(n))).collect()
}

#[test]
fn the_one_subject_that_both_texts_treat_is_aligned() {
    let (susp, src) = (["owl", "kiln", "fern"].map(about).concat(), ["kiln", "tide"].map(about).concat());
    let found = topic(&[("topics", "4"), ("window", "1"), ("minsup", "8")]).align_texts(&susp, &src).unwrap();
    let length = about("kiln").trim_end().len();
    let expected = Passage {
        susp: CharSpan { offset: about("owl").len(), length },
        src: CharSpan { offset: 0, length },
        confidence: None,
    };
    assert_eq!(found, [expected]);
}

/// Published scores rest on the sentences, the stop words, the random stream, the arithmetic and the defaults.
#[test]
fn the_detections_of_a_seed_never_drift() {
    let susp = ["owl", "kiln", "fern", "moss", "reed", "salt", "loom", "wasp", "peat"].map(about).concat();
    let src = ["tide", "clay", "reed", "dune", "hare", "silk", "yew", "owl"].map(about).concat();
    let mut steps = Vec::new();
    for (seed, expected) in [(0, [0, 2458, 955, 2884]), (1, [0, 3952, 955, 2884])] {
        let aligner = Setup::new("topic", None, &[], seed).unwrap().load().unwrap();
        let (found, stages) = aligner.explain_texts(&susp, &src).unwrap();
        let spans = |&Passage { susp, src, .. }: &Passage| [susp.offset, susp.length, src.offset, src.length];
        assert_eq!(found.iter().map(spans).collect::<Vec<_>>(), [expected]);
        steps.push(format!("seed {seed}"));
        let shown = stages.into_iter().filter(|stage| ["clusters", "merges"].contains(&stage.name));
        steps.extend(shown.flat_map(|stage| stage.lines));
    }
    let snapshot = include_str!("clusters_by_seed.snap");
    std::iter::zip(&steps, snapshot.lines()).for_each(|(step, line)| assert_eq!(step, line));
    assert_eq!(steps.len(), snapshot.lines().count());
}

#[test]
fn texts_without_content_words_align_with_nothing_and_the_stages_say_why() {
    for (susp, src) in [("", ""), ("", "Owls hunt."), ("It is. So it was.", "It is. So it was."), ("\0\0", "\0")] {
        let (found, stages) = topic(&[]).explain_texts(susp, src).unwrap();
        assert_eq!(found, []);
        assert_eq!(stages[2].lines, ["none: the highest support is 0, and minsup is 2"]);
    }
}

#[test]
fn the_stages_show_windows_clusters_itemsets_and_merges() {
    let (_, stages) = topic(&[("topics", "1"), ("runs", "2")]).explain_texts("Owls hunt.", "The owls sleep.").unwrap();
    let pair = json!({"susp": {"first": 0, "last": 0}, "src": {"first": 1, "last": 1}});
    let cluster = |run: usize| json!({"run": run, "topic": 0, "susp": [0], "src": [1]});
    assert_eq!(
        stages.into_iter().map(|stage| (stage.name, stage.data)).collect::<Vec<_>>(),
        [
            ("windows", json!([["owls", "hunt"], ["owls", "sleep"]])),
            ("clusters", json!([cluster(0), cluster(1)])),
            ("itemsets", json!([{"support": 2, "susp": [0], "src": [1]}])),
            ("merges", json!([{"same_meaning": pair, "differ_meaning": pair}])),
        ]
    );
}

#[test]
fn a_sentence_repeated_many_times_is_one_passage() {
    let text = "Barn owls hunt voles. ".repeat(1000);
    let whole = CharSpan { offset: 0, length: text.len() - 1 };
    assert_eq!(
        topic(&[("sweeps", "5")]).align_texts(&text, &text),
        Ok(vec![Passage { susp: whole, src: whole, confidence: None }])
    );
}

#[test]
fn pairs_past_a_limit_are_refused() {
    let refusal = |aligner: Aligner, text: &str| aligner.align_texts(text, text).unwrap_err().0;
    assert!(refusal(topic(&[]), &"No! ".repeat(100_003)).contains("200002 windows"));
    assert!(refusal(topic(&[("topics", "255")]), &"Owl! ".repeat(60_000)).contains("the limit is 900"));
}

#[test]
fn a_minsup_that_no_itemset_can_reach_is_an_error() {
    let error = Setup::new("topic", Some("alvi"), &[("runs".to_owned(), "2".to_owned())], 0).err().unwrap();
    assert!(error.to_string().contains("`minsup` is 3 but `runs` is 2"));
}
