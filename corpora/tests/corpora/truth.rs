use crate::support::*;

#[test]
fn attribute_order_quotes_other_features_and_repeats_change_nothing() {
    let case = "<feature source_length='27' source_offset='5' this_length='27.0' this_offset=' 16' \
                source_reference='X' name='plagiarism'></feature>";
    let about = r#"<!-- made by a script --><feature name="about" title="War & Peace"/>"#;
    let subset = pan13().with(TRUTH, document("a", &[about, case, case].concat())).read().unwrap();
    assert_eq!(subset.digest, pan13().read().unwrap().digest);
    assert_eq!(subset.entries[0].cases[0].attributes["title"], "War & Peace");
}

#[test]
fn spans_that_are_empty_or_end_past_the_text_stand_as_published_with_a_note() {
    for spans in [[16, 0, 5, 27], [16, 27, 5, 99]] {
        let subset = pan13().with(TRUTH, truth(spans)).read().unwrap();
        assert_eq!(subset.entries[0].cases, [annotation(spans.map(|number| number as u64)).into()]);
        assert!(subset.notes[0].contains("as they stand: 1"));
    }
}

#[test]
fn spoilt_truth_is_named_and_never_taken_as_clean() {
    let whole = truth([16, 27, 5, 27]);
    for (xml, cause) in [
        ("", "empty"),
        (&whole[..60], "malformed XML"),
        (&whole.replace("</document>", ""), "ends before"),
        (&whole.replace("16", "sixteen"), "whole number"),
        (&whole.replace("16", "-1"), "offset -1"),
        (&whole.replace("source_offset", "from").replace("source_length", "for"), "no `source_offset`"),
        (&whole.replace("x.txt", "z.txt"), "z.txt"),
        (&whole.replace("\"plagiarism\"", "\"plagarism\""), "`plagiarism`"),
    ] {
        assert_refused(pan13().with(TRUTH, xml).read(), &["a-x.xml", cause]);
    }
}

#[test]
fn what_is_left_out_is_counted() {
    let intrinsic = r#"<feature name="plagiarism" this_offset="0" this_length="5"/>"#;
    let xml = feature("plagiarism", "y.txt", [3, 0, 3, 0]) + intrinsic;
    let files = pan13().with("01-no-plagiarism/b-y.xml", document("b.txt", &xml));
    assert!(files.notes().ends_with("empty on both sides: 2"), "{}", files.notes());
    assert_clean(files.read());
}

#[test]
fn a_source_passage_under_an_unknown_name_is_never_dropped() {
    let xml = document("b.txt", &feature("text-reuse", "y.txt", [0, 5, 0, 5]));
    let files = pan13().with("01-no-plagiarism/b-y.xml", xml);
    assert_refused(files.read(), &["b-y.xml", "`text-reuse`", "`plagiarism`"]);
    let checkup = plagbench_corpora::Corpus::open(files.written().path(), None).unwrap().check();
    assert!(checkup.flaws.values().flatten().any(|place| place.contains("`text-reuse`")));
}

#[test]
fn a_case_has_its_own_attributes_over_those_of_its_document_and_altered_passages_are_no_cases() {
    let case = feature("plagiarism", "x.txt", [16, 27, 5, 27]).replace("/>", r#" llm="Mistral" lang="fr"/>"#);
    let rest = r#"<feature name="altered" llm="Other" this_offset="0" this_length="5"/>
        <feature name="about" severity="low" lang="en"/><feature name="md5Hash" value="0"/>
        <feature name="genre" value="essay"/>"#;
    let entry = &pan13().with(TRUTH, document("a.txt", &(case + rest))).read().unwrap().entries[0];
    let attributes = Vec::from_iter(entry.cases[0].attributes.iter().map(|(key, value)| format!("{key}={value}")));
    assert_eq!(attributes, ["genre=essay", "lang=fr", "llm=Mistral", "severity=low"]);
    assert_eq!((entry.cases.len(), &entry.altered[..]), (1, &[annotation([0, 5, 0, 0]).susp][..]));
}

#[test]
fn a_lost_truth_file_is_refused_unless_the_corpus_gives_clean_pairs_none() {
    let one_folder = pan13().without("/pairs").renamed("01-no-plagiarism", "02-no-obfuscation");
    assert_refused(one_folder.with("pairs", "a.txt x.txt\nb.txt y.txt\nb.txt x.txt").read(), &["`b-x.xml` is missing"]);
    assert_refused(pan13().without(TRUTH).read(), &["`a-x.xml` is missing"]);
    assert_clean(pan13().without("b-y.xml").read());
    assert!(pan13().without("b-y.xml").notes().contains("taken as clean"));
}

#[test]
fn detections_kept_inside_the_corpus_are_not_truth() {
    let found = document("b.txt", &feature("detected-plagiarism", "y.txt", [0, 5, 0, 5]));
    assert_clean(pan13().with("out/b-y.xml", &found).with("out/a-x.xml", document("a.txt", "")).read());
    assert_clean(pan13().with("runs/1/run.json", "{}").with("runs/1/detections/b-y.xml", document("b.txt", "")).read());
    assert_clean(pan13().with("nothing-found/a-x.xml", document("a.txt", "")).read());
}

#[test]
fn two_files_that_give_a_pair_other_cases_are_named() {
    for other in ["02-no-obfuscation/a-x.old.xml", "my-output/a-x.xml"] {
        assert_refused(pan13().with(other, truth([16, 20, 5, 27])).read(), &[other, TRUTH, "other cases"]);
    }
    assert_clean(pan13().with("02-no-obfuscation/a-x (1).xml", truth([16, 27, 5, 27])).read());
    let accused = document("b.txt", &feature("plagiarism", "y.txt", [0, 5, 0, 5]));
    assert_refused(pan13().with("my-output/b-y.xml", &accused).read(), &["my-output/b-y.xml", "other cases"]);
    let listed = pan13().with("03-other/b-y.xml", accused).with("03-other/pairs", "b.txt y.txt");
    assert_eq!(outline(listed.read())[1], "b.txt y.txt [01-no-plagiarism 03-other] 1");
}
