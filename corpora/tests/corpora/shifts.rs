use plagbench_corpora::{Corpus, ErrorKind, Flaw, Miscount, Selection, TextPair};
use rand::prelude::*;
use rand::rngs::ChaCha8Rng;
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
    }
}

#[test]
fn an_edit_of_no_known_kind_is_proven_only_by_verbatim_cases() {
    let edits: [fn(&str) -> String; 2] = [|text| format!("A long heading\n{text}"), |text| text.replace("\n\n", "\n")];
    for edit in edits {
        assert_eq!(verdict(edited(pairs("no-obfuscation"), 12, edit)).map(drop), Some(()));
    }
    assert_eq!(verdict(edited(pairs("paraphrase"), 12, edits[0])), None);
}

#[test]
fn a_shifted_truth_is_scored_as_published_on_request_and_only_then_marked() {
    let asked = Selection { as_published: true, ..Selection::default() };
    let select =
        |count| Corpus::of_pairs("c", edited(pairs("paraphrase"), count, crlf)).unwrap().select(&asked).unwrap();
    assert_eq!(select(12).selection.to_string(), "categories=all,pairs=all,truth=as-published");
    assert!(select(12).notes[0].contains("from LF to CRLF"));
    assert_eq!(select(0).selection, Selection::default());
}

/// A corpus with exact truth, made in one of the ways in which corpora are made.
fn constructed(random: &mut ChaCha8Rng) -> Vec<TextPair> {
    let line_end = *["\n", "\r\n", "\n\n", " "].choose(random).unwrap();
    let [host_count, source_count] = [(); 2].map(|()| *[1, 3, 1000].choose(random).unwrap());
    // Passages begin and end at any character, between words or between lines, in each text in its own way.
    let [in_susp, in_src] = [(); 2].map(|()| *["", " ", line_end].choose(random).unwrap());
    let [is_verbatim, has_one_place, is_whole_source] = [(); 3].map(|()| random.random_bool(0.4));
    let (first_seed, short_by) = (random.random_range(0..1 << 30), *[0, 0, 1, 2, 3].choose(random).unwrap());
    let text = |seed: usize| Vec::from_iter((0..6).map(|n| paragraph(first_seed + 6 * seed + n))).join(line_end);
    let chars = |text: &str| text.chars().count() as u64;
    let pair = |number: usize| {
        let (host, src) = (text(number % host_count), text(1000 + number % source_count));
        let mut place = |text: &str, between: &str, least: usize| {
            let places = Vec::from_iter(text.match_indices(between).map(|(at, _)| at + between.len()));
            let later = Vec::from_iter(places.into_iter().filter(|&at| at > least + 40));
            let chosen = if has_one_place { later.get(later.len() / 3) } else { later.choose(random) };
            chosen.copied().unwrap_or(text.len())
        };
        let start = if is_whole_source { 0 } else { place(&src[..src.floor_char_boundary(src.len() / 2)], in_src, 0) };
        let end = if is_whole_source { src.len() } else { place(&src, in_src, start) };
        let passage = if is_verbatim { src[start..end].to_owned() } else { paragraph(first_seed + 50_000 + number) };
        let (before, after) = host.split_at(place(&host, in_susp, 0));
        let spans =
            [chars(before), chars(&passage) - short_by, chars(&src[..start]), chars(&src[start..end]) - short_by];
        TextPair {
            id: format!("p{number}"),
            susp: [before, &passage, in_susp, after].concat(),
            src,
            cases: Some(vec![annotation(spans).into()]),
            category: is_verbatim.then(|| "no-obfuscation".to_owned()),
        }
    };
    (0..*[1, 5, 20, 40].choose(&mut ChaCha8Rng::seed_from_u64(first_seed as u64)).unwrap()).map(pair).collect()
}

#[test]
fn a_valid_corpus_is_never_refused_however_it_was_made() {
    let is_refused = |&seed: &u64| verdict(constructed(&mut ChaCha8Rng::seed_from_u64(seed))).is_some();
    // In the last two, short ends follow as many line ends as they lack characters.
    assert_eq!(Vec::from_iter((0..100).chain([422, 1493]).filter(is_refused)), [0; 0]);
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
