use std::fs;

use plagbench_corpora::detections::to_xml;
use plagbench_corpora::{Pair, PairFilter, Selection};

use crate::scored::{CASE, desk, pair, selection, write_run};
use crate::support::Desk;

/// The number of pairs scored, their plagdet and the signature.
#[track_caller]
fn scored(desk: &Desk, line: &str) -> (u64, f64, String) {
    let json = desk.run(&format!("eval corpus {line} --format json")).expect(0, &[]).json();
    let all = &json["all"];
    (all["pairs"].as_u64().unwrap(), all["macro"]["plagdet"].as_f64().unwrap(), json["signature"].to_string())
}

#[test]
fn anyones_detections_are_scored_with_a_count_of_what_is_missing() {
    let desk = desk();
    (4..10).for_each(|n| desk.write(&format!("theirs/{}", pair(n).xml_name()), to_xml(&pair(n), &[CASE.into()])));
    let json = desk.run("eval corpus theirs --format json").expect(0, &["missing", ": 6"]).json();
    assert_eq!(json["categories"]["02-copied"]["macro"]["recall"], 0.75);
    assert!(json["notes"][0].as_str().unwrap().contains("missing"));
    assert!(desk.run("eval corpus theirs").stdout.contains("missing"));
    assert_eq!(scored(&desk, "theirs --category 01-clean").1, 1.0);
    desk.run("eval corpus theirs --category nonesuch").expect(2, &["nonesuch"]);
}

#[test]
fn a_run_is_scored_on_its_own_pairs() {
    let desk = desk();
    let runs = [
        ("cases", selection(&[], PairFilter::WithCases, None), None, 8),
        ("sampled", selection(&[], PairFilter::All, Some(6)), None, 6),
        ("shard", Selection::default(), Some("2/3"), 4),
    ];
    for (name, selection, shard, expected) in runs {
        write_run(&desk, name, selection, shard, &[CASE]);
        let (pairs, plagdet, signature) = scored(&desk, name);
        assert_eq!((pairs, plagdet, signature.contains("shard:2/3")), (expected, 1.0, shard.is_some()), "{name}");
        assert_eq!(scored(&desk, &format!("{name}/detections")), scored(&desk, name));
        assert_eq!(scored(&desk, &format!("{name} --category 02-copied")).1, 1.0, "{name}");
    }
}

#[test]
fn flags_narrow_a_run_and_the_signature_follows() {
    let desk = desk();
    write_run(&desk, "whole", Selection::default(), None, &[CASE]);
    write_run(&desk, "part", selection(&["02-copied"], PairFilter::All, None), None, &[CASE]);
    write_run(&desk, "six", selection(&[], PairFilter::All, Some(6)), None, &[CASE]);
    assert_eq!(scored(&desk, "whole --category 02-copied"), scored(&desk, "part"));
    assert_eq!(desk.run("eval corpus/02-copied whole").expect(0, &[]).stdout, desk.run("eval corpus part").stdout);
    assert_eq!(scored(&desk, "whole --limit 6"), scored(&desk, "six"));
    assert_eq!(scored(&desk, "whole --limit 4"), scored(&desk, "six --limit 4"));
    assert_eq!(scored(&desk, "six --pairs all"), scored(&desk, "six"));
    let (pairs, _, signature) = scored(&desk, "six --pairs with-cases");
    assert!(pairs == 3 && signature.contains("within:categories=all,pairs=all,limit=6"), "{pairs} {signature}");
}

#[test]
fn pairs_that_a_run_did_not_cover_are_refused() {
    let desk = desk();
    write_run(&desk, "cases", selection(&[], PairFilter::WithCases, None), None, &[CASE]);
    write_run(&desk, "six", selection(&["02-copied"], PairFilter::All, Some(6)), None, &[CASE]);
    desk.run("eval corpus cases --pairs all").expect(1, &["cases", "did not cover 4 of the 12 pairs", "s00.txt"]);
    desk.run("eval corpus six --limit 7").expect(1, &["did not cover 1 of the 7 pairs"]);
    desk.run("eval corpus six --category 01-clean").expect(1, &["did not cover 4 of the 4 pairs"]);
}

#[test]
fn a_run_on_other_texts_under_the_same_names_is_refused() {
    let desk = desk();
    write_run(&desk, "run", Selection::default(), None, &[CASE]);
    desk.write("corpus/src/t05.txt", "Other words under the same file name.");
    assert_eq!(desk.run("eval corpus run").expect(1, &["run: ", "other texts"]).stdout, "");
}

#[test]
fn a_run_made_without_truth_is_scored_once_the_truth_is_there() {
    let desk = desk();
    let move_truth = |from: &str, to: &str| {
        for category in ["01-clean", "02-copied"] {
            fs::rename(desk.path(from).join(category), desk.path(to).join(category)).unwrap();
        }
    };
    move_truth("corpus", ".");
    write_run(&desk, "run", Selection::default(), None, &[]);
    desk.run("eval corpus run").expect(1, &["no truth"]);
    move_truth(".", "corpus");
    assert_eq!(scored(&desk, "run").0, 12);
}

#[test]
fn an_incomplete_run_is_scored_says_so_and_exits_1() {
    let desk = desk();
    write_run(&desk, "run", Selection::default(), None, &[CASE]);
    let unfinished = || {
        let json = desk.run("eval corpus run --format json").expect(1, &["INCOMPLETE"]).json();
        [json["failed_pairs"].clone(), json["pending_pairs"].clone()]
    };
    fs::remove_file(desk.path("run/detections/s05-t05.xml")).unwrap();
    assert_eq!(unfinished(), [0, 1], "a lost file");
    desk.write("run/pairs.csv", desk.read("run/pairs.csv").replace("t05.txt,done", "t05.txt,failed"));
    assert_eq!(unfinished(), [1, 0], "a failed pair");
    desk.run("eval corpus run --category 01-clean").expect(0, &[]);
    desk.write("run/pairs.csv", desk.read("run/pairs.csv").replace("done", "pending").replace("failed", "pending"));
    assert_eq!(unfinished(), [0, 1], "a run that was killed");
    desk.write("run/detections/s06-t06.xml", "");
    assert_eq!(unfinished(), [0, 2], "a file that was cut short");
}

#[test]
fn other_detections_in_a_run_folder_do_not_get_its_signature() {
    let desk = desk();
    write_run(&desk, "run", Selection::default(), None, &[CASE]);
    desk.write("run/detections/s05-t05.xml", to_xml(&pair(5), &[CASE.into()]).replace("\"10\"", "\"9\""));
    desk.run("eval corpus run").expect(1, &["s05-t05.xml", "not as the run wrote it"]);
    let rows = desk.read("run/pairs.csv");
    desk.write("run/pairs.csv", rows.lines().take(3).collect::<Vec<_>>().join("\n"));
    desk.run("eval corpus run").expect(1, &["run/pairs.csv", "not as the run wrote it"]);
    desk.write("run/pairs.csv", desk.read("run/pairs.csv").replace(',', ";"));
    desk.run("eval corpus run").expect(1, &["pairs.csv", "spreadsheet"]);
}

#[test]
fn notes_on_the_corpus_go_wherever_the_scores_go() {
    let desk = desk();
    fs::remove_file(desk.path("corpus/pairs")).unwrap();
    write_run(&desk, "run", Selection::default(), None, &[CASE]);
    desk.run("report corpus run --out report.html").expect(0, &[]);
    let lines =
        ["eval corpus run --format json", "eval corpus run --format csv", "compare corpus run run --format latex"];
    for output in lines.map(|line| desk.run(line).stdout).into_iter().chain([desk.read("report.html")]) {
        assert!(output.contains("clean pairs are absent"), "{output}");
    }
}

#[test]
fn a_wrongly_chosen_source_is_a_false_alarm() {
    let desk = desk();
    fs::remove_file(desk.path("corpus/pairs")).unwrap();
    let unlisted = Pair { susp: pair(4).susp, src: pair(5).src };
    for pair in (4..12).map(pair).chain([unlisted]) {
        desk.write(&format!("theirs/{}", pair.xml_name()), to_xml(&pair, &[CASE.into()]));
    }
    assert_eq!(scored(&desk, "theirs").1, 16.0 / 17.0);
}

#[test]
fn a_true_source_that_the_pairs_file_leaves_out_is_a_miss() {
    let desk = Desk::new();
    let sources = [
        "The first source tells of a long walk by the river in the rain.",
        "Another one counts the stars above the harbour on a winter night.",
    ];
    let case = |n: usize| {
        let (offset, length) = (n * sources[0].len(), sources[n].len());
        let spans = format!("this_offset='{offset}' this_length='{length}' source_offset='0' source_length='{length}'");
        desk.write(&format!("c/src/{n}.txt"), sources[n]);
        format!("<feature name='plagiarism' source_reference='{n}.txt' {spans}/>")
    };
    let truth = format!("<document reference='a.txt'>{}{}</document>", case(0), case(1));
    desk.write("c/susp/a.txt", sources.concat());
    desk.write("c/susp/a.xml", &truth);
    desk.write("c/pairs", "a.txt 0.txt");
    desk.write("oracle/a.xml", truth.replace("'plagiarism", "'detected-plagiarism"));
    for line in
        ["run c --method pan-baseline --set window=20 --out run", "eval c run", "eval c run --limit 1", "eval c oracle"]
    {
        let json = desk.run(&format!("{line} --format json")).expect(0, &["whose cases are misses: 1"]).json();
        assert_eq!((&json["all"]["cases"], &json["all"]["case"]["recall"]), (&2.into(), &0.5.into()), "{line}");
    }
}

#[test]
fn a_shifted_truth_is_scored_as_published_only_on_request_and_with_a_mark() {
    let desk = Desk::new();
    let case = serde_json::json!({"this_offset": 3, "this_length": 5, "source_offset": 0, "source_length": 5, "obfuscation": "none"});
    let pair = serde_json::json!({"id": "p", "susp": "a\r\n\r\nwords", "src": "words", "cases": [case]});
    desk.write("c.jsonl", pair.to_string());
    desk.run("run c.jsonl --method pan-baseline --out run").expect(1, &["from LF to CRLF", "--as-published"]);
    for line in ["run c.jsonl --method pan-baseline --out run --as-published", "eval c.jsonl run"] {
        let json = desk.run(&format!("{line} --format json")).expect(0, &[]).json();
        assert!(json["signature"].as_str().unwrap().contains("truth=as-published"), "{line}");
    }
}
