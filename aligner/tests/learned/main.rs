//! What `learned` must cope with, tried with the built-in model.

mod damage;
mod model;
mod quotations;
mod semantic;
mod texts;

use std::sync::LazyLock;

use plagbench_aligner::{Aligner, CharSpan, Setup, SetupError};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use unicode_normalization::UnicodeNormalization;

use crate::texts::{HONEST, OTHER_LANGUAGES, OWN, PARAPHRASE, SOURCES};

fn aligner() -> &'static Aligner {
    static ALIGNER: LazyLock<Aligner> = LazyLock::new(|| Setup::new("learned", None, &[], 0).unwrap().load().unwrap());
    &ALIGNER
}

fn aligner_with(parameter: &str, value: &str) -> Result<Aligner, SetupError> {
    Setup::new("learned", None, &[(parameter.to_owned(), value.to_owned())], 0)?.load()
}

/// Each detection's text on both sides.
fn found(susp: &str, src: &str) -> Vec<[String; 2]> {
    let cut = |text: &str, span: CharSpan| text.chars().skip(span.offset).take(span.length).collect();
    aligner()
        .align_texts(susp, src)
        .unwrap()
        .iter()
        .map(|passage| [cut(susp, passage.susp), cut(src, passage.src)])
        .collect()
}

/// The passages, with other text before, between and after them.
fn embed(passages: &[&str]) -> String {
    passages.iter().zip(&OWN[1..]).fold(OWN[0].to_owned(), |text, (passage, own)| format!("{text} {passage} {own}"))
}

fn source() -> String {
    SOURCES.join(" ")
}

#[test]
fn a_copy_is_found_to_the_character() {
    assert_eq!(found(&embed(&[SOURCES[1]]), &source()), [[SOURCES[1]; 2]]);
}

#[test]
fn a_paraphrase_is_found() {
    assert_eq!(found(&embed(&[PARAPHRASE]), &source()), [[PARAPHRASE, SOURCES[0]]]);
}

#[test]
fn unrelated_and_honest_texts_raise_no_alarm() {
    for susp in [OWN.join(" "), embed(&[HONEST]), HONEST.to_owned()] {
        assert_eq!(found(&susp, &source()), [[""; 2]; 0]);
        assert_eq!(found(&susp, SOURCES[1]), [[""; 2]; 0]);
    }
}

#[test]
fn a_copy_does_not_take_in_the_paragraph_after_it() {
    let (opening, close) = HONEST.split_once(" Children").unwrap();
    let [susp, src] = [opening, close].map(|own| format!("{}\n\n{}\n\n{}", SOURCES[0], SOURCES[2], own.trim()));
    let copy = format!("{}\n\n{}", SOURCES[0], SOURCES[2]);
    assert_eq!(found(&susp, &src), [[copy.as_str(); 2]]);
}

#[test]
fn a_copy_does_not_run_into_a_sentence_that_starts_alike() {
    for (own, other) in [("The ", "They "), ("Inflation ", "In "), ("The ", "The ")] {
        let [susp, src] =
            [(own, OWN[0]), (other, OWN[1])].map(|(word, rest)| format!("{}\n\n{word}{rest}", SOURCES[1]));
        assert_eq!(found(&susp, &src), [[SOURCES[1]; 2]]);
    }
}

#[test]
fn a_paraphrase_is_told_from_honest_text_that_shares_words_with_the_source() {
    let src = [SOURCES[0], SOURCES[1], SOURCES[2]].join(" ");
    let passages = found(&format!("{HONEST} {PARAPHRASE}"), &src);
    assert_eq!(passages, [[PARAPHRASE, SOURCES[0]]]);
}

#[test]
fn a_shared_heading_or_turn_of_phrase_is_no_reuse() {
    for line in ["See Figure 2.", "Conclusion and future work", "Thank you."] {
        let around = |texts: &[&str]| [texts[0], line, texts[1]].join("\n\n");
        assert_eq!(found(&around(&OWN), &around(&SOURCES)), [[""; 2]; 0], "{line}");
    }
    assert_eq!(
        found("I went to the shop to buy some milk.", "She went to the station to meet her father."),
        [[""; 2]; 0]
    );
}

#[test]
fn decomposed_hangul_matches_composed() {
    let composed = "등대지기는 매일 저녁 계단을 올라가 등불을 켜고 바다의 날씨를 공책에 적었다.";
    let decomposed: String = composed.nfd().collect();
    assert_eq!(found(&decomposed, composed), [[&*decomposed, composed]]);
}

#[test]
fn disguised_letters_hide_nothing() {
    let swap = |from: &str, to: &str| -> String {
        let twin = |c| from.chars().zip(to.chars()).find(|&(plain, _)| plain == c).map_or(c, |(_, twin)| twin);
        SOURCES[2].chars().map(twin).collect()
    };
    for disguised in [
        swap("aceopxyAS", "асеорхуАЅ"),
        swap("ovAR", "ονΑᎡ"),
        swap("aeiS", "ａ𝐞íＳ"),
        swap(" ", "\u{a0}"),
        swap(" ", "\u{3164}"),
        swap(" ", "\u{ffa0}"),
        SOURCES[2].replace('e', "e\u{200b}").replace('i', "\u{ad}i").replace('o', "o\u{2060}\u{feff}"),
        SOURCES[2].replace("fi", "ﬁ").replace('a', "a\u{301}"),
        SOURCES[2].to_uppercase(),
    ] {
        assert_eq!(found(&embed(&[&disguised]), &source()), [[&*disguised, SOURCES[2]]]);
    }
}

#[test]
fn swapped_and_repeated_passages_are_cases_of_their_own() {
    for order in [&[3, 0][..], &[2, 2], &[3, 1, 2, 0]] {
        let passages: Vec<&str> = order.iter().map(|&at| SOURCES[at]).collect();
        let expected: Vec<[&str; 2]> = passages.iter().map(|&passage| [passage; 2]).collect();
        assert_eq!(found(&embed(&passages), &source()), expected);
    }
}

#[test]
fn hundreds_of_cases_in_one_pair_are_all_found() {
    let susp = embed(&[SOURCES[2], SOURCES[0]]) + "\n\n";
    assert!(found(&susp.repeat(200), &source()) == [[SOURCES[2]; 2], [SOURCES[0]; 2]].repeat(200));
}

#[test]
fn a_copy_with_an_omission_is_one_case() {
    let src = format!("{} {} {}", OWN[3], SOURCES[1], OWN[4]);
    let abridged = SOURCES[1].replace("A baker who feeds the starter twice daily gets a milder crumb. ", "");
    assert_eq!(found(&embed(&[&abridged]), &src), [[&*abridged, SOURCES[1]]]);
}

#[test]
fn neighbours_from_distant_places_stay_apart() {
    let susp = embed(&[&format!("{} {}", SOURCES[3], SOURCES[0])]);
    assert_eq!(found(&susp, &source()), [[SOURCES[3]; 2], [SOURCES[0]; 2]]);
}

#[test]
fn borders_fall_inside_words() {
    let susp = format!("{} The assistance they ne{}ed is costly. {}", OWN[0], SOURCES[2], OWN[1]);
    let src = format!("{} It was alre{}ady late. {}", OWN[2], SOURCES[2], OWN[3]);
    assert_eq!(found(&susp, &src), [[SOURCES[2]; 2]]);
}

#[test]
fn other_languages_and_scripts_work() {
    for [opening, passage, close, before, after] in OTHER_LANGUAGES {
        let src = [opening, passage, close].concat();
        assert_eq!(found(&[before, passage, after].concat(), &src), [[passage; 2]]);
        assert_eq!(found(&[before, after].concat(), &src), [[""; 2]; 0]);
    }
}

#[test]
fn line_ends_do_not_matter() {
    let wrapped = SOURCES[1].replace(" the ", "\r\nthe ");
    assert_eq!(found(&embed(&[&wrapped]), &source()), [[&*wrapped, SOURCES[1]]]);
}

#[test]
fn texts_without_content_match_nothing() {
    for empty in ["", " \n", "\0\0\0", "?!...", "the of and to it was the of"] {
        assert_eq!(found(empty, &source()), [[""; 2]; 0]);
        assert_eq!(found(&source(), empty), [[""; 2]; 0]);
    }
}

#[test]
fn a_text_matches_itself_whole() {
    let repeated = "The same sentence comes round again and again.\n".repeat(10_000);
    for text in [&source(), repeated.trim_end()] {
        assert!(found(text, text) == [[text; 2]]);
    }
}

#[test]
fn explaining_shows_the_verdict_and_changes_nothing() {
    let (susp, src) = (embed(&[SOURCES[1]]), source());
    let (passages, stages) = aligner().explain_texts(&susp, &src).unwrap();
    assert_eq!(passages, aligner().align_texts(&susp, &src).unwrap());
    let candidates = &stages.iter().find(|stage| stage.name == "candidates").unwrap().data;
    let reported = candidates.as_array().unwrap().iter().find(|one| one["this_offset"] == passages[0].susp.offset);
    let verdict = reported.unwrap()["probability"].as_f64().unwrap();
    assert!(verdict > 0.9 && (verdict - passages[0].confidence.unwrap()).abs() < 1e-4);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn detections_lie_in_the_texts_and_do_not_overlap(
        pieces in prop::collection::vec("[a-dAB茶ﬁ½é\\u{200b}\\u{301}.,( \n\\x00]{0,80}", 6),
        orders in [prop::collection::vec(0..6usize, 0..20), prop::collection::vec(0..6usize, 0..20)],
    ) {
        let [susp, src] = orders.map(|order| order.iter().map(|&at| &*pieces[at]).collect::<String>());
        let (mut free, ends) = (0, [&susp, &src].map(|text| text.chars().count()));
        for passage in aligner().align_texts(&susp, &src).unwrap() {
            for (span, end) in [passage.susp, passage.src].into_iter().zip(ends) {
                prop_assert!(span.length > 0 && span.offset + span.length <= end);
            }
            // One character that stands for two words, as ½ does, can end one passage and start the next.
            prop_assert!(passage.susp.offset + 1 >= free);
            free = passage.susp.offset + passage.susp.length;
        }
    }
}
