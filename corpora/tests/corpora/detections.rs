use plagbench_corpora::detections::{Repair, to_xml};
use plagbench_corpora::{Annotation, Corpus, Detection, Detections, Error, Pair, Resolved, Selection};

use crate::support::*;

const SPANS: [i64; 4] = [16, 27, 5, 27];

fn detected(src: &str, spans: [i64; 4]) -> String {
    feature("detected-plagiarism", src, spans)
}

/// The output of a detector that finds exactly the case.
fn perfect() -> Files {
    Files::default()
        .with("a-x.xml", document("a.txt", &detected("x.txt", SPANS)))
        .with("b-y.xml", document("b.txt", ""))
}

pub fn resolve_on(corpus: Files, found: &Files) -> Result<Resolved, Error> {
    let folder = corpus.written();
    let corpus = Corpus::open(folder.path(), None)?;
    let select = if corpus.lists_pairs() { Corpus::select } else { Corpus::select_documents };
    let mut subset = select(&corpus, &Selection::default())?;
    let detections = Detections::open(found.written().path(), None)?;
    detections.add_unlisted_pairs(&corpus, &mut subset)?;
    detections.resolve(&corpus, &subset)
}

#[track_caller]
fn assert_mended(found: Files, on_the_copy: &[Annotation], repairs: &[(Repair, usize)]) {
    let resolved = resolve_on(pan13(), &found).unwrap();
    assert_eq!(resolved.per_entry, [on_the_copy.iter().map(|&passage| passage.into()).collect(), vec![]]);
    assert_eq!(Vec::from_iter(resolved.repairs.counts()), repairs);
}

#[test]
fn our_own_xml_needs_no_mending_in_any_packing() {
    let ours = perfect().with("a-x.xml", to_xml(&Pair { susp: "a.txt".into(), src: "x.txt".into() }, &[CASE.into()]));
    assert_mended(ours.clone().under("out").in_zip("out.zip"), &[CASE], &[]);
    assert_mended(ours.clone().renamed("a-x", "a").renamed("b-y", "b"), &[CASE], &[]);
    assert_mended(ours, &[CASE], &[]);
}

#[test]
fn names_without_txt_or_in_another_letter_case_are_mended() {
    for (susp, src) in [("a", "x"), ("A.TXT", "x.txt"), ("a.txt", "/data/src/X.txt"), ("", "")] {
        let found = perfect().with("a-x.xml", document(susp, &detected(src, SPANS))).renamed("a-x.xml", "A-X.XML");
        assert_mended(found, &[CASE], &[(Repair::MendedName, 1)]);
    }
}

#[test]
fn unknown_pairs_are_counted_and_unknown_files_named() {
    let unlisted = perfect().with("a-y.xml", document("a.txt", &detected("y.txt", [0, 5, 0, 5])));
    let unknown = unlisted.with("q-z.xml", document("q.txt", &detected("z.txt", SPANS)));
    assert_mended(unknown, &[CASE], &[(Repair::UnknownPair, 2)]);
    for xml in [document("q.txt", &detected("x.txt", SPANS)), document("a.txt", &detected("q.txt", SPANS))] {
        assert_refused(resolve_on(pan13(), &perfect().with("a-x.xml", xml)), &["a-x.xml", "q.txt"]);
    }
}

#[test]
fn a_feature_named_like_truth_counts_unless_both_names_occur() {
    assert_mended(perfect().with("a-x.xml", truth(SPANS)), &[CASE], &[(Repair::MendedFeatureName, 1)]);
    let both = document("a.txt", &(feature("plagiarism", "x.txt", SPANS) + &detected("x.txt", SPANS)));
    assert_refused(resolve_on(pan13(), &perfect().with("a-x.xml", both)), &["a-x.xml", "both"]);
}

#[test]
fn bad_spans_are_clipped_or_left_out_and_counted() {
    for (spans, kept, repair) in [
        ([-4, 10, 0, 5], Some([0, 6, 0, 5]), Repair::ClippedSpan),
        ([0, 5, 3, i64::MAX], Some([0, 5, 3, 30]), Repair::ClippedSpan),
        ([5, 0, 0, 5], None, Repair::EmptySpan),
        ([5, 5, 9, -5], None, Repair::EmptySpan),
        ([53, 5, 0, 5], None, Repair::OutsideText),
        (SPANS, None, Repair::Duplicate),
    ] {
        let xml = document("a.txt", &(detected("x.txt", SPANS) + &detected("x.txt", spans)));
        let expected = Vec::from_iter(kept.map(annotation).into_iter().chain([CASE]));
        assert_mended(perfect().with("a-x.xml", xml), &expected, &[(repair, 1)]);
    }
}

#[test]
fn a_missing_file_is_no_detection_and_an_empty_one_is_a_failure() {
    assert_mended(perfect().without("a-x"), &[], &[(Repair::MissingFile, 1)]);
    assert_refused(resolve_on(pan13(), &perfect().with("a-x.xml", "\n")), &["a-x.xml", "is empty"]);
}

#[test]
fn what_would_be_a_silent_zero_is_refused() {
    let whole = document("a.txt", &detected("x.txt", SPANS));
    for (found, words) in [
        (Files::default().with("log.txt", "Done."), &["no detection XML"][..]),
        (Files::default().with("q-z.xml", document("q.txt", "")), &["no selected pair has"]),
        (perfect().with("a-x.xml", "").with("b-y.xml", ""), &["a-x.xml", "b-y.xml"]),
        (perfect().with("a-x.xml", whole.replace("detected-plagiarism", "match")), &["none of them", "a-x.xml"]),
        (perfect().with("a-x.xml", whole.replace("27", "0")), &["none of them", "a-x.xml"]),
        (perfect().with("a-x.xml", whole.replace("27", "NaN")), &["a-x.xml", "NaN"]),
        (perfect().with("a-x.xml", whole.replace("source_", "src_")), &["a-x.xml", "source_offset"]),
        (perfect().with("a-x.xml", &whole[..70]), &["a-x.xml", "malformed"]),
    ] {
        assert_refused(resolve_on(pan13(), &found), words);
    }
}

#[test]
fn two_systems_in_one_folder_are_not_pooled() {
    let found = perfect().under("good").and(perfect().with("a-x.xml", document("a.txt", "")).under("poor"));
    assert_refused(resolve_on(pan13(), &found), &["several systems", "good", "poor"]);
}

#[test]
fn without_a_pairs_file_a_wrongly_chosen_source_is_a_false_alarm() {
    let both = detected("x.txt", SPANS) + &detected("y.txt", [0, 5, 0, 5]);
    let resolved =
        resolve_on(texts().with("a.xml", truth(SPANS)), &Files::default().with("a.xml", document("a", &both)));
    assert_eq!(resolved.unwrap().per_entry, [[CASE.into()], [annotation([0, 5, 0, 5]).into()]]);
}

#[test]
fn xml_in_a_shape_of_its_own_is_no_silent_zero() {
    for features in [
        r#"<feature name="reuse" thisOffset="16" thisLength="27" sourceOffset="5" sourceLength="27"/>"#,
        "<feature><name>detected-plagiarism</name><this_offset>16</this_offset></feature>",
    ] {
        let found = perfect().with("a-x.xml", document("a.txt", features));
        assert_refused(resolve_on(pan13(), &found), &["none of them can be used", "a-x.xml"]);
    }
}

#[test]
fn two_files_with_other_detections_for_one_pair_are_named() {
    let stale = perfect().with("a-x (1).xml", document("a.txt", &detected("x.txt", [0, 5, 0, 5])));
    assert_refused(resolve_on(pan13(), &stale), &["several systems", "a-x (1).xml", "a-x.xml"]);
}

#[test]
fn detections_that_mostly_lie_outside_the_texts_are_for_other_texts() {
    let features = String::from_iter([16, 100, 200, 300].map(|offset| detected("x.txt", [offset, 27, 5, 27])));
    assert_refused(resolve_on(pan13(), &perfect().with("a-x.xml", document("a.txt", &features))), &["other texts"]);
}

#[test]
fn a_confidence_is_written_and_read_exactly_and_the_highest_of_duplicates_counts() {
    let with = |confidence| Detection { passage: CASE, confidence };
    let pair = Pair { susp: "a.txt".into(), src: "x.txt".into() };
    let xml = to_xml(&pair, &[with(Some(0.1)), with(Some(0.1 + 0.2)), with(None), with(Some(-4e-9))]);
    let resolved = resolve_on(pan13(), &perfect().with("a-x.xml", &xml)).unwrap();
    assert_eq!(resolved.per_entry[0], [with(Some(0.1 + 0.2))]);

    for bad in ["high", "NaN", "inf", "0,5"] {
        let xml = to_xml(&pair, &[with(Some(0.5))]).replace("0.5", bad);
        assert_mended(perfect().with("a-x.xml", xml), &[CASE], &[(Repair::BadConfidence, 1)]);
    }
}
