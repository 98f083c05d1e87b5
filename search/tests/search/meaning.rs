//! The search by meaning, with a model for which a word means the same when it is spelled backwards.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::Range;

use plagbench_search::{Encoder, Goal, InMemory, SearchRequest, count_in_other_languages};

use crate::support::{MEMORY, Writer, numbers, request};

struct Dictionary;

impl Encoder for Dictionary {
    fn vectors(&self, sentences: &[&str], windows: &[Range<usize>]) -> Result<Vec<Vec<f32>>, String> {
        let vector = |window: &Range<usize>| {
            let mut vector = vec![0.0; 256];
            let text = sentences[window.clone()].join(" ").to_lowercase().replace('.', "");
            for word in std::collections::BTreeSet::from_iter(text.split_whitespace()) {
                let mut hasher = DefaultHasher::new();
                word.to_owned().min(word.chars().rev().collect()).hash(&mut hasher);
                vector[hasher.finish() as usize % 256] += if hasher.finish() >> 63 == 0 { 1.0 } else { -1.0 };
            }
            unit(&vector)
        };
        Ok(windows.iter().map(vector).collect())
    }

    fn language(&self, text: &str) -> u8 {
        text.starts_with("The").into()
    }

    fn cosines(&self, rows: &[Vec<f32>], columns: &[Vec<f32>], take: &mut dyn FnMut(usize, &[f32])) {
        let columns = Vec::from_iter(columns.iter().map(|column| unit(column)));
        for (place, row) in rows.iter().map(|row| unit(row)).enumerate() {
            take(place, &Vec::from_iter(columns.iter().map(|column| dot(&row, column))));
        }
    }
}

fn dot(a: &[f32], b: &[f32]) -> f32 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

fn unit(vector: &[f32]) -> Vec<f32> {
    let length = dot(vector, vector).sqrt().max(f32::MIN_POSITIVE);
    vector.iter().map(|value| value / length).collect()
}

fn sentences(writer: &mut Writer, count: usize) -> Vec<String> {
    writer.texts(count, 12)
}

fn written(sentences: &[String], is_translated: bool) -> String {
    let spell = |word: &str| if is_translated { word.chars().rev().collect() } else { word.to_owned() };
    let sentence = |words: &String| {
        format!(
            "{} {}.\n\n",
            if is_translated { "Eht" } else { "The" },
            Vec::from_iter(words.split_whitespace().map(spell)).join(" ")
        )
    };
    sentences.iter().map(sentence).collect()
}

#[test]
fn a_translation_finds_its_source_only_by_meaning_and_however_the_work_is_cut() {
    let mut writer = Writer::latin();
    let originals = Vec::from_iter((0..30).map(|_| sentences(&mut writer, 20)));
    let sources = Vec::from_iter(originals.iter().map(|source| written(source, true)));
    let essay = |source: &Vec<String>| written(&[&sentences(&mut writer, 15), &source[5..10]].concat(), false);
    let documents = Vec::from_iter(originals[..3].iter().map(essay));
    let run = |goal, by_meaning, memory_bytes| {
        let (request, texts) = request(&documents, Some(&sources));
        InMemory::run_with(SearchRequest { goal, by_meaning, ..request }, &texts, memory_bytes, Some(&Dictionary))
            .unwrap()
    };
    let best = |by_meaning| {
        Vec::from_iter(
            run(Goal::Ranking(5), by_meaning, MEMORY).rankings().values().map(|it| it.first().map(|it| it.source)),
        )
    };
    assert!(best(true) == [Some(0), Some(1), Some(2)] && best(false) != best(true));
    let candidates = run(Goal::Findings, true, MEMORY).candidates();
    assert!((0..3).all(|number| numbers(&candidates[&(30 + number)]).contains(&number)));
    assert!(run(Goal::Findings, true, 1 << 20).candidates() == candidates);

    // Sources that seem to be this large are divided into more cells than one window is compared with.
    let (mut request, texts) = request(&documents, Some(&sources));
    request.roles[..30].iter_mut().for_each(|role| role.bytes = 6 << 20);
    let request = SearchRequest { goal: Goal::Ranking(1), by_meaning: true, ..request };
    let rankings = InMemory::run_with(request, &texts, 1 << 30, Some(&Dictionary)).unwrap().rankings();
    assert!(rankings.values().map(|ranking| ranking[0].source).eq(0..3));
}

#[test]
fn weak_sources_are_tried_only_in_another_language() {
    let mut writer = Writer::latin();
    let (document, unrelated) =
        ([written(&sentences(&mut writer, 20), false)], [(); 30].map(|()| sentences(&mut writer, 20)));
    let added_by_meaning = |is_translated| {
        let sources = unrelated.each_ref().map(|source| written(source, is_translated));
        let [by_words, by_both] = [false, true].map(|by_meaning| {
            let (request, texts) = request(&document, Some(&sources));
            let found = InMemory::run_with(SearchRequest { by_meaning, ..request }, &texts, MEMORY, Some(&Dictionary));
            found.unwrap().candidates().values().map(|candidates| candidates.sources.len()).sum::<usize>()
        });
        by_both - by_words
    };
    assert_eq!(added_by_meaning(false), 0);
    assert!(added_by_meaning(true) >= 5);
}

#[test]
fn sources_in_another_language_are_counted() {
    let mut writer = Writer::latin();
    let (documents, own) = (writer.texts(2, 300), writer.texts(5, 200));
    let foreign = Writer::new('b'..='y', 4..9, " ").texts(3, 200);
    assert_eq!(count_in_other_languages(&documents, &[own, foreign, vec!["Too short".to_owned()]].concat()), 3);
}
