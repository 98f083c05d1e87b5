use plagbench_corpora::{Corpus, ErrorKind, Flaw, Miscount, Selection, TextPair};
use unicode_normalization::UnicodeNormalization;

use crate::support::*;

/// A paragraph of sentences whose lengths and words depend on `seed`.
fn paragraph(seed: usize) -> String {
    const WORDS: [&str; 7] = ["river", "café", "understanding", "of", "mountains", "déjà", "between"];
    let mut state = seed as u64;
    let mut below = |limit: usize| {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (state >> 33) as usize % limit
    };
    let mut sentence = |_| Vec::from_iter((0..8 + below(12)).map(|_| WORDS[below(WORDS.len())])).join(" ") + ".";
    Vec::from_iter((0..4).map(&mut sentence)).join(" ")
}

/// Twelve pairs, each with three paragraphs as its cases. In the category `no-obfuscation` these are copies.
fn pairs(category: &str) -> Vec<TextPair> {
    let pair = |number: usize| {
        let (mut susp, mut src, mut cases) = (String::new(), String::new(), Vec::new());
        for seed in (number * 100..).step_by(10).take(3) {
            let add = |text: &mut String, before, passage: &str| {
                *text += &format!("{}\n\n{}\n\n", paragraph(before), paragraph(before + 1));
                let span = [text.chars().count() as u64, passage.chars().count() as u64];
                *text += &format!("{passage}\n\n");
                span
            };
            let [a, b] = add(&mut susp, seed + 1, &paragraph(seed));
            let [c, d] =
                add(&mut src, seed + 3, &paragraph(if category == "no-obfuscation" { seed } else { seed + 5 }));
            cases.push(annotation([a, b, c, d]).into());
        }
        TextPair { id: format!("p{number}"), susp, src, cases: Some(cases), category: Some(category.to_owned()) }
    };
    (0..12).map(pair).collect()
}

/// `None` if the corpus can be scored, and else the cause of its shift.
fn verdict(pairs: Vec<TextPair>) -> Option<Option<Miscount>> {
    let one = Selection { limit: Some(1), ..Selection::default() };
    match Corpus::of_pairs("corpus", pairs).unwrap().select(&one).err()?.kind {
        ErrorKind::Shifted(shift) => Some(shift.cause),
        other => panic!("{other}"),
    }
}

fn edited(mut pairs: Vec<TextPair>, count: usize, edit: impl Fn(&str) -> String) -> Vec<TextPair> {
    pairs.iter_mut().take(count).for_each(|pair| pair.susp = edit(&pair.susp));
    pairs
}

fn crlf(text: &str) -> String {
    text.replace('\n', "\r\n")
}

#[test]
fn a_corpus_whose_texts_were_converted_has_no_score_with_or_without_verbatim_cases() {
    for category in ["no-obfuscation", "paraphrase"] {
        let after = |count, edit: fn(&str) -> String| verdict(edited(pairs(category), count, edit));
        assert_eq!(after(0, crlf), None);
        assert_eq!(after(12, crlf), Some(Some(Miscount::ConvertedToCrLf)));
        assert_eq!(after(4, crlf), Some(Some(Miscount::ConvertedToCrLf)));
        assert_eq!(after(12, |text| text.nfd().collect()), Some(Some(Miscount::Decomposed)));
        assert_eq!(after(12, |text| text.replace("\n\n", "\n")).map(drop), Some(()), "{category}");
        assert_eq!(after(12, |text| format!("A heading of some length\n{text}")).map(drop), Some(()), "{category}");
        assert_eq!(after(12, |text| text[text.find(". ").unwrap()..].to_owned()), Some(None), "{category}");
    }
}

#[test]
fn cases_of_whole_sentences_show_a_heading_of_another_length_in_each_text() {
    let mut pairs = edited(pairs("paraphrase"), 12, |text| text.replace('\n', " "));
    assert_eq!(verdict(pairs.clone()), None);
    pairs.iter_mut().zip(3..).for_each(|(pair, words)| pair.susp.insert_str(0, &"Title ".repeat(words)));
    assert_eq!(verdict(pairs), Some(None));
}

#[test]
fn one_pair_that_is_out_of_line_is_scored_and_a_check_names_it() {
    for category in ["no-obfuscation", "paraphrase"] {
        let pairs = edited(pairs(category), 1, crlf);
        assert_eq!(verdict(pairs.clone()), None);
        let flaws = Corpus::of_pairs("corpus", pairs).unwrap().check().flaws;
        assert!(!flaws.contains_key(&Flaw::Shifted));
        assert_eq!(Vec::from_iter(flaws[&Flaw::OutOfLine].iter().map(|place| &place[..3])), ["p0 "]);
    }
}

#[test]
fn cases_that_are_drawn_loosely_or_at_any_character_are_no_shift() {
    for category in ["no-obfuscation", "paraphrase"] {
        for (cut_at_start, cut_at_end) in
            [(|_| 0, |_| 2), (|n| n % 17, |n| n % 13)] as [(fn(u64) -> u64, fn(u64) -> u64); 2]
        {
            let mut pairs = pairs(category);
            for case in pairs.iter_mut().flat_map(|pair| pair.cases.as_mut().unwrap()) {
                let span = &mut case.passage.susp;
                let (start, end) = (cut_at_start(span.offset), cut_at_end(span.length));
                (span.offset, span.length) = (span.offset + start, span.length - start - end);
            }
            assert_eq!(verdict(pairs), None, "{category}");
        }
    }
}
