//! Whole corpora: made of plain texts, obfuscated, and written.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use plagbench_corpora::export::Contents;
use plagbench_corpora::{Annotation, Collection, CollectionOptions, Corpus, Selection, Span};
use plagbench_generator::characters::{INVISIBLE, misread};
use plagbench_generator::{Error, Obfuscation, ObfuscationKind, Recipe, Rewriter};
use serde_json::json;

use crate::support::{SCRIPTS, Script, random};

fn texts(script: &Script, count: usize) -> Vec<String> {
    (0..count).map(|number| script.prose(26 + 3 * number, &mut random(number as u64))).collect()
}

fn make(texts: &[String], recipe: &Recipe) -> Result<Contents, Error> {
    let documents = texts.iter().enumerate().map(|(id, text)| json!({ "id": id, "text": text }));
    let documents = serde_json::from_value(documents.collect()).unwrap();
    let collection = Collection::InMemory { name: "texts".into(), documents };
    let collection = Corpus::open_collections(collection, None, &CollectionOptions::default())?;
    Ok(recipe.make(&collection, |_| ())?.contents)
}

fn obfuscation(kinds: &[(ObfuscationKind, &[f64])]) -> Obfuscation {
    Obfuscation { kinds: kinds.iter().map(|&(kind, levels)| (kind, levels.into())).collect(), ..Obfuscation::default() }
}

fn slice(text: &str, span: Span) -> String {
    text.chars().skip(span.offset as usize).take(span.length as usize).collect()
}

/// Both sides of every case, with its attributes.
fn cases(corpus: &Contents) -> Vec<(String, String, &BTreeMap<String, String>)> {
    let all = corpus.entries.iter().flat_map(|entry| entry.cases.iter().map(move |case| (&entry.pair, case)));
    all.map(|(pair, case)| {
        let Annotation { susp, src } = case.passage;
        (slice(&corpus.suspicious[&pair.susp], susp), slice(&corpus.sources[&pair.src], src), &*case.attributes)
    })
    .collect()
}

/// Asserts that outside its cases, no suspicious document has a sentence of a source that it is compared with.
fn assert_no_unmarked_reuse(corpus: &Contents, stop: char) {
    for (name, text) in &corpus.suspicious {
        let entries = Vec::from_iter(corpus.entries.iter().filter(|entry| entry.pair.susp == *name));
        let mut honest = text.to_string();
        for case in entries.iter().flat_map(|entry| &entry.cases) {
            honest = honest.replacen(&slice(text, case.passage.susp), "", 1);
        }
        let is_compared = |source: &str| corpus.search.is_some() || *entries[0].pair.src == *source;
        for (_, source) in corpus.sources.iter().filter(|(source, _)| is_compared(source)) {
            let shared = honest.split(stop).map(str::trim).find(|one| one.len() > 30 && source.contains(one));
            assert_eq!(shared, None);
        }
    }
}

fn read(path: &Path) -> Contents {
    let (corpus, all) = (Corpus::open(path, None).unwrap(), Selection::default());
    let subset = if corpus.is_search(&all) { corpus.select_documents(&all) } else { corpus.select(&all) };
    Contents::of(&corpus, subset.unwrap()).unwrap()
}

#[test]
fn a_made_corpus_has_exact_truth_clean_pairs_and_honest_text_on_the_subject_in_every_script() {
    for (script, is_search) in SCRIPTS.iter().flat_map(|script| [(script, false), (script, true)]) {
        let obfuscation = obfuscation(&[(ObfuscationKind::Invisible, &[0.0, 0.5])]);
        let corpus = make(&texts(script, 12), &Recipe { size: Some(12), is_search, obfuscation }).unwrap();
        assert_eq!((corpus.suspicious.len(), corpus.entries.len()), (12, if is_search { 8 } else { 12 }));
        for (susp, src, attributes) in cases(&corpus) {
            assert!(src.ends_with(script.stop) && susp.replace(INVISIBLE, "") == src, "{}: {susp}", script.name);
            let levels = [&*attributes["invisible"], &attributes["obfuscation"]];
            assert_eq!(levels, if susp == src { ["0", "none"] } else { ["0.5", "invisible"] });
        }
        let of_pairs = corpus.entries.iter().map(|entry| &entry.categories);
        let categories = BTreeSet::from_iter(of_pairs.chain(corpus.search.iter().flat_map(BTreeMap::values)));
        assert_eq!(categories.len(), 4, "{}", script.name);
    }
}

#[test]
fn the_seed_alone_decides_and_level_0_changes_nothing() {
    let texts = texts(&SCRIPTS[0], 4);
    let of = |seed, kinds: &[(ObfuscationKind, &[f64])]| {
        make(&texts, &Recipe { obfuscation: Obfuscation { seed, ..obfuscation(kinds) }, ..Recipe::default() }).unwrap()
    };
    let hard = ObfuscationKind::ALL.map(|kind| (kind, &[0.2][..]));
    assert_eq!(of(1, &hard), of(1, &hard));
    assert_ne!(of(1, &[]).suspicious, of(2, &[]).suspicious);
    assert_eq!(of(1, &ObfuscationKind::ALL.map(|kind| (kind, &[0.0][..]))).suspicious, of(1, &[]).suspicious);
}

#[test]
fn texts_that_share_passages_give_no_reuse_that_the_truth_lacks() {
    let script = &SCRIPTS[1];
    let mut texts = texts(script, 6);
    let (licence, quoted) = (script.prose(3, &mut random(90)), script.prose(4, &mut random(91)));
    texts.iter_mut().for_each(|text| *text = format!("{licence}\n\n{text} {quoted} {text}"));
    texts.extend([texts[0].clone(), texts[1].to_uppercase()]);
    for (seed, is_search) in (0..4).flat_map(|seed| [(seed, false), (seed, true)]) {
        let recipe = Recipe { size: None, is_search, obfuscation: Obfuscation { seed, ..Obfuscation::default() } };
        assert_no_unmarked_reuse(&make(&texts, &recipe).unwrap(), script.stop);
    }
}

#[test]
fn misread_copies_of_one_text_are_too_little_and_the_error_says_how_much_is_needed() {
    let original = SCRIPTS[0].prose(40, &mut random(1));
    let copies =
        [0.0, 0.1, 0.1, 0.1].into_iter().zip(0..).map(|(rate, seed)| misread(&original, rate, &mut random(seed)));
    let error = make(&Vec::from_iter(copies), &Recipe { size: Some(30), ..Recipe::default() }).unwrap_err();
    assert!(matches!(error, Error::TooLittleText { needed: 9, texts: 4, found: ..=3, .. }), "{error}");
    let short = ["".to_owned(), "One line.".to_owned()];
    assert!(matches!(make(&short, &Recipe::default()), Err(Error::TooLittleText { found: 0, repeated: 0, .. })));
}

#[test]
fn an_obfuscated_corpus_has_every_pair_at_every_level_and_can_be_read_again() {
    let (sample, folder) = (read("sample".as_ref()), tempfile::tempdir().unwrap());
    let mut plan = obfuscation(&[(ObfuscationKind::Invisible, &[0.0, 0.3])]);
    let rewriter = Rewriter { program: "sed".into(), arguments: vec![r#"s/"text":"/&REWRITTEN /"#.into()] };
    plan.rewriter = Some((rewriter, vec!["0".into(), "de".into()]));
    plan.apply(&sample, |_| ()).unwrap().write_json_lines(&folder.path().join("noisy.jsonl")).unwrap();
    let noisy = read(&folder.path().join("noisy.jsonl"));
    assert_eq!((noisy.entries.len(), &noisy.sources), (4 * sample.entries.len(), &sample.sources));

    let originals = BTreeSet::from_iter(cases(&sample).into_iter().map(|(susp, src, _)| (susp, src)));
    assert_eq!(cases(&noisy).len(), 4 * originals.len());
    for (susp, src, attributes) in cases(&noisy) {
        assert_eq!(susp.contains(INVISIBLE), attributes["invisible"] == "0.3");
        let start = if attributes["rewrite"] == "de" { "REWRITTEN " } else { "" };
        assert!(originals.contains(&(susp.replace(INVISIBLE, "").strip_prefix(start).unwrap().to_owned(), src)));
    }
    assert!(matches!(plan.apply(&noisy, |_| ()), Err(Error::AttributeTaken("rewrite"))));
}

#[test]
fn a_case_that_ends_past_its_text_keeps_what_it_has_beyond_the_end() {
    let mut corpus = read("sample".as_ref());
    let entry = corpus.entries.iter_mut().find(|entry| !entry.cases.is_empty()).unwrap();
    entry.cases[0].passage.susp.length += 100_000;
    let (pair, beyond) = (entry.pair.clone(), entry.cases[0].passage.susp.end() - entry.susp_chars);
    let noisy = obfuscation(&[(ObfuscationKind::Ocr, &[0.2])]).apply(&corpus, |_| ()).unwrap();
    let entry = noisy.entries.iter().find(|entry| entry.pair == pair).unwrap();
    assert_eq!(entry.cases[0].passage.susp.end() - entry.susp_chars, beyond);
}
