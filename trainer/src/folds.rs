//! Folds that share no reused text, whatever the files are called.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::BuildHasher;
use std::sync::Arc;

use plagbench_aligner::Text;
use plagbench_aligner::learned::PreparedText;
use plagbench_text::Words;
use rayon::prelude::*;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::error::Error;
use plagbench_generator::variants::Example;

/// Sources are compared by their runs of this many bytes of folded letters, about eight words.
const SHINGLE: usize = 40;
/// One shingle in this many is compared.
const SAMPLE: u64 = 16;
/// Sources are related from this many shared samples, about 45 words, which is less than nearly any case.
const RELATED: usize = 10;
/// A shingle that more sources than this hold is boilerplate, such as a licence, and relates none of them.
const MOST_HOLDERS: usize = 200;

/// Deals whole groups of examples into folds. Two sources are in one group, across corpora too, if one holds a passage
/// that is reused from the other.
pub fn assign(corpora: &mut [Vec<Example>], fold_count: u8) -> Result<(), Error> {
    let (mut numbers, mut sources) = (FxHashMap::default(), Vec::<SourceText>::new());
    let number = |example: &Example| {
        let number = *numbers.entry(example.src.text.clone()).or_insert(sources.len());
        sources.extend(
            (number == sources.len()).then(|| SourceText { text: example.src.text.clone(), passages: Vec::new() }),
        );
        for marked in [&example.susp, &example.src] {
            sources[number].passages.extend(marked.spans.iter().map(|span| marked.text[span.range()].to_owned()));
        }
        number
    };
    let numbers: Vec<usize> = corpora.iter().flatten().map(number).collect();
    let fingerprints: Vec<_> = sources.par_iter().map(Shingles::of).collect::<Result<_, _>>()?;
    let (families, groups) = (groups(&fingerprints, |text| &text.whole), groups(&fingerprints, |text| &text.reused));
    // For each group, the share of each corpus's examples that it holds.
    let mut sizes: BTreeMap<usize, Vec<f64>> = BTreeMap::new();
    let portions =
        corpora.iter().enumerate().flat_map(|(corpus, all)| vec![(corpus, 1.0 / all.len() as f64); all.len()]);
    for ((corpus, portion), &source) in portions.zip(&numbers) {
        sizes.entry(groups[source]).or_insert_with(|| vec![0.0; corpora.len()])[corpus] += portion;
    }
    let with_cases: BTreeSet<_> =
        sources.iter().zip(&groups).filter(|(source, _)| !source.passages.is_empty()).map(|(_, group)| group).collect();
    if with_cases.len() < fold_count.into() {
        return Err(Error::TooFewSources { folds: fold_count, groups: with_cases.len() });
    }
    let mut sizes: Vec<_> = sizes.into_iter().collect();
    sizes.sort_by(|a, b| b.1.iter().sum::<f64>().total_cmp(&a.1.iter().sum()));
    let mut loads = vec![vec![0.0; corpora.len()]; fold_count.into()];
    let mut fold_of = BTreeMap::new();
    for (group, size) in sizes {
        let crowding =
            |fold: u8| loads[usize::from(fold)].iter().zip(&size).map(|(load, size)| load * size).sum::<f64>();
        let fold = (0..fold_count).min_by(|&a, &b| crowding(a).total_cmp(&crowding(b))).expect("there is a fold");
        loads[usize::from(fold)].iter_mut().zip(&size).for_each(|(load, size)| *load += size);
        fold_of.insert(group, fold);
    }
    for (example, source) in corpora.iter_mut().flatten().zip(numbers) {
        (example.fold, example.family) = (fold_of[&groups[source]], families[source]);
    }
    Ok(())
}

/// A source, and both sides of each of its cases. Translations of one text are related only by the suspicious side.
struct SourceText {
    text: Arc<str>,
    passages: Vec<String>,
}

/// A sample of the shingles of a source, and of those of its reused passages.
struct Shingles {
    /// The method takes texts with one digest for the same text, so they must be in one fold however short they are.
    digest: u64,
    whole: BTreeSet<u64>,
    reused: BTreeSet<u64>,
}

impl Shingles {
    fn of(source: &SourceText) -> Result<Self, Error> {
        let shingles = |words: &Words| {
            let hashes = words.letters().array_windows::<SHINGLE>().map(|shingle| FxBuildHasher.hash_one(shingle));
            hashes.filter(|hash| hash % SAMPLE == 0).collect::<Vec<_>>()
        };
        let text = PreparedText::new(Text::new(source.text.clone()), None)?;
        let reused: BTreeSet<u64> = source.passages.iter().flat_map(|passage| shingles(&Words::new(passage))).collect();
        Ok(Self { digest: text.digest(), whole: reused.iter().copied().chain(shingles(&text.words)).collect(), reused })
    }
}

/// For each text, the first text of its group. A text joins those that hold enough of the shingles that `part` gives.
fn groups(texts: &[Shingles], part: fn(&Shingles) -> &BTreeSet<u64>) -> Vec<usize> {
    let mut holders: FxHashMap<u64, Vec<usize>> = FxHashMap::default();
    for (at, text) in texts.iter().enumerate() {
        text.whole.iter().for_each(|&shingle| holders.entry(shingle).or_default().push(at));
    }
    let mut parents: Vec<usize> = (0..texts.len()).collect();
    let root = |parents: &[usize], mut at: usize| {
        while parents[at] != at {
            at = parents[at];
        }
        at
    };
    let mut first_with_digest = FxHashMap::default();
    for (at, text) in texts.iter().enumerate() {
        let mut shared = BTreeMap::from([(*first_with_digest.entry(text.digest).or_insert(at), RELATED)]);
        let holders =
            part(text).iter().filter_map(|shingle| holders.get(shingle)).filter(|all| all.len() <= MOST_HOLDERS);
        holders.flatten().for_each(|&other| *shared.entry(other).or_default() += 1);
        for (other, _) in shared.into_iter().filter(|&(_, count)| count >= RELATED) {
            let (one, other) = (root(&parents, at), root(&parents, other));
            parents[one.max(other)] = one.min(other);
        }
    }
    (0..texts.len()).map(|at| root(&parents, at)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sources_that_share_a_reused_passage_or_differ_in_form_alone_are_in_one_group() {
        let prose = |subject: usize| (0..150).map(|word| format!("word{} ", subject * 1000 + word)).collect::<String>();
        let texts = [prose(1) + &prose(2), prose(2), prose(1).to_uppercase(), "So\r\nshort".into(), "so short".into()];
        let mut sources = texts.map(|text| SourceText { text: text.into(), passages: Vec::new() });
        sources[0].passages.push(prose(1));
        let fingerprints = sources.map(|source| Shingles::of(&source).unwrap());
        assert_eq!(groups(&fingerprints, |text| &text.reused), [0, 1, 0, 3, 3]);
        assert_eq!(groups(&fingerprints, |text| &text.whole), [0, 0, 0, 3, 3]);
    }
}
