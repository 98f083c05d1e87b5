//! Folds that share no source text, whatever the files are called.

use std::collections::BTreeMap;
use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::dataset::Part;

const SHINGLE_WORDS: usize = 8;
/// One shingle in so many is compared.
const SAMPLE: u64 = 4;
/// Sources are kin from so many shared samples, about 40 words, which is less than nearly any case.
const KINSHIP: usize = 10;

/// Groups the examples whose sources are kin, across corpora too, and deals out whole groups.
pub fn assign(parts: &mut [Part], fold_count: usize) {
    let sources: Vec<&str> = parts.iter().flat_map(|part| &part.examples).map(|example| &*example.src.text).collect();
    let mut groups = groups(&sources).into_iter();
    // By group, how many examples it has in each corpus.
    let mut sizes: BTreeMap<usize, Vec<f64>> = BTreeMap::new();
    let part_count = parts.len();
    for (at, part) in parts.iter_mut().enumerate() {
        let portion = 1.0 / part.examples.len() as f64;
        for (example, group) in part.examples.iter_mut().zip(&mut groups) {
            example.group = group;
            sizes.entry(group).or_insert_with(|| vec![0.0; part_count])[at] += portion;
        }
    }
    let mut sizes: Vec<_> = sizes.into_iter().collect();
    sizes.sort_by(|a, b| b.1.iter().sum::<f64>().total_cmp(&a.1.iter().sum()));
    let mut loads = vec![vec![0.0; part_count]; fold_count];
    let mut fold_of = BTreeMap::new();
    for (group, size) in sizes {
        let crowding = |fold: usize| loads[fold].iter().zip(&size).map(|(load, size)| load * size).sum::<f64>();
        let fold = (0..fold_count).min_by(|&a, &b| crowding(a).total_cmp(&crowding(b))).expect("there is a fold");
        loads[fold].iter_mut().zip(&size).for_each(|(load, size)| *load += size);
        fold_of.insert(group, fold);
    }
    for example in parts.iter_mut().flat_map(|part| &mut part.examples) {
        example.fold = fold_of[&example.group];
    }
}

/// For each text, the first text of its group.
fn groups(texts: &[&str]) -> Vec<usize> {
    let mut parents: Vec<usize> = (0..texts.len()).collect();
    let root = |parents: &[usize], mut at: usize| {
        while parents[at] != at {
            at = parents[at];
        }
        at
    };
    let mut first_use = FxHashMap::default();
    let mut holders: FxHashMap<u64, Vec<usize>> = FxHashMap::default();
    for (at, text) in texts.iter().enumerate() {
        parents[at] = *first_use.entry(text).or_insert(at);
        if parents[at] != at {
            continue;
        }
        let mut shared: BTreeMap<usize, usize> = BTreeMap::new();
        for shingle in shingles(text) {
            let holders = holders.entry(shingle).or_default();
            holders.iter().for_each(|&other| *shared.entry(other).or_default() += 1);
            holders.push(at);
        }
        for (other, _) in shared.into_iter().filter(|&(_, count)| count >= KINSHIP) {
            let (one, other) = (root(&parents, at), root(&parents, other));
            parents[one.max(other)] = one.min(other);
        }
    }
    (0..texts.len()).map(|at| root(&parents, at)).collect()
}

fn shingles(text: &str) -> Vec<u64> {
    let words: Vec<u64> = text.split_whitespace().map(|word| FxBuildHasher.hash_one(word)).collect();
    let hashes = words.windows(SHINGLE_WORDS).map(|shingle| FxBuildHasher.hash_one(shingle));
    let mut sample: Vec<u64> = hashes.filter(|hash| hash % SAMPLE == 0).collect();
    sample.sort_unstable();
    sample.dedup();
    sample
}
