//! Three forests move a group's borders to where the reuse starts and ends: in the suspicious text, in the source, and once
//! more where these were unsure. Each scores all the places that one border could take.

mod axis;
mod places;
mod profile;

use self::axis::BorderAxis;
use self::places::{GroupFeatures, Places};
use self::profile::Profiler;
use super::evidence::{Evidence, EvidenceFeatures};
use super::join::Group;
use super::matches::{Likeness, Matches};
use super::ranges::overlap;
use super::scorer::{End, FeatureTable, ModelStage, Scorer, TextSide};
use super::verdict::Candidate;

pub(super) use places::BorderFeatures;

const PASSES: [(ModelStage, TextSide); 4] = [
    (ModelStage::SuspBorder, TextSide::Susp),
    (ModelStage::SrcBorder, TextSide::Src),
    (ModelStage::DoubtfulBorder, TextSide::Susp),
    (ModelStage::DoubtfulBorder, TextSide::Src),
];
/// Borders of this probability are not placed a second time, nor are those of a group without a promising match.
const CERTAIN: f32 = 0.8;
const PROMISING: f32 = 0.35;
/// A group is an exact copy if this share of the words of each side are linked and spelt the same.
const EXACT: f32 = 0.96;
/// A verbatim run stands for its group if the group has at most so many other links, and the run four times as many.
const STRAY_LINKS: usize = 3;
/// A border moves outward by this many words at most, except in the source of a summary, which is many times as long.
const REACH: usize = 120;
const SUMMARY_REACH: usize = 2500;

pub(super) fn place(matches: &Matches, groups: Vec<Group>, scorer: &mut dyn Scorer) -> Vec<Candidate> {
    if groups.is_empty() {
        return Vec::new();
    }
    let (mut profiler, last_stage) = (Profiler::new(matches), scorer.last_stage());
    let mut candidate = |mut group: Group| {
        if let Some(copy) = exact_core(matches, &group.evidence) {
            group.evidence = copy;
        }
        let region = group.evidence.region.clone();
        let mut candidate =
            Candidate { region, margin: 0.0, weakest_join: group.weakest_join, border_certainty: [0.0; 2] };
        for (stage, side) in PASSES.into_iter().filter(|&(stage, _)| stage <= last_stage) {
            let [_, placed] = side.own_first([&candidate.region.susp, &candidate.region.src]);
            let [_, linked] = side.own_first([&group.evidence.region.susp, &group.evidence.region.src]);
            // Where the other side has dropped some of the matches, this side may have to drop them too.
            let is_cut_back = 4 * overlap(placed, linked) < 3 * linked.len();
            let is_doubtful = (is_cut_back || candidate.border_certainty[side as usize] < CERTAIN)
                && group.evidence.peaks.probability >= PROMISING;
            if stage != ModelStage::DoubtfulBorder || is_doubtful {
                place_side(&mut profiler, &group, &mut candidate, (stage, side), scorer);
            }
        }
        candidate
    };
    groups.into_iter().map(&mut candidate).collect()
}

/// The evidence of a group's longest verbatim run, if its other links are so few that they are probably chance.
fn exact_core(matches: &Matches, group: &Evidence) -> Option<Evidence> {
    let (run, strays) = (group.peaks.run as usize, (group.sums.links - group.peaks.run) as usize);
    let is_core = strays <= STRAY_LINKS.min(run / 4) && group.sums.meaning == 0.0;
    let mut own = matches.all[matches.touching(&group.region.susp)].iter().filter(|_| is_core);
    let links = own.find_map(|found| {
        let last = found.links.iter().position(|link| usize::from(link.run) == run)?;
        found.links.get((last + 1).checked_sub(run)?..=last).filter(|links| !links.is_empty())
    })?;
    let mut core = Evidence::of_links(matches.pair, links, group.peaks.chain_score);
    core.set_probability(group.peaks.probability);
    // Words that a near-copy holds are no strays, though they are misread.
    (group.sums.copied_letters - core.sums.copied_letters < 5.0).then_some(core)
}

/// Places the two borders that `stage` is about.
fn place_side(
    profiler: &mut Profiler,
    group: &Group,
    candidate: &mut Candidate,
    (stage, side): (ModelStage, TextSide),
    scorer: &mut dyn Scorer,
) {
    let (pair, region) = (profiler.matches.pair, &candidate.region);
    let evidence = group.evidence.features(pair, region);
    let may_be_summary = side == TextSide::Src && !group.evidence.is_exact(EXACT);
    let reach = if may_be_summary { (25 * region.susp.len()).clamp(REACH, SUMMARY_REACH) } else { REACH };
    let Likeness { paragraphs, paragraph_lengths, .. } = profiler.matches.likeness(region);
    let EvidenceFeatures { score, susp_linked: linked, copied, verbatim, steps_back, .. } = evidence;
    let features = GroupFeatures { score, linked, copied, verbatim, steps_back, paragraphs, paragraph_lengths };
    let is_exact_copy = group.evidence.is_exact(EXACT);
    let mut middle = None;
    let [start, end] = [End::Start, End::Finish].map(|end| {
        let axis = BorderAxis::new(pair, region, &group.evidence.region, side, end);
        let len = axis.passage.len();
        let to_splice = axis.inner_first(axis.text.splice_reach(&axis.passage))[1].map_or(0, |words| words + 10);
        let profile = profiler.profile(&axis, axis.room().min(len + reach.max(to_splice)));
        // Neither border may move past the passage's middle word, so that the two cannot cross.
        let fewest = middle.map_or_else(|| *middle.insert(profile.median_step(len)) + 1, |middle| len - middle);
        let places = Places::new(&axis, &profile, fewest.max(len.saturating_sub(SUMMARY_REACH)), is_exact_copy);
        let mut table = FeatureTable::new(stage, Some((side, end)));
        for &steps in &places.steps {
            table.push(&places.describe(steps, features), &[pair.bytes(&axis.region(steps))]);
        }
        let (steps, certainty) = choose(&places.steps, &scorer.scores(&table), 3 + len / 20);
        (axis.cut(steps), certainty)
    });
    let [own, _] = side.own_first([&mut candidate.region.susp, &mut candidate.region.src]);
    *own = start.0..end.0;
    candidate.border_certainty[side as usize] = start.1.min(end.1);
}

/// The best place near the median of the softmax of the scores, since on average the median is the fewest words off.
/// Also gives the probability that the border lies within `tolerance` words of it.
fn choose(places: &[usize], scores: &[f32], tolerance: usize) -> (usize, f32) {
    let top = scores.iter().copied().fold(f32::MIN, f32::max);
    let odds: Vec<f32> = scores.iter().map(|score| libm::expf(score - top)).collect();
    let total: f32 = odds.iter().sum();
    let mut rest = total / 2.0;
    let reached = |odds: &f32| {
        rest -= odds;
        rest <= 0.0
    };
    let median = places[odds.iter().position(reached).unwrap_or(0)];
    let near = |words: usize| places.iter().zip(&odds).filter(move |(place, _)| place.abs_diff(median) <= words);
    let best = near(3).max_by(|a, b| a.1.total_cmp(b.1)).map_or(median, |(&place, _)| place);
    (best, near(tolerance).map(|(_, odds)| odds).sum::<f32>() / total)
}
