//! The features that say whether a suspicious unit is reused.

use std::ops::Range;

use super::echoes::Echo;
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
    for (unit, echo) in echoes.iter().enumerate() {
        let words = susp.around(unit, 0);
        let weight = susp.weights(words.clone())[STEM];
        table.put("size.unit", [words.len() as f32, weight, src.around(echo.src_unit, 0).len() as f32]);
        table.put("stems.shared", [echo.in_unit[STEM], echo.in_window[STEM], echo.in_source[STEM], echo.returned]);
        table.put("stems.weight", [echo.in_unit[STEM] * weight, specific[unit], share(specific[unit], weight)]);
        table.put("phrases.votes", [echo.votes, share(echo.rival_votes, echo.votes)]);
        table.put("phrases.near", [echo.in_unit[BIGRAM], echo.in_window[BIGRAM], echo.in_window[COUPLE]]);
        table.put("phrases.anywhere", [echo.in_source[BIGRAM], echo.in_source[COUPLE]]);
        table.put("exact.copy", [echo.in_window[QUAD], echo.longest_copy as f32, echo.copied]);
        table.put("context.background", background);
        table.put("context.excess", excess(mean(unit..unit + 1)));
        table.put("context.excess_1", excess(mean(widen(unit..unit + 1, 1, units))));
        table.put("context.excess_3", excess(mean(widen(unit..unit + 1, 3, units))));
        table.put("context.before", mean(unit.saturating_sub(3)..unit));
        table.put("context.after", mean(unit + 1..unit + 4));
        for (step, cut) in [(-1, words.start), (1, words.end)] {
            let neighbour = |steps: isize| unit.checked_add_signed(steps * step).and_then(|unit| echoes.get(unit));
            let (next, beyond) = (neighbour(1).copied().unwrap_or_default(), neighbour(2).copied().unwrap_or_default());
            let jump = |other: Echo| other.src_unit.abs_diff(echo.src_unit).min(20) as f32;
            bag.fill(&src.terms[src.around(next.src_unit, 2)], STEM..BIGRAM);
            let followed = susp.terms[words.clone()].iter().filter(|word| bag.holds(word.numbers[STEM]));
            let followed = followed.map(|word| word.weights[STEM]).sum();
            table.put("context.next", [next.in_window[STEM], next.votes, jump(next), share(followed, weight)]);
            table.put("context.beyond", [beyond.in_window[STEM], beyond.votes, jump(beyond)]);
            table.put("layout.break", [f32::from(susp.gap(cut).line_breaks / 2)]);
        }
        table.end_row(pair.bytes(&Match { susp: words, src: src.around(echo.src_unit, 0) }));
    }
    table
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
        let shared =
            susp.terms[susp.around(unit, 0)].iter().filter(|word| !index.places(word.numbers[STEM]).is_empty());
        shared.map(|word| word.weights[STEM] / (1 + far[word.numbers[STEM] as usize]) as f32).sum()
    };
    (0..susp.unit_count()).map(weight).collect()
}
