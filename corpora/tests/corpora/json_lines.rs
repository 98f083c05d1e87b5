use plagbench_corpora::detections::{Repair, from_json};
use plagbench_corpora::{Annotation, Case, Detection};
use serde_json::{Value, json};

use crate::detections::resolve_on;
use crate::support::*;

fn passage() -> Value {
    json!({"this_offset": 16, "this_length": 27, "source_offset": 5, "source_length": 27})
}

fn with(mut object: Value, key: &str, value: impl Into<Value>) -> Value {
    object[key] = value.into();
    object
}

fn lines() -> String {
    let case = with(with(passage(), "llm", "Mistral"), "this_offset", 16.0);
    let copied = json!({"id": "p.1", "susp": SUSP, "src": SRC, "cases": [case], "category": "copied", "year": 2025});
    format!("{copied}\n{}\n", json!({"id": 2, "susp": "Honest.", "src": "", "category": null}))
}

fn corpus() -> Files {
    Files::default().with("c.jsonl", lines())
}

fn found(lines: &[Value]) -> Files {
    Files::default().with("out.jsonl", String::from_iter(lines.iter().map(|line| format!("{line}\n"))))
}

#[test]
fn a_corpus_gives_its_ids_cases_and_attributes_however_it_is_saved() {
    let expected = corpus().read_at("c.jsonl").unwrap();
    assert_eq!(outline(Ok(expected.clone())), ["2 2 [] 0", "p.1 p.1 [copied] 1"]);
    let entry = &expected.entries[1];
    assert_eq!((entry.pair.id().as_str(), entry.susp_chars), ("p.1", 53));
    assert_eq!(json!(entry.cases), json!([with(with(passage(), "llm", "Mistral"), "year", "2025")]));

    let windows = format!("\u{FEFF}{}\r\n", lines().replace('\n', "\r\n\r\n"));
    let utf16 = Vec::from_iter(windows.encode_utf16().flat_map(u16::to_le_bytes));
    for (name, bytes) in [("c.jsonl", windows.into()), ("c.jsonl", utf16), ("c.NDJSON.gz", gzipped(&lines()))] {
        let files = Files::default().with(name, bytes);
        assert_eq!(files.read_at(name).unwrap(), expected);
        assert_eq!(files.in_zip("c.zip").read_at("c.zip").unwrap(), expected);
    }
    assert_eq!(Files::default().with("c.json", lines().replace("null", "NaN")).read_at("c.json").unwrap(), expected);
    let without_truth = Files::default().with("c.jsonl", r#"{"id": "p", "susp": "", "src": ""}"#);
    assert!(expected.has_truth() && !without_truth.read_at("c.jsonl").unwrap().has_truth());
}

#[test]
fn a_bad_line_of_a_corpus_is_named() {
    let pair = json!({"id": "p3", "susp": "", "src": ""});
    let with_case = |case| with(pair.clone(), "cases", json!([case])).to_string();
    for (line, cause) in [
        (r#"{"id": "p3", "susp": "#.to_owned(), "one whole object"),
        (r#"{"id": None}"#.to_owned(), "near `None"),
        (format!("[{pair}]"), "one whole object"),
        (r#"{"id": "p3", "text": ""}"#.to_owned(), "no `susp`; its other keys are: text"),
        (with(pair.clone(), "src", 7).to_string(), "`src` must be a string"),
        (with(pair.clone(), "id", "2").to_string(), "`2` is used twice"),
        (with(pair.clone(), "cases", 3).to_string(), "must be a list"),
        (with_case(json!([0, 5, 0, 5])), "this_offset"),
        (with_case(json!({"this_offset": 0, "this_length": 5})), "source_offset"),
        (with_case(with(passage(), "this_length", -1)), "length -1"),
    ] {
        assert_refused(
            Files::default().with("c.jsonl", lines() + &line).read_at("c.jsonl"),
            &["c.jsonl: line 3", cause],
        );
    }
    assert_refused(Files::default().with("c.jsonl", "\n").read_at("c.jsonl"), &["no documents"]);
}

#[test]
fn detections_go_by_id_on_either_kind_of_corpus() {
    let sure = Detection { passage: CASE, confidence: Some(0.5) };
    let line = |id: &str| json!({"id": id, "detections": [with(passage(), "confidence", 0.5)]});
    let resolved = resolve_on(corpus(), &found(&[line("p.1"), json!({"id": 2, "detections": []})])).unwrap();
    assert_eq!((resolved.per_entry, resolved.repairs.notes()), (vec![vec![], vec![sure]], vec![]));

    assert_eq!(pan13().read().unwrap().entries[0].pair.id(), "a-x");
    let resolved = resolve_on(pan13(), &found(&[line("a-x"), json!({"id": "b-y", "detections": []})])).unwrap();
    assert_eq!((resolved.per_entry, resolved.repairs.notes()), (vec![vec![sure], vec![]], vec![]));

    let xml = document("p.1", &feature("detected-plagiarism", "p.1", [16, 27, 5, 27]));
    assert_eq!(resolve_on(corpus(), &Files::default().with("p.1-p.1.xml", xml)).unwrap().per_entry[1], [CASE.into()]);
}

#[test]
fn a_confidence_that_python_wrote_as_nan_is_counted_in_a_note() {
    let line = json!({"id": "p.1", "detections": [with(passage(), "confidence", 0.5)], "loss": 0.5}).to_string();
    let resolved = resolve_on(corpus(), &Files::default().with("out.jsonl", line.replace("0.5", "NaN"))).unwrap();
    assert_eq!((&resolved.per_entry[1][..], resolved.repairs.count(Repair::BadConfidence)), (&[CASE.into()][..], 1));
}

#[test]
fn detections_that_would_give_a_wrong_score_are_refused() {
    let line = json!({"id": "p.1", "detections": [passage()]});
    for (lines, cause) in [
        (vec![line.clone(), with(line.clone(), "detections", json!([]))], "line 1 too"),
        (vec![json!({"id": "p.1", "error": "out of memory"})], "out of memory"),
        (vec![json!({"id": "p.1", "cases": [passage()]})], "no `detections`"),
        (vec![with(line.clone(), "id", "p1")], "no selected pair"),
    ] {
        assert_refused(resolve_on(corpus(), &found(&lines)), &[cause]);
    }
    let search = texts().with("a.xml", truth([16, 27, 5, 27]));
    assert_refused(resolve_on(search, &found(&[with(line, "id", "a-z")])), &["out.jsonl:1", "`a-z`"]);
}

#[test]
fn a_list_of_passages_is_mended_as_xml_is() {
    let found =
        from_json(&json!([with(passage(), "this_offset", -4), with(passage(), "this_length", 0)]), 53, u64::MAX)
            .unwrap();
    assert_eq!(found.detections, [annotation([0, 23, 5, 27]).into()]);
    assert_eq!(Vec::from_iter(found.repairs.counts()), [(Repair::EmptySpan, 1), (Repair::ClippedSpan, 1)]);
}

#[test]
fn a_passage_has_one_json_form_and_that_of_stored_journals_is_still_read() {
    assert_eq!(json!(Detection { passage: CASE, confidence: Some(0.5) }), with(passage(), "confidence", 0.5));
    let described = with(passage(), "src", "an attribute");
    assert_eq!(json!(serde_json::from_value::<Case>(described.clone()).unwrap()), described);
    let stored = json!({"susp": {"offset": 16, "length": 27}, "src": {"offset": 5, "length": 27}});
    assert_eq!(serde_json::from_value::<Annotation>(stored.clone()).unwrap(), CASE);
    assert_eq!(serde_json::from_value::<Case>(stored).unwrap(), CASE.into());
}
