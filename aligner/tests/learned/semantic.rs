//! `semantic` without a real model. A made-up language is English with other letters, and a fake model understands both.

use std::hash::BuildHasher;
use std::sync::{Arc, LazyLock, Mutex};

use plagbench_aligner::learned::{
    Criteria, Embedder, FeatureTable, ForestModel, ModelFile, ModelStage, PreparedPair, PreparedText, Scorer,
    SentenceModel, align, probability,
};
use plagbench_aligner::{Alignment, Text, differ_in_language};
use plagbench_embedding::{Error, Vectors};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};
use rustc_hash::FxBuildHasher;

use crate::texts::{HONEST, PARAPHRASE, SOURCES};
use crate::{embed, source};

const WIDTH: usize = 256;

/// Embeds a sentence as the sum of a random vector for each word, whichever of the two languages it is in.
#[derive(Default)]
struct BagOfWords {
    read_whole: Mutex<Vec<String>>,
}

impl Embedder for BagOfWords {
    fn by_token_vectors(&self, sentences: &[&str]) -> Result<Vectors, Error> {
        let embed = |sentence: &&str| {
            let mut sum = vec![0.0; WIDTH];
            for word in sentence.to_lowercase().split(|c: char| !c.is_alphabetic()).filter(|word| word.len() > 3) {
                let mut random =
                    ChaCha8Rng::seed_from_u64(FxBuildHasher.hash_one(translate(word).min(word.to_owned())));
                sum.iter_mut().for_each(|value| *value += random.random_range(-1.0..1.0));
            }
            sum
        };
        Ok(Vectors::new(WIDTH, sentences.iter().map(embed)))
    }

    fn by_whole_model(&self, sentences: &[&str]) -> Result<Vectors, Error> {
        let mut read = self.read_whole.lock().unwrap();
        // The first two calls measure the model on sentences and their paraphrases, which it takes for equal.
        let is_probe = read.len() < 24;
        read.extend(sentences.iter().map(|&sentence| sentence.to_owned()));
        let numbered = (0..sentences.len()).map(|at| Vec::from_iter((0..WIDTH).map(|k| f32::from(k == at))));
        if is_probe { Ok(Vectors::new(WIDTH, numbered)) } else { self.by_token_vectors(sentences) }
    }
}

/// Moves each letter half way round the alphabet, so that translating twice gives the original.
fn translate(text: &str) -> String {
    let turn = |c: char, first: u8| char::from(first + (c as u8 - first + 13) % 26);
    let translate = |c| match c {
        'a'..='z' => turn(c, b'a'),
        'A'..='Z' => turn(c, b'A'),
        _ => c,
    };
    text.chars().map(translate).collect()
}

/// Sentences of random words, the same for the same seed.
fn prose(seed: u64, sentences: usize) -> String {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    let mut word = || (0..random.random_range(4..9)).map(|_| random.random_range('a'..='z')).collect::<String>();
    let mut sentence = || format!("The {}.", Vec::from_iter((0..15).map(|_| word())).join(" "));
    Vec::from_iter((0..sentences).map(|_| sentence())).join(" ")
}

fn found_with<'a>(embedder: Arc<BagOfWords>, susp: &'a str, src: &'a str) -> Vec<[&'a str; 2]> {
    static FORESTS: LazyLock<ForestModel> = LazyLock::new(|| {
        ForestModel::new(ModelFile::parse(include_bytes!("../../src/learned/model.bin")).unwrap()).unwrap()
    });
    let model = SentenceModel::new(embedder).unwrap();
    let [a, b] = [susp, src].map(|text| PreparedText::new(Text::new(text), Some(&model)).unwrap());
    let texts = PreparedPair::new(&a, &b);
    let found = align(&texts, Criteria { threshold: 0.5, min_words: 0 }, &mut FORESTS.forests_for(&texts)).unwrap();
    assert!(found.is_sorted_by(|first, second| first.alignment.susp.end <= second.alignment.susp.start));
    found.iter().map(|found| [&susp[found.alignment.susp.range()], &src[found.alignment.src.range()]]).collect()
}

fn found<'a>(susp: &'a str, src: &'a str) -> Vec<[&'a str; 2]> {
    found_with(Arc::default(), susp, src)
}

/// Puts a passage and its source among other sentences, and expects exactly the two to be found.
#[track_caller]
fn assert_found(passage: &str, source: &str) {
    let susp = format!("{} {passage} {}", prose(1, 8), prose(2, 6));
    let src = format!("{} {source} {}", translate(&prose(3, 12)), translate(&prose(4, 9)));
    assert_eq!(found(&susp, &src), [[passage, source]]);
}

#[test]
fn a_translation_is_found_and_unrelated_text_is_not() {
    assert_found(&prose(5, 4), &translate(&prose(5, 4)));
    assert_eq!(found(&prose(1, 30), &translate(&prose(2, 30))), [[""; 2]; 0]);
}

#[test]
fn sentences_may_be_merged_split_or_left_out() {
    let passage = prose(5, 6);
    let mut merged = passage.clone();
    let (third_end, between) = passage.match_indices(". The").nth(2).unwrap();
    merged.replace_range(third_end..third_end + between.len(), ", the");
    assert_found(&passage, &translate(&merged));
    assert_found(&merged, &translate(&passage));
    assert_found(&format!("{passage} {}", prose(7, 4)), &translate(&[passage, prose(6, 1), prose(7, 4)].join(" ")));
}

#[test]
fn a_copy_keeps_its_exact_borders_and_is_not_read_by_the_whole_model() {
    let (embedder, source) = (Arc::new(BagOfWords::default()), prose(5, 7));
    let copy = &source[source[40..].find(' ').unwrap() + 41..source[..source.len() - 40].rfind(' ').unwrap()];
    let susp =
        format!("{} As we read, {copy} and here the writer goes on in words of her own. {}", prose(1, 8), prose(2, 6));
    let src = [prose(3, 12), source.clone(), prose(4, 9)].join(" ");
    assert_eq!(found_with(embedder.clone(), &susp, &src), [[copy, copy]]);
    assert!(!embedder.read_whole.lock().unwrap().iter().any(|sentence| copy.contains(sentence)));
}

#[test]
fn in_one_language_it_finds_what_learned_finds() {
    let (susp, src) = (embed(&[PARAPHRASE, HONEST, SOURCES[3]]), source());
    assert_eq!(found(&susp, &src).len(), 2);
    assert_eq!(found(&susp, &src), crate::found(&susp, &src));
}

#[test]
fn a_translated_passage_is_found_between_texts_in_one_language() {
    let (susp, translation) = (embed(&[SOURCES[0]]), translate(SOURCES[0]));
    let src = [SOURCES[1], HONEST, &translation, SOURCES[2], SOURCES[3]].join(" ");
    assert!(!differ_in_language(&susp, &src) && crate::found(&susp, &src).is_empty());
    assert_eq!(found(&susp, &src), [[SOURCES[0], &translation]]);
}

#[test]
fn a_copy_does_not_hide_the_translation_after_it() {
    let (copy, translation) = ([SOURCES[1], SOURCES[2]].join(" "), translate(SOURCES[0]));
    let (susp, src) = (embed(&[&[&copy, SOURCES[0]].join(" ")]), [HONEST, &copy, &translation, SOURCES[3]].join(" "));
    assert!(!differ_in_language(&susp, &src));
    assert_eq!(Vec::from_iter(found(&susp, &src).into_iter().map(|[_, source]| source)), [&copy, &translation]);
}

#[test]
fn a_parallel_is_reported_by_the_probabilities_that_explain_it() {
    /// Its first verdict is sure of everything, and its second look adds too little for one language.
    struct Observing(Vec<(ModelStage, f32)>);
    impl Scorer for Observing {
        fn scores(&mut self, table: &FeatureTable) -> Vec<f32> {
            vec![if table.stage == ModelStage::SecondLook { 2.5 } else { 5.0 }; table.rows().len()]
        }

        fn observe(&mut self, stage: ModelStage, _: Alignment, probability: f32) {
            self.0.extend((stage != ModelStage::Match).then_some((stage, probability)));
        }

        fn reads_vectors(&self) -> bool {
            false
        }
    }
    let model = SentenceModel::new(Arc::new(BagOfWords::default())).unwrap();
    let texts = [[prose(1, 8), prose(5, 4)].join(" "), translate(&[prose(3, 12), prose(5, 4)].join(" "))];
    let [susp, src] = texts.map(|text| PreparedText::new(Text::new(text), Some(&model)).unwrap());
    for (threshold, reported) in [(0.5, vec![]), (0.4, vec![Some(0.4378)])] {
        let mut scorer = Observing(Vec::new());
        let found = align(&PreparedPair::new(&susp, &src), Criteria { threshold, min_words: 0 }, &mut scorer).unwrap();
        assert_eq!(Vec::from_iter(found.iter().map(|passage| passage.confidence)), reported);
        assert_eq!(scorer.0, [(ModelStage::Verdict, probability(-2.0)), (ModelStage::SecondLook, probability(-0.25))]);
    }
}

#[test]
fn a_model_that_tells_nothing_apart_is_refused() {
    struct Constant;
    impl Embedder for Constant {
        fn by_token_vectors(&self, sentences: &[&str]) -> Result<Vectors, Error> {
            Ok(Vectors::new(2, sentences.iter().map(|_| [1.0, 0.0])))
        }

        fn by_whole_model(&self, sentences: &[&str]) -> Result<Vectors, Error> {
            self.by_token_vectors(sentences)
        }
    }
    let error = SentenceModel::new(Arc::new(Constant)).err().unwrap().to_string();
    assert_eq!(error, "it hardly tells English paraphrases (mean cosine 1.00) from unrelated sentences (1.00)");
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn any_two_texts_give_passages_in_order_without_overlap(
        texts in ["((barn|owls|hunt|сова|語|42)[ .\n]{1,2}){0,150}", "((onea|owls|uhag|сова|語|42)[ .\n]{1,2}){0,150}"]
    ) {
        prop_assert!(found(&texts[0], &texts[1]).iter().flatten().all(|passage| !passage.is_empty()));
    }
}
