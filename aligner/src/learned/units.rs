//! Groups words into units: sentences, with very short ones joined and very long ones cut.
//!
//! A single line break ends no unit, so hard-wrapped and unwrapped text have nearly the same units.

use std::ops::Range;

use crate::text::letters::Stop;
use crate::text::words::Word;

const FEWEST_WORDS: usize = 4;
/// At most 64, so that a machine word has a bit for each.
const MOST_WORDS: usize = 44;

/// The first word of each unit, and then the number of words.
pub(super) fn unit_starts(words: &[Word]) -> Vec<usize> {
    let mut starts = Vec::new();
    let mut start = 0;
    for at in 1..=words.len() {
        let ends_paragraph = words.get(at).is_none_or(|word| word.gap.line_breaks > 1);
        if ends_paragraph || (at - start >= FEWEST_WORDS && starts_sentence(&words[at])) {
            cut_long(words, start..at, &mut starts);
            start = at;
        }
    }
    starts.push(words.len());
    starts
}

fn starts_sentence(word: &Word) -> bool {
    word.gap.stop == Stop::Sentence && (!word.gap.glued || word.capital)
}

/// Cuts at the firmest gap in each stretch that is too long.
fn cut_long(words: &[Word], mut rest: Range<usize>, starts: &mut Vec<usize>) {
    starts.push(rest.start);
    while rest.len() > MOST_WORDS {
        let firmness = |&at: &usize| {
            let Word { gap, capital, .. } = words[at];
            (gap.stop >= Stop::Clause && !gap.glued, capital && gap.line_breaks > 0, gap.stop)
        };
        let places = rest.start + MOST_WORDS / 4..rest.start + MOST_WORDS * 3 / 4;
        rest.start = places.max_by_key(firmness).expect("the range is not empty");
        starts.push(rest.start);
    }
}
