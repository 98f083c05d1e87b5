//! Puts the results of a search's tasks together, into candidates or rankings.

use std::collections::BTreeMap;

use crate::boilerplate::Boilerplate;
use crate::candidates::{CandidatePair, Candidates};
use crate::meaning::score::NearSource;
use crate::meaning::{self, Neighbourhood};
use crate::ranking::{Assessment, Partial, Ranked, Verdict};
use crate::search::{Goal, SearchPlan, SearchStep, TaskInput};
use crate::seeds::chains::SharedSeeds;
use crate::spans::CharRanges;
use crate::{DecodeError, parts};

/// So many of a document's best weak sources in the ranking are aligned, where a pair has at most [`CHEAP_PAIR_CHARS`].
/// They catch paraphrase and damaged text that leave no passage clear.
const RANKED_WEAK_SOURCES: usize = 2;
const CHEAP_PAIR_CHARS: u32 = 50_000;
/// Only so many copies of a ranked source are aligned if it is weak, or if the document is itself a copy.
const FEW_COPIES: usize = 2;
/// A score by meaning counts this many times as much as one by words, which makes their strong sources about equal.
const MEANING_SCALE: f64 = 3000.0;

impl SearchPlan {
    /// The candidates of each wanted document that has any, once `read` has the result of every task.
    pub fn candidates<E: From<DecodeError>>(
        &self,
        read: impl Fn(TaskInput) -> Result<Vec<u8>, E>,
    ) -> Result<BTreeMap<u32, Candidates>, E> {
        let mut all = self.by_seeds(&read)?;
        self.for_each_ranking(&read, |document, sources| self.add_ranked(document, sources, &mut all))?;
        self.for_each_by_meaning(&read, |document, sources| self.add_by_meaning(document, sources, &mut all))?;
        for input in self.results(SearchStep::Extract, self.part_count) {
            parts::for_each(&read(input)?, |(number, spans): (u32, CharRanges)| {
                all.entry(number).and_modify(|candidates| candidates.excluded = spans);
            })?;
        }
        all.retain(|document, _| self.wanted.binary_search(document).is_ok());
        all.values_mut().for_each(Candidates::join_repeated_sources);
        Ok(all)
    }

    /// The ranked sources of each wanted document, the best first, once `read` has the result of every task.
    pub fn rankings<E: From<DecodeError>>(
        &self,
        read: impl Fn(TaskInput) -> Result<Vec<u8>, E>,
    ) -> Result<BTreeMap<u32, Vec<Ranked>>, E> {
        let mut rankings = BTreeMap::<u32, Vec<Ranked>>::new();
        self.for_each_ranking(&read, |document, sources| {
            let ranked = sources.iter().flat_map(|&(copies, Assessment { score, .. })| {
                let copies = copies.iter().filter(|&&source| self.pairing.pair(document, source).is_some());
                copies.map(move |&source| Ranked { source, score })
            });
            rankings.insert(document, ranked.take(self.top()).collect());
        })?;
        self.for_each_by_meaning(&read, |document, sources| {
            let ranking = rankings.entry(document).or_default();
            let mut scores = BTreeMap::from_iter(ranking.drain(..).map(|ranked| (ranked.source, ranked.score)));
            sources.into_iter().for_each(|NearSource { source, score, .. }| {
                *scores.entry(source).or_default() += MEANING_SCALE * f64::from(score)
            });
            ranking.extend(scores.into_iter().map(|(source, score)| Ranked { source, score }));
            ranking.sort_by(|a, b| b.score.total_cmp(&a.score));
            ranking.truncate(self.top());
        })?;
        Ok(rankings)
    }

    fn by_seeds<E: From<DecodeError>>(
        &self,
        read: &impl Fn(TaskInput) -> Result<Vec<u8>, E>,
    ) -> Result<BTreeMap<u32, Candidates>, E> {
        let mut all = BTreeMap::<u32, SharedSeeds>::new();
        for input in self.results(SearchStep::Weigh, 0) {
            parts::for_each(&read(input)?, |SharedSeeds { document, boilerplate, sources }| {
                let empty = || SharedSeeds { document, boilerplate: CharRanges::default(), sources: Vec::new() };
                let shared = all.entry(document).or_insert_with(empty);
                shared.boilerplate.add(&boilerplate);
                shared.sources.extend(sources);
            })?;
        }
        let candidates = |(document, mut shared): (u32, SharedSeeds)| {
            let role = self.pairing.roles[document as usize];
            shared.keep_best(self.thresholds, self.allowance.weak_sources(role));
            let sources = shared.sources.into_iter().map(|it| CandidatePair {
                source: it.source,
                // A score is the detector's own, so it is given the duplicates too.
                is_duplicate: it.is_duplicate && self.goal == Goal::Findings,
                is_whole: it.is_whole,
                matched: Some(it.matched),
            });
            let boilerplate = Boilerplate::new(shared.boilerplate, role);
            (document, Candidates { sources: sources.collect(), boilerplate, excluded: CharRanges::default() })
        };
        Ok(all.into_iter().map(candidates).collect())
    }

    fn add_ranked(&self, document: u32, sources: &[(&[u32], Assessment)], all: &mut BTreeMap<u32, Candidates>) {
        let role = self.pairing.roles[document as usize];
        let mut weak_sources = RANKED_WEAK_SOURCES.min(self.allowance.weak_sources(role));
        for (copies, Assessment { verdict, matched, .. }) in sources {
            let is_own = |span| all.get(&document).is_none_or(|known| !known.boilerplate.accounts_for(span));
            let is_proposed = match verdict {
                Verdict::Duplicate => false,
                Verdict::Strong => matched.iter().any(is_own),
                Verdict::Weak if weak_sources == 0 => false,
                Verdict::Weak => {
                    weak_sources -= 1;
                    role.chars + self.pairing.roles[copies[0] as usize].chars <= CHEAP_PAIR_CHARS
                }
            };
            let most = if role.is_copy || *verdict == Verdict::Weak { FEW_COPIES } else { usize::MAX };
            let pairs = copies.iter().filter_map(|&source| self.pairing.pair(document, source));
            for (aligned, source) in pairs.take(if is_proposed { most } else { 0 }) {
                let matched = match (aligned == document, verdict) {
                    (true, _) => Some(matched.clone()),
                    // The matched text is known only on the other side.
                    (false, Verdict::Strong) => None,
                    (false, _) => Some(CharRanges::default()),
                };
                all.entry(aligned).or_default().sources.push(CandidatePair {
                    source,
                    matched,
                    ..CandidatePair::default()
                });
            }
        }
    }

    fn add_by_meaning(&self, document: u32, sources: Vec<NearSource>, all: &mut BTreeMap<u32, Candidates>) {
        let affordable = self.allowance.weak_sources(self.pairing.roles[document as usize]);
        let candidates = meaning::score::candidates(sources, affordable);
        for (aligned, source) in candidates.filter_map(|source| self.pairing.pair(document, source)) {
            all.entry(aligned).or_default().sources.push(CandidatePair { source, ..CandidatePair::default() });
        }
    }

    /// Hands each document to `take`, with the sources that are near it in meaning and their scores, the best first.
    fn for_each_by_meaning<E: From<DecodeError>>(
        &self,
        read: &impl Fn(TaskInput) -> Result<Vec<u8>, E>,
        mut take: impl FnMut(u32, Vec<NearSource>),
    ) -> Result<(), E> {
        for cells in Vec::from_iter(self.results(SearchStep::Compare, 0)).chunks(self.cell_count) {
            let mut documents = BTreeMap::<u32, BTreeMap<u32, Vec<_>>>::new();
            for &input in cells {
                parts::for_each(&read(input)?, |(document, position, neighbours): Neighbourhood| {
                    documents.entry(document).or_default().entry(position).or_default().extend(neighbours);
                })?;
            }
            documents.into_iter().for_each(|(document, windows)| take(document, meaning::score::score(windows)));
        }
        Ok(())
    }

    /// Hands each ranked document to `take`, with the copies and the assessment of each source, the best first.
    fn for_each_ranking<E: From<DecodeError>>(
        &self,
        read: &impl Fn(TaskInput) -> Result<Vec<u8>, E>,
        mut take: impl FnMut(u32, &[(&[u32], Assessment)]),
    ) -> Result<(), E> {
        let blocks = self.document_blocks.len();
        for block in 0..blocks {
            let mut total = Partial::default();
            for input in self.results(SearchStep::Rank, 0).skip(block).step_by(blocks) {
                parts::for_each(&read(input)?, |partial| total.merge(partial))?;
            }
            let mut copies = BTreeMap::<_, Vec<u32>>::new();
            total.sources.iter().for_each(|&(text, number)| copies.entry(text).or_default().push(number));
            for (&document, evidence) in &total.documents {
                let sources = evidence.assess().into_iter();
                take(document, &Vec::from_iter(sources.filter_map(|(text, it)| Some((&copies.get(&text)?[..], it)))));
            }
        }
        Ok(())
    }
}
