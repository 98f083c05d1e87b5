//! Do two groups of matches belong to one passage? The likeliest two are joined until none is left. One forest joins
//! matches, and another merges passages after their verdicts.

use std::collections::{BTreeMap, BinaryHeap};
use std::ops::Range;

use super::evidence::Evidence;
use super::features::features;
use super::matches::{Background, Elsewhere, Matches};
use super::pair::{Overlap, WeightedPair, WeightedText};
use super::prepared::{SPLICE_REACH, Style};
use super::ranges::{between, overlap, ratio, share, step, widen};
use super::scorer::{FeatureTable, ModelStage, Scorer, TextSide};

/// Two groups are joined from these log odds.
const JOINED: f32 = 0.0;
/// A join may pass over this many groups that point elsewhere, which are then dropped.
const MOST_PASSED: usize = 3;
/// The most words between two groups of one passage, in the suspicious text and in the source.
const WIDEST_GAPS: [usize; 2] = [200, 2000];

/// Matches that are taken for one passage.
#[derive(Clone)]
pub(super) struct Group {
    pub evidence: Evidence,
    /// The log odds of its least likely join.
    pub weakest_join: f32,
}

impl Group {
    pub fn new(evidence: Evidence) -> Self {
        Self { evidence, weakest_join: 10.0 }
    }
}

features! {
    struct JoinFeatures {
        weaker: GroupSummary,
        stronger: GroupSummary,
        susp_gap: GapFeatures,
        src_gap: GapFeatures,
        /// The source words from the first group's last link to the second's first, which is negative if they are swapped.
        src_step: f32,
        /// The share of the shorter source passage that the other one holds too.
        src_overlap: f32,
        /// By how many words the source's step differs from the suspicious gap.
        drift: f32 = Falling,
        /// Once joined: the source's words for each suspicious word, and the shares of each side that matches span.
        length_ratio: f32,
        susp_spanned: f32 = Rising,
        src_spanned: f32,
        /// The shares of the suspicious gap, and of the whole, that the source holds anywhere.
        gap_in_source: Overlap,
        in_source: Overlap,
        /// The margins of the sentences in the two gaps, and in the two groups, with the joined passage in the other text.
        gap_margins: [f32; 2] = Rising,
        group_margins: [f32; 2],
        /// Whether the best matches of the two are pieces of one chain.
        is_one_chain: bool = Rising,
        /// The probable size of the groups that are passed over.
        passed: f32 = Falling,
        /// The scores of the matches around both.
        close_support: f32,
        near_support: f32,
        elsewhere: Elsewhere,
        background: Background,
    }
}

features! {
    struct GroupSummary {
        words: usize,
        score: f32,
        probability: f32,
        linked: f32,
        copied: f32,
        length_ratio: f32,
        steps_back: f32,
    }
}

features! {
    /// What lies between two groups in one text.
    struct GapFeatures {
        words: usize = Falling,
        /// The words as a share of both groups'.
        of_both: f32 = Falling,
        sentence_borders: usize = Falling,
        paragraph_borders: usize = Falling,
        /// The words of the sentences that lie wholly in the gap.
        whole_sentences: usize = Falling,
        splices: usize = Falling,
        /// The words from the gap's ends to the nearest sentence borders, which is 0 between two whole passages.
        to_sentence_borders: usize,
        /// The share of the gap's weight that the joined passage holds in the other text, and the weight that it lacks.
        explained: f32 = Rising,
        unexplained: f32 = Falling,
        /// The words outward from both groups to the farther of the two splices around them.
        to_splices: usize = Falling,
        /// The paragraph borders inside the two groups.
        paragraphs_inside: usize,
        style: Style,
    }
}

/// Groups some matches or passages, which are in the order of the suspicious text, as the groups are.
pub(super) fn groups(
    matches: &Matches,
    chosen: impl Iterator<Item = Evidence>,
    stage: ModelStage,
    scorer: &mut dyn Scorer,
) -> Vec<Group> {
    let groups = chosen.map(|evidence| (evidence.region.susp.start, Group::new(evidence))).collect();
    let mut joiner = Joiner { matches, stage, scorer, groups, queue: BinaryHeap::new() };
    Vec::from_iter(joiner.groups.keys().copied()).into_iter().for_each(|start| joiner.propose(start, false));
    while let Some((score, [first, second])) = joiner.queue.pop() {
        let is_current =
            |(start, end)| joiner.groups.get(&start).is_some_and(|group| group.evidence.region.susp.end == end);
        if is_current(first) && is_current(second) {
            let mut taken = joiner.groups.extract_if(first.0..=second.0, |_, _| true).map(|(_, group)| group);
            let (earlier, later) = taken.next().zip(taken.last()).expect("both are current");
            let weakest_join = f32::from_bits(score).min(earlier.weakest_join).min(later.weakest_join);
            joiner.groups.insert(first.0, Group { evidence: earlier.evidence.joined(&later.evidence), weakest_join });
            joiner.propose(first.0, true);
        }
    }
    joiner.groups.into_values().collect()
}

struct Joiner<'a> {
    matches: &'a Matches<'a>,
    stage: ModelStage,
    scorer: &'a mut dyn Scorer,
    /// The groups by their first suspicious words.
    groups: BTreeMap<usize, Group>,
    /// Proposed joins: by how much the score exceeds [`JOINED`], as bits, and the two groups' first and last words.
    queue: BinaryHeap<(u32, [(usize, usize); 2])>,
}

impl Joiner<'_> {
    /// Scores the joins of one group with those after it, and perhaps with those before it.
    fn propose(&mut self, start: usize, also_before: bool) {
        let before = self.groups.range(..start).rev().take(if also_before { MOST_PASSED + 1 } else { 0 });
        let mut near: Vec<&Evidence> = before.map(|(_, group)| &group.evidence).collect();
        near.reverse();
        let own = near.len();
        near.extend(self.groups.range(start..).take(MOST_PASSED + 2).map(|(_, group)| &group.evidence));
        let (mut table, mut couples) = (FeatureTable::new(self.stage, None), Vec::new());
        for other in (0..near.len()).filter(|&other| other != own) {
            let [first, passed @ .., second] = &near[own.min(other)..=own.max(other)] else { continue };
            // A merge drops no passage that is more confident than those that it merges.
            let least = first.peaks.probability.min(second.peaks.probability);
            if self.stage == ModelStage::Merge && passed.iter().any(|group| group.peaks.probability > least) {
                continue;
            }
            let passed: f32 = passed.iter().map(|group| group.sums.probable_size).sum();
            let (a, b) = (&first.region, &second.region);
            if between(&a.susp, &b.susp).len() <= WIDEST_GAPS[0]
                && between(&a.src, &b.src).len() <= WIDEST_GAPS[1]
                && passed < first.sums.probable_size.min(second.sums.probable_size) + 3.0
            {
                table.push(
                    &describe(self.matches, first, second, passed),
                    &[a, b].map(|one| self.matches.pair.bytes(one)),
                );
                couples.push([a, b].map(|region| (region.susp.start, region.susp.end)));
            }
        }
        let scores = self.scorer.scores(&table).into_iter().zip(couples).filter(|(score, _)| *score > JOINED);
        // Positive numbers are ordered as their bits are.
        self.queue.extend(scores.map(|(score, couple)| ((score - JOINED).to_bits(), couple)));
    }
}

fn describe(matches: &Matches, first: &Evidence, second: &Evidence, passed: f32) -> JoinFeatures {
    let pair @ WeightedPair { susp, src, .. } = matches.pair;
    let (a, b, joined) = (&first.region, &second.region, first.joined(second));
    let whole = &joined.region;
    let mut pieces = [first, second].map(|evidence| piece(pair, evidence));
    pieces.sort_by(|a, b| a.score.total_cmp(&b.score));
    let holds = |places: &[u32], words: &Range<usize>| {
        let next = places.partition_point(|&place| (place as usize) < words.start);
        places.get(next).is_some_and(|&place| (place as usize) < words.end)
    };
    let (susp_side, src_side) = (widen(&whole.susp, 10, susp.len()), widen(&whole.src, 10, src.len()));
    let in_src = |stem| pair.is_in_source(stem) && holds(src.index.places(stem), &src_side);
    let susp_gap = gap(susp, [&a.susp, &b.susp], in_src);
    let src_gap = gap(src, [&a.src, &b.src], |stem| holds(pair.susp_places(stem), &susp_side));
    let (src_step, support) = (step(first.src_ends[1] + 1, second.src_ends[0]), matches.support(whole));
    let margin = |side: TextSide, words: &Range<usize>| {
        let [_, counterpart] = side.own_first([&whole.susp, &whole.src]);
        matches.sentence_lists().map(|lists| lists.resemblance(side, words, counterpart).margin).sum::<f32>()
    };
    // Only the inner end of a long group is read, which keeps the time linear.
    let inner_ends = [
        a.susp.start.max(a.susp.end.saturating_sub(100))..a.susp.end,
        b.susp.start..b.susp.end.min(b.susp.start + 100),
    ];
    let mut group_margins = inner_ends.map(|words| margin(TextSide::Susp, &words));
    group_margins.sort_by(f32::total_cmp);
    JoinFeatures {
        gap_margins: [
            margin(TextSide::Susp, &between(&a.susp, &b.susp)),
            margin(TextSide::Src, &between(&a.src, &b.src)),
        ],
        group_margins,
        weaker: pieces[0],
        stronger: pieces[1],
        susp_gap,
        src_gap,
        src_step,
        src_overlap: ratio(overlap(&a.src, &b.src), a.src.len().min(b.src.len())),
        drift: (src_step - susp_gap.words as f32).abs(),
        length_ratio: ratio(whole.src.len(), whole.susp.len()),
        susp_spanned: joined.sums.susp_words / whole.susp.len() as f32,
        src_spanned: joined.sums.src_words / whole.src.len() as f32,
        gap_in_source: susp.in_source(&between(&a.susp, &b.susp), &(0..0)),
        in_source: susp.in_source(&whole.susp, &(0..0)),
        is_one_chain: first.peaks.chain_score > 0.0 && first.peaks.chain_score == second.peaks.chain_score,
        passed,
        close_support: support.close[1],
        near_support: support.near,
        elsewhere: matches.elsewhere(&whole.susp),
        background: matches.background,
    }
}

fn piece(pair: &WeightedPair, evidence: &Evidence) -> GroupSummary {
    let features = evidence.features(pair, &evidence.region);
    GroupSummary {
        words: evidence.region.susp.len(),
        score: features.score,
        probability: features.probability,
        linked: features.susp_linked,
        copied: features.copied,
        length_ratio: features.length_ratio,
        steps_back: features.steps_back,
    }
}

fn gap(text: &WeightedText, [a, b]: [&Range<usize>; 2], is_explained: impl Fn(u32) -> bool) -> GapFeatures {
    /// Only this many words of a wide gap are read.
    const READ: usize = 120;
    let words = between(a, b);
    let paragraphs = |words: &Range<usize>| text.paragraph_of(words.end - 1) - text.paragraph_of(words.start);
    let read = words.start..words.end.min(words.start + READ);
    let explained = text.terms[read.clone()].iter().filter(|word| is_explained(word.stem)).map(|word| word.weight);
    let explained = share(explained.sum::<f32>() + 0.5, text.weight(&read) + 1.0);
    let mut gap = GapFeatures {
        words: words.len(),
        of_both: ratio(words.len(), a.len() + b.len()),
        explained,
        unexplained: (1.0 - explained) * text.weight(&words),
        to_splices: text
            .splice_reach(&(a.start.min(b.start)..a.end.max(b.end)))
            .map(|words| words.unwrap_or(SPLICE_REACH))
            .into_iter()
            .fold(0, usize::max),
        paragraphs_inside: paragraphs(a) + paragraphs(b),
        style: text.style,
        ..GapFeatures::default()
    };
    if overlap(a, b) == 0 {
        let (before, after) = (text.sentences.of(words.start - 1), text.sentences.of(words.end));
        let (first_border, last_border) = (text.sentences.get(before).end, text.sentences.get(after).start);
        gap.sentence_borders = after - before;
        gap.paragraph_borders = paragraphs(&(words.start - 1..words.end + 1));
        gap.whole_sentences = last_border.saturating_sub(first_border);
        gap.splices = (read.start..=read.end).filter(|&cut| text.is_splice(cut)).count();
        gap.to_sentence_borders = (first_border - words.start) + (words.end - last_border);
    }
    gap
}
