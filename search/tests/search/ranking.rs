use crate::support::{Writer, candidates, search};

/// The candidates of a long document that holds `copy`, among 20 long sources of which the eighth holds `original`.
fn candidates_of_copy(writer: &mut Writer, original: &str, copy: &str) -> Vec<u32> {
    let mut sources = writer.texts(20, 6000);
    sources[7] = writer.around(original, 3000);
    candidates(&search(&[writer.around(copy, 10_000)], Some(&sources))[&0])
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
        assert_eq!(candidates_of_copy(&mut writer, &passage, &passage), [7], "{script}");
    }
}

#[test]
fn disguised_passages_are_found() {
    let mut writer = Writer::latin();
    let (short, long) = (writer.text(50), writer.text(800));
    let look_alikes = short.to_uppercase().replace('A', "А").replace('E', "E\u{301}\u{200b}").replace('O', "0");
    let copies = [
        ("short and shuffled", &short, writer.shuffled(&short)),
        ("long and shuffled", &long, writer.shuffled(&long)),
        ("misread", &long, writer.misread(&long, 0.15)),
        ("in look-alike letters", &short, look_alikes),
    ];
    for (disguise, original, copy) in copies {
        assert_eq!(candidates_of_copy(&mut writer, original, &copy), [7], "{disguise}");
    }
}

#[test]
fn long_unrelated_texts_are_ranked_but_not_aligned() {
    let mut writer = Writer::latin();
    let rankings = search(&[writer.text(20_000)], Some(&writer.texts(20, 6000)));
    assert_eq!((rankings[&0].sources.len(), candidates(&rankings[&0])), (20, vec![]));
}

#[test]
fn a_patchwork_of_thirty_sources_gets_all_thirty() {
    let mut writer = Writer::latin();
    let passages = writer.texts(30, 50);
    let mut sources = Vec::from_iter(passages.iter().map(|passage| writer.around(passage, 4000)));
    sources.extend(writer.texts(10, 8000));
    let patchwork = passages.iter().map(|passage| writer.shuffled(passage)).collect();
    assert_eq!(candidates(&search(&[patchwork], Some(&sources))[&0]), Vec::from_iter(0..30));
}

#[test]
fn a_document_is_not_its_own_source_but_its_duplicate_is() {
    let mut writer = Writer::latin();
    let mut documents = writer.texts(4, 300);
    documents.extend([documents[1].to_uppercase(), String::new(), " .\n".to_owned()]);
    let rankings = search(&documents, None);
    assert!(rankings.iter().all(|(&number, ranking)| ranking.sources.iter().all(|ranked| ranked.source != number)));
    for (document, duplicate) in [(1, 4), (4, 1)] {
        let best = rankings[&document].sources[0];
        assert_eq!((best.source, best.candidate, best.duplicate), (duplicate, true, true));
    }
    assert!(rankings[&5].sources.is_empty() && rankings[&6].sources.is_empty());
}

#[test]
fn a_sentence_repeated_throughout_both_texts_is_found() {
    let mut writer = Writer::latin();
    let repeated = writer.text(20).repeat(10_000);
    assert_eq!(candidates_of_copy(&mut writer, &repeated, &repeated), [7]);
}
