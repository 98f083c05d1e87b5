//! Follows the suspicious text through the source, word by word.
//!
//! A beam search finds the best division of the suspicious text into honest stretches and chains, so chains never
//! overlap. A shared word earns its surprise, less the cost of the step to it in the source. All scores are in nats.

use super::borders::cut_cost;
use super::chain::{RepeatedWord, WordChain};
use super::kinds::{Costs, KINDS, ReuseKind};
use super::texts::{NumberedTexts, PHRASE};

/// What the very next word earns at least, so that a copy of the most repetitive text still counts.
const LEAST_NEXT: f32 = 0.5;
/// What a step back in the source costs beyond one forward.
const BACKWARD: f32 = 0.5;
/// How much the cost of a cut counts at a chain's start and end.
const CUT_WEIGHT: f32 = 2.0;
/// A nearby word may be this many words off.
const REACH: usize = 20;
/// The places in the source at which a chain may start, or land, from one word.
const MOST_SEEDS: usize = 4;
/// The hypotheses kept in each kind.
const BEAM: usize = 6;

/// A chain that has not ended yet.
#[derive(Clone, Copy)]
struct Hypothesis {
    /// The score of the whole text so far, in double precision because it only grows.
    score: f64,
    start: usize,
    /// An index into [`WordChainSearch::links`].
    last_link: Option<usize>,
}

/// The best explanation of the text up to a word, with no chain left open.
#[derive(Clone, Copy)]
struct Settled {
    score: f64,
    /// The chain that ends at that word.
    closed: Option<(ReuseKind, Hypothesis)>,
}

struct WordChainSearch<'a> {
    texts: &'a NumberedTexts<'a>,
    /// Each link comes with the index of the link before it in its chain.
    links: Vec<(RepeatedWord, Option<usize>)>,
}

/// The hypotheses of one kind.
struct Beam {
    costs: Costs,
    /// The best one that has no link yet.
    unlinked: Hypothesis,
    linked: Vec<Hypothesis>,
}

pub(super) fn chains(texts: &NumberedTexts) -> Vec<WordChain> {
    let mut search = WordChainSearch { texts, links: Vec::new() };
    let unlinked = Hypothesis { score: f64::NEG_INFINITY, start: 0, last_link: None };
    let mut beams = KINDS.map(|costs| Beam { costs, unlinked, linked: Vec::new() });
    let mut settled = vec![Settled { score: 0.0, closed: None }];
    let mut moves = Vec::new();
    for word in 0..texts.susp.len() {
        let [before, after] = [word, word + 1].map(|cut| f64::from(CUT_WEIGHT * cut_cost(&texts.susp, cut)));
        let step = WordContext::new(texts, word);
        let mut best = Settled { score: settled[word].score, closed: None };
        for beam in &mut beams {
            if texts.susp.words[word].gap.has_blank_line() {
                let open = beam.linked.iter_mut().chain([&mut beam.unlinked]);
                open.for_each(|hypothesis| hypothesis.score -= f64::from(beam.costs.paragraph));
            }
            let score = settled[word].score - before - f64::from(beam.costs.open);
            if score > beam.unlinked.score {
                beam.unlinked = Hypothesis { score, start: word, last_link: None };
            }
            search.advance(beam, &step, &mut moves);
            if let Some(&leader) = beam.linked.first().filter(|leader| leader.score - after > best.score) {
                best = Settled { score: leader.score - after, closed: Some((beam.costs.kind, leader)) };
            }
        }
        settled.push(best);
    }
    search.backtrack(&settled)
}

/// What all kinds need to know of one suspicious word.
struct WordContext<'a> {
    word: usize,
    /// The places where a chain may start or land. There are none if the source lacks the word.
    seeds: &'a [usize],
    /// The logarithm of how many places each seed stands for. Without it, no chain starts in repetitive text.
    repeats: f32,
    surprise: [f32; 2],
    affinity: f32,
}

impl<'a> WordContext<'a> {
    fn new(texts: &'a NumberedTexts, word: usize) -> Self {
        let (places, length) = texts.phrase_places(word);
        let seeds = &places[..places.len().min(MOST_SEEDS)];
        if seeds.is_empty() {
            return Self { word, seeds, repeats: 0.0, surprise: [0.0; 2], affinity: 0.0 };
        }
        let repeats = if length == PHRASE { libm::logf(places.len() as f32 / seeds.len() as f32) } else { 0.0 };
        Self { word, seeds, repeats, surprise: texts.surprise(word), affinity: texts.affinity(word) }
    }
}

/// A hypothesis after one more word, its place in the source, and the gain if that word made a link there.
type Move = (Hypothesis, usize, Option<f32>);

impl WordChainSearch<'_> {
    fn advance(&mut self, beam: &mut Beam, step: &WordContext, moves: &mut Vec<Move>) {
        let costs = &beam.costs;
        let miss = costs.miss[usize::from(self.texts.is_content(self.texts.susp.stems[step.word]))];
        let miss = miss - costs.affinity * step.affinity;
        let gaining = |from: Hypothesis, gain: f32| Hypothesis { score: from.score + f64::from(gain), ..from };
        for &from in &beam.linked {
            let last = self.links[from.last_link.expect("the beam holds linked hypotheses")].0;
            moves.push((gaining(from, -miss), last.src, None));
            moves.extend(self.follow(last, step, costs).map(|(src, gain)| (gaining(from, gain), src, Some(gain))));
        }
        let anywhere = libm::logf(self.texts.src.len() as f32);
        let jumper = beam.linked.first().map(|&leader| gaining(leader, -costs.jump));
        let from = jumper.filter(|jumper| jumper.score > beam.unlinked.score).unwrap_or(beam.unlinked);
        let gain = step.surprise[0] - anywhere + step.repeats;
        moves.extend(step.seeds.iter().map(|&src| (gaining(from, gain), src, Some(gain))));
        beam.unlinked = gaining(beam.unlinked, -miss);

        // A hypothesis this far behind is hardly better than a fresh start at its next link.
        moves.retain(|(hypothesis, ..)| hypothesis.score > beam.unlinked.score - f64::from(anywhere) / 2.0);
        moves.sort_by(|a, b| b.0.score.total_cmp(&a.0.score));
        beam.linked.clear();
        let mut places = [usize::MAX; BEAM];
        for (mut hypothesis, src, gain) in moves.drain(..) {
            if beam.linked.len() < BEAM && !places.contains(&src) {
                if let Some(gain) = gain {
                    self.links.push((RepeatedWord { susp: step.word, src, gain }, hypothesis.last_link));
                    hypothesis.last_link = Some(self.links.len() - 1);
                }
                places[beam.linked.len()] = src;
                beam.linked.push(hypothesis);
            }
        }
    }

    /// The word's nearest occurrence to where the chain should be by now, and the gain of linking them.
    fn follow(&self, last: RepeatedWord, step: &WordContext, costs: &Costs) -> Option<(usize, f32)> {
        if step.seeds.is_empty() {
            return None;
        }
        let (src, stem) = (&self.texts.src.stems, self.texts.susp.stems[step.word]);
        let expected = last.src + (step.word - last.susp).min(REACH);
        if step.word == last.susp + 1 && src.get(expected) == Some(&stem) {
            return Some((expected, (step.surprise[1] - costs.next).max(LEAST_NEXT)));
        }
        let nearby = last.src.saturating_sub(REACH)..src.len().min(expected + REACH);
        let occurrences = nearby.filter(|&place| src[place] == stem && place != last.src);
        let place = occurrences.min_by_key(|&place| place.abs_diff(expected))?;
        let drift = libm::logf(1.0 + place.abs_diff(expected) as f32) + if place < last.src { BACKWARD } else { 0.0 };
        Some((place, step.surprise[0] - costs.near - drift))
    }

    fn backtrack(&self, settled: &[Settled]) -> Vec<WordChain> {
        let mut chains = Vec::new();
        let mut end = settled.len() - 1;
        while end > 0 {
            let Some((kind, hypothesis)) = settled[end].closed else {
                end -= 1;
                continue;
            };
            let indexes = std::iter::successors(hypothesis.last_link, |&index| self.links[index].1);
            let mut links: Vec<RepeatedWord> = indexes.map(|index| self.links[index].0).collect();
            links.reverse();
            let evidence = (settled[end].score - settled[hypothesis.start].score) as f32;
            chains.push(WordChain { kind, susp: hypothesis.start..end, evidence, links });
            end = hypothesis.start;
        }
        chains.reverse();
        chains
    }
}
