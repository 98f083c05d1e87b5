//! The features that say whether a finished alignment is a case of reuse.

use std::ops::Range;

use super::echoes::Echo;
use super::evidence::Evidence;
use super::index::Index;
use super::pair::{CONTENT, Match};
use super::sums::{Sums, share, shares, widen};
use super::survey::cues;
use super::table::{Question, Table};
use super::terms::{BIGRAM, Bag, COUPLE, LAYERS, QUAD, STEM, Terms};

pub(super) fn table(evidence: &Evidence, candidates: &[Match], bag: &mut Bag) -> Table {
    let Evidence { pair, echoes, reuse, .. } = evidence;
    let (susp, src) = (&pair.susp, &pair.src);
    let susp_index = Index::new(susp, pair.term_count);
    let by_unit = |unit: usize| {
        let (echo, words) = (&echoes[unit], susp.around(unit, 0).len() as f32);
        let (near, anywhere) = (echo.in_window, echo.in_source);
        [1.0, reuse[unit], near[STEM], anywhere[STEM], anywhere[BIGRAM], echo.returned].map(|value| value * words)
    };
    let sums: Sums<6> = (0..echoes.len()).map(by_unit).collect();
    let mean = |[words, parts @ ..]: [f32; 6]| shares(parts, [words; 5]);
    let without = |all: Range<usize>, part: Range<usize>| {
        let (all, part) = (sums.over(all), sums.over(part));
        mean(std::array::from_fn(|k| all[k] - part[k]))
    };
    let mut table = Table::new(Question::Verdict, None);
    for found in candidates {
        let units = susp.units_of(&found.susp);
        let (susp_weights, src_weights) = (susp.weights(found.susp.clone()), src.weights(found.src.clone()));
        let shared = bag.shared(&susp.terms[found.susp.clone()], &src.terms[found.src.clone()]);
        let (taken, given) = (shares(shared, susp_weights), shares(shared, src_weights));
        let letters = [susp.letters(found.susp.clone()), src.letters(found.src.clone())];
        table.put("size.letters", [letters[0], letters[1], letters[1] / letters[0], units.len() as f32]);
        table.put("stems.shared", [shared[STEM], taken[STEM], given[STEM]]);
        table.put("phrases.shared", [shared[BIGRAM], taken[BIGRAM], given[BIGRAM], shared[COUPLE], taken[COUPLE]]);
        table.put("exact.shared", [shared[QUAD], taken[QUAD], given[QUAD]]);
        table.put(
            "exact.longest",
            [echoes[units.clone()].iter().map(|echo| echo.longest_copy).max().unwrap_or(0) as f32],
        );
        let exclusive = exclusive_weights(evidence, &susp_index, found);
        table.put("stems.exclusive", [exclusive[STEM], share(exclusive[STEM], susp_weights[STEM])]);
        table.put("phrases.exclusive", [exclusive[BIGRAM], share(exclusive[BIGRAM], susp_weights[BIGRAM])]);
        table.put("stems.unshared", [unshared_content(evidence, found), susp_weights[STEM] / found.susp.len() as f32]);
        table.put("order.diagonal", shares([diagonal_weight(evidence, found); 2], [susp_weights[STEM], shared[STEM]]));
        // Text that merely shares the subject is as much like the passage's neighbours as like the passage.
        for (text, words, other, counterpart) in
            [(src, &found.src, susp, &found.susp), (susp, &found.susp, src, &found.src)]
        {
            let around = widen(words.clone(), words.len(), text.len());
            let [before, after] = [around.start..words.start, words.end..around.end]
                .map(|words| bag.shared(&other.terms[counterpart.clone()], &text.terms[words]));
            let ratio = |layer: usize| share(before[layer].max(after[layer]), shared[layer]);
            table.put("context.neighbours", [ratio(STEM), ratio(BIGRAM)]);
        }

        let inside = mean(sums.over(units.clone()));
        let (elsewhere, nearby) =
            (without(0..echoes.len(), units.clone()), without(widen(units.clone(), 4, echoes.len()), units.clone()));
        let probabilities = reuse[units.clone()].iter().copied();
        table.put(
            "context.reuse",
            [inside[0], probabilities.clone().fold(0.0, f32::max), probabilities.fold(1.0, f32::min)],
        );
        table.put("stems.units", [inside[1], inside[2], inside[4]]);
        table.put("context.elsewhere", [elsewhere[0], elsewhere[2], elsewhere[3], inside[2] - elsewhere[2]]);
        table.put("context.nearby", [nearby[0], nearby[2], nearby[3], inside[2] - nearby[2]]);

        let echoes = &echoes[units];
        let src_units = src.units_of(&found.src);
        let votes: f32 = echoes.iter().map(|echo| echo.lead.votes).sum();
        let here =
            echoes.iter().filter(|echo| src_units.contains(&echo.lead.src_unit)).map(|echo| echo.lead.votes).sum();
        let rivals = echoes.iter().map(|echo| echo.lead.rival_votes).sum();
        let strongest = echoes.iter().map(|echo| echo.lead.votes).fold(0.0, f32::max);
        table.put("phrases.votes", [votes, share(here, votes), share(rivals, votes), share(strongest, votes)]);
        let average = |value: fn(&Echo) -> f32| echoes.iter().map(value).sum::<f32>() / echoes.len() as f32;
        table.put("order.words", [average(|echo| echo.in_order[0]), average(|echo| echo.in_order[1])]);
        table.put("context.mutual", [average(|echo| echo.lead.mutual)]);
        let steps = echoes.windows(2).map(|two| two[1].lead.src_unit as isize - two[0].lead.src_unit as isize);
        let onward =
            [1..=2, 1..=isize::MAX].map(|range| steps.clone().filter(|step| range.contains(step)).count() as f32);
        table.put("order.onward", shares(onward, [steps.len() as f32; 2]));
        for (text, words) in [(susp, &found.susp), (src, &found.src)] {
            let (start, finish) = (cues(text, words.start), cues(text, words.end));
            table.put(
                "layout.borders",
                [start[0].min(finish[0]), start[1].min(finish[1]).min(2.0), start[3] + finish[3]],
            );
        }
        table.end_row(pair.bytes(found));
    }
    table
}

/// Per layer, the weight of the shared terms, each times the shares of its occurrences that lie in the two passages.
///
/// Texts on one topic share words that occur all over them; reuse shares words that occur nowhere else.
fn exclusive_weights(evidence: &Evidence, susp_index: &Index, found: &Match) -> [f32; LAYERS] {
    let within = |places: &[u32], words: &Range<usize>| {
        let [start, end] =
            [words.start, words.end].map(|word| places.partition_point(|&place| (place as usize) < word));
        share((end - start) as f32, places.len() as f32)
    };
    std::array::from_fn(|layer| {
        let weight = |word: &Terms| {
            let term = word.numbers[layer];
            word.weights[layer]
                * within(susp_index.places(term), &found.susp)
                * within(evidence.src_index.places(term), &found.src)
        };
        evidence.pair.susp.terms[found.susp.clone()].iter().map(weight).sum()
    })
}

/// The weight of the stems that the source passage has at about the same relative place.
fn diagonal_weight(evidence: &Evidence, found: &Match) -> f32 {
    let reach = 5 + found.src.len() / 10;
    let on_diagonal = |(step, word): &(usize, &Terms)| {
        let expected = found.src.start + step * found.src.len() / found.susp.len();
        let places = evidence.src_index.places(word.numbers[STEM]);
        let next = places.get(places.partition_point(|&place| place as usize + reach < expected));
        next.is_some_and(|&place| place as usize <= expected + reach)
    };
    let words = evidence.pair.susp.terms[found.susp.clone()].iter().enumerate();
    words.filter(on_diagonal).map(|(_, word)| word.weights[STEM]).sum()
}

/// The share of the passage's capitalised content words, mostly names, that the source lacks.
fn unshared_content(evidence: &Evidence, found: &Match) -> f32 {
    let susp = &evidence.pair.susp;
    let names = found.susp.clone().filter(|&at| susp.words[at].capital && susp.terms[at].weights[STEM] >= CONTENT);
    let lacking = names.clone().filter(|&at| !evidence.src_index.holds(susp.terms[at].numbers[STEM]));
    lacking.count() as f32 / (names.count() + 1) as f32
}
