//! The method from end to end.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::{Aligner, CharSpan, Setup};

const KILN: &str = "Potters stack unglazed bowls inside the brick kiln before dawn, seal its door with wet clay, \
    and feed pine splinters to the firebox until the chamber glows orange and ash settles upon every shoulder";

fn refined(overrides: &[(&str, &str)]) -> Aligner {
    let overrides: Vec<_> = overrides.iter().map(|&(name, value)| (name.to_owned(), value.to_owned())).collect();
    Setup::new("topic-refined", None, &overrides, 0).unwrap().load().unwrap()
}

/// The text of each passage, on both sides.
fn found(aligner: &Aligner, susp: &str, src: &str) -> Vec<[String; 2]> {
    let quote = |text: &str, span: CharSpan| text.chars().skip(span.offset).take(span.length).collect();
    let passages = aligner.align_texts(susp, src).unwrap();
    passages.iter().map(|passage| [quote(susp, passage.susp), quote(src, passage.src)]).collect()
}

/// Sentences of ten words, drawn from 150 that only this subject has. Each `telling` draws others.
fn prose(subject: char, telling: u32, sentences: usize) -> Vec<String> {
    let mut state = telling.wrapping_add(u32::from(subject) << 8);
    let mut word = |_| {
        state = state.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        format!("{subject}{:03}", (state >> 16) % 150)
    };
    (0..sentences).map(|_| format!("The {}.", (0..9).map(&mut word).collect::<Vec<_>>().join(" "))).collect()
}

fn filler(subject: char) -> String {
    prose(subject, 0, 30).join(" ")
}

#[test]
fn a_copy_that_was_pasted_into_a_word_is_found_to_the_letter() {
    for copy in [format!("{KILN}."), KILN.to_lowercase()] {
        let susp = format!("{} The assistance that they all need{copy}ful. {}", filler('a'), filler('b'));
        let src = format!("{} It came so long after such r{copy}esistance. {}", filler('c'), filler('d'));
        assert_eq!(found(&refined(&[]), &susp, &src), [[copy.clone(), copy]]);
    }
}

#[test]
fn look_alike_letters_and_invisible_characters_hide_nothing_from_the_topics_or_the_chains() {
    let original = format!("{KILN}.");
    let disguised = original.replace('o', "о").replace('e', "е\u{200b}");
    let susp = format!("{} {disguised} {}", filler('a'), filler('b'));
    let src = format!("{} {original} {}", filler('c'), filler('d'));
    assert_eq!(found(&refined(&[("min_evidence_unaligned", "1e9")]), &susp, &src), [[disguised, original]]);
}

#[test]
fn honest_text_on_the_same_subject_is_aligned_by_topics_and_then_rejected() {
    let [susp, src] = [1, 2].map(|telling| prose('a', telling, 40).join(" "));
    let (passages, stages) = refined(&[]).explain_texts(&susp, &src).unwrap();
    assert_eq!((stages[3].name, stages[4].name), ("merges", "chains"));
    assert_ne!(stages[3].data, serde_json::json!([]));
    assert_eq!(passages, []);
}

#[test]
fn swapped_and_repeated_passages_are_each_found_once() {
    let [x, y] = ['x', 'y'].map(|subject| prose(subject, 0, 5).join(" "));
    let susp = [&filler('a'), &y, &filler('b'), &x, &filler('c'), &y].map(String::as_str).join(" ");
    let src = [&x, &filler('d'), &y, &filler('e'), &x].map(String::as_str).join(" ");
    assert_eq!(found(&refined(&[]), &susp, &src), [&y, &x, &y].map(|copy| [copy.clone(), copy.clone()]));
}

#[test]
fn a_summary_stands_for_its_subject_and_not_for_the_rest_of_the_source() {
    let article = prose('x', 0, 60);
    let summary = [20, 8, 41, 33, 50].map(|sentence| article[sentence].as_str()).join(" ");
    let susp = [filler('a'), summary.clone(), filler('b')].join(" ");
    let src = [filler('c'), article.join(" "), filler('d')].join(" ");
    assert_eq!(found(&refined(&[]), &susp, &src), [[summary, article.join(" ")]]);
}

#[test]
fn a_rejected_chain_is_explained() {
    let text = format!("{KILN}.");
    let (passages, stages) = refined(&[("min_words", "40")]).explain_texts(&text, &text).unwrap();
    assert_eq!(passages, []);
    assert!(stages[4].lines[0].starts_with("rejected: suspicious offset 0, source offset 0; copy of 34 words"));
}

#[test]
fn a_sentence_repeated_many_times_is_one_passage() {
    for text in ["Barn owls hunt voles. ".repeat(3000), "owl ".repeat(5000)] {
        assert!(found(&refined(&[("sweeps", "2")]), &text, &text) == [[text.trim_end(); 2]]);
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn passages_of_any_texts_lie_inside_them_and_never_overlap(
        pieces in prop::collection::vec("([a-dé½ﬁ来A]{1,6}[ .\"\n\\x00]{0,2}){0,25}", 5),
        orders in prop::array::uniform2(prop::collection::vec(0..5_usize, 0..6)),
    ) {
        let [susp, src] = orders.map(|order| order.iter().map(|&piece| pieces[piece].as_str()).collect::<String>());
        let aligner = refined(&[("sweeps", "2"), ("min_words", "1"), ("min_evidence", "0")]);
        let passages = aligner.align_texts(&susp, &src).unwrap();
        let end = |span: CharSpan| span.offset + span.length;
        prop_assert!(passages.array_windows().all(|[a, b]| end(a.susp) <= b.susp.offset));
        let [susp_end, src_end] = [susp, src].map(|text| text.chars().count());
        prop_assert!(passages.iter().all(|passage| end(passage.susp) <= susp_end && end(passage.src) <= src_end));
    }
}
