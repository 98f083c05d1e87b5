use std::collections::BTreeMap;

use plagbench_search::{Goal, InMemory, SearchRequest};
use rand::rngs::ChaCha8Rng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use crate::support::{MEMORY, Writer, request};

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
fn the_result_depends_neither_on_the_blocks_nor_on_the_shards() {
    let (mut writer, mut rng) = (Writer::latin(), ChaCha8Rng::seed_from_u64(2));
    for goal in [Goal::Findings, Goal::FindingsToScore, Goal::Ranking(3), Goal::Ranking(100)] {
        let texts = entangled_documents(&mut writer, &mut rng);
        for (documents, sources) in [(&texts[..], None), (&texts[..25], Some(&texts[25..]))] {
            let run = |memory_bytes: u64, (shard, shards): (usize, usize)| {
                let (request, texts) = request(documents, sources);
                let wanted = request.wanted.iter().copied().skip(shard).step_by(shards).collect();
                let done = InMemory::run(SearchRequest { goal, wanted, ..request }, &texts, memory_bytes);
                match goal {
                    Goal::Ranking(_) => (BTreeMap::new(), done.rankings()),
                    _ => (done.candidates(), BTreeMap::new()),
                }
            };
            let whole = run(MEMORY, (0, 1));
            assert!(whole.0.len() + whole.1.len() > 20);
            assert!(run(300_000, (0, 1)) == whole, "{goal:?} in small blocks");
            let (mut merged, other) = (run(MEMORY, (0, 2)), run(1_000_000, (1, 2)));
            merged.0.extend(other.0);
            merged.1.extend(other.1);
            assert!(merged == whole, "{goal:?} in shards");
        }
    }
}
