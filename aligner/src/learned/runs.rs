//! Joins reused units into runs, each of which should be one passage.

use std::ops::Range;

use super::evidence::Evidence;
use super::pair::{Match, Text};
use super::sums::{share, shares, widen};
use super::table::{Judge, Question, Table};
use super::terms::{BIGRAM, Bag, STEM};
use crate::text::letters::Stop;

/// A unit is followed up from this probability of reuse. It is low because the verdict comes later.
pub(super) const SUSPECT: f32 = 0.15;
/// In log odds. A passage reported in pieces costs more than two neighbours reported as one.
const LINKED: f32 = -0.8;
/// In units, the widest gap that a link can bridge.
const WIDEST_GAP: usize = 8;
/// So many suspect units on either side speak for a link or against it.
const WITNESSES: usize = 3;
/// In words, how much text on either side shows what a passage stands out from.
const SURROUNDINGS: usize = 150;

/// Ranges of suspicious units, in order.
pub(super) fn runs(evidence: &Evidence, bag: &mut Bag, judge: &mut dyn Judge) -> Vec<Range<usize>> {
    let suspects: Vec<usize> = (0..evidence.reuse.len()).filter(|&unit| evidence.reuse[unit] >= SUSPECT).collect();
    let mut table = Table::new(Question::Link, None);
    let mut runs = Vec::new();
    let groups = suspects.chunk_by(|left, right| right - left <= WIDEST_GAP + 1);
    for group in groups.clone() {
        for at in 1..group.len() {
            let (left, right) = (&group[at.saturating_sub(WITNESSES)..at], &group[at..group.len().min(at + WITNESSES)]);
            describe_link(evidence, left, right, bag, &mut table);
        }
    }
    let mut links = judge.scores(&table).into_iter();
    for group in groups {
        runs.push(group[0]..group[0] + 1);
        for (&unit, odds) in group[1..].iter().zip(&mut links) {
            match runs.last_mut() {
                Some(run) if odds > LINKED => run.end = unit + 1,
                _ => runs.push(unit..unit + 1),
            }
        }
    }
    runs
}

fn describe_link(evidence: &Evidence, left: &[usize], right: &[usize], bag: &mut Bag, table: &mut Table) {
    let Evidence { pair, echoes, reuse, .. } = evidence;
    let (susp, src) = (&pair.susp, &pair.src);
    let (last, first) = (left[left.len() - 1], right[0]);
    let (from, to) = (echoes[last].lead.src_unit, echoes[first].lead.src_unit);
    let gap = susp.words_of(last + 1..first);
    let src_step = src.around(to, 0).start as f32 - src.around(from, 0).end as f32;
    table.put("size.gap", [(first - last - 1) as f32, gap.len() as f32]);
    table.put("context.gap", [share(reuse[last + 1..first].iter().sum(), (first - last - 1) as f32)]);
    table.put("order.step", [to as f32 - from as f32, src_step, (src_step - gap.len() as f32).abs()]);
    table.put("layout.susp", breaks(susp, last..first));
    table.put("layout.src", breaks(src, from.min(to)..from.max(to).min(from.min(to) + 20)));
    let jumps = left.iter().flat_map(|&a| right.iter().map(move |&b| (a, b)));
    let jumps = jumps.map(|(a, b)| {
        (
            echoes[a].lead.src_unit.abs_diff(echoes[b].lead.src_unit) as f32,
            echoes[a].lead.votes.min(echoes[b].lead.votes),
        )
    });
    let nearest = jumps.clone().map(|(jump, _)| jump).fold(f32::MAX, f32::min);
    let close = jumps.clone().filter(|&(jump, _)| jump <= 4.0).map(|(_, votes)| votes).sum();
    table.put("order.witnesses", [nearest, share(close, jumps.map(|(_, votes)| votes).sum())]);
    let bridged = [last, first]
        .map(|unit| (echoes[unit].longest_copy as f32 * echoes[unit].copied) / susp.around(unit, 0).len() as f32);
    table.put(
        "exact.bridge",
        [bridged[0].min(bridged[1]), f32::from(echoes[last].longest_copy == echoes[first].longest_copy)],
    );
    let sides = [left, right].map(|units| evidence.locate(units[0]..units[units.len() - 1] + 1));
    table.put("order.sides", [sides[1].src.start as f32 - sides[0].src.end as f32]);
    for (units, unit, own, other) in [(left, last, &sides[0], &sides[1]), (right, first, &sides[1], &sides[0])] {
        let mean =
            |value: &dyn Fn(usize) -> f32| units.iter().map(|&unit| value(unit)).sum::<f32>() / units.len() as f32;
        let echo = &echoes[unit];
        table.put(
            "size.side",
            [units.len() as f32, own.susp.len() as f32, share(own.src.len() as f32, own.susp.len() as f32)],
        );
        table.put("context.reuse", [reuse[unit], mean(&|unit| reuse[unit])]);
        table.put("stems.side", [echo.in_window[STEM], echo.returned, mean(&|unit| echoes[unit].in_window[STEM])]);
        table.put(
            "phrases.side",
            [
                echo.lead.votes,
                share(echo.lead.rival_votes, echo.lead.votes),
                mean(&|unit| echoes[unit].in_window[BIGRAM]),
            ],
        );
        let region = widen(other.src.clone(), 50, src.len());
        let words = susp.around(unit, 0);
        let shared = shares(bag.shared(&susp.terms[words.clone()], &src.terms[region]), susp.weights(words));
        table.put("stems.crossed", [shared[STEM], shared[STEM] - echo.in_window[STEM]]);
        table.put("phrases.crossed", [shared[BIGRAM] - echo.in_window[BIGRAM]]);
    }
    let shared = bag.shared(&susp.terms[sides[0].susp.clone()], &susp.terms[sides[1].susp.clone()])[STEM];
    let lighter = susp.weights(sides[0].susp.clone())[STEM].min(susp.weights(sides[1].susp.clone())[STEM]);
    table.put("cohesion.sides", [share(shared, lighter)]);
    // What lies between two parts of one passage is on their subject, not on that of the text around them.
    let whole = sides[0].susp.start..sides[1].susp.end;
    let around = widen(whole.clone(), SURROUNDINGS, susp.len());
    let mut found_in = |text: &Text, words: Range<usize>| {
        let shared = bag.shared(&susp.terms[gap.clone()], &text.terms[words]);
        share(shared[STEM], susp.weights(gap.clone())[STEM])
    };
    let [before, left, right, after] =
        [around.start..whole.start, whole.start..gap.start, gap.end..whole.end, whole.end..around.end]
            .map(|words| found_in(susp, words));
    table.put("cohesion.gap", [left + right, before.max(after)]);
    let near = sides.each_ref().map(|side| found_in(src, widen(side.src.clone(), SURROUNDINGS, src.len())));
    table.put("stems.gap", [near[0].max(near[1])]);
    let in_source = |words: Range<usize>| {
        let held = susp.terms[words.clone()].iter().filter(|word| evidence.src_index.holds(word.numbers[STEM]));
        share(held.map(|word| word.weights[STEM]).sum(), susp.weights(words)[STEM])
    };
    let outside = [around.start..whole.start, whole.end..around.end].map(in_source);
    table.put("context.topic", [in_source(gap), outside[0].min(outside[1]), outside[0].max(outside[1])]);
    table.end_row(pair.bytes(&Match { susp: susp.words_of(last..first + 1), src: src.around(to, 0) }));
}

/// The blank lines, and the line breaks that end a sentence, between the first of these units and the one after them.
fn breaks(text: &Text, units: Range<usize>) -> [f32; 3] {
    let gaps = units.map(|unit| text.gap(text.around(unit, 0).end));
    let blank = gaps.clone().filter(|gap| gap.line_breaks > 1).count();
    let single = gaps.filter(|gap| gap.line_breaks == 1 && gap.stop == Stop::Sentence).count();
    [blank as f32, single as f32, text.line_trust]
}
