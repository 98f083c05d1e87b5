use plagbench_search::{Goal, InMemory, SearchRequest};

use crate::support::{MEMORY, Writer, numbers, request, search};

/// The candidates of a long document that holds `copy`, among 20 long sources of which the eighth holds `original`.
fn candidates_of_copy(writer: &mut Writer, original: &str, copy: &str) -> Vec<u32> {
    let mut sources = writer.texts(20, 6000);
    sources[7] = writer.around(original, 3000);
    numbers(&search(Goal::Findings, &[writer.around(copy, 10_000)], Some(&sources))[0])
}

/// A few other sources may share a short phrase by chance.
fn is_among_few(source: u32, candidates: &[u32]) -> bool {
    candidates.contains(&source) && candidates.len() <= 3
}

#[test]
fn a_quotation_of_eight_words_is_found_between_long_texts() {
    let quotation = Writer::new('b'..='y', 4..9, " ").text(8);
    assert!(is_among_few(7, &candidates_of_copy(&mut Writer::latin(), &quotation, &quotation)));
}

#[test]
fn a_short_passage_in_a_long_text_is_found_in_any_script() {
    let writers = [
        ("Latin", Writer::latin()),
        ("Arabic", Writer::new('\u{628}'..='\u{63a}', 3..8, " ")),
        ("Korean", Writer::new('\u{ac00}'..='\u{d7a3}', 2..4, " ")),
        ("Chinese", Writer::new('\u{4e00}'..='\u{5a00}', 1..4, "")),
        ("Thai", Writer::new('\u{e01}'..='\u{e2e}', 3..8, "")),
    ];
    for (script, mut writer) in writers {
        let passage = writer.text(45);
        let (documents, mut sources) = ([writer.around(&passage, 10_000)], writer.texts(20, 6000));
        sources[7] = writer.around(&passage, 3000);
        let (request, texts) = request(&documents, Some(&sources));
        let rankings = InMemory::run(SearchRequest { goal: Goal::Ranking(1), ..request }, &texts, MEMORY).rankings();
        assert_eq!(rankings[&20][0].source, 7, "{script}");
        assert!(search(Goal::Findings, &documents, Some(&sources))[0].get(7).is_some(), "{script}");
    }
}

#[test]
fn disguised_passages_are_found() {
    let mut writer = Writer::latin();
    let (short, long) = (writer.text(50), writer.text(800));
    let look_alikes = short.to_uppercase().replace('A', "А").replace('E', "E\u{301}\u{200b}");
    let copies = [
        ("short and shuffled", &short, writer.shuffled(&short)),
        ("long and shuffled", &long, writer.shuffled(&long)),
        ("misread", &long, writer.misread(&long, 0.15)),
        ("in look-alike letters", &short, look_alikes),
    ];
    for (disguise, original, copy) in copies {
        assert!(is_among_few(7, &candidates_of_copy(&mut writer, original, &copy)), "{disguise}");
    }
}

#[test]
fn long_unrelated_texts_are_ranked_but_not_aligned() {
    let mut writer = Writer::latin();
    let (documents, sources) = ([writer.text(20_000)], writer.texts(20, 6000));
    assert!(search(Goal::Findings, &documents, Some(&sources))[0].sources.len() < 3);
    let (request, texts) = request(&documents, Some(&sources));
    assert_eq!(
        InMemory::run(SearchRequest { goal: Goal::Ranking(100), ..request }, &texts, MEMORY).rankings()[&20].len(),
        20
    );
}

#[test]
fn a_patchwork_of_thirty_sources_gets_all_thirty() {
    let mut writer = Writer::latin();
    let passages = writer.texts(30, 50);
    let mut sources = Vec::from_iter(passages.iter().map(|passage| writer.around(passage, 4000)));
    sources.extend(writer.texts(10, 8000));
    let patchwork = passages.iter().map(|passage| writer.shuffled(passage)).collect();
    assert_eq!(numbers(&search(Goal::Findings, &[patchwork], Some(&sources))[0]), Vec::from_iter(0..30));
}

#[test]
fn a_document_is_not_its_own_source_but_its_duplicate_is() {
    let mut writer = Writer::latin();
    let mut documents = writer.texts(4, 300);
    documents.extend([documents[1].to_uppercase(), String::new(), " .\n".to_owned()]);
    let (request, texts) = request(&documents, None);
    let rankings = InMemory::run(SearchRequest { goal: Goal::Ranking(100), ..request }, &texts, MEMORY).rankings();
    assert!(rankings.iter().all(|(&number, ranking)| ranking.iter().all(|ranked| ranked.source != number)));
    assert_eq!((rankings[&1][0].source, rankings[&4][0].source), (4, 1));
    assert!(rankings[&5].is_empty() && rankings[&6].is_empty());
    let candidates = search(Goal::Findings, &documents, None);
    assert!(
        candidates[4].get(1).unwrap().is_duplicate
            && candidates[5].sources.is_empty()
            && candidates[6].sources.is_empty()
    );
}

#[test]
fn a_sentence_repeated_throughout_both_texts_is_found() {
    let mut writer = Writer::latin();
    let repeated = writer.text(20).repeat(10_000);
    assert_eq!(candidates_of_copy(&mut writer, &repeated, &repeated), [7]);
}
