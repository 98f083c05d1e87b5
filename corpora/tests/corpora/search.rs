use plagbench_corpora::{Corpus, Error, Pair, Selection, Subset, xml_names};

use crate::detections::resolve_on;
use crate::support::*;

/// `a.txt` copies from `x.txt`, `b.txt` is clean, and no pairs are listed.
fn pan_pc() -> Files {
    texts().with("copied/a.xml", truth([16, 27, 5, 27])).with("clean/b.xml", document("b.txt", ""))
}

fn select(files: &Files, selection: &Selection) -> Result<Subset, Error> {
    let folder = files.written();
    let corpus = Corpus::open(folder.path(), None)?;
    assert!(corpus.is_search(selection));
    corpus.select_documents(selection)
}

fn pair(susp: &str, src: &str) -> Pair {
    Pair { susp: susp.into(), src: src.into() }
}

#[test]
fn a_search_has_all_documents_and_the_true_pairs_and_its_texts_do_not_depend_on_the_truth() {
    let [with, without] = [pan_pc(), texts()].map(|files| select(&files, &Selection::default()).unwrap());
    assert_eq!(outline(Ok(with.clone())), ["a.txt x.txt [copied] 1"]);
    assert_eq!((document_names(&with), with.notes.len()), (["a.txt b.txt".into(), "x.txt y.txt".into()], 0));
    assert_eq!((&without.digest.texts, without.has_truth(), without.entries.len()), (&with.digest.texts, false, 0));
    let other_source = select(&pan_pc().with("src/y.txt", "Edited."), &Selection::default()).unwrap();
    assert_ne!(other_source.digest.texts, with.digest.texts);
}

#[test]
fn a_selection_chooses_suspicious_documents_and_keeps_every_source() {
    let clean = select(&pan_pc(), &Selection { categories: vec!["clean".into()], ..Selection::default() }).unwrap();
    assert_eq!((document_names(&clean), clean.entries.len()), (["b.txt".into(), "x.txt y.txt".into()], 0));
    assert!(clean.has_truth());
    let one = select(&pan_pc(), &Selection { limit: Some(1), ..Selection::default() }).unwrap().documents.unwrap();
    assert_eq!((one.suspicious.len(), one.sources.len()), (1, 2));
}

#[test]
fn candidates_join_the_true_pairs_as_clean_pairs() {
    let mut subset = select(&pan_pc(), &Selection::default()).unwrap();
    subset.add_clean_pairs([
        pair("b.txt", "x.txt"),
        pair("a.txt", "x.txt"),
        pair("b.txt", "x.txt"),
        pair("q", "x.txt"),
    ]);
    assert_eq!(outline(Ok(subset.clone())), ["a.txt x.txt [copied] 1", "b.txt x.txt [clean] 0"]);
    assert_eq!((subset.entries[1].susp_chars, subset.entries[1].src_chars), (15, 33));
}

#[test]
fn every_unusable_document_is_named_in_one_error_and_so_is_lost_truth() {
    let spoilt = pan_pc().with("src/y.txt", b"caf\xE9").with("src/z.txt", "%PDF-1.4").without("x.txt");
    let words = ["4 files", "y.txt", "z.txt", "`x.txt` is missing", "`c.xml` is missing"];
    assert_refused(select(&spoilt.with("susp/c.txt", "No truth."), &Selection::default()), &words);
}

#[test]
fn a_system_that_chose_only_wrong_sources_is_scored_and_not_refused() {
    let wrong = document("b.txt", &feature("detected-plagiarism", "x.txt", [0, 5, 0, 5]));
    let resolved = resolve_on(pan_pc(), &Files::default().with("b-x.xml", wrong)).unwrap();
    assert_eq!(resolved.per_entry, [vec![], vec![annotation([0, 5, 0, 5]).into()]]);
}

#[test]
fn every_pair_gets_a_file_name_of_its_own_that_is_one_plain_name() {
    let long = "ك".repeat(200);
    let odd = ["../up", ".hidden", "hep-ph/04", "hep-ph_04/", "1803.01", "1803.02", "B.txt", "b.txt", "a\nb", &long];
    let pairs = Vec::from_iter(["my essay.txt"].iter().chain(&odd).map(|susp| pair(susp, "x.txt")));
    let names = xml_names(&pairs);
    assert_eq!(names[0], "my essay-x.xml");
    assert_eq!(std::collections::BTreeSet::from_iter(names.iter().map(|name| name.to_lowercase())).len(), pairs.len());
    for name in names.into_iter().chain(pairs.iter().map(Pair::xml_name)) {
        assert!(name.len() <= 255 && !name.starts_with('.') && !name.contains(['/', '\n']), "{name}");
    }
}
