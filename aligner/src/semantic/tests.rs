//! Tests without a model. A made-up language is English spelled in Cyrillic, and a fake embedder understands both.

use std::hash::BuildHasher;
use std::sync::Mutex;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};
use rustc_hash::FxBuildHasher;

use super::calibration::PROBES;
use super::segments::segments;
use super::*;

const WIDTH: usize = 256;

/// Embeds a sentence as the sum of a random vector for each word.
#[derive(Default)]
struct BagOfWords {
    /// The length of a vector that is added to every embedding, which raises all cosines as some models do.
    common: f32,
    asked: Mutex<Vec<String>>,
}

impl Embedder for BagOfWords {
    fn embed(&self, sentences: &[&str]) -> Result<Vec<Embedding>, plagbench_embedding::Error> {
        self.asked.lock().unwrap().extend(sentences.iter().map(|&sentence| sentence.to_owned()));
        let embed = |&sentence: &&str| {
            // It knows that each probe's paraphrase means much the same.
            let original = PROBES.iter().find(|probe| probe[1] == sentence).map_or("", |probe| probe[0]);
            let english = shift(&format!("{sentence} {original}").to_lowercase(), 'а', 'a');
            let mut sum = vec![0.0; WIDTH];
            for word in english.split(|c: char| !c.is_alphabetic()).filter(|word| word.len() > 3) {
                let mut random = ChaCha8Rng::seed_from_u64(FxBuildHasher.hash_one(word));
                sum[1..].iter_mut().for_each(|value| *value += random.random_range(-1.0..1.0));
            }
            sum[0] = self.common * dot(&sum, &sum).sqrt();
            let length = dot(&sum, &sum).sqrt().max(1e-6);
            sum.iter().map(|value| value / length).collect()
        };
        Ok(sentences.iter().map(embed).collect())
    }
}

/// Moves the 26 letters that start at `from` to those that start at `to`.
fn shift(text: &str, from: char, to: char) -> String {
    let shifted =
        |c: char| (c as u32).checked_sub(from as u32).filter(|&n| n < 26).and_then(|n| char::from_u32(to as u32 + n));
    text.chars().map(|c| shifted(c).unwrap_or(c)).collect()
}

fn translate(text: &str) -> String {
    shift(&shift(text, 'a', 'а'), 'A', 'А')
}

/// Sentences of random words, the same for the same seed.
fn prose(seed: u64, sentences: usize) -> String {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    let mut word = || (0..random.random_range(4..9)).map(|_| random.random_range('a'..='z')).collect::<String>();
    let mut sentence = || format!("The {}.", Vec::from_iter((0..15).map(|_| word())).join(" "));
    Vec::from_iter((0..sentences).map(|_| sentence())).join(" ")
}

fn detections(method: &Semantic, susp: &str, src: &str) -> Vec<Alignment> {
    let [susp, src] = [susp, src].map(|text| method.prepare_text(&Text::new(text)).unwrap());
    let found = select(&method.candidates(&susp, &src).unwrap(), &method.classifiers.fitted_on_all, method.threshold);
    found.into_iter().map(|found| found.alignment).collect()
}

fn method(embedder: impl Into<Arc<BagOfWords>>) -> Semantic {
    let threshold = Setup::new(SPEC.name, None, &[], 0).unwrap().settings().real("threshold");
    Semantic::new(embedder.into(), threshold as f32).unwrap()
}

fn found<'a>(method: &Semantic, susp: &'a str, src: &'a str) -> Vec<[&'a str; 2]> {
    detections(method, susp, src).iter().map(|found| [&susp[found.susp.range()], &src[found.src.range()]]).collect()
}

/// Puts a passage and its source among other sentences, and expects exactly the two to be found.
fn assert_found(method: &Semantic, passage: &str, source: &str) {
    let susp = format!("{} {passage} {}", prose(1, 8), prose(2, 6));
    let src = format!("{} {source} {}", translate(&prose(3, 12)), translate(&prose(4, 9)));
    assert_eq!(found(method, &susp, &src), [[passage, source]]);
}

#[test]
fn a_translation_is_found_whatever_the_scale_of_the_cosines() {
    for common in [0.0, 2.0] {
        let method = method(BagOfWords { common, ..BagOfWords::default() });
        assert_found(&method, &prose(5, 4), &translate(&prose(5, 4)));
        assert_eq!(detections(&method, &prose(1, 30), &translate(&prose(2, 30))), []);
    }
}

#[test]
fn sentences_may_be_merged_split_or_left_out() {
    let (method, passage) = (method(BagOfWords::default()), prose(5, 6));
    let merged = passage.replacen(". The", ", the", 1);
    assert_found(&method, &passage, &translate(&merged));
    assert_found(&method, &merged, &translate(&passage));
    assert_found(
        &method,
        &format!("{passage} {}", prose(7, 4)),
        &translate(&[passage, prose(6, 1), prose(7, 4)].join(" ")),
    );
}

#[test]
fn a_text_may_be_a_single_sentence() {
    let (susp, src) = (prose(1, 1), translate(&prose(1, 1)));
    assert_eq!(found(&method(BagOfWords::default()), &susp, &src), [[&susp, &src]]);
}

#[test]
fn without_punctuation_the_borders_are_within_a_piece_of_the_truth() {
    let bare = |seed, sentences| prose(seed, sentences).replace('.', "").to_lowercase() + " ";
    let (susp, src) =
        ([bare(1, 9), bare(5, 12), bare(2, 7)], [bare(3, 4), bare(5, 12), bare(4, 11)].map(|part| translate(&part)));
    let found = detections(&method(BagOfWords::default()), &susp.concat(), &src.concat());
    assert_eq!(found.len(), 1);
    for (span, parts, piece_bytes) in [(found[0].susp, susp, 130), (found[0].src, src, 240)] {
        assert!(span.start.abs_diff(parts[0].len()) < piece_bytes, "{span:?}");
        assert!(span.end.abs_diff(parts[0].len() + parts[1].len()) < piece_bytes, "{span:?}");
    }
}

#[test]
fn a_copy_keeps_its_exact_borders_and_is_not_embedded() {
    let embedder = Arc::new(BagOfWords::default());
    let (method, source) = (method(embedder.clone()), prose(5, 7));
    let copy = &source[source[40..].find(' ').unwrap() + 41..source[..source.len() - 40].rfind(' ').unwrap()];
    let susp = format!(
        "{} As we read, {copy} and here the writer goes on for a while in quite different words of her own. {}",
        prose(1, 8),
        prose(2, 6)
    );
    let src = [prose(3, 12), source.clone(), prose(4, 9)].join(" ");
    assert_eq!(found(&method, &susp, &src), [[copy, copy]]);
    let asked = std::mem::take(&mut *embedder.asked.lock().unwrap());
    assert!(asked.contains(&prose(1, 1)) && !asked.iter().any(|sentence| copy.contains(sentence)));

    assert_eq!(detections(&method, &source, &src).len(), 1);
    assert_eq!(*embedder.asked.lock().unwrap(), [""; 0]);
}

#[test]
fn a_model_that_tells_nothing_apart_is_refused() {
    struct Constant;
    impl Embedder for Constant {
        fn embed(&self, sentences: &[&str]) -> Result<Vec<Embedding>, plagbench_embedding::Error> {
            Ok(vec![[1.0, 0.0].into(); sentences.len()])
        }
    }
    let error = Semantic::new(Arc::new(Constant), 0.5).err().unwrap().to_string();
    assert_eq!(error, "it hardly tells English paraphrases (mean cosine 1.00) from unrelated sentences (1.00)");
}

#[test]
fn a_source_that_was_fitted_on_gets_the_classifier_of_its_fold() {
    let mut classifiers = Classifiers::built_in();
    assert!(std::ptr::eq(classifiers.for_source("abc"), &classifiers.fitted_on_all));
    // The SHA-256 digest of "abc" starts with these bytes.
    classifiers.sources.insert(u32::from_le_bytes([0xba, 0x78, 0x16, 0xbf]));
    assert!(std::ptr::eq(classifiers.for_source("abc"), &classifiers.held_out[0xba % 4]));
}

#[test]
fn a_long_passage_absorbs_a_short_surer_one_but_gives_way_to_one_of_its_size() {
    let candidate = |start, end, strength| {
        let span = crate::ByteSpan::new(start, end);
        Candidate { alignment: Alignment { susp: span, src: span }, origin: Origin::Words, strength, features: None }
    };
    let kept = |candidates: &[Candidate]| {
        let found = select(candidates, &Classifiers::built_in().fitted_on_all, 0.5);
        Vec::from_iter(found.iter().map(|found| (found.alignment.susp.start, found.alignment.susp.end)))
    };
    assert_eq!(kept(&[candidate(0, 1000, 0.8), candidate(400, 500, 0.9)]), [(0, 1000)]);
    assert_eq!(kept(&[candidate(0, 1000, 0.8), candidate(100, 900, 0.9)]), [(100, 900)]);
    assert_eq!(kept(&[candidate(0, 1000, 0.8), candidate(900, 2000, 0.9)]), [(0, 900), (900, 2000)]);
}

#[test]
fn segments_end_exactly_at_the_bars() {
    let (clause, long) = (["word"; 14].join(" "), ["word"; 36].join(" "));
    for marked in [
        "It rained all through the night.| Yes. We stayed in the house. Alas.".to_owned(),
        "A heading\n\n|A line that is wrapped\nin the middle of its sentence.".to_owned(),
        "Er sagte: „Wir gehen jetzt nach Hause.“| Dann gingen sie nach Hause.".to_owned(),
        "河水结冰后渡船停运了。|村民们只好步行过河。".to_owned(),
        format!("{clause};| {clause}; short."),
        format!("{clause}, {clause}."),
        format!("{long},| {long}."),
        format!("A heading\n|{clause} {long}."),
    ] {
        let text = marked.replace('|', "");
        let found: Vec<&str> = segments(&text).iter().map(|segment| &text[segment.span.range()]).collect();
        assert_eq!(found, Vec::from_iter(marked.split('|').map(str::trim)));
    }
}

#[test]
fn paragraphs_are_marked_by_the_break_that_the_text_usually_has() {
    let starts = |text: &str| segments(text).iter().filter(|segment| segment.starts_paragraph).count();
    for separator in ["\n\n", "\r\n\r\n", "\n \n", "\n", "\r\n"] {
        assert_eq!(starts(&vec![prose(1, 5); 6].join(separator)), 6, "{separator:?}");
    }
    assert_eq!(starts(&vec![format!("{}\n \n$x = y$\n \n{}", prose(1, 3), prose(2, 3)); 6].join("\n\n")), 6);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn segments_are_short_and_hold_everything_but_space_once(
        text in "([a語é]{1,9}[ ]{0,2}){0,90}([.;,。“\n ]{1,3}[Ta語 ]{0,90}){0,9}"
    ) {
        let segments = segments(&text);
        let kept: String = segments.iter().map(|segment| &text[segment.span.range()]).collect();
        prop_assert_eq!(kept.replace(char::is_whitespace, ""), text.replace(char::is_whitespace, ""));
        prop_assert!(segments.iter().all(|segment| (1..=300).contains(&segment.length)));
    }

    #[test]
    fn any_two_texts_give_passages_in_order_without_overlap(
        texts in ["((barn|owls|hunt|сова|語|42)[ .\n]{1,2}){0,150}", "((barn|owls|hunt|сова|語|42)[ .\n]{1,2}){0,150}"]
    ) {
        let method = Semantic::new(Arc::new(BagOfWords::default()), 0.0).unwrap();
        let passages = detections(&method, &texts[0], &texts[1]);
        prop_assert!(passages.is_sorted_by(|first, second| first.susp.end <= second.susp.start));
        prop_assert!(found(&method, &texts[0], &texts[1]).iter().flatten().all(|passage| !passage.is_empty()));
    }
}
