use plagbench_corpora::{Checkup, Corpus, Counts, Flaw, Miscount};

use crate::support::*;

fn check(files: Files) -> Checkup {
    Corpus::open(files.written().path(), None).unwrap().check()
}

fn flaws(files: Files) -> Vec<Flaw> {
    check(files).flaws.into_keys().collect()
}

#[test]
fn a_copy_that_differs_in_white_space_lines_up() {
    let checkup = check(pan13());
    assert_eq!(checkup.all, Counts { pairs: 2, pairs_with_cases: 1, cases: 1, verbatim_cases: 1 });
    assert_eq!(checkup.categories["01-no-plagiarism"], Counts { pairs: 1, ..Counts::default() });
    assert!(checkup.flaws.is_empty());
}

#[test]
fn a_copy_that_does_not_line_up_gets_its_likely_cause() {
    let crlf = |text: &str| text.replace('\n', "\r\n");
    let shifted = |spans| pan13().with(TRUTH, truth(spans));
    for (files, cause) in [
        (pan13().with("susp/a.txt", crlf(SUSP)).with("src/x.txt", crlf(SRC)), Some(Miscount::ConvertedToCrLf)),
        (pan13().with("src/x.txt", crlf(SRC)), Some(Miscount::ConvertedToCrLf)),
        (shifted([18, 28, 6, 27]), Some(Miscount::ConvertedToLf)),
        (shifted([19, 20, 6, 20]), Some(Miscount::Bytes)),
        (shifted([17, 27, 5, 27]).with("susp/a.txt", SUSP.replace('D', "𝒟")), Some(Miscount::Utf16Units)),
        (shifted([17, 27, 5, 27]), Some(Miscount::ByteOrderMark)),
        (shifted([0, 27, 5, 27]), None),
    ] {
        assert_eq!(files.read().is_err(), cause.is_some());
        let shifted = cause.map(|_| Flaw::Shifted);
        assert_eq!(flaws(files), Vec::from_iter(shifted.into_iter().chain([Flaw::NotVerbatim(cause)])));
    }
}

#[test]
fn only_cases_that_are_called_verbatim_must_line_up() {
    let is_flawed = |category, attributes: &str| {
        let xml = truth([0, 27, 5, 27]).replace("/>", &format!(" {attributes}/>"));
        !flaws(pan13().with(TRUTH, xml).renamed("02-no-obfuscation", category)).is_empty()
    };
    assert!(is_flawed("02_no_obfuscation", "") && is_flawed("05-phd", "obfuscation='none'"));
    assert!(!is_flawed("05-phd", "") && !is_flawed("05-phd", "obfuscation='none' type='translation'"));
}

#[test]
fn bad_spans_are_told_apart() {
    let of = |category, spans| flaws(pan13().with(TRUTH, truth(spans)).renamed("02-no-obfuscation", category));
    assert_eq!(of("03-other", [16, 0, 5, 27]), [Flaw::EmptySpan]);
    assert_eq!(of("03-other", [16, 27, 5, 99]), [Flaw::PastTheEnd(None)]);
    assert_eq!(of("03-other", [16, 27, 0, SRC.len() as i64]), [Flaw::PastTheEnd(Some(Miscount::Bytes))]);
    assert_eq!(of("02-no-obfuscation", [19, 32, 6, 32]), [Flaw::Shifted, Flaw::PastTheEnd(Some(Miscount::Bytes))]);
}

#[test]
fn every_unusable_file_is_listed_once() {
    let files = pan13().without("x.txt").with("susp/b.txt", b"\xEF\xBB\xBF\xFF").with(TRUTH, "<document");
    let places = Vec::from_iter(check(files).flaws.remove(&Flaw::UnusableFile).unwrap());
    assert_eq!(places.len(), 3, "{places:#?}");
    assert!(["x.txt", "b.txt", "a-x.xml"].iter().all(|name| places.concat().contains(name)), "{places:#?}");
}

#[test]
fn an_empty_pairs_file_is_a_flaw() {
    assert_eq!(flaws(texts().with("pairs", "")), [Flaw::UnusableFile]);
}
