//! Short quotations: in long texts, repeated, taken apart, and in another script.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};

use crate::texts::{HONEST, OWN, SOURCES};
use crate::{aligner_with, embed, found, source};

/// A text whose words follow Zipf's law. The commonest are those of the test passages, so that a quotation has no rare
/// word, and every tenth sentence starts with one of a few formulas.
fn book(seed: u64, sentences: usize) -> String {
    const FORMULAS: [&str; 3] = ["And it was in the", "Then he said to all of", "So they went on to"];
    let known = Vec::from_iter(
        SOURCES.iter().flat_map(|text| text.split(|c: char| !c.is_alphabetic())).filter(|word| !word.is_empty()),
    );
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    let mut sentence = || {
        let mut words =
            vec![if random.random_bool(0.1) { FORMULAS[random.random_range(0..3)] } else { "The" }.to_owned()];
        for _ in 0..random.random_range(6..25) {
            let rank = 9000_f64.powf(random.random()) as u32;
            let made_up = (0..6).map(|at| char::from(b'a' + ((rank.wrapping_mul(0x9e37_79b1) >> (5 * at)) % 26) as u8));
            words.push(if random.random_bool(0.5) {
                known[random.random_range(0..known.len())].to_lowercase()
            } else {
                made_up.collect()
            });
        }
        words.join(" ") + ". "
    };
    (0..sentences).map(|_| sentence()).collect()
}

/// The share of the characters of `passages` that the detections hold, and the detections' length as a share of theirs.
fn coverage(susp: &str, src: &str, passages: &[&str]) -> [f64; 2] {
    let detections = crate::aligner().align_texts(susp, src).unwrap();
    let (mut from, mut held) = (0, 0);
    for passage in passages {
        let start = from + susp[from..].find(passage).unwrap();
        from = start + passage.len();
        let [start, end] = [start, from].map(|byte| susp[..byte].chars().count());
        let overlap = |span: plagbench_aligner::CharSpan| {
            end.min(span.offset + span.length).saturating_sub(start.max(span.offset))
        };
        held += detections.iter().map(|found| overlap(found.susp)).sum::<usize>();
    }
    let total = passages.iter().map(|passage| passage.chars().count()).sum::<usize>() as f64;
    [held as f64 / total, detections.iter().map(|found| found.susp.length).sum::<usize>() as f64 / total]
}

#[track_caller]
fn assert_covered(susp: &str, src: &str, passages: &[&str]) {
    let [held, length] = coverage(susp, src, passages);
    assert!(held >= 0.9 && length <= 1.15, "{held} {length} {:#?}", found(susp, src));
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 24, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn a_quotation_that_is_found_in_short_texts_is_found_in_long_ones(
        text in 0..SOURCES.len(), start in 0..40usize, length in 12..=20usize, seed in 0..1000u64,
    ) {
        let quotation = Vec::from_iter(SOURCES[text].split(' ').skip(start).take(length)).join(" ");
        let susp = format!("{} My uncle wrote {quotation} underneath. {}", OWN[0], OWN[1]);
        prop_assert!(coverage(&susp, SOURCES[text], &[&quotation])[0] >= 0.9);
        let [susp, src] = [(&*susp, 0), (SOURCES[text], 2)]
            .map(|(page, own)| format!("{}{page} {}", book(4 * seed + own, 700), book(4 * seed + own + 1, 700)));
        prop_assert!(coverage(&susp, &src, &[&quotation])[0] >= 0.9);
    }
}

#[test]
fn two_books_with_one_vocabulary_and_the_same_formulas_share_nothing() {
    assert_eq!(found(&book(1, 2000), &book(2, 2000)), [[""; 2]; 0]);
}

#[test]
fn a_quotation_is_found_each_time_that_it_is_repeated() {
    let refrain =
        "At dusk the flocks climb several kilometres, where they apparently doze while gliding in slow circles.";
    assert_covered(&embed(&[refrain; 4]), &source(), &[refrain; 4]);
    assert_covered(&embed(&[&[SOURCES[1]; 3].join("\n\n")]), &source(), &[SOURCES[1]; 3]);
}

#[test]
fn successive_lines_are_found_between_comments() {
    let words = Vec::from_iter(SOURCES[3].split(' '));
    let lines = Vec::from_iter(words.chunks(8).take(4).map(|line| format!("\n{}\n", line.join(" "))));
    let lines = Vec::from_iter(lines.iter().map(String::as_str));
    assert_covered(&embed(&lines), &source(), &lines);
}

#[test]
fn subtitles_that_repeat_each_line_are_found_with_and_without_time_tags() {
    for header in ["", "00:01:02.500 --> 00:01:04.000 align:start position:0%\n"] {
        let captions = |text: &str| {
            let lines =
                Vec::from_iter(Vec::from_iter(text.split(' ')).chunks(6).map(|line| line.join(" ").to_lowercase()));
            String::from_iter(lines.iter().map(|line| format!("{header}{line}\n{line}\n\n")))
        };
        let passage = captions(SOURCES[0]);
        let susp = [captions(OWN[0]), passage.clone(), captions(OWN[1])].concat();
        assert_covered(&susp, &source(), &[passage[header.len()..].trim()]);
    }
}

#[test]
fn a_copy_in_the_language_s_other_script_is_found() {
    let cyrillic =
        "Стари мост су градили целе зиме, а ђаци су сваког јутра гледали како мајстори чекићима забијају шипове у лед.";
    let latin =
        "Stari most su gradili cele zime, a đaci su svakog jutra gledali kako majstori čekićima zabijaju šipove u led.";
    assert_eq!(found(&embed(&[latin]), &format!("{} {cyrillic} {}", SOURCES[0], SOURCES[1])), [[latin, cyrillic]]);
}

#[test]
fn shared_markup_is_no_reuse() {
    let latex = "\\documentclass[11pt,a4paper]{article}\n\\usepackage[T1]{fontenc}\n\\usepackage{amsmath,amssymb}\n\
        \\usepackage{graphicx}\n\\usepackage{natbib}\n\\begin{document}\n\\maketitle\n\\begin{figure}[htbp]\n\\centering\n\
        \\includegraphics[width=0.8\\textwidth]{figures/overview.pdf}\n\\end{figure}\n";
    let html = "<html lang=\"en\"><head><meta charset=\"utf-8\"><link rel=\"stylesheet\" href=\"theme/main.css\"></head>\
        <body><div class=\"page wide\"><nav id=\"top\"><img src=\"logo.png\" alt=\"\"></nav><p>";
    for markup in [latex, html] {
        assert_eq!(found(&format!("{markup}{}", OWN.join(" ")), &format!("{markup}{}", source())), [[""; 2]; 0]);
    }
}

#[test]
fn a_long_stretch_that_the_source_lacks_is_not_bridged() {
    let (first, second) = (SOURCES[..2].join(" "), SOURCES[2..].join(" "));
    let susp = format!("{first} {} {HONEST} {second}", OWN.join(" "));
    assert_eq!(found(&susp, &source()), [[&*first; 2], [&*second; 2]]);
}

#[test]
fn min_words_leaves_out_the_shorter_passages() {
    let quotation = Vec::from_iter(SOURCES[3].split(' ').take(16)).join(" ");
    let susp = embed(&[&quotation, SOURCES[0]]);
    let count = |words| aligner_with("min_words", words).unwrap().align_texts(&susp, &source()).unwrap().len();
    assert_eq!(["10", "30", "100"].map(count), [2, 1, 0]);
}
