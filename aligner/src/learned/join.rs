//! Joins alignments that are parts of one passage, whose writer left something out or put something in.

use std::ops::Range;

use super::pair::{CONTENT, Match, Pair};
use super::sums::{hull, share};
use super::terms::{BIGRAM, Bag, STEM};

/// As shares of the two parts' length: the widest gap in the source, and in the suspicious text.
const OMISSION: f32 = 1.2;
const INSERTION: f32 = 0.5;
/// So narrow a gap in the suspicious text may hold anything.
const TRIFLE: f32 = 0.1;
/// A wider one must share this much of its content words with the source passage.
const ON_SUBJECT: f32 = 0.2;

/// `alignments` are in the order of the suspicious text.
pub(super) fn join(pair: &Pair, alignments: Vec<Match>, bag: &mut Bag) -> Vec<Match> {
    let mut joined: Vec<Match> = Vec::new();
    let mut previous = None;
    for found in alignments {
        match (joined.last_mut(), previous.replace(found.clone())) {
            (Some(last), Some(previous)) if continues(pair, &previous, &found, bag) => {
                *last = Match { susp: hull(&last.susp, &found.susp), src: hull(&last.src, &found.src) };
            }
            _ => joined.push(found),
        }
    }
    joined
}

fn continues(pair: &Pair, first: &Match, second: &Match, bag: &mut Bag) -> bool {
    let gap = |one: &Range<usize>, next: &Range<usize>| {
        next.start.saturating_sub(one.end) as f32 / (one.len() + next.len()) as f32
    };
    let (inserted, omitted) = (gap(&first.susp, &second.susp), gap(&first.src, &second.src));
    // A repetition goes over the same source words again.
    let onward = second.src.start.midpoint(second.src.end) > first.src.end;
    if !onward || inserted / INSERTION + omitted / OMISSION > 1.0 {
        return false;
    }
    bag.fill(&pair.src.terms[hull(&first.src, &second.src)], STEM..BIGRAM);
    let content =
        pair.susp.terms[first.susp.end..second.susp.start].iter().filter(|word| word.weights[STEM] >= CONTENT);
    let held = content.clone().filter(|word| bag.holds(word.numbers[STEM]));
    inserted <= TRIFLE || share(held.count() as f32, content.count() as f32) >= ON_SUBJECT
}
