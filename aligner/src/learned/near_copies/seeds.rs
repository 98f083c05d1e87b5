//! Finds the shared letter 8-grams that are worth extending, and tiles the suspicious text with their extensions.

use super::extension::LetterAlignment;
use crate::learned::letter_grams::{eight_letters, slot};

const SEED: usize = 8;
/// Looking up every other letter halves the time, and misses only seeds of the least length.
const STRIDE: usize = 2;
/// Trying only this many places of a frequent n-gram keeps the time linear.
const MOST_PLACES: usize = 6;
/// A seed is extended if another lies at most this many letters before it, on nearly the same diagonal.
const SECOND_SEED_REACH: usize = 80;
/// The width of a band of diagonals, and the number of bands whose last seed is remembered.
const BAND: usize = 8;
const BANDS: usize = 1024;
/// An extension with a lower score, about five words, is no evidence of anything.
const LEAST_SCORE: f32 = 24.0;
/// A new extension may take this many letters from the end of the one before it.
const TAKEOVER: usize = 64;

/// The places of each 8-gram of the source, as linked lists in a hash table. A link is a place plus 1, or 0 for none.
struct SeedIndex {
    bits: u32,
    first: Vec<u32>,
    next: Vec<u32>,
}

impl SeedIndex {
    fn new(letters: &[u8]) -> Self {
        let bits = ((letters.len() + 1).ilog2() + 3).min(24);
        let (mut first, mut next) = (vec![0; 1 << bits], vec![0; letters.len()]);
        for at in (0..letters.len().saturating_sub(SEED - 1)).rev() {
            next[at] = std::mem::replace(&mut first[slot(eight_letters(letters, at), bits)], at as u32 + 1);
        }
        Self { bits, first, next }
    }

    /// The first places whose n-gram has the same hash.
    fn places(&self, gram: u64) -> impl Iterator<Item = usize> {
        let place = |link: u32| (link as usize).checked_sub(1);
        std::iter::successors(place(self.first[slot(gram, self.bits)]), move |&at| place(self.next[at]))
            .take(MOST_PLACES)
    }
}

/// Local alignments in the order of the suspicious text, in which they do not overlap.
pub(super) fn extensions(susp: &[u8], src: &[u8]) -> Vec<LetterAlignment> {
    let index = SeedIndex::new(src);
    // For each band, its number and the place in the suspicious text of its first recent seed.
    let mut recent = [(usize::MAX, 0); BANDS];
    let mut found: Vec<LetterAlignment> = Vec::new();
    let mut at = 0;
    while at + SEED <= susp.len() {
        let gram = eight_letters(susp, at);
        let mut best: Option<LetterAlignment> = None;
        for place in index.places(gram).filter(|&place| eight_letters(src, place) == gram) {
            let band = (place + susp.len() - at) / BAND + 1;
            let distance = |band: usize| (recent[band % BANDS].0 == band).then(|| at - recent[band % BANDS].1);
            let is_second =
                |band| distance(band).is_some_and(|distance| (SEED..=SECOND_SEED_REACH).contains(&distance));
            let is_worth_extending = (band - 1..=band + 1).any(is_second);
            if is_worth_extending || distance(band).is_none_or(|distance| distance > SECOND_SEED_REACH) {
                recent[band % BANDS] = (band, at);
            }
            if is_worth_extending {
                let taken = found.last().map_or(0, |last| last.susp().end);
                let extension = LetterAlignment::new([susp, src], [at, place], taken.saturating_sub(TAKEOVER));
                if extension.score >= LEAST_SCORE && best.as_ref().is_none_or(|best| extension.score > best.score) {
                    best = Some(extension);
                }
            }
        }
        at = best.as_ref().map_or(at + STRIDE, |best| best.susp().end);
        best.into_iter().for_each(|best| push(&mut found, best));
    }
    found
}

/// Adds an extension. It replaces the earlier ones that it covers. Where it overlaps one only in part, the one with the
/// lower score is cut back.
fn push(found: &mut Vec<LetterAlignment>, mut new: LetterAlignment) {
    let start = new.susp().start;
    while found.pop_if(|last| last.susp().start + SEED > start).is_some() {}
    if let Some(last) = found.last_mut() {
        if last.score < new.score {
            last.runs.retain(|run| run.susp < start);
            last.runs.iter_mut().for_each(|run| run.len = run.len.min(start - run.susp));
        } else {
            // The new one holds its seed, which lies past this end.
            let end = last.susp().end;
            new.runs.retain(|run| run.susp + run.len > end);
            let first = &mut new.runs[0];
            let excess = end.saturating_sub(first.susp);
            (first.susp, first.src, first.len) = (first.susp + excess, first.src + excess, first.len - excess);
        }
    }
    found.push(new);
}
