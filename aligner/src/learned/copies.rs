//! Exact matching: the runs of words that the two texts share letter for letter, once folded.

use super::index::Index;
use super::pair::{Match, Pair};
use super::terms::QUAD;

/// Trying only so many places of a repeated phrase keeps the time linear.
const MOST_PLACES: usize = 16;

/// Tiles the suspicious text from left to right with the longest copies of four words or more.
pub(super) fn copies(pair: &Pair, index: &Index) -> Vec<Match> {
    let (susp, src) = (&pair.susp.words, &pair.src.words);
    let mut copies: Vec<Match> = Vec::new();
    let mut at = 0;
    while at < susp.len() {
        let grow = |&place: &u32| {
            let place = place as usize;
            let ahead = susp[at..].iter().zip(&src[place..]).take_while(|(a, b)| a.form == b.form).count();
            (ahead, place)
        };
        let places = index.places(pair.susp.terms[at].numbers[QUAD]);
        let Some((ahead, place)) = places.iter().take(MOST_PLACES).rev().map(grow).max_by_key(|&(ahead, _)| ahead)
        else {
            at += 1;
            continue;
        };
        // An earlier, shorter copy may have taken this one's first words.
        let before = susp[..at].iter().rev().zip(src[..place].iter().rev()).take(ahead);
        let behind = before.take_while(|(a, b)| a.form == b.form).count();
        while copies.pop_if(|last| last.susp.start >= at - behind).is_some() {}
        let taken = copies.last().map_or(0, |last| last.susp.end);
        let behind = behind.min(at - taken);
        copies.push(Match { susp: at - behind..at + ahead, src: place - behind..place + ahead });
        at += ahead;
    }
    copies
}
