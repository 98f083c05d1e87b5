use plagbench_corpora::{Corpus, PairFilter, Selection};

use crate::support::*;

#[test]
fn pan13_gives_its_pairs_categories_cases_and_lengths() {
    assert_eq!(outline(pan13().read()), ["a.txt x.txt [02-no-obfuscation] 1", "b.txt y.txt [01-no-plagiarism] 0"]);
    let entry = &pan13().read().unwrap().entries[0];
    assert_eq!((&entry.cases[..], entry.susp_chars, entry.src_chars), (&[CASE.into()][..], 53, 33));
    assert_eq!(pan13().notes(), "");
}

#[test]
fn pan12_cheema_and_alvi_name_their_categories_and_need_only_one_level_of_pairs_files() {
    let pan12 = ["02_no_obfuscation", "06_simulated_paraphrase"];
    let cheema = ["02-undergrad-in-progress", "03-undergrad", "04-masters", "05-phd"];
    let alvi = ["02-human-retelling", "03-synonym-replacement"];
    for category in [&pan12[..], &cheema, &alvi].concat() {
        let both = pan13().renamed("02-no-obfuscation", category);
        let only_overall = both.clone().without("/pairs");
        let only_inner = both.clone().under("c").without("c/pairs");
        let expected = [format!("a.txt x.txt [{category}] 1"), "b.txt y.txt [01-no-plagiarism] 0".into()];
        [both, only_overall, only_inner].iter().for_each(|files| assert_eq!(outline(files.read()), expected));
    }
}

#[test]
fn a_category_folder_is_that_category_of_its_corpus() {
    let folder = pan13().written();
    let selection = Selection { categories: vec!["02-no-obfuscation".into()], ..Selection::default() };
    let expected = Corpus::open(folder.path(), None).unwrap().select(&selection);
    assert_eq!(outline(expected.clone()), ["a.txt x.txt [02-no-obfuscation] 1"]);
    assert_eq!(pan13().read_at("02-no-obfuscation"), expected);
    assert_eq!(pan13().under("c").in_zip("c.zip").read_at("c.zip/c/02-no-obfuscation"), expected);
}

#[test]
fn a_single_folder_may_hold_texts_pairs_and_truth() {
    let flat = pan13().without("01-").renamed("02-no-obfuscation/", "").with("pairs", "a.txt x.txt");
    assert_eq!(outline(flat.read()), ["a.txt x.txt [] 1"]);
}

#[test]
fn pan25_finds_its_truth_beside_it_or_inside_it() {
    let data = texts().with("pairs", "a.txt x.txt\nb.txt y.txt\n");
    let altered = r#"<feature name="altered" this_offset="0" this_length="5"/>"#;
    let truth = Files::default().with("a-x.xml", truth([16, 27, 5, 27])).with("b-y.xml", document("b.txt", altered));
    let beside = data.clone().under("val").and(truth.clone().under("val_truth"));
    for subset in [
        beside.read_at("val"),
        beside.clone().renamed("val_truth", "val_truths").read_at("val"),
        beside.read(),
        beside.in_zip("all.zip").read_at("all.zip"),
        data.clone().under("val").in_zip("val.zip").and(truth.in_zip("val_truth.zip")).read_at("val.zip"),
        data.and(truth.under("truth")).read(),
    ] {
        assert_eq!(outline(subset), ["a.txt x.txt [] 1", "b.txt y.txt [] 0"]);
    }
}

#[test]
fn pan_pc_and_exara_take_their_pairs_from_the_truth_and_say_so() {
    let cases =
        feature("plagiarism", "x.txt", [16, 27, 5, 27]) + &feature("artificial-plagiarism", "y.txt", [0, 4, 0, 4]);
    let truth = Files::default().with("a.xml", document("a.txt", &cases)).with("b.xml", document("b.txt", ""));
    for (susp, src, xml) in [
        ("suspicious-documents/", "source-documents/", "plagiarism-annotation"),
        ("suspicious-documents/", "source-documents/", "suspicious-documents"),
        ("suspicious-document/part1/", "source-document/part2/", "suspicious-document/part1"),
    ] {
        let files = texts().with("src/x.xml", document("x.txt", "")).renamed("susp/", susp).renamed("src/", src);
        let files = files.and(truth.clone().under(xml));
        assert_eq!(outline(files.read()), ["a.txt x.txt [] 1", "a.txt y.txt [] 1"]);
        assert!(files.read().unwrap().notes[0].contains("clean pairs are absent"));
    }
}

#[test]
fn a_corpus_without_truth_has_pairs_and_the_same_digest_of_texts() {
    let files = pan13().without("-no-");
    assert_eq!(outline(files.read()), ["a.txt x.txt [] 0", "b.txt y.txt [] 0"]);
    let digest = files.read().unwrap().digest;
    assert_eq!((digest.texts, digest.truth), (pan13().read().unwrap().digest.texts, None));
    let with_cases = Selection { pairs: PairFilter::WithCases, ..Selection::default() };
    assert_refused(Corpus::open(files.written().path(), None).unwrap().select(&with_cases), &["no truth"]);
}

#[test]
fn what_is_no_corpus_is_told_what_it_lacks() {
    assert_refused(texts().read(), &["no pairs"]);
    assert_refused(pan13().without("src/").read(), &["no corpus here"]);
    assert_refused(pan13().read_at("susp/a.txt"), &["a.txt", "nor a readable zip"]);
    assert_refused(pan13().without("y.txt").read(), &["source document `y.txt` is missing"]);
    assert_refused(pan13().with("src/more/y.txt", "Another.").read(), &["y.txt", "same name"]);
    assert_refused(read("pan31".as_ref()), &["pan31", "pan13-test"]);
}

#[test]
fn a_limit_takes_from_the_categories_in_turn_and_a_larger_sample_holds_a_smaller() {
    let corpus = Corpus::open("sample".as_ref(), None).unwrap();
    let sample = |limit| corpus.select(&Selection { limit: Some(limit), ..Selection::default() }).unwrap().entries;
    let categories = std::collections::BTreeSet::from_iter(sample(4).into_iter().flat_map(|entry| entry.categories));
    assert_eq!((categories.len(), sample(7).len(), sample(99).len()), (4, 7, 12));
    assert!(sample(4).iter().all(|entry| sample(7).contains(entry)));
}

#[test]
fn a_numbered_folder_is_a_category_whatever_it_ends_with() {
    let files = pan13().renamed("02-no-obfuscation", "02-manual-annotation");
    assert_eq!(outline(files.read())[0], "a.txt x.txt [02-manual-annotation] 1");
}

#[test]
fn names_match_in_either_unicode_form() {
    let files = texts().renamed("susp/a", "susp/e\u{301}").with("pairs", "\u{e9}.txt x.txt\n");
    assert_eq!(outline(files.read()), ["e\u{301}.txt x.txt [] 0"]);
}

#[test]
fn categories_with_a_backslash_or_named_all_stay_apart() {
    let files = pan13().renamed("01-no-plagiarism", "x\\b").renamed("02-no-obfuscation", "x\\a");
    for subset in [files.read(), files.in_zip("c.zip").read_at("c.zip")] {
        assert_eq!(outline(subset), ["a.txt x.txt [x\\a] 1", "b.txt y.txt [x\\b] 0"]);
    }
    let folder = pan13().renamed("02-no-obfuscation", "all").written();
    let selection = Selection { categories: vec!["all/".into()], ..Selection::default() };
    let subset = Corpus::open(folder.path(), None).unwrap().select(&selection).unwrap();
    assert_eq!((subset.entries.len(), subset.selection.to_string().as_str()), (1, "categories=all/,pairs=all"));
}

#[test]
fn the_digest_and_the_limited_sample_are_those_that_stored_runs_hold() {
    let selection = Selection { limit: Some(5), ..Selection::default() };
    let digest = Corpus::open("sample".as_ref(), None).unwrap().select(&selection).unwrap().digest;
    assert_eq!(digest.to_string(), "915052d4-27204047");
}
