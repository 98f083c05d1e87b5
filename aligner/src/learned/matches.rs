//! The first forest: is a match reuse, or chance?

use std::ops::Range;

use super::bag::Bag;
use super::chains::{Link, chains, start_cost};
use super::evidence::{Evidence, EvidenceFeatures, Match};
use super::features::features;
use super::meaning::{Meaning, Similarities, with_proposals};
use super::nearest::{NearestLists, Resemblance};
use super::pair::{Overlap, WeightedPair};
use super::prepared::WordShapes;
use super::ranges::{PrefixSums, between, overlap, ratio, share, widen};
use super::scorer::{ModelStage, Scorer, probability, score_each};
use crate::text::Region;

/// A match is supported by at most this many others on either side, within this many suspicious words.
const SUPPORTERS: usize = 40;
const SUPPORT_REACH: usize = 300;
/// A match with a lower score than this mostly comes by chance.
const CHANCE_SCORE: f32 = 12.0;
/// A match is taken for chance unseen if its score and those near it fall this many nats short of the search space.
const HOPELESS: f32 = 9.5;

/// The matches of a pair, in the order of the suspicious text, in which they do not overlap.
pub(super) struct Matches<'a> {
    pub pair: &'a WeightedPair<'a>,
    pub similarities: Option<&'a Similarities<'a>>,
    /// The nearest sentences and the nearest paragraphs by their words.
    sentences: NearestLists<'a>,
    blocks: NearestLists<'a>,
    pub all: Vec<Match>,
    pub background: Background,
    /// For each match, its score, its probable size, and 1 if it is weak.
    sums: PrefixSums<3>,
}

features! {
    /// What the two texts share as wholes, which shows how much their length, subject and genre give by chance.
    struct Background {
        /// The logarithm of the number of pairs of words.
        search_space: f32,
        /// The share of the words whose trigram recurs, in the less repetitive text. It is high in formulaic genres.
        repetition: f32,
        /// The share of the matches that follow the one before them closely in the source, weighed by their scores.
        in_order: f32,
        full_stops_per_word: f32,
        /// The longest run's surprise, and the share of the linked weight that is names and that occurs nowhere else. Two
        /// writers on one subject share its names, while a text that draws on the other also has its rare words.
        best_run: f32,
        names: f32,
        unique: f32,
        /// The share of the score that comes from vectors, which is high between two languages.
        meaning_share: f32,
    }
}

features! {
    /// The matches outside a region.
    struct Elsewhere {
        in_source: Overlap,
        score_per_word: f32,
        weak_matches_per_word: f32,
        probable_size_per_word: f32,
        /// The region's score as a share of the pair's.
        own_share: f32,
    }
}

features! {
    /// The scores of the other matches around a region.
    struct Support {
        /// They lie within 25 words in the suspicious text and 50 in the source, on the weaker side and the stronger.
        close: [f32; 2] = Rising,
        /// They lie within 120 words and 250.
        near: f32 = Rising,
        /// They lie within 60 suspicious words, and anywhere in the source.
        beside: f32,
        /// They go straight on in the source, whatever lies between in the suspicious text.
        continuing: f32 = Rising,
        /// They match the same source words.
        repeating: f32,
    }
}

features! {
    /// How much a region's sentences and paragraphs stand out from the others, in each text.
    struct Likeness {
        sentences: [Resemblance; 2],
        paragraphs: [Resemblance; 2],
        /// The words of the shorter of the two paragraphs for each of the longer.
        paragraph_lengths: f32,
        meaning: Meaning,
    }
}

features! {
    struct MatchFeatures {
        evidence: EvidenceFeatures,
        shapes: WordShapes,
        support: Support,
        likeness: Likeness,
        /// The Dice coefficients of the whole sentences, and of windows of 25 more words on either side.
        sentences: Overlap = Rising,
        window: Overlap = Rising,
        /// The share of its whole sentences that it spans, in the text where that is more, and in the other.
        fills_sentences: [f32; 2] = Rising,
        /// The shares of the suspicious window that the source holds anywhere, and by how much more than of the rest.
        window_in_source: Overlap,
        excess: Overlap = Rising,
        elsewhere: Elsewhere,
        background: Background,
    }
}

impl<'a> Matches<'a> {
    pub fn find(pair: &'a WeightedPair, similarities: Option<&'a Similarities>) -> Self {
        let mut all = Vec::new();
        for chain in chains(pair) {
            let chain_score = chain.iter().map(|link| link.gain).sum::<f32>() - start_cost(pair);
            let of_links = |links: &[Link]| Match {
                evidence: Evidence::of_links(pair, links, chain_score),
                links: links.to_vec(),
            };
            all.extend(pieces(&chain).into_iter().map(of_links));
        }
        if let Some(similarities) = similarities {
            all = with_proposals(similarities, all);
        }
        let sentences = NearestLists::by_words(pair, [&pair.susp.sentences, &pair.src.sentences]);
        let blocks = NearestLists::by_words(pair, [&pair.susp.blocks, &pair.src.blocks]);
        Self { pair, similarities, sentences, blocks, background: background(pair, &all), sums: sums(&all), all }
    }

    /// Gives each match its probability.
    pub fn judge(&mut self, bag: &mut Bag, scorer: &mut dyn Scorer) {
        let described = self.all.iter().enumerate().map(|(at, found)| (at, self.support(&found.evidence.region)));
        let least = self.pair.search_space - HOPELESS;
        let promising =
            Vec::from_iter(described.filter(|(at, support)| self.all[*at].evidence.sums.score + support.near >= least));
        let scores = score_each(ModelStage::Match, &promising, scorer, |&(at, support), table| {
            let evidence = &self.all[at].evidence;
            table.push(&self.describe(evidence, support, bag), &[self.pair.bytes(&evidence.region)]);
        });
        for ((at, _), score) in promising.into_iter().zip(scores) {
            let evidence = &mut self.all[at].evidence;
            evidence.set_probability(if evidence.is_certain(self.pair) { 1.0 } else { probability(score) });
            scorer.observe(ModelStage::Match, self.pair.bytes(&evidence.region), evidence.peaks.probability);
        }
        self.sums = sums(&self.all);
    }

    fn describe(&self, evidence: &Evidence, support: Support, bag: &mut Bag) -> MatchFeatures {
        let (pair @ WeightedPair { susp, src, .. }, region) = (self.pair, &evidence.region);
        let sentences = Region { susp: susp.whole_sentences(&region.susp), src: src.whole_sentences(&region.src) };
        let window = Region { susp: widen(&region.susp, 25, susp.len()), src: widen(&region.src, 25, src.len()) };
        let fills = [ratio(region.susp.len(), sentences.susp.len()), ratio(region.src.len(), sentences.src.len())];
        let (window_in_source, elsewhere) = (susp.in_source(&window.susp, &(0..0)), self.elsewhere(&region.susp));
        MatchFeatures {
            evidence: evidence.features(pair, region),
            shapes: susp.word_shapes(&region.susp),
            support,
            likeness: self.likeness(region),
            sentences: bag.dice(pair, &sentences),
            window: bag.dice(pair, &window),
            fills_sentences: [fills[0].max(fills[1]), fills[0].min(fills[1])],
            window_in_source,
            excess: window_in_source.less(elsewhere.in_source),
            elsewhere,
            background: self.background,
        }
    }

    pub fn likeness(&self, region: &Region) -> Likeness {
        let WeightedPair { susp, src, .. } = self.pair;
        let [a, b] = [(susp, &region.susp), (src, &region.src)]
            .map(|(text, words)| text.blocks.items(text.blocks.covering(words)).len());
        Likeness {
            sentences: self.sentences.resemblances(region),
            paragraphs: self.blocks.resemblances(region),
            paragraph_lengths: ratio(a.min(b), a.max(b)),
            meaning: self.similarities.map(|similarities| similarities.meaning(region)).unwrap_or_default(),
        }
    }

    /// The lists of nearest sentences by words and, if there are any, by vectors.
    pub fn sentence_lists(&self) -> impl Iterator<Item = &NearestLists<'_>> {
        std::iter::once(&self.sentences).chain(self.similarities.map(|similarities| &similarities.lists))
    }

    pub fn evidence(&self) -> impl Iterator<Item = &Evidence> {
        self.all.iter().map(|found| &found.evidence)
    }

    /// The evidence of the matches that lie in a region in both texts, as that of the whole region.
    pub fn evidence_in(&self, region: &Region) -> Evidence {
        let touching = self.all[self.touching(&region.susp)].iter().map(|found| &found.evidence);
        let own = touching.filter(|found| overlap(&found.region.src, &region.src) > 0);
        let mut evidence = own.cloned().reduce(|all, next| all.joined(&next)).unwrap_or_default();
        evidence.sums.size = evidence.sums.size.max(1.0);
        Evidence { region: region.clone(), src_ends: [region.src.start, region.src.end - 1], ..evidence }
    }

    /// The numbers of the matches that hold some of these suspicious words.
    pub fn touching(&self, words: &Range<usize>) -> Range<usize> {
        let start = self.all.partition_point(|found| found.evidence.region.susp.end <= words.start);
        start..start + self.all[start..].partition_point(|found| found.evidence.region.susp.start < words.end)
    }

    pub fn elsewhere(&self, words: &Range<usize>) -> Elsewhere {
        let susp = &self.pair.susp;
        let (all, own) = (self.sums.over(0..self.all.len()), self.sums.over(self.touching(words)));
        // The added words keep a short rest from looking dense.
        let [score_per_word, probable_size_per_word, weak_matches_per_word] =
            std::array::from_fn(|k| (all[k] - own[k]) / (susp.len() - words.len() + 50) as f32);
        Elsewhere {
            in_source: susp.in_source(&(0..susp.len()), words),
            score_per_word,
            weak_matches_per_word,
            probable_size_per_word,
            own_share: share(own[0], all[0]),
        }
    }

    pub fn support(&self, region: &Region) -> Support {
        let (own, mut support) = (self.touching(&region.susp), Support::default());
        let (around, reached) =
            (widen(&own, SUPPORTERS, usize::MAX), self.touching(&widen(&region.susp, SUPPORT_REACH, usize::MAX)));
        for (side, others) in
            [around.start.max(reached.start)..own.start, own.end..around.end.min(reached.end)].into_iter().enumerate()
        {
            for Evidence { region: other, sums, .. } in self.all[others].iter().map(|found| &found.evidence) {
                let (susp_gap, src_gap) =
                    (between(&region.susp, &other.susp).len(), between(&region.src, &other.src).len());
                let step =
                    if side == 0 { [other.src.end, region.src.start] } else { [region.src.end, other.src.start] };
                let continues = step[0].abs_diff(step[1]) <= 4;
                let score = sums.score;
                support.close[side] += score * f32::from(susp_gap <= 25 && src_gap <= 50);
                support.near += score * f32::from(susp_gap <= 120 && src_gap <= 250);
                support.beside += score * f32::from(susp_gap <= 60);
                support.continuing += score * f32::from(continues);
                support.repeating += score * f32::from(src_gap == 0 && !continues);
            }
        }
        support.close.sort_by(f32::total_cmp);
        support
    }
}

/// Cuts a chain at each wide step into or out of a verbatim run. A chain often runs on from a quotation by chance, and it
/// is for the forests to say whether the pieces belong together.
fn pieces(chain: &[Link]) -> Vec<&[Link]> {
    const WIDE_STEP: u32 = 4;
    const QUOTATION_RUN: u16 = 6;
    let is_cut = |&at: &usize| {
        let (from, to) = (chain[at - 1], chain[at]);
        let starts_run =
            || chain.get(at + usize::from(QUOTATION_RUN) - 1).is_some_and(|link| link.run >= QUOTATION_RUN);
        let is_wide = (to.susp - from.susp).max(to.src.abs_diff(from.src)) >= WIDE_STEP;
        is_wide && !(from.is_copied && to.is_copied) && (from.run >= QUOTATION_RUN || starts_run())
    };
    let cuts = Vec::from_iter([0].into_iter().chain((1..chain.len()).filter(is_cut)).chain([chain.len()]));
    cuts.array_windows().map(|&[start, end]| &chain[start..end]).collect()
}

fn sums(matches: &[Match]) -> PrefixSums<3> {
    let sums = matches.iter().map(|found| &found.evidence.sums);
    sums.map(|sums| [sums.score, sums.probable_size, f32::from(sums.score < CHANCE_SCORE)]).collect()
}

fn background(pair @ WeightedPair { susp, src, .. }: &WeightedPair, matches: &[Match]) -> Background {
    let (mut in_order, mut all) = (0.0, 10.0);
    for [first, second] in matches.array_windows().map(|[first, second]| [&first.evidence, &second.evidence]) {
        let weight = first.sums.score.min(second.sums.score).min(2.0 * CHANCE_SCORE);
        in_order += weight * f32::from(second.src_ends[0].wrapping_sub(first.src_ends[1]) <= 80);
        all += weight;
    }
    let total = |part: fn(&Evidence) -> f32| matches.iter().map(|found| part(&found.evidence)).sum::<f32>();
    let weight = total(|evidence| evidence.sums.weight) + 3.0;
    Background {
        best_run: matches.iter().map(|found| found.evidence.peaks.run_surprise).fold(0.0, f32::max),
        meaning_share: share(total(|evidence| evidence.sums.meaning), total(|evidence| evidence.sums.score)),
        names: total(|evidence| evidence.sums.name_weight) / weight,
        unique: total(|evidence| evidence.sums.unique_weight) / weight,
        search_space: pair.search_space,
        repetition: susp.repetition.min(src.repetition),
        in_order: in_order / all,
        full_stops_per_word: susp.style.full_stops_per_word.max(src.style.full_stops_per_word),
    }
}
