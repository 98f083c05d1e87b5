//! The features that say whether a suspicious unit is reused.

use std::ops::Range;

use super::echoes::{Echo, locate};
use super::index::Index;
use super::pair::{Match, Pair};
use super::sums::{Sums, share, shares, widen};
use super::table::{Question, Table};
use super::terms::{BIGRAM, Bag, COUPLE, QUAD, STEM};

pub(super) fn table(pair: &Pair, index: &Index, echoes: &[Echo], bag: &mut Bag) -> Table {
    let (susp, src) = (&pair.susp, &pair.src);
    let units = echoes.len();
    let specific = specific_weights(pair, index);
    let evidence = |unit: usize| {
        let (echo, weight) = (&echoes[unit], susp.weights(susp.around(unit, 0))[STEM]);
        let (near, anywhere) = (echo.in_window, echo.in_source);
        let rare = share(specific[unit], weight);
        [1.0, near[STEM], anywhere[STEM], anywhere[BIGRAM], anywhere[COUPLE], rare].map(|share| share * weight)
    };
    let sums: Sums<6> = (0..units).map(evidence).collect();
    let mean = |units: Range<usize>| {
        let [weight, parts @ ..] = sums.over(units);
        shares(parts, [weight; 5])
    };
    let background = mean(0..units);
    let excess = |means: [f32; 5]| std::array::from_fn::<_, 5, _>(|k| means[k] - background[k]);
    let mut table = Table::new(Question::Reuse, None);
    let mut block = Block::new(pair, echoes, 0, bag);
    for (unit, echo) in echoes.iter().enumerate() {
        if unit == block.units.end {
            block = Block::new(pair, echoes, unit, bag);
        }
        let words = susp.around(unit, 0);
        let weight = susp.weights(words.clone())[STEM];
        table.put("size.unit", [words.len() as f32, weight, src.around(echo.lead.src_unit, 0).len() as f32]);
        table.put("stems.shared", [echo.in_unit[STEM], echo.in_window[STEM], echo.in_source[STEM], echo.returned]);
        table.put("stems.weight", [echo.in_unit[STEM] * weight, specific[unit], share(specific[unit], weight)]);
        table.put("phrases.votes", [echo.lead.votes, share(echo.lead.rival_votes, echo.lead.votes)]);
        table.put("phrases.near", [echo.in_unit[BIGRAM], echo.in_window[BIGRAM], echo.in_window[COUPLE]]);
        table.put("phrases.anywhere", [echo.in_source[BIGRAM], echo.in_source[COUPLE]]);
        table.put("exact.copy", [echo.in_window[QUAD], echo.longest_copy as f32, echo.copied]);
        table.put("order.words", echo.in_order);
        let [before, after] = echo.lead.support;
        table.put("context.support", [before.min(after), before.max(after), echo.lead.mutual]);
        table.put("context.block", block.likeness);
        table.put("context.in_block", [block.src.contains(&src.around(echo.lead.src_unit, 0).start).into()]);
        table.put("context.excess_block", excess(mean(block.units.clone())));
        table.put("context.background", background);
        table.put("context.excess", excess(mean(unit..unit + 1)));
        table.put("context.excess_1", excess(mean(widen(unit..unit + 1, 1, units))));
        table.put("context.excess_3", excess(mean(widen(unit..unit + 1, 3, units))));
        table.put("context.before", mean(unit.saturating_sub(3)..unit));
        table.put("context.after", mean(unit + 1..unit + 4));
        for (step, cut) in [(-1, words.start), (1, words.end)] {
            let neighbour = |steps: isize| unit.checked_add_signed(steps * step).and_then(|unit| echoes.get(unit));
            let (next, beyond) = (neighbour(1).copied().unwrap_or_default(), neighbour(2).copied().unwrap_or_default());
            let jump = |other: Echo| other.lead.src_unit.abs_diff(echo.lead.src_unit).min(20) as f32;
            bag.fill(&src.terms[src.around(next.lead.src_unit, 2)], STEM..BIGRAM);
            let followed = susp.terms[words.clone()].iter().filter(|word| bag.holds(word.numbers[STEM]));
            let followed = followed.map(|word| word.weights[STEM]).sum();
            table.put("context.next", [next.in_window[STEM], next.lead.votes, jump(next), share(followed, weight)]);
            table.put("context.beyond", [beyond.in_window[STEM], beyond.lead.votes, jump(beyond)]);
            table.put("layout.break", [f32::from(susp.gap(cut).line_breaks / 2)]);
        }
        table.end_row(pair.bytes(&Match { susp: words, src: src.around(echo.lead.src_unit, 0) }));
    }
    table
}

/// A paragraph, or a part of a long one, compared as a whole: a thorough paraphrase leaves too little in any one unit.
struct Block {
    units: Range<usize>,
    /// In words, the stretch that it points to.
    src: Range<usize>,
    likeness: [f32; 8],
}

impl Block {
    const MOST_UNITS: usize = 10;

    fn new(pair: &Pair, echoes: &[Echo], first: usize, bag: &mut Bag) -> Self {
        let (susp, src) = (&pair.susp, &pair.src);
        let ends_paragraph = |&unit: &usize| susp.gap(susp.around(unit, 0).end).line_breaks > 1;
        let last = (first..first + Self::MOST_UNITS).find(ends_paragraph);
        let units = first..last.map_or(first + Self::MOST_UNITS / 2, |last| last + 1);
        let found = locate(pair, echoes, units.clone(), |_| 1.0);
        let shared = bag.shared(&susp.terms[found.susp.clone()], &src.terms[found.src.clone()]);
        let taken = shares(shared, susp.weights(found.susp.clone()));
        let given = share(shared[STEM], src.weights(found.src.clone())[STEM]);
        let leads = echoes[units.clone()].iter().map(|echo| echo.lead);
        let agreeing = leads.clone().filter(|lead| src.units_of(&found.src).contains(&lead.src_unit));
        let votes = agreeing.map(|lead| lead.votes).sum();
        let dominance = share(votes, leads.map(|lead| lead.rival_votes).sum::<f32>() + 1.0);
        let [words, ended] = [found.susp.len() as f32, last.is_some().into()];
        let likeness = [taken[STEM], taken[BIGRAM], taken[COUPLE], given, votes / words, dominance, words, ended];
        Self { units, src: found.src, likeness }
    }
}

/// By unit, the weight of the stems that the source holds, each less the more often it occurs in far units.
///
/// A passage that was brought in shares words with the source that its surroundings lack.
fn specific_weights(pair: &Pair, index: &Index) -> Vec<f32> {
    const NEAR: usize = 4;
    let susp = &pair.susp;
    let stems = |words: Range<usize>| susp.terms[words].iter().map(|word| word.numbers[STEM] as usize);
    let mut far = vec![0u32; pair.term_count];
    stems(0..susp.len()).for_each(|stem| far[stem] += 1);
    let mut near = 0..0;
    let weight = |unit: usize| {
        let next = susp.around(unit, NEAR);
        stems(near.end..next.end).for_each(|stem| far[stem] -= 1);
        stems(near.start..next.start).for_each(|stem| far[stem] += 1);
        near = next;
        let shared = susp.terms[susp.around(unit, 0)].iter().filter(|word| index.holds(word.numbers[STEM]));
        shared.map(|word| word.weights[STEM] / (1 + far[word.numbers[STEM] as usize]) as f32).sum()
    };
    (0..susp.unit_count()).map(weight).collect()
}
