//! What is known of each suspicious sentence, from which the later steps take their features.

use std::ops::Range;

use super::best_sources::{BestSource, best_sources};
use super::index::Index;
use super::near_copies::NearCopies;
use super::overlaps::{BestParagraph, Scratch, SentenceOverlap, best_paragraphs, sentence_overlap};
use super::pair::{Pair, PerKind};
use super::ranges::{Sums, mean, share, shares, widen};
use crate::text::densest_stretch;
use crate::text::words::Match;

/// A sentence is examined if one within [`EXAMINED_RADIUS`] of it has this many votes, or is part of a near-copy.
const PROMISING_VOTES: f32 = 2.2;
const EXAMINED_RADIUS: usize = 2;

pub(super) struct Evidence<'a> {
    pub pair: &'a Pair<'a>,
    pub src_index: Index,
    pub copies: NearCopies,
    /// One entry for each suspicious sentence.
    pub sentences: Vec<SentenceEvidence>,
    /// One entry for each suspicious paragraph.
    pub paragraphs: Vec<BestParagraph>,
    /// For each sentence, the weight of its terms that the source holds anywhere.
    in_source: Sums<3>,
}

#[derive(Clone, Copy, Default)]
pub(super) struct SentenceEvidence {
    pub best: BestSource,
    /// Most sentences share too little with the source to be examined, and keep zeros in the fields below.
    pub examined: bool,
    pub overlap: SentenceOverlap,
    /// The probability that the sentence is reused, once the first forest has given it.
    pub reuse: f32,
}

impl<'a> Evidence<'a> {
    pub fn gather(pair: &'a Pair<'a>, scratch: &mut Scratch) -> Self {
        let susp = &pair.susp;
        let copies = NearCopies::find(susp, &pair.src, &mut scratch.grams);
        let src_index = Index::new(&pair.src.terms, pair.term_count);
        let (best, shortlists) = best_sources(pair, &src_index);
        let mut sentences: Vec<_> =
            best.into_iter().map(|best| SentenceEvidence { best, ..Default::default() }).collect();
        for sentence in 0..sentences.len() {
            if sentences[sentence].best.votes >= PROMISING_VOTES
                || !copies.touching(&susp.sentences.get(sentence)).is_empty()
            {
                let near = widen(sentence..sentence + 1, EXAMINED_RADIUS, sentences.len());
                sentences[near].iter_mut().for_each(|evidence| evidence.examined = true);
            }
        }
        for (sentence, evidence) in sentences.iter_mut().enumerate().filter(|(_, evidence)| evidence.examined) {
            evidence.overlap = sentence_overlap(pair, &copies, sentence, &mut evidence.best, scratch);
        }
        let is_examined =
            |paragraph| sentences[susp.paragraphs.get(paragraph)].iter().any(|evidence| evidence.examined);
        let paragraphs = best_paragraphs(pair, &shortlists, is_examined, &mut scratch.bag);
        let held = |sentence| {
            susp.terms[susp.sentences.get(sentence)].iter().fold([0.0; _], |sums: PerKind, word| {
                std::array::from_fn(|kind| {
                    sums[kind] + word.weights[kind] * f32::from(src_index.holds(word.numbers[kind]))
                })
            })
        };
        let in_source = (0..sentences.len()).map(held).collect();
        Self { pair, src_index, copies, sentences, paragraphs, in_source }
    }

    /// The shares of these sentences' weight that the source holds anywhere.
    pub fn in_source(&self, sentences: Range<usize>) -> PerKind {
        self.in_source_without(sentences, 0..0)
    }

    /// The same, for the sentences of `all` that are not in `part`.
    pub fn in_source_without(&self, all: Range<usize>, part: Range<usize>) -> PerKind {
        let susp = &self.pair.susp;
        let less = |all: PerKind, part: PerKind| std::array::from_fn(|kind| all[kind] - part[kind]);
        let weights = |sentences: &Range<usize>| susp.weights(susp.sentences.items(sentences.clone()));
        let whole = less(weights(&all), weights(&part));
        shares(less(self.in_source.over(all), self.in_source.over(part)), whole)
    }

    /// The mean of some value over these sentences.
    pub fn mean(&self, sentences: Range<usize>, value: impl Fn(&SentenceEvidence) -> f32) -> f32 {
        mean(self.sentences[sentences].iter().map(value))
    }

    /// The share of these sentences' votes that go to sentences with some of these source words.
    pub fn votes_for(&self, sentences: Range<usize>, src_words: &Range<usize>) -> f32 {
        let targets = self.pair.src.sentences.covering(src_words);
        let all = self.sentences[sentences].iter().map(|sentence| sentence.best);
        let inside = all.clone().filter(|best| targets.contains(&best.sentence));
        share(inside.map(|best| best.votes).sum(), all.map(|best| best.votes).sum())
    }

    /// Matches a run of suspicious sentences with the stretch of the source that most of them point to.
    pub fn locate(&self, run: Range<usize>) -> Match {
        let susp = self.pair.susp.sentences.items(run.clone());
        let target = |sentence: &SentenceEvidence| {
            let weight = sentence.reuse * (sentence.best.votes + 10.0 * sentence.overlap.copied);
            (self.pair.src.sentences.get(sentence.best.sentence), weight)
        };
        let mut targets: Vec<_> = self.sentences[run].iter().map(target).collect();
        targets.sort_by_key(|(words, _)| words.start);
        let (words, weights): (Vec<_>, Vec<f32>) = targets.into_iter().unzip();
        // Each source word has a price, so that a stray vote cannot stretch a long passage.
        let price = 0.25 * weights.iter().sum::<f32>() / susp.len() as f32;
        let best = densest_stretch(&weights, |at| {
            price * words[at].start.saturating_sub(words[at.saturating_sub(1)].end) as f32
        });
        Match { susp, src: words[best.start].start..words[best.end - 1].end }
    }
}
