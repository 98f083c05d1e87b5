//! Copies that scanning, extraction or a writer has damaged, and texts that only look alike.

use crate::texts::{GREEK, HONEST, OTHER_LANGUAGES, OWN, REFERENCES, SOURCES};
use crate::{aligner, embed, found, source};

/// Asserts that there is one detection, which is `passage` give or take a tenth.
#[track_caller]
fn assert_one_passage(susp: &str, src: &str, passage: &str) {
    let (start, length) = (susp[..susp.find(passage).unwrap()].chars().count(), passage.chars().count());
    let [detection] = aligner().align_texts(susp, src).unwrap()[..] else { panic!("{:#?}", found(susp, src)) };
    let (offset, end) = (detection.susp.offset, detection.susp.offset + detection.susp.length);
    assert!(offset.abs_diff(start) + end.abs_diff(start + length) <= length / 10, "{:#?}", found(susp, src));
}

/// Misreads about one letter in nine, in other places for each seed.
fn misread(text: &str, mut seed: u32) -> String {
    let misread = |c: char| {
        seed = seed.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        if c.is_lowercase() && (seed >> 16).is_multiple_of(9) { char::from_u32(u32::from(c) ^ 2).unwrap() } else { c }
    };
    text.chars().map(misread).collect()
}

#[test]
fn a_quotation_of_fifteen_words_is_found_inside_another_sentence() {
    for text in SOURCES {
        let quotation = text.split(' ').skip(23).take(15).collect::<Vec<_>>().join(" ");
        let susp = embed(&[&format!("My uncle wrote \"{quotation}\" underneath.")]);
        assert_one_passage(&susp, &source(), &quotation);
    }
}

#[test]
fn misread_letters_in_both_texts_hide_nothing() {
    let passage = misread(&SOURCES[1..3].join(" "), 1);
    assert_one_passage(&embed(&[&passage]), &misread(&source(), 2), &passage);
    let [opening, russian, close, before, after] = OTHER_LANGUAGES[0];
    let passage = misread(russian, 3);
    assert_one_passage(&[before, &passage, after].concat(), &[opening, russian, close].concat(), &passage);
}

#[test]
fn lost_and_added_spaces_hide_nothing() {
    let spaced_out = SOURCES[1].replace(' ', "").split("").collect::<Vec<_>>().join(" ");
    for passage in [&SOURCES[1].replace(' ', ""), spaced_out.trim()] {
        assert_one_passage(&embed(&[passage]), &source(), passage);
    }
}

#[test]
fn hyphens_at_line_ends_do_not_matter() {
    let hyphenated = SOURCES[3].replace("ac", "ac-\n").replace("an", "an-\n").replace("an-\n ", "an ");
    assert_eq!(found(&embed(&[&hyphenated]), &source()), [[&*hyphenated, SOURCES[3]]]);
}

#[test]
fn greek_in_capitals_matches_greek_with_accents() {
    let src = [SOURCES[0], GREEK, SOURCES[1]].join(" ");
    assert_eq!(found(&embed(&[&GREEK.to_uppercase()]), &src), [[&*GREEK.to_uppercase(), GREEK]]);
}

#[test]
fn a_scan_with_page_headers_is_one_passage_and_is_found_whatever_the_threshold() {
    let pages = [&SOURCES[..], &OWN].concat();
    let scan = misread(&pages.join("\n\n17 THE PARISH ALMANAC, SECOND SERIES\n\n"), 4);
    assert_one_passage(&scan, &pages.join(" "), &scan);
    let strictest = crate::aligner_with("threshold", "1").unwrap().align_texts(&scan, &pages.join(" ")).unwrap();
    assert!(strictest.iter().all(|passage| passage.confidence == Some(1.0)));
    assert!(10 * strictest.iter().map(|passage| passage.susp.length).sum::<usize>() >= 9 * scan.len());
}

#[test]
fn a_long_passage_with_shuffled_sentences_is_one_passage() {
    let src = [&SOURCES[..], &OWN, &[HONEST]].concat().join(" ") + " ";
    let mut sentences: Vec<&str> = src.split_inclusive(". ").collect();
    sentences.chunks_mut(5).for_each(<[_]>::reverse);
    let susp = sentences.concat();
    assert_one_passage(&susp, &src, &susp);
}

#[test]
fn swapped_paragraphs_stay_apart() {
    let [susp, src] = [[1, 0], [0, 1]].map(|order| order.map(|at| SOURCES[at]).join("\n\n"));
    assert_eq!(found(&susp, &src), [[SOURCES[1]; 2], [SOURCES[0]; 2]]);
}

#[test]
fn a_table_of_numbers_matches_itself_and_no_other() {
    let table = |mut seed: u32, modulus: u32, scale: f32| -> String {
        let cell = |at: usize| {
            seed = seed.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
            format!("{}{}", ((seed >> 12) % modulus) as f32 / scale, if at % 8 == 7 { '\n' } else { '\t' })
        };
        (0..240).map(cell).collect()
    };
    for (modulus, scale) in [(1000, 10.0), (100, 1.0), (1000, 1000.0), (5, 1.0), (2, 1.0)] {
        for seed in 0..4 {
            let [one, other] = [seed, seed + 100].map(|seed| table(seed, modulus, scale));
            assert_eq!(found(&one, &other), [[""; 2]; 0], "{modulus} {scale} {seed}");
            assert_eq!(found(&one, &one), [[one.trim_end(); 2]]);
        }
    }
}

#[test]
fn reference_lists_without_a_common_entry_are_no_reuse() {
    let [susp, src] = [(OWN.join(" "), REFERENCES[0]), (source(), REFERENCES[1])].map(|(text, list)| text + list);
    assert_eq!(found(&susp, &src), [[""; 2]; 0]);
}
