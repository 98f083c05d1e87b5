use plagbench_search::{Index, Partial, Statistics};
use rand::rngs::ChaCha8Rng;
use rand::seq::{IndexedRandom, SliceRandom};
use rand::{RngExt, SeedableRng};

use crate::support::{Writer, statistics};

/// Documents made of passages that few, many or all of them share, some shuffled, and some duplicates.
fn entangled_documents(writer: &mut Writer, rng: &mut ChaCha8Rng) -> Vec<String> {
    let passages = Vec::from_iter((0..12).map(|place| writer.text(if place % 4 == 0 { 400 } else { 40 })));
    let mut documents = Vec::<String>::new();
    for _ in 0..60 {
        let mut text = writer.text(200);
        for (passage, share) in passages.iter().zip([0.05, 0.15, 0.2, 0.5, 0.3, 1.0].into_iter().cycle()) {
            if rng.random_bool(share) {
                text += &if rng.random_bool(0.2) { writer.shuffled(passage) } else { passage.clone() };
                text += &writer.text(rng.random_range(0..60));
            }
        }
        documents.push(documents.choose(rng).filter(|_| rng.random_bool(0.15)).cloned().unwrap_or(text));
    }
    documents
}

#[test]
fn the_ranking_does_not_depend_on_the_blocks_or_on_the_order_of_merging() {
    let (mut writer, mut rng) = (Writer::latin(), ChaCha8Rng::seed_from_u64(2));
    for top in [3, 20, 100] {
        let documents = entangled_documents(&mut writer, &mut rng);
        let statistics = Statistics::from_bytes(&statistics(&documents).to_bytes()).unwrap();
        let mut numbered = Vec::from_iter((0..).zip(documents.iter().map(String::as_str)));
        let whole = Index::new(&statistics, numbered.clone()).scan(numbered.clone(), top).rank(true);
        assert!(whole.values().all(|ranking| (1..=top).contains(&ranking.sources.len())));
        let index = Index::new(&statistics, numbered.clone());
        let singly = numbered.iter().flat_map(|&document| index.scan([document], top).rank(true));
        assert!(singly.eq(whole.clone()), "top {top}, ranked one at a time");
        for block_size in [2, 13, 31] {
            numbered.shuffle(&mut rng);
            let mut parts = Vec::new();
            for sources in numbered.chunks(block_size) {
                let index = Index::new(&statistics, sources.iter().copied());
                parts.extend(numbered.chunks(25).map(|block| index.scan(block.iter().copied(), top).to_bytes()));
            }
            parts.push(parts[0].clone());
            parts.shuffle(&mut rng);
            let mut total = Partial::default();
            parts.iter().for_each(|part| total.merge(Partial::from_bytes(part).unwrap()));
            assert!(total.rank(true) == whole, "top {top}, blocks of {block_size}");
        }
    }
}

#[test]
fn the_result_grows_with_the_documents_and_not_with_their_pairs() {
    let size = |count: usize| {
        let mut writer = Writer::latin();
        let question = writer.text(40);
        let essays = Vec::from_iter((0..count).map(|_| question.clone() + &writer.text(200)));
        Index::new(&statistics(&essays), (0..).zip(&essays)).scan((0..).zip(&essays), 10).to_bytes().len()
    };
    assert!(size(800) < 12 * size(100));
}

#[test]
fn damaged_bytes_are_an_error() {
    let bytes = statistics(&Writer::latin().texts(2, 500)).to_bytes();
    assert!(Statistics::from_bytes(&bytes[..bytes.len() / 2]).is_err());
}
