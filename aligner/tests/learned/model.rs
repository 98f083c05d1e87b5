//! Model files, folds and limits.

use std::collections::BTreeMap;

use plagbench_aligner::learned::{
    Criteria, FeatureTable, ForestModel, Forests, ModelFile, ModelStage, Node, PreparedPair, PreparedText, Scorer,
    align,
};
use plagbench_aligner::{Setup, Text};
use unicode_normalization::UnicodeNormalization;

use crate::texts::{OWN, PARAPHRASE, SOURCES};
use crate::{aligner, aligner_with, embed, source};

const BUILT_IN: &[u8] = include_bytes!("../../src/learned/model.bin");

fn file_of(bytes: &[u8]) -> tempfile::TempPath {
    let path = tempfile::NamedTempFile::new().unwrap().into_temp_path();
    std::fs::write(&path, bytes).unwrap();
    path
}

#[test]
fn a_source_that_was_trained_on_is_aligned_by_the_model_of_its_fold_however_it_is_saved() {
    let src = source() + " Café.\n";
    let rejects_all = vec![vec![Node::Leaf(-20.0)]; ModelStage::ALL.len()];
    let whole = ModelFile::parse(BUILT_IN).unwrap().forests.pop().unwrap();
    let folds = BTreeMap::from([(PreparedText::new(Text::new(&*src), None).unwrap().digest(), 0)]);
    let file = file_of(&ModelFile::new(folds, vec![rejects_all, whole]).to_bytes());
    let aligner = aligner_with("model", file.to_str().unwrap()).unwrap();
    let count = |src: &str| aligner.align_texts(&embed(&[PARAPHRASE]), src).unwrap().len();
    let forms = [src.clone(), src.replace(". ", ".\r\n"), src.nfd().collect(), format!("\u{feff}{}", src.trim_end())];
    assert_eq!(forms.map(|src| count(&src)), [0; 4]);
    assert_eq!(count(&source()), 1);
}

#[test]
fn a_model_is_identified_by_its_bytes_and_not_by_its_path() {
    let setup = |model: &str| Setup::new("learned", None, &[("model".into(), model.into())], 0).unwrap();
    let (same, other) = (file_of(BUILT_IN), file_of(&ModelFile::new(BTreeMap::new(), Vec::new()).to_bytes()));
    let [built_in, same, other] = ["built-in", same.to_str().unwrap(), other.to_str().unwrap()].map(setup);
    assert_eq!(built_in.model_digest().unwrap(), same.model_digest().unwrap());
    assert_ne!(built_in.model_digest().unwrap(), other.model_digest().unwrap());
    assert!(!same.shareable_settings().contains_key("model"));
}

#[test]
fn a_file_that_is_no_usable_model_is_refused_with_the_cause() {
    let at = BUILT_IN.windows(12).position(|name| name == b"search_space").unwrap();
    let renamed = [&BUILT_IN[..at], b"x", &BUILT_IN[at + 1..]].concat();
    for (bytes, cause) in [
        (SOURCES[0].as_bytes(), "not a model"),
        (b"", "not a model"),
        (b"plagbench learned model, format 1\n", "of another version of plagbench; train it again"),
        (&BUILT_IN[..BUILT_IN.len() / 2], "cut short"),
        (&ModelFile::new(BTreeMap::new(), Vec::new()).to_bytes(), "damaged"),
        (&renamed, "other features than this version computes, from `background.search_space` on"),
    ] {
        let error = aligner_with("model", file_of(bytes).to_str().unwrap()).err().unwrap().to_string();
        assert!(error.contains(cause), "{error}");
    }
    assert!(aligner_with("model", "no-such.model").err().unwrap().to_string().contains("cannot read no-such.model"));
}

#[test]
fn a_narrowly_rejected_passage_is_reported_among_many_others() {
    /// Narrowly rejects whatever starts within the text's first bytes.
    struct Doubting<'a>(&'a Forests, usize);
    impl Scorer for Doubting<'_> {
        fn scores(&mut self, table: &FeatureTable) -> Vec<f32> {
            let scores = self.0.scores(table).into_iter().enumerate();
            let is_doubted = |at: usize| table.stage == ModelStage::Verdict && table.subjects[at].susp.start < self.1;
            scores.map(|(at, score)| if is_doubted(at) { -0.5 } else { score }).collect()
        }

        fn reads_vectors(&self) -> bool {
            false
        }
    }
    let model = ForestModel::new(ModelFile::parse(BUILT_IN).unwrap()).unwrap();
    let is_reported = |others: usize| {
        let opening = embed(&[PARAPHRASE]);
        let copies = (0..others).map(|at| format!(" {} {}", SOURCES[3 - at % 2 * 2], OWN[0]));
        let texts = [opening.clone() + &String::from_iter(copies), source()];
        let [susp, src] = texts.map(|text| PreparedText::new(Text::new(text), None).unwrap());
        let texts = PreparedPair::new(&susp, &src);
        let mut scorer = Doubting(model.forests_for(&texts), opening.len());
        let found = align(&texts, Criteria { threshold: 0.5, min_words: 0 }, &mut scorer).unwrap();
        found[0].alignment.susp.start < opening.len()
    };
    assert_eq!([2, 6].map(is_reported), [false, true]);
}

#[test]
fn a_text_past_the_limits_is_refused() {
    let refusal = aligner().prepare("7 ".repeat(6_000_001).into()).err().unwrap();
    assert!(refusal.to_string().contains("6000000 words"));
}
