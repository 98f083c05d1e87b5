//! Every occurrence of a passage is linked, with a number of pairs that is linear in the occurrences.

use std::collections::BTreeSet;

use plagbench_search::{Candidates, Goal, InMemory};

use crate::support::{MEMORY, Writer, numbers, request, search};

fn pairs(found: &[Candidates]) -> Vec<(u32, u32)> {
    (0..)
        .zip(found)
        .flat_map(|(document, own)| numbers(own).into_iter().map(move |source| (document, source)))
        .collect()
}

/// The documents that a chain of `pairs` leads to from the first.
fn reached(pairs: &[(u32, u32)]) -> usize {
    let mut reached = BTreeSet::from([0]);
    while let Some(&(a, b)) = pairs.iter().find(|(a, b)| reached.contains(a) != reached.contains(b)) {
        reached.extend([a, b]);
    }
    reached.len()
}

fn pages(writer: &mut Writer, passage: &str, count: usize) -> Vec<String> {
    (0..count).map(|_| writer.around(passage, 100)).collect()
}

#[test]
fn up_to_twenty_documents_that_share_a_passage_are_all_paired_once() {
    let mut writer = Writer::latin();
    let passage = writer.text(60);
    assert_eq!(pairs(&search(Goal::Findings, &pages(&mut writer, &passage, 20), None)).len(), 20 * 19 / 2);
}

#[test]
fn a_passage_in_hundreds_of_documents_needs_a_few_pairs_for_each() {
    let mut writer = Writer::latin();
    let passage = writer.text(120);
    let clean = pages(&mut writer, &passage, 400);
    let misread = Vec::from_iter(clean.iter().map(|page| writer.misread(page, 0.03)));
    for (kind, documents) in [("clean", &clean), ("misread", &misread), ("duplicates", &vec![passage; 400])] {
        let pairs = pairs(&search(Goal::Findings, documents, None));
        assert!(reached(&pairs) == 400 && pairs.len() < 15 * 400, "{kind}: {} pairs", pairs.len());
    }
}

#[test]
fn many_documents_and_many_sources_of_one_passage_are_each_linked() {
    let mut writer = Writer::latin();
    let passage = writer.text(60);
    let pairs =
        pairs(&search(Goal::Findings, &pages(&mut writer, &passage, 150), Some(&pages(&mut writer, &passage, 150))));
    let (documents, sources): (BTreeSet<u32>, BTreeSet<u32>) = pairs.iter().copied().unzip();
    assert!((documents.len(), sources.len()) == (150, 150) && pairs.len() < 10 * 300, "{}", pairs.len());
}

#[test]
fn a_group_is_never_paired_with_itself_and_does_not_crowd_out_the_others() {
    let mut writer = Writer::latin();
    let passage = writer.text(60);
    let documents = pages(&mut writer, &passage, 60);
    let (mut request, texts) = request(&documents, None);
    (0..).zip(&mut request.roles).for_each(|(number, role)| role.group = u32::from(number == 30));
    let found = InMemory::run(request, &texts, MEMORY).candidates();
    let pairs = Vec::from_iter(
        found.iter().flat_map(|(&document, own)| numbers(own).into_iter().map(move |it| (document, it))),
    );
    assert!(pairs.len() == 59 && pairs.iter().all(|&(document, source)| document == 30 || source == 30), "{pairs:?}");
}
