//! What is left out: boilerplate in a run that is to be scored, and text that the user excludes.

use plagbench_search::{Candidates, CharRange, Goal, InMemory};

use crate::support::{MEMORY, Writer, numbers, request, search, span};

fn to_score(document: String, sources: &[String]) -> Candidates {
    search(Goal::FindingsToScore, &[document], Some(sources)).remove(0)
}

fn is_left_out(candidates: &Candidates, source: u32, passage: CharRange) -> bool {
    candidates.findings(source, [passage; 2]).is_empty()
}

#[test]
fn a_question_that_every_source_repeats_is_not_scored_and_what_a_few_hold_is() {
    for count in [8, 200] {
        let mut writer = Writer::latin();
        let (question, copied) = (writer.text(60), writer.text(40));
        let mut essay = |answer: &str| question.clone() + answer + &writer.text(300);
        let (document, sources) =
            (essay(&copied), Vec::from_iter((0..count).map(|n| essay(if n < 3 { &copied } else { "" }))));
        let (found, both) = (to_score(document.clone(), &sources), question.len() + copied.len());
        assert!(found.has_boilerplate() && is_left_out(&found, count - 1, span(0, question.len())), "{count}");
        assert!(numbers(&found).starts_with(&[0, 1, 2]) && found.sources.len() < 8, "{:?}", numbers(&found));
        let [[here, there]] = found.findings(1, [span(0, both), span(7, 7 + both)])[..] else { panic!("one finding") };
        assert!((here.start as usize).abs_diff(question.len()) < 30 && here.end as usize == both, "{here:?}");
        assert_eq!(there, CharRange { start: here.start + 7, end: here.end + 7 });

        let shown = search(Goal::Findings, &[document], Some(&sources)).remove(0);
        assert!(
            numbers(&shown) == Vec::from_iter(0..count) && !is_left_out(&shown, count - 1, span(0, question.len()))
        );
    }
}

#[test]
fn a_licence_makes_no_candidate_though_its_names_vary() {
    let mut writer = Writer::latin();
    let (head, tail) = (writer.text(200), writer.text(200));
    let mut book = |passage: &str| head.clone() + &writer.text(5) + &tail + &writer.around(passage, 3000);
    let passage = Writer::new('b'..='y', 4..9, " ").text(45);
    let sources = Vec::from_iter((0..40).map(|number| book(if number == 21 { &passage } else { "" })));
    let found = to_score(book(&passage), &sources);
    assert!(found.get(21).is_some() && found.sources.len() < 5, "{:?}", numbers(&found));
    assert!(is_left_out(&found, 21, span(0, head.len() + tail.len())));
}

#[test]
fn an_answer_between_given_questions_finds_its_source_and_honest_answers_do_not() {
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
    let (whole, found) = (span(0, document.len()), to_score(document, &sources));
    assert!(found.get(150).is_some() && found.sources.len() < 8, "{:?}", numbers(&found));
    assert!(
        numbers(&found).into_iter().filter(|&source| source < 150).all(|source| is_left_out(&found, source, whole))
    );
}

#[test]
fn copies_and_reprints_of_one_source_are_scored() {
    let mut writer = Writer::latin();
    let article = writer.text(200);
    let copies = vec![writer.around(&article, 500); 25];
    let reprints = Vec::from_iter((0..25).map(|_| writer.text(6) + &article));
    for sources in [copies, reprints] {
        let found = to_score(article.clone() + &writer.text(300), &sources);
        assert!(numbers(&found) == Vec::from_iter(0..25) && !is_left_out(&found, 3, span(0, article.len())));
    }
}

#[test]
fn excluded_text_is_cut_out_even_with_a_slip_and_the_copied_rest_stays() {
    let mut writer = Writer::latin();
    let (question, copied) = (writer.text(60), writer.text(40));
    let mut words = Vec::from_iter(question.split_inclusive(' '));
    words[30] = "slip ";
    let (document, source) =
        (words.concat() + &copied + &writer.text(200), question.clone() + &copied + &writer.text(200));
    let (asked, documents, sources) = (words.concat().len(), [document], [source]);
    let (mut request, texts) = request(&documents, Some(&sources));
    request.excluded.add(&question);
    let found = &InMemory::run(request, &texts, MEMORY).candidates()[&1];
    assert!(is_left_out(found, 0, span(0, asked)));
    let [[here, _]] = found.findings(0, [span(0, asked + copied.len()); 2])[..] else { panic!("one finding") };
    assert_eq!(here, span(asked - 1, asked + copied.len()));
}
