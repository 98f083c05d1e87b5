use std::ops::Range;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::Version;
use super::stems::stems;
use super::units::Units;
use crate::{CharSpan, Setup};

const V2014: &str = "sanchez-perez-2014";
const V2015: &str = "sanchez-perez-2015";

/// Sentences of 64 characters that share no word with one another.
fn prose(numbers: Range<usize>) -> String {
    let sentence = |n| (0..8).map(|word| format!("W{n:04}x{word}")).collect::<Vec<_>>().join(" ") + ".";
    numbers.map(sentence).collect::<Vec<_>>().join(" ")
}

/// The same sentences with one word of each replaced.
fn reworded(numbers: Range<usize>) -> String {
    prose(numbers).replace("x4", "y4")
}

/// The text of each passage, suspicious and source.
fn found(method: &str, set: &[(&str, &str)], susp: &str, src: &str) -> Vec<[String; 2]> {
    let set: Vec<_> = set.iter().map(|&(name, value)| (name.to_owned(), value.to_owned())).collect();
    let passages = Setup::new(method, None, &set, 0).unwrap().load().unwrap().align_texts(susp, src).unwrap();
    let quote = |text: &str, span: CharSpan| text.chars().skip(span.offset).take(span.length).collect();
    passages.iter().map(|passage| [quote(susp, passage.susp), quote(src, passage.src)]).collect()
}

#[test]
fn a_reworded_passage_is_found_from_its_first_sentence_to_its_last() {
    let susp = format!("Voilà, déjà écrit. {} {} {}", prose(100..110), reworded(5..9), prose(110..120));
    for method in [V2014, V2015] {
        assert_eq!(found(method, &[], &susp, &prose(0..20)), [[reworded(5..9), prose(5..9)]]);
        assert!(found(method, &[("seed_dice", "0.875")], &susp, &prose(0..20)).is_empty(), "7 of 8 does not exceed it");
    }
}

#[test]
fn a_passage_bridges_four_sentences_but_not_five() {
    for method in [V2014, V2015] {
        let passages = |between: usize, set: &[_]| {
            let susp = [reworded(0..3), prose(100..100 + between), reworded(3..6)].join(" ");
            found(method, set, &susp, &prose(0..6)).len()
        };
        assert_eq!([passages(4, &[]), passages(5, &[]), passages(5, &[("gap", "5")])], [1, 2, 1]);
    }
}

#[test]
fn a_group_whose_sides_differ_is_split_with_a_smaller_gap() {
    let susp = [reworded(0..3), prose(100..104), reworded(3..6)].join(" ");
    let halves = [[reworded(0..3), prose(0..3)], [reworded(3..6), prose(3..6)]];
    for method in [V2014, V2015] {
        assert_eq!(found(method, &[("passage_cosine", "0.7")], &susp, &prose(0..6)), halves);
        assert!(found(method, &[("passage_cosine", "0.7"), ("lowest_gap", "4")], &susp, &prose(0..6)).is_empty());
    }
}

#[test]
fn short_passages_and_small_groups_are_dropped() {
    for method in [V2014, V2015] {
        let passages = |set: &[_]| found(method, set, &reworded(0..2), &prose(0..20)).len();
        assert_eq!([passages(&[]), passages(&[("min_length", "129")]), passages(&[("min_length", "130")])], [0, 1, 0]);
        assert_eq!(passages(&[("min_length", "0"), ("min_seeds", "3")]), 0);
    }
}

#[test]
fn of_two_sources_for_one_passage_the_closer_wins() {
    let distant = reworded(0..4).replace("x5", "z5").replace("x6", "z6");
    for src in [[distant.clone(), prose(100..130), prose(0..4)], [prose(0..4), prose(100..130), distant]] {
        for method in [V2014, V2015] {
            assert_eq!(found(method, &[], &reworded(0..4), &src.join(" ")), [[reworded(0..4), prose(0..4)]]);
        }
    }
}

#[test]
fn sentences_from_far_apart_in_the_source_are_a_summary() {
    let susp = [prose(0..1), prose(6..7), prose(12..13)].join(" ");
    for method in [V2014, V2015] {
        assert_eq!(found(method, &[("passage_cosine", "0.3")], &susp, &prose(0..20)), [[susp.clone(), prose(0..13)]]);
        assert!(found(method, &[("passage_cosine", "0.3"), ("summary_ratio", "5")], &susp, &prose(0..20)).is_empty());
    }
}

#[test]
fn in_2015_a_verbatim_run_displaces_all_else() {
    let susp = [reworded(0..4), prose(100..110), prose(10..15)].join(" ");
    let (rewording, copy) = ([reworded(0..4), prose(0..4)], [prose(10..15), prose(10..15)]);
    assert_eq!(found(V2015, &[], &susp, &prose(0..20)), std::slice::from_ref(&copy));
    let both = [rewording, copy];
    assert_eq!(found(V2015, &[("verbatim_length", "324")], &susp, &prose(0..20)), both);
    assert_eq!(found(V2014, &[], &susp, &prose(0..20)), both);
}

#[test]
fn verbatim_runs_with_the_same_source_remove_each_other() {
    let susp = [prose(0..5), prose(100..101), prose(0..5)].join(" ");
    assert_eq!(found(V2015, &[], &susp, &prose(0..20)), [[susp, prose(0..5)]]);
}

#[test]
fn a_short_sentence_joins_the_next_and_the_unit_ends_early_by_the_space_between() {
    let text = "Yes.  Cats chase the mice. It is so. Cats sleep.";
    let of = |version| {
        let units = Units::new(text, version, 3);
        (units.spans.iter().map(|span| &text[span.range()]).collect::<Vec<_>>(), units.frequencies[1])
    };
    assert_eq!(of(Version::V2014), (vec!["Yes.  Cats chase the mic", "It is so.", "Cats sleep."], 2));
    assert_eq!(of(Version::V2015), (vec!["Yes.  Cats chase the mic", "Cats sleep."], 2));
}

#[test]
fn words_are_stemmed_in_either_case_and_at_any_length() {
    let text = "Running runs dogs DOG internationalization Internationalizations";
    for version in [Version::V2014, Version::V2015] {
        let stems = stems(text, &[0..7, 8..12, 13..17, 18..21, 22..42, 43..64], version);
        assert_eq!(stems.chunk_by(u64::eq).map(<[u64]>::len).collect::<Vec<_>>(), [2, 2, 2]);
    }
}

#[test]
fn too_many_sentences_to_compare_are_refused() {
    let text: String = (0..150_000).map(|n| format!("w{n:03}! ")).collect();
    let aligner = Setup::new(V2015, None, &[("min_tokens".into(), "1".into())], 0).unwrap().load().unwrap();
    let text = aligner.prepare(text.into()).unwrap();
    assert!(aligner.align(&text, &text).unwrap_err().0.contains("150000 and 150000 sentences"));
}

#[test]
fn texts_without_content_give_nothing() {
    let stop_words = "It is the one that was of the. ".repeat(50);
    let repeated = "The same sentence comes again and again. ".repeat(10_000);
    for text in ["", " \n", "\0\0\0", "... ?! --", &stop_words, &repeated] {
        for method in [V2014, V2015] {
            assert!(found(method, &[], text, text).is_empty() && found(method, &[], text, &prose(0..9)).is_empty());
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn any_text_gives_passages_inside_it(text in "(abc|Dé|İſ|can'?not|n't|[ .?\"');\\x00\u{a0}𝒜。-]|\\. ){0,60}") {
        let susp = format!("{text} Other words here.");
        let set = [("min_length", "0"), ("verbatim_length", "0")].map(|(name, value)| (name.into(), value.into()));
        for (method, set) in [(V2014, &set[..1]), (V2015, &set[..])] {
            for passage in Setup::new(method, None, set, 0).unwrap().load().unwrap().align_texts(&susp, &text).unwrap() {
                prop_assert!(passage.susp.offset + passage.susp.length <= susp.chars().count());
                prop_assert!(passage.src.offset + passage.src.length <= text.chars().count());
            }
        }
    }
}
