use std::ops::Range;

use plagbench_search::Ranking;

use crate::support::{Writer, candidates, search};

fn is_common(ranking: &Ranking, source: u32, passage: Range<u64>) -> bool {
    ranking.finding(source, passage.clone(), passage).is_none()
}

fn length(text: &str) -> u64 {
    text.chars().count() as u64
}

#[test]
fn a_question_that_every_essay_repeats_is_common_and_what_a_few_copied_is_not() {
    for essays in [8, 200] {
        let mut writer = Writer::latin();
        let (question, copied) = (writer.text(60), writer.text(40));
        let answer = |number| if number < 4 { copied.as_str() } else { "" };
        let documents = Vec::from_iter((0..essays).map(|n| question.clone() + answer(n) + &writer.text(300)));
        let rankings = search(&documents, None);
        let (question, both) = (length(&question), length(&question) + length(&copied));
        for (&number, ranking) in &rankings {
            assert!(is_common(ranking, essays - 1, 0..question), "essay {number} of {essays}");
            assert!(ranking.has_common_text() && candidates(ranking).len() < 16, "essay {number} of {essays}");
        }
        for number in 0..4 {
            let (ranking, others) = (&rankings[&number], Vec::from_iter((0..4).filter(|&other| other != number)));
            assert!(ranking.sources[..3].iter().all(|ranked| ranked.candidate && others.contains(&ranked.source)));
            assert!(!is_common(ranking, others[0], question..both));
            let [here, there] = ranking.finding(others[0], 0..both, 7..7 + both).unwrap();
            assert!(here.start.abs_diff(question) < 30 && here.end == both, "{here:?} is not {question}..{both}");
            assert_eq!(there, here.start + 7..both + 7);
        }
    }
}

#[test]
fn a_licence_makes_no_candidate_though_its_names_vary() {
    let mut writer = Writer::latin();
    let (head, tail) = (writer.text(200), writer.text(200));
    let mut book = |passage: &str| head.clone() + &writer.text(5) + &tail + &writer.around(passage, 3000);
    let passage = Writer::new('b'..='y', 4..9, " ").text(45);
    let sources = Vec::from_iter((0..40).map(|number| book(if number == 21 { &passage } else { "" })));
    let ranking = &search(&[book(&passage)], Some(&sources))[&0];
    assert_eq!(candidates(ranking), [21]);
    assert!(is_common(ranking, 21, 0..length(&head) + length(&tail)));
}

#[test]
fn an_answer_between_common_questions_still_finds_its_source() {
    let mut writer = Writer::latin();
    let (questions, passage) = (writer.texts(4, 40), writer.text(50));
    let copy = writer.shuffled(&passage);
    let mut form = |second_answer: Option<&str>| {
        let mut answers = writer.texts(4, 50);
        answers[1] = second_answer.unwrap_or(&answers[1]).to_owned();
        String::from_iter(questions.iter().zip(answers).map(|(question, answer)| format!("{question}{answer}")))
    };
    let (document, mut sources) = (form(Some(&copy)), Vec::from_iter((0..150).map(|_| form(None))));
    sources.push(writer.around(&passage, 2000));
    sources.extend(writer.texts(100, 4000));
    let ranking = &search(&[document], Some(&sources))[&0];
    assert!(candidates(ranking).contains(&150) && candidates(ranking).len() < 6, "{:?}", candidates(ranking));
}

#[test]
fn what_many_essays_copied_from_one_source_is_found_in_each() {
    let mut writer = Writer::latin();
    let passage = writer.text(50);
    let mut sources = writer.texts(12, 1000);
    sources[3] = writer.around(&passage, 500);
    let essays = Vec::from_iter((0..40).map(|_| passage.clone() + &writer.text(300)));
    for ranking in search(&essays, Some(&sources)).values() {
        assert!(ranking.sources[0].source == 3 && !is_common(ranking, 3, 0..length(&passage)));
    }
}

#[test]
fn copies_of_one_source_do_not_make_its_text_common() {
    let mut writer = Writer::latin();
    let passage = writer.text(50);
    let sources = vec![writer.around(&passage, 500); 25];
    let ranking = &search(&[passage.clone() + &writer.text(300)], Some(&sources))[&0];
    assert_eq!(candidates(ranking), Vec::from_iter(0..25));
    assert!(!is_common(ranking, 0, 0..length(&passage)));
}

#[test]
fn reprints_under_different_headings_do_not_make_their_text_common() {
    for count in [6, 30] {
        let mut writer = Writer::latin();
        let article = writer.text(200);
        let reprints = Vec::from_iter((0..count).map(|_| writer.text(6) + &article));
        let ranking = &search(&[writer.around(&article, 300)], Some(&reprints))[&0];
        assert!(candidates(ranking).len() == count && !ranking.has_common_text());
        for ranking in search(&reprints, None).values() {
            assert!(candidates(ranking).len() == count - 1 && !ranking.has_common_text());
        }
    }
}

#[test]
fn a_duplicate_is_a_finding_even_if_all_its_text_is_common() {
    let mut writer = Writer::latin();
    let question = writer.text(60);
    let mut documents = vec![question.clone(); 2];
    documents.extend((0..12).map(|_| question.clone() + &writer.text(100)));
    let ranking = &search(&documents, None)[&0];
    assert!(!is_common(ranking, 1, 0..length(&question)) && is_common(ranking, 2, 0..length(&question)));
}

#[test]
fn a_detection_that_bridges_honest_answers_between_common_questions_is_no_finding() {
    let mut writer = Writer::latin();
    let questions = writer.texts(4, 30);
    let mut form = || String::from_iter(questions.iter().map(|question| question.clone() + &writer.text(35)));
    let mut documents = Vec::from_iter((0..20).map(|_| form()));
    documents.extend(writer.texts(50, 4000));
    for (&number, ranking) in search(&documents, None).range(..20) {
        let whole = 0..length(&documents[number as usize]);
        assert!(candidates(ranking).into_iter().all(|source| is_common(ranking, source, whole.clone())), "{number}");
    }
}
